// Builds elements. Text enters only as text nodes and properties, never as HTML.
import { document, matchMedia } from "./browser.js";

export const $ = (selector) => document.querySelector(selector);
export const PHONE = matchMedia("screen and (max-width: 720px)");

const present = (children) => children.flat(Infinity).filter((child) => child !== false);

// make("p.quiet", {title: "..."}, children...). Children that are false are skipped.
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  if (children[0]?.constructor === Object) {
    const { key, style = {}, ...properties } = children.shift();
    if (key) element.dataset.key = key;
    for (const [name, value] of Object.entries(style)) element.style.setProperty(name, value);
    Object.assign(element, properties);
  }
  for (const child of present(children)) element.append(child);
  return element;
}

export const width = (share) => `${100 * share}%`;

// Redraws a part. If the focus was in it, it passes to the new element with the same `key`.
export function fill(part, ...children) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  const namesakes = () =>
    [...part.querySelectorAll("[data-key]")].filter((each) =>
      each.dataset.key === focused.dataset.key
    );
  const place = focused && namesakes().indexOf(focused);
  const scrolled = [...part.querySelectorAll(".scroll")].map((each) => each.scrollLeft);
  part.replaceChildren(...present(children));
  part.hidden = !part.firstChild;
  part.querySelectorAll(".scroll").forEach((each, i) => scrolled[i] && each.scroll(scrolled[i], 0));
  if (!focused) return;
  const same = namesakes();
  if (!same.length) part.tabIndex = -1;
  (same[place] ?? same[0] ?? part).focus({ preventScroll: true });
}
