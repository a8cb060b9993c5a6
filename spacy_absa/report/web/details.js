// What an open row shows, for each verdict: its points, aspects, usual phrases, trend and quotes.
import { shareChart, shares } from "./chart.js";
import { figure } from "./controls.js";
import { ranked, selectStatements } from "./counts.js";
import { data, kindOf, leads } from "./data.js";
import { make } from "./dom.js";
import { usualAspects, usualPhrases } from "./phrases.js";
import { bestStatements, sourcedQuote } from "./quotes.js";
import { capital, counted, interval, number, percent, tone, wording } from "./wording.js";

const CHIPS = 8, QUOTES = 3, SPELLINGS = 12;

// `open` gives the query for an item's key.
function chips(heading, items, open) {
  const chip = ({ key, name, count }) =>
    make("li", figure(open(key), name, " ", make("span.quiet", number(count))));
  const rest = items.length > CHIPS && ` · the ${CHIPS} commonest of ${number(items.length)}`;
  return items.length > 0 &&
    [make("h5", heading, rest), make("ul.chips", items.slice(0, CHIPS).map(chip))];
}

function pointChips(topic, verdict) {
  return ["problem", "request", "strength"].map((kind) => {
    const items = ranked(kind, verdict).filter(({ row }) => data.topicOf[row] === data.names[topic])
      .map(({ row, total }) => ({ key: row, name: data.names[row], count: total }));
    return chips(`${capital(kind)}s`, items, (reviews) => ({ reviews, verdict }));
  });
}

function verdictDetails({ row, counts, total }, verdict, peak) {
  const fields = { reviews: row, verdict }, count = counts[verdict];
  const chosen = selectStatements(fields), leading = leads.includes(verdict);
  const trend = leading && shareChart(fields, peak);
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
    kindOf(row) === "topic" && [
      pointChips(row, verdict),
      chips("Aspects", usualAspects(chosen), (aspect) => ({ ...fields, aspect })),
    ],
    chips("Usual phrases", usualPhrases(chosen), (phrase) => ({ ...fields, phrase })),
    trend && [make("h5", "Share of all reviews"), trend],
    bestStatements(chosen, leading ? QUOTES : 1).map(sourcedQuote),
    make("p.small.on-screen.all", figure(fields, `See all ${counted(count, "review")}`)),
  );
}

export function details(each) {
  const { row, counts } = each, spellings = data.spellings[row];
  const labels = [...new Set([...leads, ...data.labels.keys()])].filter((label) => counts[label]);
  // Complaints and praise lie side by side, so they share a scale.
  const peak = Math.max(0, ...leads.flatMap((verdict) => shares({ reviews: row, verdict }).values));
  const more = spellings.length > SPELLINGS && ` and ${spellings.length - SPELLINGS} more`;
  return [
    spellings.length > 0 &&
    make("p.quiet.small", "Also written: ", spellings.slice(0, SPELLINGS).join(", "), more),
    labels.length === 0 && make("p.quiet", "No review speaks of this."),
    make("div.pair", labels.map((label) => verdictDetails(each, label, peak))),
  ];
}
