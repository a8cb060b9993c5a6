// What changed, the bad news first. Under a search, the reviews that it found stand here.
import { periods } from "./chart.js";
import { figure, rowLink, shortened } from "./controls.js";
import { changesFound, inView, searched } from "./counts.js";
import { ALL, data, EVERYTHING, hasSides, leads, reviews } from "./data.js";
import { $, fill, make } from "./dom.js";
import { searchQuote } from "./quotes.js";
import { filter, state } from "./state.js";
import { capital, counted } from "./wording.js";

const NEWS_SHOWN = 4, SEARCH_QUOTES = 4;
// With fewer dated reviews than this, the tests miss all but large changes.
const SHORT_HISTORY = 300;
const TONES = ["negative", "neutral", "positive"];

export const trendBadge = ({ news, rose, trend }) =>
  make(`span.badge.${TONES[news + 1]}`, `${rose ? "▲" : "▼"} ${trend}`);

function queries({ row, label, group, measure, days: [from, to], among }) {
  const scope = { reviews: row, verdict: label, rated: measure === "rating" };
  if (group !== ALL) scope.inside = group;
  const around = to < among[1]
    ? { from: among[0], to: among[1], notFrom: from, notTo: to }
    : { from: among[0], to: from - 1 };
  return { now: { ...scope, from, to }, before: { ...scope, ...around } };
}

export function fromTo(change) {
  const { now, before } = queries(change);
  return make(
    "p",
    "From ",
    figure(before, make("b", change.before)),
    " to ",
    figure(now, make("b", change.now)),
    ` ${change.unit} ${change.when}${change.caveat}.`,
  );
}

function newsItem(change) {
  const { row, group, drivers } = change, { now } = queries(change);
  const elsewhere = group !== state.group && group !== ALL;
  const onclick = () => filter({ group });
  const driver = (reviews, at) => [
    at > 0 && "; ",
    figure({ ...now, reviews, verdict: leads[0], rated: false }, data.names[reviews]),
  ];
  return make(
    "li",
    make(
      "h3",
      elsewhere &&
        [make("button.link", { key: `group ${group}`, onclick }, data.groups[group]), ": "],
      row === EVERYTHING
        ? elsewhere ? change.title.toLowerCase() : change.title
        : rowLink(now, capital(change.title)),
      " ",
      trendBadge(change),
    ),
    fromTo(change),
    drivers.length > 0 && make("p.quiet.small", `${change.led} `, drivers.map(driver), "."),
  );
}

function nothingNew() {
  const dated = inView().filter((review) => reviews.day[review] !== null).length;
  if (!dated) return "Too little history to tell: the reviews have no dates.";
  if (!periods().tested) {
    return `Too little history to tell: a change needs ${data.limits.side} dated reviews before ` +
      `it and as many since, and there ${dated === 1 ? "is" : "are"} ${dated} in all.`;
  }
  const caution = ` With ${counted(dated, "dated review")}, only a large one would show.`;
  return `No change beyond what chance would give.${dated < SHORT_HISTORY ? caution : ""}`;
}

function found() {
  const latest = inView().toSorted((a, b) => (reviews.day[b] ?? 0) - (reviews.day[a] ?? 0));
  return [
    make("h2", figure({}, counted(latest.length, "review")), ` with “${searched()}”`),
    latest.slice(0, SEARCH_QUOTES).map((review) => searchQuote(review, searched())),
    make(
      "p.quiet.small.all",
      "Every figure now counts only these. Costs and changes are not tested under a search. ",
      make("span.on-screen", 'Use "quotes" for a phrase, and wait* for wait, waiter and waiting.'),
    ),
  ];
}

export function drawNews() {
  if (searched()) return fill($("#news"), found());
  // With other labels than complaints and praise, no news is good or bad.
  const changes = changesFound()
    .filter(({ news, measure, caveat }) => news || (!hasSides && measure === "share" && !caveat));
  const [shown, cut] = shortened("news", changes, NEWS_SHOWN);
  fill(
    $("#news"),
    make("h2", "What is new"),
    shown.length ? make("ul", shown.map(newsItem)) : make("p.quiet.all", nothingNew()),
    cut,
  );
}
