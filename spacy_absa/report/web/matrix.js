// The table of groups by topics. It keeps every group under the filter, to compare with.
import { figure, rowLink, shortened, switcher } from "./controls.js";
import { allGroups, byGroup, select, wilson } from "./counts.js";
import { ALL, data, EVERYTHING, leads, mainKind, mainRows } from "./data.js";
import { make, width } from "./dom.js";
import { go, state } from "./state.js";
import { capital, outOf, percent, tone, wording } from "./wording.js";

const MATRIX_GROUPS = 10, MATRIX_COLUMNS = 7;

function matrixCell(fields, count, total) {
  if (!total) return make("td.quiet", "–");
  const thin = total < data.limits.reviews;
  return make(
    thin ? "td.quiet" : "td",
    { style: { "--heat": width(thin ? 0 : (0.55 * count) / total) } },
    figure(fields, make("span", percent(count, total)), " ", make("small", outOf(count, total))),
  );
}

export function matrix() {
  const verdict = leads.includes(state.compare) ? state.compare : leads[0];
  const specific = mainRows.slice(0, MATRIX_COLUMNS + 1).filter((row) => row !== data.general);
  const columns = [EVERYTHING, ...specific.slice(0, MATRIX_COLUMNS)].map((row) => ({
    row,
    counts: byGroup(select({ reviews: row, verdict, inside: ALL })),
    totals: byGroup(select({ reviews: row, inside: ALL })),
  }));
  // By the interval's lower end: a group of three reviews must not head the list.
  const surely = (group) => wilson(columns[0].counts[group], columns[0].totals[group])[0];
  const order = allGroups.toSorted((a, b) =>
    (b === state.group) - (a === state.group) || surely(b) - surely(a)
  );
  const [shown, cut] = shortened("groups", order, MATRIX_GROUPS);
  const lines = shown.map((group) => {
    const chosen = group === state.group;
    const name = make("button.link", {
      key: `group ${group}`,
      title: "Filter the page by this",
      ariaPressed: String(chosen),
      onclick: () => go({ group: chosen ? ALL : group }),
    }, data.groups[group]);
    const cells = columns.map(({ row, counts, totals }) =>
      matrixCell({ reviews: row, verdict, inside: group }, counts[group], totals[group])
    );
    return make(chosen ? "tr.chosen" : "tr", make("th", { scope: "row" }, name), cells);
  });
  const heads = columns.map(({ row }) =>
    make("th", row === EVERYTHING ? "Anything" : rowLink(row))
  );
  const head = make("thead", make("tr", make("th", capital(data.by)), heads));
  const sides = leads.map((label, i) => [wording(label).noun, { compare: i ? label : null }]);
  return make(
    "div.part.matrix",
    make(
      "div.tools",
      make("h3", `${wording(verdict).noun}, side by side`),
      switcher("Verdict", sides),
    ),
    make("div.card.scroll", make(`table.${tone(verdict)}`, head, make("tbody", lines))),
    cut,
    make(
      "p.quiet.small",
      `Of the reviews that mention each ${mainKind}, the share that ${wording(verdict).have}. `,
      `The first column is of all reviews, and the others are the most mentioned ${mainKind}s. `,
      `Cells with under ${data.limits.reviews} reviews are not coloured.`,
    ),
  );
}
