// The table and a list of reviews, as CSV.
import { costsFound, selectStatements, wilson } from "./counts.js";
import { data, inputRow, kindOf, reviews, statements } from "./data.js";
import { make } from "./dom.js";
import { usualAspects, usualPhrases } from "./phrases.js";
import { spanOf, textOf, texts } from "./texts.js";
import { isoDay } from "./wording.js";

const CSV_WORDS = 5, CSV_INCLUDES = 50;

// As in files/formulas.py: an apostrophe keeps a spreadsheet from running the text as a formula.
const guard = (text) =>
  /^'*(\s*[=+\-@]|[\t\r])/.test(text) && !/^-\d+([.,]\d+)?$/.test(text) ? `'${text}` : text;

function saveCsv(download, lines) {
  const cell = (value) =>
    typeof value === "number" ? value : `"${guard(value ?? "").replaceAll('"', '""')}"`;
  const parts = ["\ufeff", ...lines.map((line) => `${line.map(cell).join(",")}\r\n`)];
  const href = URL.createObjectURL(new Blob(parts, { type: "text/csv" }));
  make("a", { href, download }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

const namesOf = (items) => items.map(({ name }) => name);

// The columns of `write_csv` in tables.py.
export function downloadTable(tallies) {
  const endings = ["", "_share", "_low", "_high", "_words"], rated = data.ratingTop !== null;
  const header = [
    "aspect",
    "reviews",
    ...data.labels.flatMap((l) => endings.map((end) => l + end)),
  ];
  header.push(
    "includes",
    "kind",
    ...(rated ? ["rating_difference", "rating_low", "rating_high"] : []),
  );
  const costs = costsFound();
  const lines = tallies.map(({ row, counts, total }) => {
    const chosen = selectStatements({ reviews: row }), kind = kindOf(row);
    const verdicts = counts.flatMap((count, label) => {
      const phrases = usualPhrases(chosen.filter((each) => statements.label[each] === label));
      const shares = [count / (total || 1), ...wilson(count, total)];
      const words = namesOf(phrases.slice(0, CSV_WORDS)).join("; ");
      return [count, ...shares.map((share) => Number(share.toFixed(3))), words];
    });
    const includes = kind === "topic" ? namesOf(usualAspects(chosen)) : data.spellings[row];
    const cost = costs.find(([costed]) => costed === row)?.slice(2) ?? ["", "", ""];
    const listed = includes.slice(0, CSV_INCLUDES).join("; ");
    return [data.names[row], total, ...verdicts, listed, kind, ...(rated ? cost : [])];
  });
  saveCsv("summary.csv", [header, ...lines]);
}

// A line for each review. `own` gives a review's statements that put it in the list.
export function downloadReviews(chosen, own) {
  const joined = (review, name) => [...new Set(own(review).map(name))].filter(Boolean).join("; ");
  const named = (rows) => (review) =>
    joined(review, (each) => rows[each] && data.names[rows[each]]);
  const quoted = (review) => {
    const letters = [...textOf(review)];
    return joined(review, (each) => letters.slice(...spanOf(each)).join(""));
  };
  const columns = [
    ["row", inputRow],
    data.periods.length && ["date", (review) => reviews.day[review] && isoDay(reviews.day[review])],
    data.by !== null && [data.by, (review) => data.groups[reviews.group[review]]],
    reviews.rating && ["rating", (review) => reviews.rating[review]],
    ["polarity", (review) => joined(review, (each) => data.labels[statements.label[each]])],
    data.topics && ["topic", named(statements.topic)],
    ["aspect", named(statements.aspect)],
    texts && ["statement", quoted],
    texts && ["text", textOf],
  ].filter(Boolean);
  const lines = chosen.map((review) => columns.map(([, cell]) => cell(review)));
  saveCsv("reviews.csv", [columns.map(([name]) => name), ...lines]);
}
