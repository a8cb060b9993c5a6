// The table and a list of reviews, as CSV.
import { changeOf, costOf, searched, selectStatements, wilson } from "./counts.js";
import { ALL, data, inputRow, kindOf, leads, reviews, rowsOf, statements } from "./data.js";
import { isoDay } from "./days.js";
import { make } from "./dom.js";
import { usualAspects, usualPhrases } from "./phrases.js";
import { bestStatements, wordsOf } from "./quotes.js";
import { state } from "./state.js";
import { textOf } from "./texts.js";
import { percent } from "./wording.js";

const CSV_WORDS = 5, CSV_INCLUDES = 50;

// As in files/formulas.py: an apostrophe keeps a spreadsheet from running the text as a formula.
const guard = (text) =>
  /^'*(\s*[=+\-@]|[\t\r])/.test(text) && !/^-\d+([.,]\d+)?$/.test(text) ? `'${text}` : text;

// The filters in force, in words.
export const filterNames = (group = state.group) =>
  [
    group !== ALL && data.groups[group],
    searched() && `saying “${searched()}”`,
    state.confidence > 0 && `confidence of ${percent(data.steps[state.confidence])} or more`,
  ].filter(Boolean);

function saveCsv(names, lines) {
  const slug = (name) => name.toLowerCase().match(/[\p{L}\p{N}]+/gu)?.join("-").slice(0, 40);
  const download = `${names.map(slug).filter(Boolean).join("_")}.csv`;
  const cell = (value) =>
    typeof value === "number" ? value : `"${guard(value ?? "").replaceAll('"', '""')}"`;
  const parts = ["\ufeff", ...lines.map((line) => `${line.map(cell).join(",")}\r\n`)];
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const namesOf = (items) => items.map(({ name }) => name);

// The columns of `write_csv` in summary_csv.py.
export function downloadTable(name, tallies) {
  const endings = ["", "_share", "_low", "_high", "_words"], rated = data.ratingTop !== null;
  const header = [
    "aspect",
    "reviews",
    ...data.labels.flatMap((l) => endings.map((end) => l + end)),
  ];
  header.push(
    "includes",
    "kind",
    ...(rated ? ["rating_difference", "rating_low", "rating_high", "rating_on_average"] : []),
    "topic",
    "trend",
    "quote",
  );
  const lines = tallies.map(({ row, counts, total }) => {
    const chosen = selectStatements({ reviews: row }), kind = kindOf(row);
    const verdicts = counts.flatMap((count, label) => {
      const phrases = usualPhrases(chosen.filter((each) => statements.label[each] === label));
      const shares = [count / (total || 1), ...wilson(count, total)];
      const words = namesOf(phrases.slice(0, CSV_WORDS)).join("; ");
      return [count, ...shares.map((share) => Number(share.toFixed(3))), words];
    });
    const includes = kind === "aspect" ? data.spellings[row] : namesOf(usualAspects(chosen));
    const side = leads[kind === "strength" ? 1 : 0], change = changeOf(row, side);
    const [best] = bestStatements(chosen.filter((each) => statements.label[each] === side), 1);
    return [
      data.names[row],
      total,
      ...verdicts,
      includes.slice(0, CSV_INCLUDES).join("; "),
      kind,
      ...(rated ? costOf(row)?.figures ?? ["", "", "", ""] : []),
      data.topicOf[row],
      change && `${change.trend} ${change.when}`,
      best === undefined ? "" : wordsOf(best),
    ];
  });
  saveCsv([name, ...filterNames()], [header, ...lines]);
}

// A line for each review. `own` gives a review's statements that put it in the list.
export function downloadReviews(names, chosen, own) {
  const joined = (review, name) => [...new Set(own(review).map(name))].filter(Boolean).join("; ");
  const named = (rows) => (review) =>
    joined(review, (each) => rows[each] && data.names[rows[each]]);
  const columns = [
    ["row", inputRow],
    data.periods[0].unit &&
    ["date", (review) => reviews.day[review] && isoDay(reviews.day[review])],
    data.by !== null && [data.by, (review) => data.groups[reviews.group[review]]],
    reviews.rating && ["rating", (review) => reviews.rating[review]],
    ["polarity", (review) => joined(review, (each) => data.labels[statements.label[each]])],
    statements.point.some(Boolean) && ["point", named(statements.point)],
    rowsOf("topic").length && ["topic", named(statements.topic)],
    ["aspect", named(statements.aspect)],
    ["statement", (review) => joined(review, wordsOf)],
    ["text", textOf],
  ].filter(Boolean);
  const lines = chosen.map((review) => columns.map(([, cell]) => cell(review)));
  saveCsv(names, [columns.map(([name]) => name), ...lines]);
}
