// The top of the page: what to fix first, what people ask for, and what they like.
import { hasTrend, sparkline } from "./chart.js";
import { downloadButton, figure, rowLink, shortened, switcher } from "./controls.js";
import {
  changeOf,
  costOf,
  inView,
  lossOf,
  ranked,
  searched,
  selectStatements,
  standoutsFound,
  tally,
} from "./counts.js";
import { broadKind, data, EVERYTHING, hasSides, isSpecific, leads, rowsOf } from "./data.js";
import { $, fill, make, width } from "./dom.js";
import { downloadTable } from "./downloads.js";
import { trendBadge } from "./news.js";
import { bestStatements, shortQuote } from "./quotes.js";
import { state } from "./state.js";
import {
  counted,
  fine,
  number,
  percent,
  rowName,
  signed,
  STARS,
  tone,
  wording,
} from "./wording.js";

// Fewer reviews than this are too few to rank by.
const FEW_REVIEWS = 30;
const SIDE_LIST = 3;

// The specific points with a label, or the topics where there are none.
function ranking(pointKind, verdict) {
  const points = hasSides ? ranked(pointKind, verdict) : [];
  if (points.length) return { kind: pointKind, items: points, verdict, remark: false };
  const items = ranked(broadKind, verdict);
  const remark = hasSides && items.length > 0 &&
    make(
      "p.quiet.small",
      `Too few reviews to find specific ${pointKind}s, so these are ${broadKind}s.`,
    );
  return { kind: broadKind, items, verdict, remark };
}

function costliest(items) {
  const [first] = items.toSorted((a, b) => lossOf(b.row) - lossOf(a.row));
  return first && lossOf(first.row) > 0 ? first : null;
}

// The figure that orders the list comes first.
export function costCell(row, byAverage = false) {
  const cost = costOf(row);
  if (!cost) return false;
  const title = `95% interval: ${signed(cost.low, 2)} to ${signed(cost.high, 2)} ${STARS} each`;
  if (!cost.clear) return make("small", { title }, "no clear cost");
  const each = [signed(cost.difference), `${STARS} each`];
  const overall = [`−${fine(cost.onAverage)}`, "overall"];
  const [[value, unit], other] = byAverage ? [overall, each] : [each, overall];
  const fields = { reviews: row, verdict: leads[0], rated: true };
  return make(
    "span",
    { title },
    figure(fields, make("span", make("b", value))),
    make("span.unit", ` ${unit}`),
    " ",
    make("small", other.join(" ")),
  );
}

function badges(row, verdict) {
  const change = changeOf(row, verdict);
  const standout = standoutsFound()
    .find((each) => each.group === state.group && each.row === row && each.side === verdict);
  const elsewhere = standout?.words[3] === "of reviews" && `${standout.words[2]} elsewhere`;
  return [
    change !== undefined && [" ", trendBadge(change)],
    elsewhere && [" ", make(`span.badge.${tone(verdict)}`, elsewhere)],
  ];
}

// `size` is what the bars show, and `top` fills one.
function item(each, { verdict, size, top, costed, trends, byCost }) {
  const { row } = each, count = each.counts[verdict], fields = { reviews: row, verdict };
  const [best] = isSpecific(row) ? bestStatements(selectStatements(fields), 1) : [];
  const bar = make("div.track", make("div.fill", { style: { width: width(size(each) / top) } }));
  const name = data.names[row] === "(no topic)" ? "Complaints with no topic" : rowName(row);
  return make(
    isSpecific(row) ? "li" : "li.rest",
    make(
      "div.what",
      make("span.name", rowLink(fields, name)),
      badges(row, verdict),
      isSpecific(row) && bar,
    ),
    make(
      "div.cell.count",
      figure(fields, make("span", make("b", number(count)))),
      " ",
      make("small", `${percent(count, inView().length)} of reviews`),
    ),
    costed && make("div.cell.cost", costCell(row, byCost)),
    trends && make("div.cell.trend", isSpecific(row) && sparkline(fields)),
    best !== undefined && make("p.said", shortQuote(best)),
  );
}

function nothingShared(verdict) {
  const once = tally(rowsOf(broadKind))
    .filter(({ row, counts }) => counts[verdict] && isSpecific(row)).slice(0, data.limits.top)
    .map(({ row }, at) => [at > 0 && ", ", figure({ reviews: row, verdict }, data.names[row])]);
  const said = once.length > 0 && [" Said once: ", once, "."];
  return make("p.quiet", `Nothing specific that ${data.limits.shared} reviews share.`, said);
}

