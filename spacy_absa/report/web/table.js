// Every topic or aspect, to sort and open.
import { downloadButton, figure, switcher } from "./controls.js";
import { costOf, lossOf, searched, tally } from "./counts.js";
import { broadKind, data, leads, rowsOf } from "./data.js";
import { details } from "./details.js";
import { $, fill, make, PHONE } from "./dom.js";
import { downloadTable } from "./downloads.js";
import { costCell } from "./fix.js";
import { go, state, toggled } from "./state.js";
import { capital, number, outOf, percent, rowName, tone, wording } from "./wording.js";

const TABLE_PAGE = 10;
const ALPHABET = new Intl.Collator("en", { numeric: true });

const sortKey = (label) => `verdict:${data.labels[label]}`;

// The rows that pass the filters, in the table's order. A user's own topic may be empty.
function listedRows() {
  const label = data.labels.findIndex((_, each) => sortKey(each) === state.sort);
  const order = {
    name: (a, b) => ALPHABET.compare(data.names[a.row], data.names[b.row]),
    reviews: (a, b) => b.total - a.total,
    cost: (a, b) => lossOf(b.row) - lossOf(a.row),
  }[state.sort] ?? ((a, b) => b.counts[label] - a.counts[label]);
  const whole = state.table === "topic" && !searched();
  const rows = tally(rowsOf(state.table)).filter(({ total }) => total || whole).sort(order);
  return state.reversed ? rows.reverse() : rows;
}

// Printed, a head is repeated on each page, but without its buttons.
function sortable(selector, text, key) {
  const active = state.sort === key, ascending = (key === "name") !== state.reversed;
  const onclick = () => go({ sort: key, reversed: active && !state.reversed, at: "table" });
  const ariaSort = active ? (ascending ? "ascending" : "descending") : null;
  const button = make("button.link.on-screen", { key: `sort ${key}`, onclick }, text);
  return make(selector, { ariaSort }, button, make("span.on-paper", text));
}

function balance({ counts }) {
  const part = (count, label) =>
    count > 0 && make(`div.${tone(label)}`, { style: { flex: count } });
  return make("div.stack", counts.map(part));
}

function tableRows(each, labels, costed) {
  const { row, counts, total } = each, open = state.open.includes(row);
  const onclick = (event) => {
    if (event.target.closest(".figure")) return;
    go({ open: toggled(state.open, row), at: open ? "table" : "row" });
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
    make("th", { scope: "row" }, make("button.link.opener", opener, rowName(row))),
    !PHONE.matches && [
      make("td.number", figure({ reviews: row }, make("span", number(total)))),
      make("td.balance", balance(each)),
    ],
    labels.map(cell),
    costed && make("td.number.cost", costCell(row, state.sort === "cost")),
  );
  const colSpan = line.cells.length;
  return [line, open && make("tr.details", make("td", { colSpan }, details(each)))];
}

export function drawTable() {
  const found = listedRows();
  if (!rowsOf(broadKind).length || (searched() && !found.length)) return fill($("#table"));
  // An open row stays in sight, however far down the list it is.
  const shown = found.filter(({ row }, at) =>
    at < TABLE_PAGE * state.length || state.open.includes(row)
  );
  const labels = PHONE.matches ? leads.slice(0, 2) : [...data.labels.keys()];
  const costed = !PHONE.matches && found.some(({ row }) => costOf(row));
  const head = make(
    "tr",
    sortable("th", capital(state.table), "name"),
    !PHONE.matches && [sortable("th.number", "Reviews", "reviews"), make("th.balance", "Balance")],
    labels.map((label) => sortable("th.number", wording(label).noun, sortKey(label))),
    costed && sortable("th.number.cost", "Cost of a complaint", "cost"),
  );
  const kinds = ["topic", "aspect"]
    .map((table) => [`${capital(table)}s`, { table, length: 1, at: "table" }]);
  const more = () => go({ length: 2 * state.length + 1, at: "table" }, { replace: true });
  const body = shown.map((each) => tableRows(each, labels, costed));
  fill(
    $("#table"),
    make(
      "div.tools",
      make("h2", `Browse by ${state.table}`),
      broadKind === "topic" && switcher("Rows", kinds),
      downloadButton(() => downloadTable(`${state.table}s`, found)),
    ),
    found.length > 0 &&
      make("div.card.scroll", make("table", make("thead", head), make("tbody", body))),
    make(
      "p.quiet.small.cut",
      `${outOf(shown.length, found.length)} ${state.table}s. `,
      shown.length < found.length &&
        make("button.more", { key: "more", onclick: more }, "Show more"),
    ),
  );
}
