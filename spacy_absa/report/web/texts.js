// The reviews' text, from texts.py. A review is a run of numbered pieces, cut at white space.
import { document } from "./browser.js";
import { offsets, unpack } from "./unpack.js";

async function loadTexts() {
  if (!document.getElementById("text-codes").firstChild) return null;
  const [details, buffer] = await Promise.all([
    unpack("text-details").json(),
    unpack("text-codes").arrayBuffer(),
  ]);
  const first = offsets(details.lengths);
  const bytes = new Uint8Array(buffer), codes = new Int32Array(first.at(-1));
  for (let i = 0, done = 0, code = 0; i < bytes.length; i++) {
    code = (code << 7) | (bytes[i] & 127);
    if (bytes[i] < 128) {
      codes[done++] = code;
      code = 0;
    }
  }
  return { ...details, first, codes };
}

// Null if none of the text fitted in the page.
export const texts = await loadTexts();

export const hasText = (review) => texts !== null && texts.lengths[review] > 0;

export function textOf(review) {
  if (!hasText(review)) return "";
  const codes = texts.codes.subarray(texts.first[review], texts.first[review + 1]);
  return Array.from(codes, (code) => texts.pieces[code]).join("");
}

// Offsets count characters as Python does, so they index `[...text]` and not the string.
export function spanOf(statement) {
  const start = texts.start[statement];
  return [start, start + texts.length[statement]];
}

export function aspectSpanOf(statement) {
  const start = texts.start[statement] + texts.aspectOffset[statement];
  return [start, start + texts.aspectLength[statement]];
}

// Where each answer of a survey starts, and its question.
export const questionsOf = (review) => texts?.questions[review] ?? [];
