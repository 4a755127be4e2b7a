// Where the reader is, and how clicks, keys and the address change that.

/** @import { View } from "viewer/address.js" */
/** @import { Method, Step } from "viewer/model.js" */
/** @import { Entry } from "viewer/names.js" */
import { readAddress, writeAddress } from "viewer/address.js";
import { index, readMethod } from "viewer/data.js";
import { byId, reveal } from "viewer/dom.js";
import { listenToKeys } from "viewer/keys.js";
import { firstListed, neighbour, searchField, showList } from "viewer/list.js";
import { isEnd, unpackMethod } from "viewer/model.js";
import { entries } from "viewer/names.js";
import { showMethod, showSummary } from "viewer/screen.js";
import { stepShowing } from "viewer/selection.js";
import { enableSplitters } from "viewer/splitters.js";
import { enableZoom, fitGraph, zoomIn, zoomOut } from "viewer/zoom.js";

let view = readAddress();
/** @type {{entry: Entry, method: Method, step: Step} | null} */
let shown = null;

/**
 * Shows `view`. Only the method that is shown is kept unpacked.
 * @param {Element | null} origin the pane in which the reader has acted
 */
async function show(origin = null) {
  const wanted = view;
  const named = entries.find((entry) => entry.key === view.method);
  const entry = named ?? (index.ranking ? undefined : entries[0]);
  const problem = view.method && !named ? `This page has no method ${view.method}.` : "";
  if (entry) {
    document.body.ariaBusy = "true";
    const method = shown?.entry === entry ? shown.method : unpackMethod(await readMethod(entry.number));
    if (view !== wanted) return;
    const step = method.steps.find(({ key }) => key === view.pass);
    shown = { entry, method, step: step ?? stepShowing(method, view.select, method.last, view.changes === "on") };
    showMethod(shown, view, problem, origin);
  } else {
    shown = null;
    showSummary(problem || (index.ranking ? "" : "No method was compiled."));
  }
  document.body.ariaBusy = null;
}

/**
 * @param {Partial<View>} change
 * @param {Element | null} origin
 */
function go(change, origin = null) {
  // A link must name its method, since another page of the same program may start with another.
  view = { ...view, method: view.method || (shown?.entry.key ?? ""), ...change };
  show(origin);
}

/** @param {string | undefined} method */
function goToMethod(method) {
  if (method !== undefined) go({ method, pass: "", select: "" });
}

/** @param {(at: number) => number} move */
function goToStep(move) {
  const step = shown?.method.steps[move(shown.method.steps.indexOf(shown.step))];
  if (step) go({ pass: step.key });
}

/**
 * @param {string} id
 * @param {Element} target
 */
function selectFrom(id, target) {
  if (!shown) return;
  const [{ method, step: before }, pane] = [shown, target.closest(".pane")];
  // In another step, a block may end in something else than what the machine code was made from.
  const preferred = pane?.id === "assembly" && isEnd(id) ? method.last : before;
  const step = stepShowing(method, id, preferred, view.changes === "on");
  const isLineOfIr = pane?.id === "ir" && (step.lines.has(id) || step.changes.has(id));
  const right = isLineOfIr && view.right === "remarks" ? "value" : view.right;
  // The name of a block leads to that block.
  const leadsAway = pane?.id === "ir" && (step !== before || step.blocks.has(id));
  go({ select: id, pass: step.key, right }, leadsAway ? null : pane);
}

/** @param {"changes" | "states"} option */
function toggle(option) {
  go({ [option]: view[option] === "on" ? "off" : "on" });
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
}

function clear() {
  if (document.activeElement === searchField || searchField.value) {
    searchField.value = "";
    searchField.blur();
    showList();
  } else if (shown) {
    go({ select: "", pass: shown.step.key });
  }
}

/**
 * What each key does. A button names its key in `data-key`.
 * @type {Record<string, () => void>}
 */
const KEYS = {
  ArrowLeft: () => goToStep((at) => at - 1),
  ArrowRight: () => goToStep((at) => at + 1),
  Home: () => goToStep(() => 0),
  End: () => goToStep(() => (shown?.method.steps.length ?? 0) - 1),
  j: () => goToMethod(neighbour(1)?.key),
  k: () => goToMethod(neighbour(-1)?.key),
  u: () => goToMethod(index.ranking ? "" : undefined),
  "/": () => searchField.select(),
  g: () => go({ left: view.left === "graph" ? "bytecode" : "graph" }),
  r: () => go({ right: "remarks" }),
  v: () => go({ right: "value" }),
  m: () => go({ right: "assembly" }),
  c: () => toggle("changes"),
  s: () => toggle("states"),
  "+": zoomIn,
  "-": zoomOut,
  f: fitGraph,
  t: switchTheme,
  "?": () => /** @type {HTMLDialogElement} */ (byId("legend")).showModal(),
  Escape: clear,
};

/**
 * What a click means, by the data of the innermost element that has any.
 * @type {Record<string, (data: string, target: Element) => void>}
 */
const CLICKS = {
  method: goToMethod,
  pass: (pass) => go({ pass }),
  left: (left) => go({ left }),
  right: (right) => go({ right }),
  select: selectFrom,
  jump: (label) => reveal(document.querySelector(`[data-label="${label}"]`)),
  key: (key) => KEYS[key](),
};

/**
 * Tells whether the element has a meaning.
 * @param {EventTarget} target
 */
function activate(target) {
  if (!(target instanceof HTMLElement || target instanceof SVGElement)) return false;
  const kind = Object.keys(CLICKS).find((key) => key in target.dataset);
  if (kind) CLICKS[kind](target.dataset[kind] ?? "", target);
  return kind !== undefined;
}

document.addEventListener("click", (event) => {
  if (event.ctrlKey || event.metaKey || event.shiftKey) return;
  const target = event.composedPath().find(activate);
  if (target instanceof HTMLAnchorElement) event.preventDefault();
  if (target) writeAddress(view, "click");
});
// Browsers refuse to change the address as often as a key repeats.
document.addEventListener("keyup", () => writeAddress(view, "key"));
addEventListener("popstate", () => {
  view = readAddress();
  show();
});
searchField.addEventListener("input", showList);
searchField.addEventListener("keydown", ({ key }) => {
  if (key !== "Enter") return;
  goToMethod(firstListed()?.key);
  searchField.blur();
});
listenToKeys(KEYS, activate);
enableSplitters();
enableZoom();

document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
byId("notice").textContent = index.notice;
byId("to-summary").hidden = !index.ranking;
showList();
show();
