// Wires the controls, and redraws each part when the state that it shows has changed.
import { Option } from "./browser.js";
import { figure } from "./controls.js";
import { inView, searched } from "./counts.js";
import { ALL, data, reviews } from "./data.js";
import { dayName } from "./days.js";
import { $, fill, PHONE } from "./dom.js";
import { drawFix, drawOthers } from "./fix.js";
import { drawGroups } from "./groups.js";
import { land, landOnLink } from "./landing.js";
import { drawList, wireList } from "./list.js";
import { drawNews } from "./news.js";
import { prepareSearch } from "./search.js";
import { filter, followAddress, NO_LIST, settle, state } from "./state.js";
import { drawTable } from "./table.js";
import { drawTrends } from "./trends.js";
import { capital, counted, percent } from "./wording.js";

const stepName = (step) => (step ? `${percent(step)} or more` : "Any");

function drawControls() {
  $("#group").value = state.group;
  $("#confidence").value = state.confidence;
  if ($("#search").value !== state.search) $("#search").value = state.search;
  const inForce = [
    data.by !== null && `${capital(data.by)}: ${data.groups[state.group] ?? "all"}`,
    `Model's confidence: ${stepName(data.steps[state.confidence]).toLowerCase()}`,
    searched() && `Search: ${searched()}`,
  ];
  $("#in-force").textContent = `Filters · ${inForce.filter(Boolean).join(" · ")}`;
  fill(
    $("#unknown"),
    state.unknownGroup !== null &&
      `This report has no ${data.by ?? "group"} “${state.unknownGroup}”, so it shows them all.`,
  );
}

function drawTotals() {
  let first = Infinity, last = -Infinity, rated = 0, stars = 0;
  for (const review of inView()) {
    const day = reviews.day[review], rating = reviews.rating?.[review] ?? null;
    if (day !== null) [first, last] = [Math.min(first, day), Math.max(last, day)];
    if (rating !== null) [rated, stars] = [rated + 1, stars + rating];
  }
  const average = `rated ${(stars / rated).toFixed(1)} of ${data.ratingTop}`;
  fill(
    $("#totals"),
    figure({}, counted(inView().length, "review")),
    state.group !== ALL && ` of ${data.groups[state.group]}`,
    searched() !== "" && ` with “${searched()}”`,
    first <= last && ` · ${[...new Set([first, last])].map(dayName).join(" to ")}`,
    rated > 0 && [" · ", figure({ rated: true }, average)],
  );
}

// Each part, with the state that it shows beside the filters.
const FILTERS = ["group", "confidence", "search"];
const PARTS = [
  [drawControls, "unknownGroup"],
  [drawTotals],
  [drawFix, "whole", "order"],
  [drawNews, "whole"],
  [drawOthers, "whole"],
  [drawTrends],
  [drawGroups, "whole", "compare"],
  [drawTable, "table", "sort", "reversed", "length", "open"],
  [drawList, ...Object.keys(NO_LIST)],
];
const drawn = new Map();

function draw() {
  for (const [drawPart, ...names] of PARTS) {
    const shown = JSON.stringify([...FILTERS, ...names].map((name) => state[name]));
    if (drawn.get(drawPart) !== shown) drawPart();
    drawn.set(drawPart, shown);
  }
}

$("#group-name").textContent = capital(data.by ?? "");
$("#group-filter").hidden = data.groups.length < 2;
$("#group").append(new Option("All", ALL), ...data.groups.map((name, i) => new Option(name, i)));
$("#confidence").append(...data.steps.map((step, i) => new Option(stepName(step), i)));
for (const name of ["group", "confidence"]) {
  $(`#${name}`).onchange = (event) => filter({ [name]: Number(event.target.value) });
}
// All that is typed before the box is left is one step for Back.
let typing = false;
$("#search").onfocus = prepareSearch;
$("#search").oninput = ({ target: { value } }) => {
  filter({ search: value, length: 1 }, { replace: typing });
  typing = true;
};
$("#search").onblur = () => {
  settle();
  typing = false;
};
globalThis.addEventListener("popstate", () => (typing = false));
PHONE.onchange = drawTable;
wireList();

$("#preview").remove();
$("#filters").hidden = $("main").hidden = false;
followAddress(draw, landOnLink);
land();
