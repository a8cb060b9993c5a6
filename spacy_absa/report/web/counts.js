// Counts reviews under the filters. Nothing here touches the page.
import {
  ALL,
  data,
  EVERYTHING,
  phrasesOf,
  range,
  reviews,
  statements,
  statementsOf,
} from "./data.js";
import { matchingReviews } from "./search.js";
import { NO_LIST, state } from "./state.js";

export const inGroup = (review, group) => group === ALL || reviews.group[review] === group;

// A query has the fields of the list in state.js, but `page`. Those left out do not narrow it.
export const toQuery = (fields) => ({ ...NO_LIST, reviews: EVERYTHING, ...fields });

// A group that the query names outranks the page's filter.
export const groupOf = ({ inside, outside }) => inside ?? (outside === null ? state.group : ALL);

function reviewTest(query) {
  const { outside, from, to, rated, having } = query, group = groupOf(query);
  const dated = from !== null || to !== null, last = to ?? data.periods.length - 1;
  const matching = having && matchingReviews(having);
  return (review) =>
    inGroup(review, group) &&
    reviews.group[review] !== outside &&
    (!dated || (reviews.period[review] >= from && reviews.period[review] <= last)) &&
    (!rated || (reviews.rating?.[review] ?? null) !== null) &&
    (!matching || matching[review] === 1);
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

let tallies = {};

// How many reviews mention a row, and how many give it each label. This is `select`, made quick.
export function tally(row) {
  const key = `${state.group} ${state.confidence}`;
  if (tallies.key !== key) tallies = { key, rows: [] };
  return (tallies.rows[row] ??= countRow(row));
}

function countRow(row) {
  const counts = Array(data.labels.length).fill(0), { group, confidence } = state;
  let total = 0, last = -1, given = 0;
  for (const each of statementsOf(row)) {
    const review = statements.review[each], label = statements.label[each];
    if (statements.level[each] < confidence || !inGroup(review, group)) continue;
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

function countBy(chosen, partOf, parts) {
  const counts = new Int32Array(parts + 1);
  for (const review of chosen) counts[partOf[review]]++;
  return [...counts.subarray(0, parts)];
}
export const byPeriod = (chosen) => countBy(chosen, reviews.period, data.periods.length);
export const byGroup = (chosen) => countBy(chosen, reviews.group, data.groups.length);
export const allGroups = range(0, data.groups.length);

// The same as in statistics.py.
export function wilson(count, total) {
  if (!total) return [0, 1];
  const z = 1.96;
  const centre = count + (z * z) / 2;
  const margin = z * Math.sqrt((count * (total - count)) / total + (z * z) / 4);
  const scale = total + z * z;
  return [Math.max((centre - margin) / scale, 0), Math.min((centre + margin) / scale, 1)];
}

export function ranked(rows, label) {
  const score = ({ counts, total }) => counts[label] * wilson(counts[label], total)[0];
  return rows.map(tally).filter((each) => each.counts[label]).sort((a, b) => score(b) - score(a));
}

// What evidence.py found at the chosen confidence.
export const evidence = () => data.evidence[state.confidence];

export const costsFound = () => evidence().costs[data.groups.length > 1 ? state.group + 1 : 0];
