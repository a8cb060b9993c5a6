// The buttons that all parts share.
import { toQuery } from "./counts.js";
import { make } from "./dom.js";
import { go, state, toggled } from "./state.js";
import { number, rowName } from "./wording.js";

// A figure that opens the reviews behind it.
export const figure = (fields, ...children) =>
  make("button.figure", {
    key: JSON.stringify(fields),
    ariaHasPopup: "dialog",
    onclick: () => go(toQuery(fields)),
  }, children);

// A row's name, which opens its reviews too.
export function rowLink(fields, text = rowName(fields.reviews)) {
  const link = figure(fields, text);
  link.classList.add("link");
  return link;
}

export const downloadButton = (onclick) =>
  make("button.button.save", { key: "save", onclick }, "Download");

// Buttons of which one is pressed. Each option is its content and the changes that it makes.
export function switcher(name, options) {
  const buttons = options.map(([content, changes], place) =>
    make("button", {
      key: `${name} ${place}`,
      ariaPressed: String(Object.entries(changes).slice(0, 1).every(([k, v]) => state[k] === v)),
      onclick: () => go(changes),
    }, content)
  );
  return make("div.switcher", { role: "group", ariaLabel: name }, buttons);
}

// The first items of a list, and a button that shows them all.
export function shortened(name, items, limit, at = "overview") {
  if (items.length <= limit) return [items, false];
  const whole = state.whole.includes(name);
  const button = make("button.more", {
    key: `whole ${name}`,
    ariaExpanded: String(whole),
    onclick: () => go({ whole: toggled(state.whole, name), at }),
  }, whole ? "Show fewer" : `Show all ${number(items.length)}`);
  const shown = whole ? items : items.slice(0, limit);
  const count = make("span.on-paper", `${number(shown.length)} of ${number(items.length)}`);
  return [shown, make("p.quiet.small.cut", count, button)];
}
