// Brings back what was on screen. The browser cannot, since the page is drawn after it has loaded.
import { history } from "./browser.js";
import { $ } from "./dom.js";
import { settle, state } from "./state.js";

// Where a link points: the open row, or the part that was last used.
export function landOnLink() {
  const at = state.at ?? (state.open.length ? "row" : "top");
  const row = $(`[data-key="open ${state.open.at(-1)}"]`)?.closest("tr") ?? $("#table");
  const target = { row, groups: $("#groups"), table: $("#table") }[at];
  if (target) target.scrollIntoView();
  else globalThis.scrollTo(0, 0);
}

// Some browsers refuse storage to a page that was opened from disk.
function withStorage(use) {
  try {
    return use(sessionStorage);
  } catch {
    return null;
  }
}

export function land() {
  const [visit] = performance.getEntriesByType("navigation");
  const left = visit?.type !== "navigate" && withStorage((kept) => kept.getItem(location.href));
  if (left) globalThis.scrollTo(0, Number(left));
  else landOnLink();
  history.scrollRestoration = "auto";
  globalThis.addEventListener("pagehide", () => {
    settle();
    history.scrollRestoration = "manual";
    withStorage((kept) => kept.setItem(location.href, globalThis.scrollY));
  });
}
