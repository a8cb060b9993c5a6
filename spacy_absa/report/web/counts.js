// Counts reviews under the filters. Nothing here touches the page.
import {
  ALL,
  data,
  EVERYTHING,
  isSpecific,
  phrasesOf,
  range,
  reviews,
  rowsOf,
  statements,
  statementsOf,
} from "./data.js";
import { matchingReviews } from "./search.js";
import { NO_LIST, state } from "./state.js";

export const searched = () => state.search.trim();

// A query has the fields of the list in state.js, but `page`. Those left out do not narrow it.
export const toQuery = (fields) => ({ ...NO_LIST, reviews: EVERYTHING, ...fields });

// Groups that the query names outrank the page's filter.
export const groupOf = ({ inside, outside }) => inside ?? (outside.length ? ALL : state.group);

function reviewTest(query) {
  const { outside, from, to, notFrom, notTo, rated } = query, group = groupOf(query);
  const dated = (from ?? to ?? notFrom) !== null, left = new Set(outside);
  const matching = searched() ? matchingReviews(searched()) : null;
  const inTime = (day) =>
    day !== null && day >= (from ?? day) && day <= (to ?? day) &&
    (notFrom === null || day < notFrom || day > notTo);
  return (review) =>
    (matching === null || matching[review] === 1) &&
    (group === ALL || reviews.group[review] === group) &&
    (!outside.length || !left.has(reviews.group[review])) &&
    (!dated || inTime(reviews.day[review])) &&
    (!rated || (reviews.rating?.[review] ?? null) !== null);
}

const passes = (statement, { verdict, aspect, phrase }) =>
  statements.level[statement] >= state.confidence &&
  (verdict === null || statements.label[statement] === verdict) &&
  (aspect === null || statements.aspect[statement] === aspect) &&
  (phrase === null || phrasesOf(statement).includes(phrase));

export function selectStatements(fields) {
  const query = toQuery(fields), test = reviewTest(query);
  return statementsOf(query.reviews)
    .filter((each) => passes(each, query) && test(statements.review[each]));
}

// The reviews behind a figure. "Everything" with no verdict includes those with no statement.
export function select(fields) {
  const query = toQuery(fields), test = reviewTest(query), chosen = [];
  const { reviews: row, verdict, aspect, phrase } = query;
  if (row === EVERYTHING && (verdict ?? aspect ?? phrase) === null) {
    for (let review = 0; review < reviews.count; review++) if (test(review)) chosen.push(review);
    return chosen;
  }
  let last = -1;
  for (const each of statementsOf(row)) {
    const review = statements.review[each];
    if (review !== last && passes(each, query) && test(review)) chosen.push(last = review);
  }
  return chosen;
}

let view = {};

// What is counted again and again under the same filters.
function current() {
  const key = JSON.stringify([state.group, state.confidence, searched()]);
  if (view.key !== key) {
    view = { key, tallies: [], chosen: select({}), flags: new Uint8Array(reviews.count) };
    for (const review of view.chosen) view.flags[review] = 1;
  }
  return view;
}

// The reviews that pass the filters.
export const inView = () => current().chosen;

// For each row, how many reviews mention it and give it each label. This is `select`, made quick.
export function tally(rows) {
  const { tallies, flags } = current();
  return rows.map((row) => (tallies[row] ??= countRow(row, flags)));
}

function countRow(row, flags) {
  const counts = Array(data.labels.length).fill(0), { confidence } = state;
  let total = 0, last = -1, given = 0;
  for (const each of statementsOf(row)) {
    const review = statements.review[each], label = statements.label[each];
    if (!flags[review] || statements.level[each] < confidence) continue;
    if (review !== last) {
      total++;
      last = review;
      given = 0;
    }
    if (!(given & (1 << label))) counts[label]++;
    given |= 1 << label;
  }
  return { row, total, counts };
}

// The specific rows of a kind that several reviews give this label, the most first.
export const ranked = (kind, label) =>
  tally(rowsOf(kind))
    .filter(({ row, counts }) => counts[label] >= data.limits.shared && isSpecific(row))
    .sort((a, b) => b.counts[label] - a.counts[label]);

// How many of the `chosen` reviews fall in each part, and the sum of their `values`.
export function sumBy(chosen, partOf, parts, values = null) {
  const counts = Array(parts).fill(0), sums = Array(parts).fill(0);
  for (const review of chosen) {
    const part = partOf(review), value = values ? values[review] : 1;
    if (part === null || value === null) continue;
    counts[part]++;
    sums[part] += value;
  }
  return { counts, sums };
}

export const byGroup = (chosen, values) =>
  sumBy(chosen, (review) => reviews.group[review], data.groups.length, values);
export const allGroups = range(0, data.groups.length);

// The same as in significance.py.
export function wilson(count, total) {
  if (!total) return [0, 1];
  const z = 1.96;
  const centre = count + (z * z) / 2;
  const margin = z * Math.sqrt((count * (total - count)) / total + (z * z) / 4);
  const scale = total + z * z;
  return [Math.max((centre - margin) / scale, 0), Math.min((centre + margin) / scale, 1)];
}

// Lists by group have all reviews first.
export const forGroup = (list, group = state.group) => list[data.groups.length > 1 ? group + 1 : 0];

// What evidence.py found under the filters. Nothing was tested on the reviews that a search finds.
const evidence = () => (searched() ? null : data.evidence[state.confidence]);
export const changesFound = () => forGroup(evidence()?.changes ?? []) ?? [];
export const standoutsFound = () => evidence()?.standouts ?? [];

export function costOf(row) {
  const figures = forGroup(evidence()?.costs ?? [])?.[row];
  if (!figures) return null;
  const [difference, low, high, onAverage] = figures;
  return { figures, difference, low, high, onAverage, clear: high < 0 };
}

// How much a row's complaints clearly take off the average rating.
export const lossOf = (row) => (costOf(row)?.clear ? -costOf(row).onAverage : 0);

// The change in one of the page's own series, if any.
export const changeOf = (row, label, measure = "share") =>
  changesFound().find((each) =>
    each.row === row && each.label === label && each.measure === measure &&
    (each.group === state.group || data.groups.length < 2)
  );
