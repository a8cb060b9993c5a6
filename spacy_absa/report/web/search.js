// Finds whole words and their plurals, whatever their case and accents.
// "Quotes" make a phrase, and wait* a prefix.
import { reviews } from "./data.js";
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

const EDGES = /^\p{P}+(?=\P{P})|(?<=\P{P}\*?)(?:(?!\*)\p{P})+$/gu;
const SENTENCE_END = /[.!?…。！？]/;
const PLURALS = [
  [/(?<=\p{L}{2})$/u, "s"],
  [/(?<=[sxzo]|[cs]h)$/, "es"],
  [/(?<=[^aeiou])y$/, "ies"],
  [/(?<=\w{3})fe?$/, "ves"],
  [/man$/, "men"],
];
const SINGULARS = [
  [/(?<=\w\w[^s])s$/, ""],
  [/(?<=\w[sxzo]|[cs]h)es$/, ""],
  [/(?<=\w\w)ies$/, "y"],
  [/(?<=\w{3})ves$/, "f"],
  [/(?<=\w{3})ves$/, "fe"],
  [/men$/, "man"],
];

// The phrases that must all be found, each as its words.
function parseQuery(query) {
  const parts = fold(query).match(/["“”][^"“”]*["“”]?|[^\s"“”]+/g) ?? [];
  const bare = (word) => word.replace(EDGES, "");
  return parts.map((part) => part.match(/[^\s"“”]+/g)?.map(bare)).filter(Boolean);
}

function formsOf(word) {
  const rules = [...PLURALS, ...SINGULARS].filter(([ending]) => ending.test(word));
  return new Set([
    word,
    word.replace(/(?<=\w)-(?=\w)/g, ""),
    ...rules.map((r) => word.replace(...r)),
  ]);
}

// The ranges of a folded text in which a word stands whole.
function* placesOf(word, text) {
  const stem = word.replace(/(?<=.)\*$/, "");
  for (const form of stem === word ? formsOf(word) : [stem]) {
    for (let at = text.indexOf(form); at >= 0; at = text.indexOf(form, at + 1)) {
      let end = at + form.length;
      if (splitsWord(text, at) || (stem === word && splitsWord(text, end))) continue;
      while (splitsWord(text, end)) end += text.codePointAt(end) > 0xffff ? 2 : 1;
      yield [at, end];
    }
  }
}

let pieces;
// This takes a moment on a large page, so it is done before the first letter is typed.
export function prepareSearch() {
  if (pieces) return pieces;
  const all = texts?.pieces ?? [];
  // "wifi" finds Wi-Fi, so such a piece is there twice.
  const hyphened = [...all.keys()].filter((piece) => /\w-\w/.test(all[piece]));
  const owners = [...all.keys(), ...hyphened];
  const spelled = [...all, ...hyphened.map((piece) => all[piece].replaceAll("-", ""))];
  const lines = `${fold(spelled.map((piece) => piece.replaceAll("\n", " ")).join("\n"))}\n`;
  const ends = [];
  for (let at = lines.indexOf("\n"); at >= 0; at = lines.indexOf("\n", at + 1)) ends.push(at);
  return pieces = { lines, ends, owners, count: all.length, space: all.indexOf(" ") };
}

// Flags the pieces that hold a phrase's word, with no full stop between it and its neighbours.
function piecesWith(word, place, words) {
  const { lines, ends, owners, count } = prepareSearch(), flags = new Uint8Array(count);
  let line = 0;
  for (const [start, end] of placesOf(word, lines)) {
    if (start <= ends[line - 1]) line = 0;
    while (ends[line] < start) line++;
    const before = place > 0 ? lines.slice((ends[line - 1] ?? -1) + 1, start) : "";
    const after = place < words.length - 1 ? lines.slice(end, ends[line]) : "";
    if (!SENTENCE_END.test(before + after)) flags[owners[line]] = 1;
  }
  return flags;
}

function holdsPhrase(review, words) {
  const { codes, first } = texts, [head] = words, end = first[review + 1];
  for (let at = first[review]; at < end; at++) {
    if (!head[codes[at]]) continue;
    let next = 1;
    for (let on = at + 1; on < end && next < words.length; on++) {
      if (words[next][codes[on]]) next++;
      else if (codes[on] !== pieces.space) break;
    }
    if (next === words.length) return true;
  }
  return false;
}

let lastSearch = {};
// A flag for each review whose text has every word and phrase.
export function matchingReviews(query) {
  if (lastSearch.query === query) return lastSearch.flags;
  const phrases = parseQuery(query).map((words) => words.map(piecesWith));
  const flags = new Uint8Array(reviews.count);
  for (let review = 0; texts && phrases.length && review < reviews.count; review++) {
    flags[review] = phrases.every((words) => holdsPhrase(review, words));
  }
  lastSearch = { query, flags };
  return flags;
}

// Where the query's words stand in a review, in characters.
export function foundSpans(review, query) {
  const letters = [...textOf(review)].map(fold), text = letters.join("");
  const origins = letters.flatMap((folded, at) => Array(folded.length).fill(at));
  return parseQuery(query).flat().flatMap((word) => [...placesOf(word, text)])
    .map(([start, end]) => [origins[start], origins[end] ?? letters.length])
    .sort(([a], [b]) => a - b);
}
