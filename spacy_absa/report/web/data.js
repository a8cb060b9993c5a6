// The figures from packing.py. Reviews, statements, rows, labels and groups are all numbers.
// A row is whatever is counted: a problem, a request, a strength, a topic or an aspect.
import { offsets, unpack } from "./unpack.js";

export const data = await unpack("data").json();
export const { reviews, statements } = data;
statements.review = offsets(statements.reviewStep).subarray(1);
statements.firstPhrase = offsets(statements.phraseCount);
reviews.count = reviews.group.length;

// In place of a group, and the row that holds every statement.
export const ALL = -1, EVERYTHING = 0;

export const range = (start, end) => Array.from({ length: end - start }, (_, i) => start + i);
export const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export const { leads } = data;
// A model may have other labels than complaints and praise.
export const hasSides = data.labels[leads[0]] === "negative";
export const kindOf = (row) => data.kinds[row];
export const isSpecific = (row) => !data.vague.includes(row);

const byKind = {};
data.kinds.forEach((kind, row) => (byKind[kind] ??= []).push(row));
export const rowsOf = (kind) => byKind[kind] ?? [];
// What every statement is sorted into.
export const broadKind = byKind.topic ? "topic" : "aspect";

const inputRows = offsets(reviews.rowStep);
export const inputRow = (review) => inputRows[review + 1];

const byRow = data.names.map(() => []);
for (let statement = 0; statement < statements.review.length; statement++) {
  byRow[EVERYTHING].push(statement);
  if (statements.point[statement]) byRow[statements.point[statement]].push(statement);
  if (statements.topic[statement]) byRow[statements.topic[statement]].push(statement);
  if (statements.aspect[statement]) byRow[statements.aspect[statement]].push(statement);
}
// In the order of their reviews.
export const statementsOf = (row) => byRow[row];

export const phrasesOf = (statement) =>
  statements.phrase.slice(statements.firstPhrase[statement], statements.firstPhrase[statement + 1]);
