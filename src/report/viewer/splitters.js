// The bars between the columns, which the mouse and the arrow keys move.

import { all } from "viewer/dom.js";

const LEAST_WIDTH = 60;
/** @type {Record<string, number>} */
const KEY_DISTANCES = { ArrowLeft: -40, ArrowRight: 40 };

/**
 * The columns grow in proportion to their present widths, so they follow the window's size.
 * @param {Element} splitter
 * @param {number} distance
 */
function move(splitter, distance) {
  const columns = all(splitter.parentElement ?? splitter, ":scope > .column");
  const widths = columns.map((column) => column.getBoundingClientRect().width);
  const left = columns.findIndex((column) => column.nextElementSibling === splitter);
  const moved = Math.min(Math.max(distance, LEAST_WIDTH - widths[left]), widths[left + 1] - LEAST_WIDTH);
  widths[left] += moved;
  widths[left + 1] -= moved;
  for (const [at, column] of columns.entries()) column.style.flex = `${widths[at]} 1 0`;
}

export function enableSplitters() {
  for (const splitter of document.querySelectorAll("hr")) {
    splitter.addEventListener("pointerdown", (event) => {
      splitter.setPointerCapture(event.pointerId);
      event.preventDefault();
    });
    splitter.addEventListener("pointermove", (event) => {
      const { left, width } = splitter.getBoundingClientRect();
      if (splitter.hasPointerCapture(event.pointerId)) move(splitter, event.clientX - left - width / 2);
    });
    splitter.addEventListener("keydown", (event) => {
      if (!(event.key in KEY_DISTANCES) || event.altKey) return;
      move(splitter, KEY_DISTANCES[event.key]);
      event.preventDefault();
    });
  }
}
