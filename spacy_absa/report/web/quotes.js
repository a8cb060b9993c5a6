// A review with its statements marked: whole, or as a short quote.
import { selectStatements } from "./counts.js";
import { data, inputRow, reviews, statements } from "./data.js";
import { make } from "./dom.js";
import { foundSpans } from "./search.js";
import { aspectSpanOf, hasText, questionsOf, spanOf, textOf, texts } from "./texts.js";
import { capital, dayName, number, tone } from "./wording.js";

// In characters: the longest quote, and the length of statement that makes the best one.
const QUOTE = 190, TELLING = [35, 130];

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

function quote(review, own, query, around) {
  const letters = [...textOf(review)];
  const { span, before, after } = excerpt(review, letters, around);
  return make(
    `blockquote.${own.length ? tone(statements.label[own[0]]) : "neutral"}`,
    make("p", { dir: "auto" }, before, marked(review, own, query, letters, span), after),
    source(review),
  );
}

export const searchQuote = (review, query) =>
  quote(review, [], query, foundSpans(review, query)[0] ?? [0, 0]);

// Quotes of confident, telling and recent statements, from different groups where there are any.
export function bestQuotes(fields, count, chosen = selectStatements(fields)) {
  const best = new Map();
  for (const each of texts ? chosen : []) {
    const review = statements.review[each], length = texts.length[each];
    if (!hasText(review)) continue;
    const telling = length >= TELLING[0] && length <= TELLING[1];
    const worded = statements.phraseCount[each] > 0;
    const merit = 2 * statements.level[each] + 3 * telling + 2 * worded;
    const score = 1e5 * merit + (reviews.day[review] ?? 0);
    const rivals = best.get(reviews.group[review]) ?? [];
    if (rivals.length === count && score <= rivals.at(-1).score) continue;
    if (rivals.some((rival) => rival.review === review)) continue;
    rivals.push({ each, review, score });
    best.set(reviews.group[review], rivals.sort((a, b) => b.score - a.score).slice(0, count));
  }
  return [...best.values()]
    .flatMap((rivals) => rivals.map((rival, turn) => ({ ...rival, turn })))
    .sort((a, b) => a.turn - b.turn || b.score - a.score)
    .slice(0, count)
    .map(({ each, review }) => quote(review, [each], "", spanOf(each)));
}
