// The table of groups, with their stars and their shares of the main topics.
import { figure, shortened, switcher } from "./controls.js";
import { allGroups, byGroup, ranked, searched, select, standoutsFound, wilson } from "./counts.js";
import { ALL, broadKind, data, EVERYTHING, leads, reviews, sum } from "./data.js";
import { make, width } from "./dom.js";
import { go, state } from "./state.js";
import { capital, number, percent, rowName, tone, wording } from "./wording.js";

const MATRIX_GROUPS = 6, MATRIX_COLUMNS = 5;

// A line is one group or several. `where` is the query for them.
function matrixLine(name, members, where, { sizes, stars, columns, verdict }) {
  const total = (values) => sum(members.map((group) => values[group]));
  const size = total(sizes), rated = stars && total(stars.counts);
  const judged = standoutsFound()
    .find(({ group, measure }) => group === where.inside && measure === "rating");
  const cell = ({ row, counts }) => {
    const count = total(counts), thin = size < data.limits.reviews;
    return make(
      thin || !count ? "td.quiet" : "td",
      { style: { "--heat": width(thin ? 0 : (0.5 * count) / size) } },
      figure({ reviews: row, verdict, ...where }, make("span", percent(count, size))),
    );
  };
  const mean = rated && make("span", (total(stars.sums) / rated).toFixed(1));
  const mark = judged && make(`b.ink.${tone(judged.side)}`, mean, judged.side ? " ▲" : " ▼");
  return make(
    members.length === 1 && where.inside >= 0 ? "tr" : "tr.others",
    make("th", { scope: "row" }, name),
    make("td", figure(where, make("span", number(size)))),
    Boolean(stars) && make("td", rated ? figure({ ...where, rated: true }, mark ?? mean) : "–"),
    columns.map(cell),
  );
}

// The lowest rated first, or those with most of the verdict. A few reviews must not head the list.
function groupOrder({ sizes, stars, columns, verdict }) {
  const usual = stars && sum(stars.sums) / sum(stars.counts), prior = data.limits.reviews;
  const rating = (group) => (stars.sums[group] + prior * usual) / (stars.counts[group] + prior);
  const share = (group) => wilson(columns[0].counts[group], sizes[group])[0];
  const byStars = (group) => (verdict === leads[0] ? -1 : 1) * rating(group);
  const score = searched() ? (group) => sizes[group] : usual ? byStars : share;
  return allGroups.filter((group) => sizes[group]).sort((a, b) => score(b) - score(a));
}

export function matrix() {
  const verdict = leads.includes(state.compare) ? state.compare : leads[0];
  const everyone = select({ inside: ALL }), chosen = state.group;
  const rows = ranked(broadKind, verdict).slice(0, MATRIX_COLUMNS).map(({ row }) => row);
  const figures = {
    verdict,
    sizes: byGroup(everyone).counts,
    stars: reviews.rating && byGroup(everyone, reviews.rating),
    columns: [EVERYTHING, ...rows].map((row) => (
      { row, counts: byGroup(select({ reviews: row, verdict, inside: ALL })).counts }
    )),
  };
  const order = groupOrder(figures).sort((a, b) => (b === chosen) - (a === chosen));
  const [shown, cut] = shortened("groups", order, chosen === ALL ? MATRIX_GROUPS : 1, "groups");
  const lines = shown.map((group) => {
    const name = make("button.link", {
      key: `group ${group}`,
      title: "Filter the page by this",
      ariaPressed: String(group === chosen),
      onclick: () => go({ group: group === chosen ? ALL : group, at: "groups" }),
    }, data.groups[group]);
    return matrixLine(name, [group], { inside: group }, figures);
  });
  const apart = chosen === ALL ? shown : [chosen];
  const others = order.filter((group) => !apart.includes(group));
  const rest = others.length
    ? matrixLine("All others", others, { outside: apart }, figures)
    : matrixLine("All together", order, { inside: ALL }, figures);
  lines.splice(apart.length, 0, rest);
  const heads = [capital(data.by), "Reviews", figures.stars && "Rating", wording(verdict).noun];
  const head = make(
    "tr",
    [...heads.filter(Boolean), ...rows.map(rowName)].map((t) => make("th", t)),
  );
  const sides = leads
    .map((label, i) => [wording(label).noun, { compare: i ? label : null, at: "groups" }]);
  return make(
    "div.part.matrix",
    make(
      "div.tools",
      make("h3", `The share of reviews that ${wording(verdict).have}, in all and by ${broadKind}`),
      switcher("Verdict", sides),
    ),
    make(
      "div.card.scroll",
      make(`table.${tone(verdict)}`, make("thead", head), make("tbody", lines)),
    ),
    cut,
  );
}
