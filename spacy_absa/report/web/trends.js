// Whether the shares of complaints and praise changed, and when.
import { chart, series } from "./chart.js";
import { figure, rowLink, shortened } from "./controls.js";
import { allGroups, byGroup, byPeriod, evidence, select } from "./counts.js";
import { ALL, data, EVERYTHING, leads, reviews, sum } from "./data.js";
import { $, fill, make } from "./dom.js";
import { state } from "./state.js";
import { counted, percent, periodName, testedRows, tone, verdictOn, wording } from "./wording.js";

const CHANGES_SHOWN = 3;
// With fewer dated reviews than this, the tests miss all but large changes.
const SHORT_HISTORY = 300;
// A verdict that moved by less than this among a row's mentions moved with the talk.
const SAME_VERDICT = 0.05;

const hasRisen = ({ figures: [count, total, before, totalBefore] }) =>
  count * totalBefore > before * total;

const scopeOf = ({ row, label, group }) => ({
  reviews: row,
  verdict: label,
  inside: group === ALL ? null : group,
});

function fromTo(change) {
  const { since, figures: [count, total, before, totalBefore] } = change, scope = scopeOf(change);
  return make(
    "p",
    "From ",
    figure({ ...scope, to: since - 1 }, make("b", percent(before, totalBefore))),
    " of reviews to ",
    figure({ ...scope, from: since }, make("b", percent(count, total))),
    ` since ${periodName(since)}.`,
  );
}

function badge(change, onlyTalk = false) {
  const rose = hasRisen(change), side = tone(change.label), arrow = rose ? "▲" : "▼";
  if (onlyTalk) {
    return make("span.badge.neutral", `${arrow} talked about ${rose ? "more" : "less"}`);
  }
  const news = { negative: ["positive", "negative"], positive: ["negative", "positive"] }[side];
  return make(
    `span.badge.${news?.[Number(rose)] ?? "neutral"}`,
    `${arrow} ${rose ? "up" : "down"}`,
  );
}

// Less praise for a thing that fewer people mention is not a worse opinion of it.
function amongMentions(change) {
  const { since, figures: [count, , before] } = change, scope = scopeOf(change);
  const mentions = byPeriod(select({ ...scope, verdict: null }));
  const [earlier, later] = [sum(mentions.slice(0, since)), sum(mentions.slice(since))];
  const rose = hasRisen(change);
  if (Math.min(earlier, later) < data.limits.reviews) {
    return { onlyTalk: !rose && tone(change.label) === "positive", line: false };
  }
  const line = make(
    "p.quiet.small",
    "Of those that mention it, from ",
    figure({ ...scope, to: since - 1 }, percent(before, earlier)),
    " to ",
    figure({ ...scope, from: since }, percent(count, later)),
    ".",
  );
  return { onlyTalk: (count / later - before / earlier) * (rose ? 1 : -1) < SAME_VERDICT, line };
}

// If the worst branch sends fewer reviews, the total improves though no branch does.
function mixNote(change) {
  if (data.groups.length < 2 || change.group !== ALL) return false;
  const { since, figures: [count, total, before, totalBefore] } = change;
  const sides = (chosen) =>
    [true, false].map((late) =>
      byGroup(chosen.filter((review) => {
        const period = reviews.period[review];
        return period < data.periods.length && period >= since === late;
      }))
    );
  const [later, earlier] = sides(select(scopeOf(change))), [sizes, sizesBefore] = sides(select({}));
  // The difference within groups, with Mantel and Haenszel's weights.
  const both = allGroups.filter((group) => sizes[group] && sizesBefore[group]);
  const weights = both.map((group) => 1 / (1 / sizes[group] + 1 / sizesBefore[group]));
  const moves = both.map((group) =>
    later[group] / sizes[group] - earlier[group] / sizesBefore[group]
  );
  const within = sum(moves.map((move, i) => move * weights[i])) / (sum(weights) || 1);
  return within / (count / total - before / totalBefore) < 0.5 &&
    make("p.small.mix", `Mostly a shift in which ${data.by} the reviews come from.`);
}

