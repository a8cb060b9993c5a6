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

// Both ends, and periods between them where there is room. Narrow charts show only the middle.
function ticks(periods) {
  const count = periods.length, last = count - 1, middle = Math.floor(last / 2);
  const quarters = count < 9 ? [] : [Math.ceil(last / 4), last - Math.ceil(last / 4)];
  const inner = count === 3 || count > 4 ? [middle, ...quarters] : [];
  return [0, ...inner.sort((a, b) => a - b), last].map((at) => {
    const kind = at === 0
      ? "first"
      : at === last
      ? "last"
      : at === middle
      ? "inner"
      : "inner.spare";
    const style = { "--at": width((at + 0.5) / count) };
    // "Jan 2025 and earlier" takes two lines.
    return make(`span.${kind}`, { style }, data.periods[periods[at]].replace(" and ", "\nand "));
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
