// Names and numbers as a reader sees them.
import { wilson } from "./counts.js";
import { data, EVERYTHING, kindOf } from "./data.js";

const NUMBERS = new Intl.NumberFormat("en");
const MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec".split(" ");
const LABELS = new Map([
  ["negative", { noun: "Complaints", about: "Complaints about", have: "have a complaint" }],
  ["positive", { noun: "Praise", about: "Praise for", have: "have praise" }],
  ["neutral", { noun: "Neutral", about: "Neutral remarks on", have: "have a neutral remark" }],
]);

// For findings, which do not cover the rarest rows.
export const testedRows = data.names.length > data.limits.tested + 1 &&
  ` The ${data.limits.tested} main ${data.topics ? "topics and aspects" : "aspects"} are tested.`;

export const number = (value) => NUMBERS.format(value);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : "s"}`;
export const outOf = (count, total) => `${number(count)} of ${number(total)}`;
export const capital = (text) =>
  /^.\p{Lu}/u.test(text) ? text : text.charAt(0).toUpperCase() + text.slice(1);
export const signed = (value) => value.toFixed(2).replace(/^(?=\d)/, "+").replace("-", "−");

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

const toDate = (day) => new Date(day * 86_400_000);
export const isoDay = (day) => toDate(day).toISOString().slice(0, 10);
export function dayName(day) {
  const date = toDate(day);
  return `${date.getUTCDate()} ${MONTHS[date.getUTCMonth()]} ${date.getUTCFullYear()}`;
}
export const periodName = (period) =>
  `${data.unit === "week" ? "the week of " : ""}${data.periods[period]}`;

export function wording(label) {
  const name = data.labels[label];
  return LABELS.get(name) ?? { noun: capital(name), about: `“${name}” for`, have: `say “${name}”` };
}

// The class that gives a label its colour.
export const tone = (label) =>
  LABELS.has(data.labels[label]) ? data.labels[label] : `other-${label % 4}`;

export const rowName = (row) => capital(data.names[row]);
// Within a sentence. Among topics, an aspect is the reviewers' own word, so it is in quotes.
export const subject = (row) =>
  data.topics && kindOf(row) === "aspect" ? `“${data.names[row]}”` : data.names[row];

// Such as "Complaints about Waiting".
export function verdictOn(row, label) {
  if (row === EVERYTHING) return label === null ? "All reviews" : wording(label).noun;
  return `${label === null ? "Mentions of" : wording(label).about} ${subject(row)}`;
}
