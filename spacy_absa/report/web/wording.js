// Names and numbers as a reader sees them.
import { wilson } from "./counts.js";
import { broadKind, data, EVERYTHING, kindOf } from "./data.js";

const NUMBERS = new Intl.NumberFormat("en");
const LABELS = new Map([
  ["negative", { noun: "Complaints", about: "Complaints about", have: "have a complaint" }],
  ["positive", { noun: "Praise", about: "Praise for", have: "have praise" }],
  ["neutral", { noun: "Neutral", about: "Neutral remarks on", have: "have a neutral remark" }],
]);

export const number = (value) => NUMBERS.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const outOf = (count, total) => `${number(count)} of ${number(total)}`;
export const capital = (text) =>
  /^.\p{Lu}/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
export const signed = (value, digits = 1) =>
  value.toFixed(digits).replace(/^(?=\d)/, "+").replace("-", "−");

// Small enough that two decimals would make ties.
export const fine = (value) => Math.abs(value).toFixed(Math.abs(value) < 0.1 ? 3 : 2);
export const STARS = data.ratingTop === 5 ? "stars" : "points";

// Only none is 0%, and only all is 100%.
export function percent(count, total = 1) {
  const share = (100 * count) / (total || 1);
  if (share > 0 && share < 1) return `${Number(share.toPrecision(1))}%`;
  return `${share < 100 ? Math.min(Math.round(share), 99) : Math.round(share)}%`;
}

export function interval(count, total) {
  const [low, high] = wilson(count, total).map((share) => Math.round(100 * share));
  return `${low}–${high}%`;
}

export function wording(label) {
  const name = data.labels[label];
  return LABELS.get(name) ?? { noun: capital(name), about: `“${name}” for`, have: `say “${name}”` };
}

// The class that gives a label its colour.
export const tone = (label) =>
  LABELS.has(data.labels[label]) ? data.labels[label] : `other-${label % 4}`;

export const rowName = (row) => capital(data.names[row]);
export const isBroad = (row) => ["topic", "aspect"].includes(kindOf(row));

// Such as "Complaints about Waiting". Among topics, an aspect is a reviewer's word, so it is quoted.
export function verdictOn(row, label) {
  if (row === EVERYTHING) return label === null ? "All reviews" : wording(label).noun;
  if (!isBroad(row)) return rowName(row);
  const name = kindOf(row) === broadKind ? data.names[row] : `“${data.names[row]}”`;
  return `${label === null ? "Mentions of" : wording(label).about} ${name}`;
}