function changeCard(change) {
  const { row, label, group, since } = change, name = verdictOn(row, label);
  const { onlyTalk, line } = row === EVERYTHING ? { line: false } : amongMentions(change);
  const title = row === EVERYTHING
    ? make("span", `${data.groups[group]}: ${name.toLowerCase()}`)
    : rowLink(row, name);
  return make(
    "div.card.change",
    make("h4", title, badge(change, onlyTalk)),
    fromTo(change),
    line,
    mixNote(change),
    chart(series(scopeOf(change)), since),
  );
}

function overallCard(label, change, sizes, tested) {
  const steady = tested
    ? "No change beyond what chance would give."
    : "Too little history to tell.";
  return make(
    "div.card.change.overall",
    make("h3", `Reviews that ${wording(label).have}`, change ? badge(change) : false),
    change ? fromTo(change) : make("p.quiet", steady),
    change ? mixNote(change) : false,
    chart({ ...series({ reviews: EVERYTHING, verdict: label }, sizes), top: 1 }, change?.since),
  );
}

function changeList(name, heading, changes, remark = false) {
  const [shown, cut] = shortened(name, changes, CHANGES_SHOWN);
  return make(
    `div.part.${name}`,
    make("h3", heading, changes.length > 0 && make("span.quiet", ` · ${changes.length}`)),
    (!changes.length || remark !== false) &&
      make("p.quiet", !changes.length && "None beyond what chance would give. ", remark),
    shown.length > 0 && make("div.cards", shown.map(changeCard)),
    cut,
  );
}

function groupChanges() {
  const changes = evidence().changes.filter(({ row, group }) =>
    row === EVERYTHING && group !== ALL
  );
  const short = data.enoughHistory.slice(1).filter((enough) => !enough).length;
  const remark = short > 0 &&
    `${short} of the ${data.groups.length} ${
      short === 1 ? "has" : "have"
    } too little history to tell.`;
  return changeList("group-changes", `Changes by ${data.by}`, changes, remark);
}

function caution(tested, dated) {
  if (!tested) {
    return `Too little history to tell: a change needs ${data.limits.side} dated reviews before a ` +
      `${data.unit} and as many since, and there ${dated === 1 ? "is" : "are"} ${dated} in all.`;
  }
  return dated < SHORT_HISTORY &&
    `With ${counted(dated, "dated review")}, only a large change can be told from chance.`;
}

export function drawTrends() {
  const heading = make("h2", "Is it changing?"), sizes = byPeriod(select({}));
  if (sizes.filter(Boolean).length < 2) {
    const why = sum(sizes) ? `the dates all fall in one ${data.unit}` : "the reviews have no dates";
    return fill($("#trends"), heading, make("p.quiet", `Too little history to tell: ${why}.`));
  }
  const tested = data.enoughHistory[state.group + 1], several = data.groups.length > 1;
  const own = evidence().changes.filter(({ group }) => group === (several ? state.group : ALL));
  const overall = (label) => own.find((each) => each.row === EVERYTHING && each.label === label);
  const ofRows = own.filter(({ row }) => row !== EVERYTHING);
  const kinds = data.topics ? "topics and aspects" : "aspects";
  const limit = caution(tested, sum(sizes));
  fill(
    $("#trends"),
    heading,
    limit && make("p.quiet.caution", limit),
    make("div.pair", leads.map((label) => overallCard(label, overall(label), sizes, tested))),
    tested && changeList("changes", `Changes in ${kinds}`, ofRows),
    tested && several && state.group === ALL && groupChanges(),
    make(
      "p.quiet.small",
      `Each column is one ${data.unit}. Grey ones come before a change, and pale ones rest on few `,
      "reviews.",
      testedRows,
    ),
  );
}
