// Shows a view. A pane is filled only while it can be seen, and only when what it depends on has changed.

/** @import { View } from "viewer/address.js" */
/** @import { Content } from "viewer/dom.js" */
/** @import { Method, Step } from "viewer/model.js" */
/** @import { Entry } from "viewer/names.js" */
/** @import { Selection } from "viewer/selection.js" */
import { assemblyPane } from "viewer/assembly.js";
import { attribute } from "viewer/attribution.js";
import { bytecodePane } from "viewer/bytecode.js";
import { index } from "viewer/data.js";
import { all, byId, fill, reveal } from "viewer/dom.js";
import { drawGraph } from "viewer/graph.js";
import { irPane, stepItems } from "viewer/ir.js";
import { markInList } from "viewer/list.js";
import { historyOf } from "viewer/model.js";
import { remarksPane, tallies } from "viewer/remarks.js";
import { select } from "viewer/selection.js";
import { summarySections, totals } from "viewer/summary.js";
import { valuePane } from "viewer/value.js";
import { keepZoom, resetZoom } from "viewer/zoom.js";

/** @type {Map<string, unknown[]>} */
const lastInputs = new Map();

/**
 * Whether the inputs differ from those that were last given under this name.
 * @param {string} name
 * @param {unknown[]} inputs
 */
function haveChanged(name, inputs) {
  const before = lastInputs.get(name);
  lastInputs.set(name, inputs);
  return !before || inputs.some((input, at) => input !== before[at]);
}

/**
 * Tells whether it has filled the element anew.
 * @param {string} id
 * @param {unknown[]} inputs
 * @param {() => Content[]} build
 */
function refill(id, inputs, build) {
  const target = byId(id);
  if (target.closest("[hidden]") || !haveChanged(id, inputs)) return false;
  const hadFocus = target.contains(document.activeElement);
  if (haveChanged(`method of ${id}`, inputs.slice(0, 1))) target.scrollTo(0, 0);
  fill(target, build());
  if (hadFocus) target.focus();
  return true;
}

/**
 * @param {Entry | null} entry `null` for the summary
 * @param {string} problem
 */
function showFrame(entry, problem) {
  byId("run").hidden = entry !== null;
  byId("method").hidden = entry === null;
  byId("to-summary").ariaCurrent = entry ? null : "page";
  byId("problem").textContent = problem;
  document.title = `${entry ? `${entry.label} – ` : ""}${index.title} – dexlift`;
  markInList(entry);
}

/** @param {string} problem */
export function showSummary(problem) {
  showFrame(null, problem);
  byId("run").hidden = !index.ranking;
  // So that the keys scroll it.
  byId("run").focus({ preventScroll: true });
  refill("totals", [], () => totals(index.ranking ?? []));
  refill("summary", [], () => summarySections(index.ranking ?? [], index.failures));
}

/** @param {View} view */
function showControls(view) {
  for (const tab of all(byId("method"), "[data-left], [data-right]")) {
    const pane = tab.dataset.left ?? tab.dataset.right ?? "";
    const isChosen = pane === view.left || pane === view.right;
    tab.ariaPressed = String(isChosen);
    byId(pane).hidden = !isChosen;
  }
  for (const option of /** @type {const} */ (["changes", "states"])) {
    /** @type {HTMLInputElement} */ (byId(option)).checked = view[option] === "on";
  }
}

/**
 * Marks the items of a pane, and gives the one to bring into sight.
 * @param {Element} pane
 * @param {string} id
 * @param {Set<string>} related
 */
function markItems(pane, id, related) {
  for (const mark of ["selected", "related", "followed"]) {
    for (const old of all(pane, `.${mark}`)) old.classList.remove(mark);
  }
  for (const target of id || related.size ? all(pane, "[data-select]") : []) {
    const [own, isItem] = [target.dataset.select ?? "", target.classList.contains("item")];
    if (own === id) target.classList.add(isItem ? "selected" : "followed");
    else if (isItem && related.has(own)) target.classList.add("related");
  }
  return pane.querySelector(".selected") ?? pane.querySelector(".related:not(.source)");
}

/**
 * Marks what is selected in one pane, and gives the item to bring into sight.
 * @param {Element} pane
 * @param {Method} method
 * @param {Step} step
 * @param {Selection | null} selection
 */
function markSelection(pane, method, step, selection) {
  const { id = "", related = new Set() } = selection ?? {};
  if (pane.id === "assembly") {
    const { owners, words } = attribute(method, selection);
    for (const link of all(fill(byId("marked"), words), "[data-select]")) link.tabIndex = 0;
    return markItems(pane, "", new Set(owners.map((line) => line.id)));
  }
  if (pane.id !== "graph") return markItems(pane, id, related);
  return markItems(pane, id, new Set([id, ...related].flatMap((line) => step.lines.get(line)?.block.name ?? [])));
}

/**
 * @param {Method} method
 * @param {Step} step
 * @param {string} selected
 */
function markSteps(method, step, selected) {
  const touching = historyOf(method, selected).map(({ key }) => key);
  for (const button of all(byId("steps"), ".step")) {
    button.ariaCurrent = button.dataset.pass === step.key ? "step" : null;
    button.classList.toggle("touches", touching.includes(button.dataset.pass ?? ""));
  }
  byId("steps").querySelector("[aria-current]")?.scrollIntoView({ block: "nearest" });
  byId("step-title").textContent = `IR after ${step.name}`;
}

/**
 * @param {{entry: Entry, method: Method, step: Step}} shown
 * @param {View} view
 * @param {string} problem
 * @param {Element | null} origin the pane in which the reader has acted, which stays where it is
 */
export function showMethod({ entry, method, step }, view, problem, origin) {
  showFrame(entry, problem);
  showControls(view);
  byId("name").textContent = entry.label;
  byId("signature").textContent = [entry.note, entry.name.descriptor].filter(Boolean).join(" · ");
  const selection = select(method, step, view.select);
  const shows = { changes: view.changes === "on", states: view.states === "on" };
  refill("tallies", [method], () => tallies(method));
  refill("steps", [method], () => stepItems(method));
  refill("bytecode", [method], () => bytecodePane(method));
  refill("remarks", [method], () => remarksPane(method));
  refill("assembly", [method], () => assemblyPane(method));
  refill("value", [method, step, view.select], () => valuePane(method, step, selection));
  const isNewIr = refill("ir", [method, step, shows.changes, shows.states], () => irPane(method, step, shows));
  if (refill("graph", [method, step], () => [drawGraph([...step.blocks.values()])])) {
    (haveChanged("zoom", [method]) ? resetZoom : keepZoom)();
  }
  markSteps(method, step, view.select);
  for (const pane of all(byId("method"), ".pane:not([hidden])")) {
    const marked = markSelection(pane, method, step, selection);
    if (pane !== origin && pane.id !== "value") reveal(marked);
    if (!marked && pane.id === "ir" && isNewIr && view.pass) {
      reveal(pane.querySelector(".added, .changed, .moved, .removed"));
    }
  }
}
