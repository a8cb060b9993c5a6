// The phrases and aspects that statements use most.
import { inGroup } from "./counts.js";
import { data, statements } from "./data.js";
import { state } from "./state.js";

// Gives a function that lists each key of some statements with its number of reviews.
// A statement's keys are those from `first(it)` up to `first(it + 1)`.
function keyCounter(names, keys, first) {
  const counts = new Int32Array(names.length), lastUser = new Int32Array(names.length);
  return (chosen) => {
    const found = [];
    for (const each of chosen) {
      const review = statements.review[each];
      for (let at = first(each), end = first(each + 1); at < end; at++) {
        const key = keys[at];
        if (!counts[key]) found.push(key);
        else if (lastUser[key] === review) continue;
        lastUser[key] = review;
        counts[key]++;
      }
    }
    const items = found.map((key) => ({ key, name: names[key], count: counts[key] }));
    for (const key of found) counts[key] = 0;
    return items;
  };
}
const commonestFirst = (a, b) => b.count - a.count || (a.name < b.name ? -1 : 1);
const phraseCounts = keyCounter(
  statements.phrases,
  statements.phrase,
  (each) => statements.firstPhrase[each],
);
const aspectCounts = keyCounter(data.names, statements.aspect, (each) => each);

export const usualPhrases = (chosen) => phraseCounts(chosen).sort(commonestFirst);
export const usualAspects = (chosen) =>
  aspectCounts(chosen).filter(({ key }) => key).sort(commonestFirst);

// How often each phrase is used under the filters.
export function phraseUses() {
  const uses = new Int32Array(statements.phrases.length), { group, confidence } = state;
  const { level, review, phrase, firstPhrase } = statements;
  for (let each = 0; each < level.length; each++) {
    if (level[each] < confidence || !inGroup(review[each], group)) continue;
    for (let at = firstPhrase[each]; at < firstPhrase[each + 1]; at++) uses[phrase[at]]++;
  }
  return uses;
}

// The same as in rows.py.
export function tellingPhrases(chosen, uses, least) {
  const score = ({ key, count }) => count * (count / uses[key]) ** 3;
  return phraseCounts(chosen).filter(({ count }) => count >= least)
    .sort((a, b) => score(b) - score(a) || commonestFirst(a, b));
}
