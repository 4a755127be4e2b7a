// The keyboard. Tab goes from pane to pane, the up and down keys from item to item, and Tab again to the names in one.

import { all, byId, reveal } from "viewer/dom.js";

/** @typedef {(target: EventTarget) => boolean} Activate */

/** @type {Record<string, number>} */
const DISTANCES = { ArrowUp: -1, ArrowDown: 1 };

/** The pane whose items the up and down keys go through, if they do not just scroll. */
function steeredPane() {
  if (document.activeElement === byId("search")) return byId("methods");
  const pane = document.activeElement?.closest(".pane") ?? byId("ir");
  return pane.matches(".list") && pane.checkVisibility() ? pane : null;
}

/**
 * The item beside the one that has the focus or is marked, or else the first in sight.
 * @param {Element} pane
 * @param {number} distance
 */
function nextItem(pane, distance) {
  const items = all(pane, ".item").filter((item) => !item.closest("details:not([open])"));
  const from = [":focus-within", ".selected, [aria-current]", ".related"]
    .map((selector) => items.findIndex((item) => item.matches(selector)))
    .find((at) => at >= 0);
  if (from !== undefined) return items[from + distance];
  const { top } = pane.getBoundingClientRect();
  const isInSight = (/** @type {Element} */ target) => target.getBoundingClientRect().bottom > top;
  return items.find((item) => isInSight(item.closest(".chunk") ?? item) && isInSight(item));
}

/**
 * @param {Element} pane
 * @param {number} distance
 * @param {Activate} activate
 */
function moveIn(pane, distance, activate) {
  const next = nextItem(pane, distance);
  if (!next) return;
  reveal(next);
  next.focus({ preventScroll: true });
  activate(next);
}

/**
 * Only the names in the item that has the focus are stops for Tab; all would be thousands.
 * @param {FocusEvent} event
 */
function offerNames({ target }) {
  const item = target instanceof Element ? target.closest(".list .item") : null;
  for (const name of all(document.body, ".offered")) {
    if (item?.contains(name)) continue;
    name.classList.remove("offered");
    name.removeAttribute("tabindex");
  }
  for (const name of item ? all(item, "[data-select], [data-jump]") : []) {
    name.classList.add("offered");
    name.tabIndex = 0;
  }
}

/**
 * @param {Record<string, () => void>} commands
 * @param {Activate} activate
 */
export function listenToKeys(commands, activate) {
  document.addEventListener("focusin", offerNames);
  document.addEventListener("keydown", (event) => {
    const { key, target } = event;
    if (event.defaultPrevented || event.ctrlKey || event.metaKey || event.altKey) return;
    if (!(target instanceof Element) || target.closest("dialog")) return;
    const pane = key in DISTANCES ? steeredPane() : null;
    const isTyping = target === byId("search") && key !== "Escape";
    if (pane) moveIn(pane, DISTANCES[key], activate);
    else if (key === "Enter" && target.matches("[data-select], span[data-jump]")) activate(target);
    else if (Object.hasOwn(commands, key) && !isTyping) commands[key]();
    else return;
    event.preventDefault();
  });
}
