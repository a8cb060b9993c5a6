// All that the reader has chosen. It lives in the address, so links, reloads and Back agree.
import { history } from "./browser.js";
import { ALL, broadKind, data, EVERYTHING, kindOf } from "./data.js";
import { isoDay, readDay } from "./days.js";

// Safari allows 100 changes of the address in 30 seconds, so quick ones are gathered.
const PAUSE = 400;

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
const day = { usual: null, read: ([text]) => readDay(text), write: (value) => [isoDay(value)] };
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
  order: choice("reviews", "cost"),
  table: choice(broadKind, "aspect"),
  sort: choice("reviews", "name", "cost", ...data.labels.map((label) => `verdict:${label}`)),
  reversed: flag,
  // How many pages of the table are shown.
  length: counting,
  open: manyOf(rowKeys),
  // The lists that are shown whole.
  whole: { usual: [], read: (names) => names, write: (names) => names },
  compare: oneOf(data.labels),
  // The part of the page that was last used, where a link lands.
  at: choice(null, "top", "overview", "groups", "table", "row"),
};
// These choose the reviews in the list. See `select` in counts.js.
const LIST_FIELDS = {
  reviews: oneOf(rowKeys),
  verdict: oneOf(data.labels),
  inside: oneOf(data.groups),
  outside: manyOf(data.groups),
  from: day,
  to: day,
  notFrom: day,
  notTo: day,
  aspect: oneOf(rowKeys),
  phrase: oneOf(data.statements.phrases),
  rated: flag,
  page: counting,
};
const FIELDS = Object.entries({ ...PAGE_FIELDS, ...LIST_FIELDS });

export const NO_LIST = Object.fromEntries(
  Object.entries(LIST_FIELDS).map(([name, field]) => [name, field.usual]),
);
export const state = {};
let onChange, waiting = null;

function readState(hash) {
  const given = new URLSearchParams(hash.slice(1));
  for (const [name, field] of FIELDS) {
    state[name] = given.has(name) ? field.read(given.getAll(name)) : field.usual;
  }
  state.unknownGroup = state.group === ALL ? given.get("group") : null;
  onChange();
}

function hashOf(values) {
  const pairs = FIELDS.filter(([name, field]) => values[name] !== field.usual)
    .flatMap(([name, field]) => field.write(values[name]).map((value) => [name, value]));
  return pairs.length ? `#${new URLSearchParams(pairs)}` : "";
}

function writeAddress(method) {
  clearTimeout(waiting);
  waiting = null;
  history[method]("ours", "", location.href.split("#")[0] + hashOf(state));
}

// Writes what is still waiting.
export const settle = () => waiting !== null && writeAddress("replaceState");

// `onLink` is called when another link to this page is opened in the same tab.
export function followAddress(draw, onLink) {
  onChange = draw;
  globalThis.addEventListener("popstate", (event) => {
    clearTimeout(waiting);
    waiting = null;
    readState(location.hash);
    if (event.state === null) onLink();
    history.replaceState("ours", "");
  });
  history.replaceState("ours", "");
  readState(location.hash);
}

// With `replace`, Back skips the step, as it should for each letter of a search.
export function go(changes, { replace = false } = {}) {
  const hash = hashOf({ ...state, ...changes });
  if (hash === hashOf(state) && state.unknownGroup === null) return;
  if (!replace) settle();
  readState(hash);
  if (!replace) return writeAddress("pushState");
  clearTimeout(waiting);
  waiting = setTimeout(settle, PAUSE);
}

// The filters are at the top of the page, though a row further down may still be open.
export const filter = (changes, how) =>
  go({ ...changes, at: state.open.length ? "top" : null }, how);

export const toggled = (list, item) =>
  list.includes(item) ? list.filter((other) => other !== item) : [...list, item];
