// Where a branch or a product stands out. Being judged differently comes before being mentioned.
import { figure, rowLink, shortened } from "./controls.js";
import { byGroup, evidence, select } from "./counts.js";
import { ALL, data, EVERYTHING, leads } from "./data.js";
import { $, fill, make } from "./dom.js";
import { matrix } from "./matrix.js";
import { state } from "./state.js";
import { percent, subject, testedRows, tone, wording } from "./wording.js";

const STANDOUTS_SHOWN = 5;
// With fewer reviews than this, the tests miss all but large differences.
const SMALL_GROUP = 30;
const JUDGED = { negative: "Judged worse", positive: "Judged better" };

function standout({ row, label, group, figures: [count, total, rest, restTotal] }) {
  const scope = { reviews: row, verdict: label };
  return make(
    "li",
    make(
      "span",
      make("b", data.groups[group]),
      row === EVERYTHING ? " · all its reviews" : [" · ", rowLink(row, subject(row))],
    ),
    " ",
    make(
      "span.quiet.against",
      figure({ ...scope, inside: group }, make("b.ink", percent(count, total))),
      " against ",
      figure({ ...scope, outside: group }, percent(rest, restTotal)),
    ),
  );
}

function standoutCard(label) {
  const found = evidence().standouts.filter((each) =>
    each.label === label && (state.group === ALL || each.group === state.group)
  );
  const [shown, cut] = shortened(
    `standouts:${data.labels[label] ?? "talk"}`,
    found,
    STANDOUTS_SHOWN,
  );
  const [heading, meaning] = label === null
    ? ["Talked about more", "The share of its reviews that mention it, for good or ill"]
    : [
      JUDGED[tone(label)] ?? `More often “${data.labels[label]}”`,
      `Of the reviews that mention it, the share that ${wording(label).have}`,
    ];
  return make(
    `div.card.standouts.${label === null ? "neutral.talk" : tone(label)}`,
    make("h3.ink", heading, found.length > 0 && make("span.quiet", ` · ${found.length}`)),
    shown.length
      ? [make("p.quiet.small", `${meaning}.`), make("ul", shown.map(standout))]
      : make("p.quiet", "No difference beyond what chance would give."),
    cut,
  );
}

function smallGroups() {
  const sizes = byGroup(select({ inside: ALL }));
  const under = `under ${SMALL_GROUP} reviews, too few to tell any but a large difference.`;
  if (state.group !== ALL) {
    return sizes[state.group] < SMALL_GROUP && `${data.groups[state.group]} has ${under}`;
  }
  const small = sizes.filter((size) => size < SMALL_GROUP).length;
  return small > 0 && `${small} of the ${sizes.length} ${small === 1 ? "has" : "have"} ${under}`;
}

export function drawGroups() {
  if (data.groups.length < 2) return fill($("#groups"));
  const small = smallGroups();
  fill(
    $("#groups"),
    make("h2", `By ${data.by}`),
    small && make("p.quiet.caution", small),
    make("div.pair", leads.map(standoutCard), standoutCard(null)),
    make("p.quiet.small", "Each share is set against that of all the others together.", testedRows),
    matrix(),
  );
}
