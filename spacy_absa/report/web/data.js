// The figures from packing.py. Reviews, statements, rows, labels and groups are all numbers.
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

export const leads = data.leads.map(([label]) => label);
export const topicRows = range(1, 1 + data.topics);
export const aspectRows = range(1 + data.topics, data.names.length);
const rankedTopics = topicRows.filter((row) => !data.unranked.includes(row));
// The rows that lead the page: topics, or aspects where the results have none.
export const mainRows = rankedTopics.length ? rankedTopics : aspectRows;
export const mainKind = rankedTopics.length ? "topic" : "aspect";
export const kindOf = (row) => (row > data.topics ? "aspect" : "topic");

const inputRows = reviews.rowStep.reduce((rows, step) => {
  rows.push((rows.at(-1) ?? 0) + step);
  return rows;
}, []);
export const inputRow = (review) => inputRows[review];

const byRow = data.names.map(() => []);
for (let statement = 0; statement < statements.review.length; statement++) {
  byRow[EVERYTHING].push(statement);
  if (statements.topic[statement]) byRow[statements.topic[statement]].push(statement);
  if (statements.aspect[statement]) byRow[statements.aspect[statement]].push(statement);
}
// In the order of their reviews.
export const statementsOf = (row) => byRow[row];

export const phrasesOf = (statement) =>
  statements.phrase.slice(statements.firstPhrase[statement], statements.firstPhrase[statement + 1]);
