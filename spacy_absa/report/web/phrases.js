// The phrases and aspects that statements use most.
import { data, statements } from "./data.js";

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
