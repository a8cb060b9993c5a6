// The reviews behind a figure: all of them, whole, a page at a time.
import { document } from "./browser.js";
import { switcher } from "./controls.js";
import { groupOf, select, selectStatements } from "./counts.js";
import { ALL, data, reviews, statements } from "./data.js";
import { $, fill, make } from "./dom.js";
import { downloadReviews } from "./downloads.js";
import { source, wholeReview } from "./quotes.js";
import { go, NO_LIST, state } from "./state.js";
import { hasText, texts } from "./texts.js";
import {
  counted,
  number,
  percent,
  periodName,
  rowName,
  tone,
  verdictOn,
  wording,
} from "./wording.js";

const LIST_PAGE = 20;
// A verdict under this confidence is marked as unsure.
const SURE = 0.7;
const VERDICTS = { negative: "complaint", positive: "praise" };

function periodsOf({ from, to }) {
  if (from === to) return from !== null && periodName(from);
  return [from !== null && `from ${periodName(from)}`, to !== null && `up to ${periodName(to)}`]
    .filter(Boolean).join(" ");
}

function conditions(query) {
  const group = groupOf(query), least = data.steps[state.confidence];
  return [
    query.aspect !== null && `naming “${data.names[query.aspect]}”`,
    query.phrase !== null && `saying “${statements.phrases[query.phrase]}”`,
    query.having && `with “${query.having}”`,
    group !== ALL && data.groups[group],
    query.outside !== null && `all but ${data.groups[query.outside]}`,
    periodsOf(query),
    query.rated && "with a rating",
    least > 0 && `confidence of ${percent(least)} or more`,
  ].filter(Boolean);
}

function listItem(review, own, query) {
  const tags = new Map();
  for (const each of own) {
    const row = statements.topic[each] || statements.aspect[each], label = statements.label[each];
    const verdict = VERDICTS[tone(label)] ?? data.labels[label];
    const text = row ? `${rowName(row)}: ${verdict}` : verdict;
    const sure = tags.get(text)?.sure || data.steps[statements.level[each]] >= SURE;
    tags.set(text, { label, sure });
  }
  const tag = ([text, { label, sure }]) =>
    make(`span.badge.${tone(label)}`, text, !sure && " (the model is unsure)");
  const missing = texts !== null && make("p.quiet", "This review's text did not fit in the page.");
  return make(
    "li",
    source(review),
    hasText(review) ? wholeReview(review, own, query.having) : missing,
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
  const save = () => downloadReviews(chosen, byReview(said));
  fill(
    dialog,
    make("p.on-paper", document.title),
    make(
      "div.top",
      make("h2", { id: "list-title" }, verdictOn(query.reviews, query.verdict)),
      make("button.button.close", { key: "close", onclick: closeList }, "Close"),
      make("p.quiet", [counted(chosen.length, "review"), ...conditions(query)].join(" · ")),
      make(
        "div.tools",
        verdictSwitcher(query),
        make("button.button.save", { key: "save", onclick: save }, "Download"),
      ),
    ),
    make(
      "ol.reviews",
      { tabIndex: 0, key: "reviews", ariaLabel: "Reviews" },
      texts === null && make("li.quiet", "This page was made without the reviews' text."),
      shown.map((review) => listItem(review, own(review), query)),
    ),
    pager(page, chosen.length),
  );
  if (!dialog.open) dialog.showModal();
}

export function wireList() {
  const dialog = $("#list");
  // Escape closes it too. A click that lands on the dialog itself is on its backdrop.
  dialog.onclose = () => !dialog.open && state.reviews !== null && closeList();
  dialog.onmousedown = (event) => {
    if (event.target !== dialog) return;
    event.preventDefault();
    closeList();
  };
}
