// What each topic's complaints go with in the rating, beside how common they are.
import { figure, rowLink, shortened } from "./controls.js";
import { costsFound, select } from "./counts.js";
import { data, leads, mainKind } from "./data.js";
import { $, fill, make, width } from "./dom.js";
import { capital, counted, number, percent, signed, subject } from "./wording.js";

const COSTS_SHOWN = 6;

const points = (value) =>
  `${Math.abs(value).toFixed(2)} ${data.ratingTop === 5 ? "stars" : "points"}`;

function costRow({ row, count, difference, low, high }, rated, [left, right]) {
  const at = (value) => (value - left) / (right - left);
  const fields = { reviews: row, verdict: leads[0], rated: true };
  const clear = high < 0 || low > 0;
  const between = (a, b) => ({ left: width(at(a)), width: width(at(b) - at(a)) });
  return make(
    `tr.${high < 0 ? "negative" : "neutral"}`,
    make("th", { scope: "row" }, rowLink(row)),
    make(
      "td.number",
      figure(fields, make("span", number(count)), " ", make("small", percent(count, rated))),
    ),
    make(
      "td.wide",
      make(
        "div.span",
        make("div.zero", { style: { left: width(at(0)) } }),
        make("div.fill", { style: between(Math.min(difference, 0), Math.max(difference, 0)) }),
        make("div.whisker", { style: between(low, high) }),
      ),
    ),
    make(
      "td.number.difference",
      figure(fields, make("span", make("b.ink", signed(difference)))),
      " ",
      make("small", `${signed(low)} to ${signed(high)}`),
    ),
    make("td.number", clear ? signed((difference * count) / rated) : make("small", "unclear")),
  );
}

function costTable(costs, rated) {
  const [shown, cut] = shortened("costs", costs, COSTS_SHOWN);
  const scale = [
    Math.min(-0.01, ...shown.map(({ low }) => low)),
    Math.max(0, ...shown.map(({ high }) => high)),
  ];
  const head = make(
    "tr",
    make("th", capital(mainKind)),
    make("th.number", "Reviews that complain"),
    make("th.wide", { ariaLabel: "The difference, drawn" }),
    make("th.number.difference", "Difference in their rating"),
    make("th.number", "On the average rating"),
  );
  const body = shown.map((cost) => costRow(cost, rated, scale));
  return [make("div.card.scroll", make("table", make("thead", head), make("tbody", body))), cut];
}

function costliest(costs, rated) {
  const first = costs.find(({ row, high }) => high < 0 && row !== data.general);
  if (!first) return `No specific ${mainKind}'s complaints go with a clearly lower rating.`;
  return [
    make("b", subject(first.row)),
    " weighs most: ",
    figure({ reviews: first.row, verdict: leads[0], rated: true }, percent(first.count, rated)),
    " of rated reviews complain about it, and they ",
    `rate ${points(first.difference)} lower than reviews that are otherwise alike.`,
  ];
}

export function drawCosts() {
  if (data.ratingTop === null || data.labels[leads[0]] !== "negative") return fill($("#costs"));
  const rated = select({ rated: true }).length;
  const costs = costsFound()
    .map(([row, count, difference, low, high]) => ({ row, count, difference, low, high }));
  const needs = `${data.limits.complaints} rated reviews that complain about it`;
  fill(
    $("#costs"),
    make("h2", "What complaints cost in the rating"),
    costs.length
      ? [
        make("p", costliest(costs, rated)),
        costTable(costs, rated),
        make(
          "p.quiet.small",
          "This is an association, and no proof of cause. The difference allows for each review's ",
          "other complaints and praise. The last column is the difference times the share that ",
          `complain. To be measured, each ${mainKind} needs ${needs}.`,
        ),
      ]
      : make(
        "p.quiet",
        `Too little to tell from ${counted(rated, "rated review")}. It takes ${data.limits.rated} `,
        `whose ratings differ, and for each ${mainKind} ${needs} and as many that do not.`,
      ),
  );
}
