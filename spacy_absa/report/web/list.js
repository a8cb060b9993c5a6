// The reviews behind a figure: all of them, whole, a page at a time.
import { document } from "./browser.js";
import { shareChart } from "./chart.js";
import { downloadButton, switcher } from "./controls.js";
import { groupOf, searched, select, selectStatements } from "./counts.js";
import { data, EVERYTHING, isSpecific, reviews, statements } from "./data.js";
import { dayName } from "./days.js";
import { $, fill, make } from "./dom.js";
import { downloadReviews, filterNames } from "./downloads.js";
import { source, wholeReview } from "./quotes.js";
import { go, NO_LIST, state } from "./state.js";
import { hasText } from "./texts.js";
import { counted, isBroad, number, rowName, tone, verdictOn, wording } from "./wording.js";

const LIST_PAGE = 20;
// A verdict under this confidence is marked as unsure.
const SURE = 0.7;
const VERDICTS = { negative: "complaint", positive: "praise" };

function stretch(from, to) {
  if (from === to) return from !== null && dayName(from);
  if (from === null) return `up to ${dayName(to)}`;
  return to === null ? `from ${dayName(from)}` : `${dayName(from)} to ${dayName(to)}`;
}

function conditions(query) {
  const { outside } = query, left = stretch(query.notFrom, query.notTo);
  return [
    query.aspect !== null && `naming “${data.names[query.aspect]}”`,
    query.phrase !== null && `described as “${statements.phrases[query.phrase]}”`,
    ...filterNames(groupOf(query)),
    outside.length === 1 && `all but ${data.groups[outside[0]]}`,
    outside.length > 1 && `all but ${outside.length} of the ${data.groups.length}`,
    stretch(query.from, query.to),
    left && `apart from ${left}`,
    query.rated && "with a rating",
  ].filter(Boolean);
}

function listItem(review, own) {
  const tags = new Map();
  for (const each of own) {
    const point = statements.point[each], label = statements.label[each];
    const row = isSpecific(point) ? point : statements.topic[each] || statements.aspect[each];
    const verdict = VERDICTS[tone(label)] ?? data.labels[label];
    const text = row ? `${rowName(row)}: ${verdict}` : verdict;
    const sure = tags.get(text)?.sure || data.steps[statements.level[each]] >= SURE;
    tags.set(text, { label, sure });
  }
  const tag = ([text, { label, sure }]) =>
    make(`span.badge.${tone(label)}`, text, !sure && " (the model is unsure)");
  const missing = make("p.quiet", "This review's text did not fit in the page.");
  return make(
    "li",
    source(review),
    hasText(review) ? wholeReview(review, own, searched()) : missing,
    make("p.tags", [...tags].map(tag)),
  );
}

function pager(page, total) {
  const pages = Math.ceil(total / LIST_PAGE);
  const turn = (text, to) =>
    make("button.button", {
      key: text,
      // A disabled button would lose the focus.
      ariaDisabled: String(to === page || to < 1 || to > pages),
      onclick: () => to >= 1 && to <= pages && go({ page: to }, { replace: true }),
    }, text);
  const first = (page - 1) * LIST_PAGE + 1, last = Math.min(page * LIST_PAGE, total);
  return total > 0 && make(
    "nav.pager",
    { ariaLabel: "Pages" },
    pages > 1 && turn("Previous", page - 1),
    make(
      "span.quiet",
      { role: "status" },
      `${number(first)} to ${number(last)} of ${number(total)}`,
    ),
    pages > 1 && turn("Next", page + 1),
  );
}

function verdictSwitcher(query) {
  const options = [null, ...data.labels.keys()].map((verdict) => {
    const name = verdict === null ? "All" : wording(verdict).noun;
    return [`${name} ${number(select({ ...query, verdict }).length)}`, { verdict, page: 1 }];
  });
  return switcher("Verdict", options);
}

const closeList = () => go(NO_LIST);

export function drawList() {
  const dialog = $("#list");
  if (state.reviews === null) return dialog.close();
  const query = Object.fromEntries(Object.keys(NO_LIST).map((name) => [name, state[name]]));
  // The latest first, but those whose text was left out go last.
  const chosen = select(query).sort((a, b) =>
    hasText(b) - hasText(a) || (reviews.day[b] ?? 0) - (reviews.day[a] ?? 0)
  );
  const page = Math.min(state.page, Math.ceil(chosen.length / LIST_PAGE));
  const shown = chosen.slice((page - 1) * LIST_PAGE, page * LIST_PAGE),
    said = selectStatements(query);
  const byReview = (some) => {
    const groups = [];
    for (const each of some) (groups[statements.review[each]] ??= []).push(each);
    return (review) => groups[review] ?? [];
  };
  const onPage = new Set(shown),
    own = byReview(said.filter((s) => onPage.has(statements.review[s])));
  const title = verdictOn(query.reviews, query.verdict);
  const save = () => downloadReviews([title, ...conditions(query)], chosen, byReview(said));
  // A point has one verdict, and no row in the table to show its trend.
  const isPoint = query.reviews !== EVERYTHING && !isBroad(query.reviews);
  const { reviews: row, verdict, inside, outside } = query;
  const trend = isPoint && page === 1 && inside === null && !outside.length &&
    shareChart({ reviews: row, verdict });
  fill(
    dialog,
    make("p.on-paper", document.title),
    make(
      "div.top",
      make("h2", { id: "list-title" }, title),
      make("button.button.close", { key: "close", onclick: closeList }, "Close"),
      make("p.quiet", [counted(chosen.length, "review"), ...conditions(query)].join(" · ")),
      make(
        "div.tools",
        isPoint ? make("span") : verdictSwitcher(query),
        downloadButton(save),
      ),
    ),
    make(
      "div.reviews",
      { tabIndex: 0, key: "reviews", role: "group", ariaLabel: "Reviews" },
      trend && make("div.on-screen", make("h5", "Share of all reviews"), trend),
      make("ol", shown.map((review) => listItem(review, own(review)))),
    ),
    pager(page, chosen.length),
  );
  if (dialog.open) return;
  dialog.showModal();
  $("#list .reviews").focus();
}

export function wireList() {
  const dialog = $("#list");
  // Escape closes it too. A click that lands on the dialog itself is on its backdrop.
  dialog.onclose = () => !dialog.open && state.reviews !== null && closeList();
  // These keys scroll whatever has the focus.
  dialog.onkeydown = ({ key }) => {
    if (key === "PageDown" || key === "PageUp") $("#list .reviews").focus();
  };
  dialog.onmousedown = (event) => {
    if (event.target !== dialog) return;
    event.preventDefault();
    closeList();
  };
}
