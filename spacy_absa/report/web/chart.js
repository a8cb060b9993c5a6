// A share of the reviews in each period. Each column opens its reviews, by mouse or keyboard.
import { figure } from "./controls.js";
import { byPeriod, select } from "./counts.js";
import { data, range } from "./data.js";
import { make, width } from "./dom.js";
import { capital, outOf, percent, periodName, tone, verdictOn } from "./wording.js";

// A share of fewer reviews than this is drawn pale.
const THIN_PERIOD = 10;
const SCALES = [0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1];

export function series(fields, sizes = byPeriod(select({ inside: fields.inside ?? null }))) {
  const counts = byPeriod(select(fields));
  const periods = range(sizes.findIndex(Boolean), sizes.findLastIndex(Boolean) + 1);
  const peak = Math.max(0, ...counts.map((count, period) => count / (sizes[period] || 1)));
  return { fields, counts, sizes, periods, top: SCALES.find((scale) => scale >= peak) };
}

// The chart is one stop for Tab, and the arrows move within it.
function moveFocus(event) {
  const columns = [...event.currentTarget.children], at = columns.indexOf(event.target);
  const last = columns.length - 1;
  const next = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
  if (next === undefined || event.altKey) return;
  event.preventDefault();
  columns[next]?.focus();
}

// Both ends, and the periods between them at even steps. Narrow charts hide every other one.
function ticks(periods) {
  const last = periods.length - 1;
  const places = new Set([0, 1, 2, 3, 4].map((quarter) => Math.round((quarter * last) / 4)));
  return [...places].map((at) => {
    const kind = at === 0 ? "first" : at === last ? "last" : "inner";
    const spare = kind === "inner" && at !== Math.round(last / 2);
    const style = { "--at": width((at + 0.5) / periods.length) };
    return make(`span.${kind}${spare ? ".spare" : ""}`, { style }, data.periods[periods[at]]);
  });
}

// The periods before `since` are grey.
export function chart({ fields, counts, sizes, periods, top }, since = 0) {
  const readout = make("span.readout", { ariaHidden: "true" });
  const columns = periods.map((period) => {
    const count = counts[period], size = sizes[period];
    const figures = size ? `${percent(count, size)}, ${outOf(count, size)}` : "no reviews";
    const bar = make("span", { style: { height: width(count / (size || 1) / top) } });
    bar.classList.toggle("before", period < since);
    bar.classList.toggle("thin", size < THIN_PERIOD);
    const column = figure({ ...fields, from: period, to: period }, bar);
    column.ariaLabel = `${capital(periodName(period))}: ${figures}`;
    column.tabIndex = period === periods.at(-1) ? 0 : -1;
    column.onpointerenter = () => (readout.textContent = column.ariaLabel);
    column.onfocus = () => {
      readout.textContent = column.ariaLabel;
      for (const each of columns) each.tabIndex = each === column ? 0 : -1;
    };
    return column;
  });
  const clear = () => (readout.textContent = "");
  const ariaLabel = `${
    verdictOn(fields.reviews, fields.verdict)
  }: share of reviews by ${data.unit}`;
  const plot = make("div.columns", { role: "toolbar", ariaLabel, onkeydown: moveFocus }, columns);
  plot.addEventListener("focusout", clear);
  return make(
    `div.chart.${tone(fields.verdict)}`,
    { onmouseleave: clear },
    readout,
    make(
      "div.scale",
      { ariaHidden: "true" },
      [top, top / 2, 0].map((at) => make("span", percent(at))),
    ),
    plot,
    make("div.ticks", { ariaHidden: "true" }, ticks(periods)),
  );
}
