// What an open row shows, for each verdict: its aspects, usual phrases, trend and quotes.
import { chart, series } from "./chart.js";
import { figure } from "./controls.js";
import { selectStatements } from "./counts.js";
import { data, kindOf, leads } from "./data.js";
import { make } from "./dom.js";
import { usualAspects, usualPhrases } from "./phrases.js";
import { bestQuotes } from "./quotes.js";
import { counted, interval, number, percent, tone, wording } from "./wording.js";

const CHIPS = 10, QUOTES = 3, SPELLINGS = 12;

function chips(heading, items, fields, field) {
  const chip = ({ key, name, count }) =>
    make("li", figure({ ...fields, [field]: key }, name, " ", make("span.quiet", number(count))));
  const rest = items.length > CHIPS && ` · the ${CHIPS} commonest of ${number(items.length)}`;
  return items.length > 0 &&
    [make("h5", heading, rest), make(`ul.chips.${field}s`, items.slice(0, CHIPS).map(chip))];
}

function verdictDetails({ row, counts, total }, verdict, trend) {
  const fields = { reviews: row, verdict }, count = counts[verdict];
  const chosen = selectStatements(fields);
  const quotes = bestQuotes(fields, leads.includes(verdict) ? QUOTES : 1, chosen);
  return make(
    `div.${tone(verdict)}`,
    make(
      "h4",
      make("span.ink", wording(verdict).noun),
      make(
        "span.quiet",
        " · ",
        figure(fields, `${counted(count, "review")}, ${percent(count, total)}`),
        ` (${interval(count, total)})`,
      ),
    ),
    kindOf(row) === "topic" && chips("Aspects", usualAspects(chosen), fields, "aspect"),
    chips("Usual phrases", usualPhrases(chosen), fields, "phrase"),
    trend ? [make("h5", `Share of all reviews, by ${data.unit}`), chart(trend)] : false,
    quotes,
    make("p.small.on-screen.all", figure(fields, `See all ${counted(count, "review")}`)),
  );
}

export function details(each) {
  const { row, counts } = each, spellings = data.spellings[row];
  const labels = [...new Set([...leads, ...data.labels.keys()])].filter((label) => counts[label]);
  const trends = labels.map((verdict) =>
    data.periods.length > 1 && leads.includes(verdict) && series({ reviews: row, verdict })
  ).map((trend) => trend && trend.periods.length > 1 && trend.sizes.some(Boolean) && trend);
  // Complaints and praise lie side by side, so they share a scale.
  const top = Math.max(...trends.map((trend) => trend.top ?? 0));
  const more = spellings.length > SPELLINGS && ` and ${spellings.length - SPELLINGS} more`;
  return [
    spellings.length > 0 &&
    make("p.quiet.small", "Also written: ", spellings.slice(0, SPELLINGS).join(", "), more),
    labels.length === 0 && make("p.quiet", "No review speaks of this."),
    make(
      "div.pair",
      labels.map((label, i) => verdictDetails(each, label, trends[i] && { ...trends[i], top })),
    ),
  ];
}