function rankedList({ items, verdict }, shown, { byCost = false, trends = false } = {}) {
  if (!items.length) return nothingShared(verdict);
  const size = (each) => (byCost ? lossOf(each.row) : each.counts[verdict]);
  const costed = hasSides && verdict === leads[0] && shown.some(({ row }) => costOf(row));
  const how = { verdict, size, top: size(items[0]), costed, trends, byCost };
  return make("ol", shown.map((each) => item(each, how)));
}

function headline({ kind, items, verdict }) {
  const total = inView().length, [{ counts }] = tally([EVERYTHING]);
  if (!total) return `No review says “${searched()}”.`;
  if (!counts.some(Boolean)) {
    return state.confidence ? "No verdict is this confident." : "No opinions were found.";
  }
  const named = ({ row }) => make("b", rowLink({ reviews: row, verdict }));
  const [commonest] = items, dearest = hasSides && costliest(items);
  const loss = dearest && `, at ${fine(lossOf(dearest.row))} ${STARS} overall.`;
  const most = dearest === commonest
    ? ` and the costliest${loss}`
    : [". ", dearest ? [named(dearest), ` is the costliest ${kind}${loss}`] : ""];
  return [
    figure({ verdict }, make(`b.ink.${tone(verdict)}`, percent(counts[verdict], total))),
    ` of ${searched() ? "these " : ""}reviews ${wording(verdict).have}. `,
    commonest !== undefined && [named(commonest), ` is the commonest ${kind}`, most],
    total < FEW_REVIEWS && items.length > 1 &&
    make("span.quiet", ` With only ${counted(total, "review")}, the order is largely chance.`),
  ];
}

export function drawFix() {
  const found = ranking("problem", leads[0]), { kind, verdict } = found;
  fill($("#headline"), headline(found));
  const dearest = hasSides && costliest(found.items);
  const byCost = Boolean(dearest) && state.order === "cost";
  const items = byCost
    ? found.items.toSorted((a, b) => lossOf(b.row) - lossOf(a.row))
    : found.items;
  const [first, cut] = shortened("fix", items, data.limits.top);
  // What belongs to none of them is counted and costed too.
  const vague = rowsOf(kind === "problem" ? "rest" : kind).filter((row) => !isSpecific(row));
  const rest = tally(vague).filter(({ counts }) => hasSides && counts[verdict]);
  // The headline names the costliest, so it is in sight.
  const shown = [...new Set([...first, dearest || first[0], ...rest])].filter(Boolean);
  const orders = [["By reviews", "reviews"], ["By cost", "cost"]]
    .map(([text, order]) => [text, { order, at: "overview" }]);
  $("#fix").className = `card lead ${tone(verdict)}`;
  fill(
    $("#fix"),
    inView().length > 0 && [
      make(
        "div.tools",
        make("h2.ink", hasSides ? "What to fix first" : `Most often ${data.labels[verdict]}`),
        Boolean(dearest) && switcher("Order", orders),
        items.length > 0 && downloadButton(() => downloadTable(`${kind}s`, [...items, ...rest])),
      ),
      found.remark,
      rankedList({ items, verdict }, shown, { byCost, trends: hasTrend() && !searched() }),
      cut,
    ],
  );
}

function sideCard(name, heading, found, colour = tone(found.verdict)) {
  const [shown, cut] = shortened(name, found.items, SIDE_LIST);
  const save = () => downloadTable(`${found.kind}s`, found.items);
  return make(
    `div.card.lead.${name}.${colour}`,
    make("div.tools", make("h2.ink", heading), shown.length > 0 && downloadButton(save)),
    found.remark,
    rankedList(found, shown),
    cut,
  );
}

export function drawOthers() {
  const items = hasSides ? ranked("request", leads[0]) : [];
  const requests = { kind: "request", items, verdict: leads[0], remark: false };
  const others = leads.slice(1).map((verdict) => ranking("strength", verdict))
    .filter((found) => found.items.length || !searched());
  const heading = (verdict) => hasSides ? "What people like" : `Most often ${data.labels[verdict]}`;
  fill(
    $("#others"),
    items.length > 0 && sideCard("requests", "Requests", requests, "other-0"),
    others.map((found) => sideCard(`like-${found.verdict}`, heading(found.verdict), found)),
  );
}
