// The size of the graph, and the part of it that is in sight.

import { byId, reveal } from "viewer/dom.js";

const FACTOR = 1.25;
/** Below this scale the text of a block is hard to read. */
const READABLE = 0.85;
const [SMALLEST, LARGEST] = [0.005, 3];

const pane = byId("graph");
let scale = 1;

/** The size of the graph at scale 1. */
function naturalSize() {
  return pane.querySelector("svg")?.viewBox.baseVal ?? { width: 1, height: 1 };
}

/** Gives a graph that was drawn anew the scale of the last. */
export function keepZoom() {
  const [picture, { width, height }] = [pane.querySelector("svg"), naturalSize()];
  picture?.setAttribute("width", String(width * scale));
  picture?.setAttribute("height", String(height * scale));
}

/**
 * Keeps a point of the window, at first the pane's middle, over the same part of the graph.
 * @param {number} wanted
 * @param {{x: number, y: number}} [point]
 */
function zoomTo(wanted, point) {
  const picture = pane.querySelector("svg");
  if (!picture || pane.hidden) return;
  const [frame, before] = [pane.getBoundingClientRect(), picture.getBoundingClientRect()];
  const { x, y } = point ?? { x: frame.x + frame.width / 2, y: frame.y + frame.height / 2 };
  scale = Math.min(Math.max(wanted, SMALLEST), LARGEST);
  keepZoom();
  const after = picture.getBoundingClientRect();
  const growth = after.width / before.width;
  pane.scrollBy(after.x + (x - before.x) * growth - x, after.y + (y - before.y) * growth - y);
}

export function zoomIn() {
  zoomTo(scale * FACTOR);
}

export function zoomOut() {
  zoomTo(scale / FACTOR);
}

export function fitGraph() {
  const { width, height } = naturalSize();
  zoomTo(Math.min((pane.offsetWidth - 2) / width, (pane.offsetHeight - 2) / height, 1));
}

/** Starts at the entry, with as much of the width as can be read. */
export function resetZoom() {
  scale = Math.min(Math.max(pane.clientWidth / naturalSize().width, READABLE), 1);
  keepZoom();
  reveal(pane.querySelector(".node"));
}

/** The wheel zooms while Ctrl is held, as a pinch does, and the background can be dragged. */
export function enableZoom() {
  pane.addEventListener("wheel", (event) => {
    if (!event.ctrlKey) return;
    zoomTo(scale * FACTOR ** (-event.deltaY / 100), event);
    event.preventDefault();
  });
  pane.addEventListener("pointerdown", ({ target, pointerId }) => {
    if (target instanceof SVGElement && !target.closest(".node")) pane.setPointerCapture(pointerId);
  });
  pane.addEventListener("pointermove", ({ pointerId, movementX, movementY }) => {
    if (pane.hasPointerCapture(pointerId)) pane.scrollBy(-movementX, -movementY);
  });
}
