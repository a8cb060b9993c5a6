// All that the reader has chosen. It lives in the address, so links, reloads and Back agree.
import { history } from "./browser.js";
import { ALL, data, EVERYTHING, kindOf, mainKind } from "./data.js";

const rowKey = (row) => (row === EVERYTHING ? "all" : `${kindOf(row)}:${data.names[row]}`);

// Each field has a value for when the address lacks it, and names its values by words.
const oneOf = (names, usual = null) => ({
  usual,
  read: ([name]) => (names.includes(name) ? names.indexOf(name) : usual),
  write: (value) => [names[value]],
});
const words = (usual = "") => ({ usual, read: ([text]) => text, write: (text) => [text] });
const choice = (...names) => ({
  ...words(names[0]),
  read: ([name]) => (names.includes(name) ? name : names[0]),
});
const flag = { usual: false, read: () => true, write: () => ["yes"] };
const counting = {
  usual: 1,
  read: ([text]) => (/^[1-9]\d{0,5}$/.test(text) ? Number(text) : 1),
  write: (value) => [value],
};
const manyOf = (names) => ({
  usual: [],
  read: (given) => given.map((name) => names.indexOf(name)).filter((value) => value >= 0),
  write: (values) => values.map((value) => names[value]),
});

const rowKeys = data.names.map((_, row) => rowKey(row));
const PAGE_FIELDS = {
  group: oneOf(data.groups, ALL),
  confidence: oneOf(data.steps.map(String), 0),
  search: words(),
  table: choice(mainKind, data.topics && mainKind === "aspect" ? "topic" : "aspect"),
  sort: choice("reviews", "name", ...data.labels.map((label) => `verdict:${label}`)),
  reversed: flag,
  // How many pages of the table are shown.
  length: counting,
  open: manyOf(rowKeys),
  // The lists that are shown whole.
  whole: { usual: [], read: (names) => names, write: (names) => names },
  compare: oneOf(data.labels),
};
// These choose the reviews in the list. See `select` in counts.js.
const LIST_FIELDS = {
  reviews: oneOf(rowKeys),
  verdict: oneOf(data.labels),
  inside: oneOf(data.groups),
  outside: oneOf(data.groups),
  from: oneOf(data.periods),
  to: oneOf(data.periods),
  aspect: oneOf(rowKeys),
  phrase: oneOf(data.statements.phrases),
  rated: flag,
  having: words(),
  page: counting,
};
const FIELDS = Object.entries({ ...PAGE_FIELDS, ...LIST_FIELDS });

export const NO_LIST = Object.fromEntries(
  Object.entries(LIST_FIELDS).map(([name, field]) => [name, field.usual]),
);
export const state = {};
let onChange;

function readAddress() {
  const given = new URLSearchParams(location.hash.slice(1));
  for (const [name, field] of FIELDS) {
    state[name] = given.has(name) ? field.read(given.getAll(name)) : field.usual;
  }
  onChange();
}

export function followAddress(draw) {
  onChange = draw;
  globalThis.addEventListener("popstate", readAddress);
  readAddress();
}

// With `replace`, Back skips the step, as it should for each letter of a search.
export function go(changes, { replace = false } = {}) {
  const next = { ...state, ...changes };
  const pairs = FIELDS.filter(([name, field]) => next[name] !== field.usual)
    .flatMap(([name, field]) => field.write(next[name]).map((value) => [name, value]));
  const hash = pairs.length ? `#${new URLSearchParams(pairs)}` : "";
  if (hash === location.hash) return;
  history[replace ? "replaceState" : "pushState"](null, "", location.href.split("#")[0] + hash);
  readAddress();
}

export const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
