// Every topic or aspect, to search, sort and open, and the reviews that a search finds.
import { figure, switcher } from "./controls.js";
import { select, tally } from "./counts.js";
import { aspectRows, data, kindOf, leads, topicRows } from "./data.js";
import { details } from "./details.js";
import { $, fill, make, PHONE } from "./dom.js";
import { searchQuote } from "./quotes.js";
import { matchingRows } from "./search.js";
import { go, state, toggled } from "./state.js";
import { texts } from "./texts.js";
import { capital, counted, number, outOf, percent, rowName, tone, wording } from "./wording.js";

const TABLE_PAGE = 25, SEARCH_QUOTES = 3;
const ALPHABET = new Intl.Collator("en", { numeric: true });

const sortKey = (label) => `verdict:${data.labels[label]}`;

// The rows of one kind that pass the filters and the search. A user's own topic may be empty.
function passing(kind, matching) {
  const rows = kind === "topic" ? topicRows : aspectRows;
  return rows.filter((row) => !matching || matching[row]).map(tally)
    .filter(({ total }) => total || kind === "topic");
}

// Both kinds of row, in the table's order.
export function listedRows() {
  const matching = state.search.trim() && matchingRows(state.search);
  const label = data.labels.findIndex((_, each) => sortKey(each) === state.sort);
  const order = {
    name: (a, b) => ALPHABET.compare(data.names[a.row], data.names[b.row]),
    reviews: (a, b) => b.total - a.total,
  }[state.sort] ?? ((a, b) => b.counts[label] - a.counts[label]);
  const sorted = (kind) => {
    const rows = passing(kind, matching).sort(order);
    return state.reversed ? rows.reverse() : rows;
  };
  return { topic: sorted("topic"), aspect: sorted("aspect") };
}

function sortable(selector, text, key) {
  const active = state.sort === key, ascending = (key === "name") !== state.reversed;
  const onclick = () => go({ sort: key, reversed: active && !state.reversed });
  const ariaSort = active ? (ascending ? "ascending" : "descending") : null;
  return make(selector, { ariaSort }, make("button.link", { key: `sort ${key}`, onclick }, text));
}

function balance({ counts }) {
  const part = (count, label) =>
    count > 0 && make(`div.${tone(label)}`, { style: { flex: count } });
  return make("div.stack", counts.map(part));
}

function tableRows(each, labels) {
  const { row, counts, total } = each, open = state.open.includes(row);
  const onclick = (event) => {
    if (!event.target.closest(".figure")) go({ open: toggled(state.open, row) });
  };
  const cell = (verdict) => {
    const count = counts[verdict], share = make("small", percent(count, total));
    if (!count) return make("td.number.quiet", "0 ", share);
    return make(
      "td.number",
      figure({ reviews: row, verdict }, make("span", number(count)), " ", share),
    );
  };
  const opener = { key: `open ${row}`, ariaExpanded: String(open) };
  const line = make(
    open ? "tr.row.open" : "tr.row",
    { onclick },
    make(
      "th",
      { scope: "row" },
      make("button.link.opener", opener, rowName(row)),
      state.search.trim() !== "" && data.topics > 0 && make("span.badge.neutral", kindOf(row)),
    ),
    make("td.number", figure({ reviews: row }, make("span", number(total)))),
    !PHONE.matches && make("td", balance(each)),
    labels.map(cell),
  );
  const colSpan = line.cells.length;
  return [line, open && make("tr.details", make("td", { colSpan }, details(each)))];
}

export function drawTable() {
  const listed = listedRows(), searching = state.search.trim() !== "";
  const found = searching ? [...listed.topic, ...listed.aspect] : listed[state.table];
  const noun = searching ? "matching row" : state.table;
  // An open row stays in sight, however far down the list it is.
  const shown = found.filter(({ row }, at) =>
    at < TABLE_PAGE * state.length || state.open.includes(row)
  );
  const labels = PHONE.matches ? leads.slice(0, 2) : [...data.labels.keys()];
  const head = make(
    "tr",
    sortable("th", searching ? "Name" : capital(state.table), "name"),
    sortable("th.number", "Reviews", "reviews"),
    !PHONE.matches && make("th.balance", "Balance"),
    labels.map((label) => sortable("th.number", wording(label).noun, sortKey(label))),
  );
  const kinds = ["topic", "aspect"].map((table) => [
    `${capital(table)}s (${number(listed[table].length)})`,
    { table, length: 1 },
  ]);
  const more = () => go({ length: 2 * state.length + 2 }, { replace: true });
  fill(
    $("#table"),
    data.topics > 0 && !searching && switcher("Rows", kinds),
    found.length > 0 && make(
      "div.card.scroll",
      make(
        "table",
        make("thead", head),
        make("tbody", shown.map((each) => tableRows(each, labels))),
      ),
    ),
    make(
      "p.quiet.small.cut",
      found.length ? `Showing ${outOf(shown.length, found.length)} ${noun}s. ` : `No ${noun}s.`,
      shown.length < found.length &&
        make("button.more", { key: "more", onclick: more }, "Show more"),
    ),
  );
}

export function drawFound() {
  const having = state.search.trim();
  if (!having) return fill($("#found"));
  if (!texts) {
    return fill(
      $("#found"),
      make("p.quiet", "This page has no review text, so only rows are searched."),
    );
  }
  const found = select({ having });
  const sides = leads.map((verdict) => [
    " · ",
    figure({ having, verdict }, number(select({ having, verdict }).length)),
    ` ${wording(verdict).have}`,
  ]);
  fill(
    $("#found"),
    make(
      "div.card",
      make(
        "h3",
        figure({ having }, counted(found.length, "review")),
        ` with “${having}”`,
        found.length > 0 && make("span.quiet", sides),
      ),
      found.slice(0, SEARCH_QUOTES).map((review) => searchQuote(review, having)),
      make(
        "p.quiet.small.on-screen.all",
        'Whole words are found. Use "quotes" for a phrase, and wait* for wait, waiter and waiting.',
      ),
    ),
  );
}
