// Finds whole words, whatever their case and accents. "Quotes" make a phrase, and wait* a prefix.
import { data, reviews, statements } from "./data.js";
import { textOf, texts } from "./texts.js";

const UNSPACED =
  "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{sc=Thai}\\p{sc=Lao}\\p{sc=Khmer}";
const LETTER = new RegExp(`(?![${UNSPACED}])[\\p{L}\\p{N}\\p{M}]`, "uy");
const LAST_LETTER = new RegExp(`(?<=${LETTER.source})`, "uy");

const fold = (text) =>
  text.normalize("NFKD").replace(/[\u0300-\u036f\ufe0f]/g, "").replace(/[‘’]/g, "'").toLowerCase()
    .replaceAll("ς", "σ");

function isAt(pattern, text, index) {
  pattern.lastIndex = index;
  return pattern.test(text);
}
const splitsWord = (text, index) => isAt(LETTER, text, index) && isAt(LAST_LETTER, text, index);

// The phrases that must all be found, each as its words.
function parseQuery(query) {
  const parts = fold(query).match(/["“”][^"“”]*["“”]?|[^\s"“”]+/g) ?? [];
  const bare = (word) => word.replace(/(?<=.)[,;]$/, "");
  return parts.map((part) => part.match(/[^\s"“”]+/g)?.map(bare)).filter(Boolean);
}

// The ranges of a folded text in which a word stands whole.
function* placesOf(word, text) {
  const stem = word.replace(/(?<=.)\*$/, "");
  for (let at = text.indexOf(stem); at >= 0; at = text.indexOf(stem, at + 1)) {
    let end = at + stem.length;
    if (splitsWord(text, at) || (stem === word && splitsWord(text, end))) continue;
    while (splitsWord(text, end)) end += text.codePointAt(end) > 0xffff ? 2 : 1;
    yield [at, end];
  }
}

// Gives a function that flags those of `items` that hold a word.
function finder(items) {
  const lines = fold(items.map((item) => item.replaceAll("\n", " ")).join("\n"));
  const ends = [];
  for (let at = lines.indexOf("\n"); at >= 0; at = lines.indexOf("\n", at + 1)) ends.push(at);
  return (word) => {
    const flags = new Uint8Array(items.length);
    let item = 0;
    for (const [at] of placesOf(word, lines)) {
      while (ends[item] < at) item++;
      flags[item] = 1;
    }
    return flags;
  };
}

let finders;
// This takes a moment on a large page, so it is done before the first letter is typed.
export function prepareSearch() {
  // "wifi" finds the row Wi-Fi.
  const names = data.names.map((name, row) => [name, ...data.spellings[row]].join(" | "));
  finders ??= {
    pieces: finder(texts?.pieces ?? []),
    names: finder(names.map((name) => `${name} | ${name.replaceAll("-", "")}`)),
    phrases: finder(statements.phrases),
  };
  return finders;
}

function holdsPhrase(review, words) {
  const { codes, first } = texts, [head] = words;
  for (let at = first[review], last = first[review + 1] - words.length; at <= last; at++) {
    if (!head[codes[at]]) continue;
    let next = 1;
    while (next < words.length && words[next][codes[at + next]]) next++;
    if (next === words.length) return true;
  }
  return false;
}

let lastSearch = {};
// A flag for each review whose text has every word and phrase.
export function matchingReviews(query) {
  if (lastSearch.query === query) return lastSearch.flags;
  const phrases = parseQuery(query).map((words) => words.map(prepareSearch().pieces));
  const flags = new Uint8Array(reviews.count);
  for (let review = 0; texts && phrases.length && review < reviews.count; review++) {
    flags[review] = phrases.every((words) => holdsPhrase(review, words));
  }
  lastSearch = { query, flags };
  return flags;
}

// A flag for each row that has every word in its name, its aspects or its opinion words.
export function matchingRows(query) {
  const { names, phrases } = prepareSearch();
  const { topic, aspect, phrase, firstPhrase } = statements;
  const matching = new Uint8Array(data.names.length).fill(1);
  for (const word of parseQuery(query).flat()) {
    const named = names(word), said = phrases(word), found = named.slice();
    named[0] = 0;
    for (let each = 0; each < topic.length; each++) {
      if (named[aspect[each]]) found[topic[each]] = 1;
      for (let at = firstPhrase[each]; at < firstPhrase[each + 1]; at++) {
        if (said[phrase[at]]) found[topic[each]] = found[aspect[each]] = 1;
      }
    }
    for (let row = 0; row < found.length; row++) matching[row] &= found[row];
  }
  return matching;
}

// Where the query's words stand in a review, in characters.
export function foundSpans(review, query) {
  const letters = [...textOf(review)].map(fold), text = letters.join("");
  const origins = letters.flatMap((folded, at) => Array(folded.length).fill(at));
  return parseQuery(query).flat().flatMap((word) => [...placesOf(word, text)])
    .map(([start, end]) => [origins[start], origins[end] ?? letters.length]);
}
