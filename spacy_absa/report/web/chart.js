// A figure for each period. Each column opens its reviews, by mouse or keyboard.
import { figure } from "./controls.js";
import { changeOf, forGroup, inView, select, sumBy } from "./counts.js";
import { data, EVERYTHING, reviews } from "./data.js";
import { make, width } from "./dom.js";
import { capital, counted, number, outOf, percent, tone, verdictOn } from "./wording.js";

// A figure from fewer reviews than this is drawn pale.
const THIN_PERIOD = 10;
const SCALES = [0.01, 0.02, 0.04, 0.06, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1];

// The time unit follows the group, since each has its own span and number of reviews.
export const periods = () => forGroup(data.periods);

function byPeriod(chosen, values) {
  const own = periods(), { edges, labels } = own;
  own.ofDay ??= labels.flatMap((_, at) => Array(edges[at + 1] - edges[at]).fill(at));
  // Strays join the first period or the last.
  const of = (day) => own.ofDay[day - edges[0]] ?? (day < edges[0] ? 0 : labels.length - 1);
  const periodOf = (review) => (reviews.day[review] === null ? null : of(reviews.day[review]));
  return sumBy(chosen, periodOf, labels.length, values);
}

const viewSizes = new WeakMap();
function sizesInView() {
  if (!viewSizes.has(inView())) viewSizes.set(inView(), byPeriod(inView()).counts);
  return viewSizes.get(inView());
}

export const hasTrend = () => sizesInView().filter(Boolean).length > 1;

export function shares(fields) {
  const { counts } = byPeriod(select(fields)), sizes = sizesInView();
  return { counts, sizes, values: counts.map((count, at) => count / (sizes[at] || 1)) };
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
function ticks(labels) {
  const count = labels.length, last = count - 1, middle = Math.floor(last / 2);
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
    return make(`span.${kind}`, { style }, labels[at].replace(" and ", "\nand "));
  });
}

// Where there is a change, the periods outside it are grey.
function bars({ values, sizes, top, change }) {
  const { edges } = periods();
  return values.map((value, at) => {
    const bar = make("span", { style: { height: width(value / top) } });
    const outside = change && !change.caveat &&
      (edges[at + 1] <= change.days[0] || edges[at] > change.days[1]);
    bar.classList.toggle("before", Boolean(outside));
    bar.classList.toggle("thin", sizes !== undefined && sizes[at] < THIN_PERIOD);
    bar.hidden = !value;
    return bar;
  });
}

// `told` gives a period's figure in words, and `scale` a height on the axis.
function chart(classes, name, fields, drawn, told, scale) {
  const { unit, labels, edges } = periods(), last = labels.length - 1;
  const readout = make("span.readout", { ariaHidden: "true" });
  const columns = bars(drawn).map((bar, at) => {
    const days = { from: at ? edges[at] : null, to: at < last ? edges[at + 1] - 1 : null };
    const column = figure({ ...fields, ...days }, bar);
    column.ariaLabel = `${capital(`${unit === "week" ? "week of " : ""}${labels[at]}`)}: ${
      told(at)
    }`;
    column.tabIndex = at === last ? 0 : -1;
    column.onpointerenter = () => (readout.textContent = column.ariaLabel);
    column.onfocus = () => {
      readout.textContent = column.ariaLabel;
      for (const each of columns) each.tabIndex = each === column ? 0 : -1;
    };
    return column;
  });
  const clear = () => (readout.textContent = ""), ariaLabel = `${name}, by ${unit}`;
  const plot = make("div.columns", { role: "toolbar", ariaLabel, onkeydown: moveFocus }, columns);
  plot.addEventListener("focusout", clear);
  const heights = [drawn.top, drawn.top / 2, 0].map((at) => make("span", scale(at)));
  return make(
    `div.chart.${classes}`,
    { onmouseleave: clear },
    readout,
    make("div.scale", { ariaHidden: "true" }, heights),
    plot,
    make("div.ticks", { ariaHidden: "true" }, ticks(labels)),
  );
}

// The scale reaches at least `peak`.
export function shareChart(fields, peak = 0) {
  if (!hasTrend()) return false;
  const { counts, sizes, values } = shares(fields), { reviews: row, verdict } = fields;
  const top = SCALES.find((scale) => scale >= Math.max(peak, ...values));
  const told = (at) =>
    sizes[at] ? `${percent(values[at])}, ${outOf(counts[at], sizes[at])}` : "no reviews";
  const drawn = { values, sizes, top, change: changeOf(row, verdict) };
  return chart(tone(verdict), verdictOn(row, verdict), fields, drawn, told, (at) => percent(at));
}

export function ratingChart() {
  const { counts: sizes, sums } = byPeriod(inView(), reviews.rating);
  const values = sums.map((total, at) => total / (sizes[at] || 1));
  const told = (at) =>
    sizes[at] ? `${values[at].toFixed(1)}, ${counted(sizes[at], "review")}` : "no ratings";
  const drawn = {
    values,
    sizes,
    top: data.ratingTop,
    change: changeOf(EVERYTHING, null, "rating"),
  };
  return chart("stars", "Average rating", { rated: true }, drawn, told, number);
}

export function volumeChart() {
  const values = sizesInView(), peak = Math.max(...values);
  const step = 2 * 10 ** Math.max(Math.floor(Math.log10(peak / 4)), 0);
  const change = changeOf(EVERYTHING, null, "volume");
  const drawn = { values, top: step * Math.ceil(peak / step), change };
  const told = (at) => counted(values[at], "review");
  return chart("neutral", "Number of reviews", {}, drawn, told, number);
}

// A share's trend at a glance. Periods with few reviews would dwarf the rest, so they are cut off.
export function sparkline(fields) {
  const { sizes, values } = shares(fields);
  const firm = values.filter((_, at) => sizes[at] >= THIN_PERIOD);
  const top = Math.max(...firm, 0) || Math.max(...values) || 1;
  const change = changeOf(fields.reviews, fields.verdict);
  const drawn = bars({ values: values.map((value) => Math.min(value, top)), sizes, top, change });
  return make("div.spark", { ariaHidden: "true" }, drawn.map((bar) => make("div", bar)));
}
