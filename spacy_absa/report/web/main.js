// Wires the controls, and redraws each part when the state that it shows has changed.
import { Option } from "./browser.js";
import { drawCosts } from "./costs.js";
import { ALL, data } from "./data.js";
import { $, PHONE } from "./dom.js";
import { downloadTable } from "./downloads.js";
import { drawGroups } from "./groups.js";
import { drawList, wireList } from "./list.js";
import { drawOverview, drawTotals } from "./overview.js";
import { prepareSearch } from "./search.js";
import { followAddress, go, NO_LIST, state } from "./state.js";
import { drawFound, drawTable, listedRows } from "./table.js";
import { drawTrends } from "./trends.js";
import { capital, percent } from "./wording.js";

const stepName = (step) => (step ? `${percent(step)} or more` : "Any");

function drawControls() {
  $("#group").value = state.group;
  $("#confidence").value = state.confidence;
  if ($("#search").value !== state.search) $("#search").value = state.search;
  const inForce = [
    data.by !== null && `${capital(data.by)}: ${data.groups[state.group] ?? "all"}`,
    `Model's confidence: ${stepName(data.steps[state.confidence]).toLowerCase()}`,
    state.search.trim() && `Search: ${state.search}`,
  ];
  $("#in-force").textContent = `Filters · ${inForce.filter(Boolean).join(" · ")}`;
}

// Each part, with the state that it shows beside the two filters.
const PARTS = [
  [drawControls, "search"],
  [drawTotals],
  [drawOverview],
  [drawCosts, "whole"],
  [drawTrends, "whole"],
  [drawGroups, "whole", "compare"],
  [drawFound, "search"],
  [drawTable, "search", "table", "sort", "reversed", "length", "open"],
  [drawList, ...Object.keys(NO_LIST)],
];
const drawn = new Map();

function draw() {
  for (const [drawPart, ...names] of PARTS) {
    const shown = JSON.stringify(["group", "confidence", ...names].map((name) => state[name]));
    if (drawn.get(drawPart) !== shown) drawPart();
    drawn.set(drawPart, shown);
  }
}

$("#group-name").textContent = capital(data.by ?? "");
$("#group-filter").hidden = data.groups.length < 2;
$("#group").append(new Option("All", ALL), ...data.groups.map((name, i) => new Option(name, i)));
$("#confidence").append(...data.steps.map((step, i) => new Option(stepName(step), i)));
for (const name of ["group", "confidence"]) {
  $(`#${name}`).onchange = (event) => go({ [name]: Number(event.target.value) });
}
$("#search").onfocus = prepareSearch;
$("#search").oninput = ({ target: { value } }) =>
  go({ search: value, length: 1 }, { replace: Boolean(state.search && value) });
$("#download").onclick = () => downloadTable(Object.values(listedRows()).flat());
PHONE.onchange = drawTable;
wireList();

$("#preview").remove();
$("#filters").hidden = $("main").hidden = false;
followAddress(draw);
