// Where a branch or a product is judged worse or better than all the others together.
import { figure, shortened } from "./controls.js";
import { byGroup, inView, searched, select, standoutsFound } from "./counts.js";
import { ALL, data, leads } from "./data.js";
import { $, fill, make } from "./dom.js";
import { matrix } from "./matrix.js";
import { state } from "./state.js";
import { capital, tone } from "./wording.js";

const STANDOUTS_SHOWN = 4;
// With fewer reviews than this, the tests miss all but large differences.
const SMALL_GROUP = 30;
const JUDGED = { negative: "Judged worse", positive: "Judged better" };

function standout({ row, label, group, measure, words: [title, inside, outside, unit] }) {
  const scope = { reviews: row, verdict: label, rated: measure === "rating" };
  return make(
    "li",
    make("span", state.group === ALL && [make("b", data.groups[group]), " · "], capital(title)),
    " ",
    make(
      "span.quiet.against",
      figure({ ...scope, inside: group }, make("b.ink", inside)),
      unit ? ` ${unit}, against ` : " against ",
      figure({ ...scope, outside: [group] }, outside),
    ),
  );
}

function standoutCard(label) {
  const found = standoutsFound().filter(({ side, group }) =>
    side === label && (state.group === ALL || group === state.group)
  );
  const name = `standouts:${data.labels[label]}`;
  const [shown, cut] = shortened(name, found, STANDOUTS_SHOWN, "groups");
  const heading = JUDGED[tone(label)] ?? `More often “${data.labels[label]}”`;
  return make(
    `div.card.standouts.${tone(label)}`,
    make("h3.ink", heading, make("span.quiet", " than all others")),
    shown.length
      ? make("ul", shown.map(standout))
      : make("p.quiet", "No difference beyond what chance would give."),
    cut,
  );
}

function smallGroups() {
  const sizes = byGroup(select({ inside: ALL })).counts;
  const under = `under ${SMALL_GROUP} reviews, too few to tell any but a large difference.`;
  if (state.group !== ALL) {
    return sizes[state.group] < SMALL_GROUP && `${data.groups[state.group]} has ${under}`;
  }
  const small = sizes.filter((size) => size < SMALL_GROUP).length;
  return small > 0 && `${small} of the ${sizes.length} ${small === 1 ? "has" : "have"} ${under}`;
}

export function drawGroups() {
  if (data.groups.length < 2 || !inView().length) return fill($("#groups"));
  const small = !searched() && smallGroups();
  fill(
    $("#groups"),
    make("h2", `By ${data.by}`),
    small && make("p.quiet.caution", small),
    !searched() && make("div.pair", leads.map(standoutCard)),
    matrix(),
  );
}
