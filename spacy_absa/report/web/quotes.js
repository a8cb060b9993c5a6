// A review with its statements marked: whole, or as a short quote.
import { data, inputRow, reviews, statements } from "./data.js";
import { dayName } from "./days.js";
import { make } from "./dom.js";
import { foundSpans } from "./search.js";
import { aspectSpanOf, hasText, questionsOf, spanOf, textOf } from "./texts.js";
import { capital, number, tone } from "./wording.js";

// The longest quote, in characters.
const QUOTE = 160;

export function source(review) {
  const day = reviews.day[review], rating = reviews.rating?.[review] ?? null;
  return make(
    "cite",
    [
      data.by !== null && data.groups[reviews.group[review]],
      day !== null && dayName(day),
      rating !== null && `rated ${number(rating)} of ${data.ratingTop}`,
      `row ${inputRow(review)}`,
    ].filter(Boolean).join(" · "),
  );
}

// The characters from `start` to `end`, with the statements, their aspects and found words marked.
function marked(review, own, query, letters, [start, end] = [0, letters.length]) {
  const paint = (spans, values = []) => {
    const layer = Array(letters.length).fill(null);
    spans.forEach((span, i) => layer.fill(values[i] ?? true, ...span));
    return layer;
  };
  const tones = own.map((each) => tone(statements.label[each]));
  const said = paint(own.map(spanOf), tones), named = paint(own.map(aspectSpanOf), tones);
  const found = paint(query ? foundSpans(review, query) : []);
  const questions = new Map(questionsOf(review)), parts = [];
  const same = (layer, from, at) => layer[from] === layer[at];
  let mark = null;
  for (let from = start, at = start + 1; at <= end; at++) {
    const goesOn = same(said, from, at) && same(named, from, at) && same(found, from, at);
    if (at < end && goesOn && !questions.has(at)) continue;
    if (questions.has(from)) parts.push(make("span.question", capital(questions.get(from)), " "));
    let run = letters.slice(from, at).join("");
    if (found[from]) run = make("u", run);
    if (named[from]) run = make(`b.${named[from]}`, run);
    if (!said[from]) parts.push(run);
    else if (from > start && same(said, from, from - 1) && mark === parts.at(-1)) mark.append(run);
    else parts.push(mark = make(`mark.${said[from]}`, run));
    from = at;
  }
  return parts;
}

export const wholeReview = (review, own, query) =>
  make("p.text", { dir: "auto" }, marked(review, own, query, [...textOf(review)]));

// A span with as many whole words around it as fit, within its own answer.
function excerpt(review, letters, [start, end]) {
  const edges = [0, ...questionsOf(review).map(([at]) => at), letters.length];
  const first = edges.findLast((at) => at <= start), last = edges.find((at) => at >= end);
  const spare = Math.max(QUOTE - (end - start), 0);
  let from = Math.max(first, start - Math.floor(spare / 2));
  let to = Math.min(last, from + Math.max(QUOTE, Math.min(end - start, 3 * QUOTE)));
  while (from > first && from < start && /\S/.test(letters[from - 1])) from++;
  while (to < last && to > end && /\S/.test(letters[to])) to--;
  return { span: [from, to], before: from > first && "… ", after: to < last && " …" };
}

export function searchQuote(review, query) {
  const letters = [...textOf(review)];
  const { span, before, after } = excerpt(review, letters, foundSpans(review, query)[0] ?? [0, 0]);
  return make(
    "blockquote.neutral",
    make("p", { dir: "auto" }, before, marked(review, [], query, letters, span), after),
    source(review),
  );
}

// The statements with most merit, as quotes.py scored it, and then the latest. Each review gives one.
export function bestStatements(chosen, count) {
  const score = (each) =>
    1e5 * statements.merit[each] + (reviews.day[statements.review[each]] ?? 0);
  let best = [];
  for (const each of chosen) {
    const review = statements.review[each];
    if (!hasText(review) || (best.length === count && score(each) <= score(best.at(-1)))) continue;
    const rival = best.find((other) => statements.review[other] === review);
    if (rival !== undefined && score(rival) >= score(each)) continue;
    best = [...best.filter((other) => other !== rival), each];
    best = best.sort((a, b) => score(b) - score(a)).slice(0, count);
  }
  return best;
}

export const wordsOf = (statement) =>
  [...textOf(statements.review[statement])].slice(...spanOf(statement)).join("");

// The statement alone, since the words around a complaint may be praise.
export function shortQuote(statement) {
  const letters = [...wordsOf(statement)];
  const start = letters.slice(0, QUOTE).join("");
  return make(
    "q",
    { dir: "auto" },
    letters.length > QUOTE ? start.replace(/\s+\S*$/, " …") : start,
  );
}

export const sourcedQuote = (statement) =>
  make(
    `blockquote.${tone(statements.label[statement])}`,
    make("p", shortQuote(statement)),
    source(statements.review[statement]),
  );
