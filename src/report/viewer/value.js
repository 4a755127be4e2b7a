// The selected line through all steps: its history, its remarks, its frame state and its uses.

/** @import { Content } from "viewer/dom.js" */
/** @import { Line, Method, Step } from "viewer/model.js" */
/** @import { Selection } from "viewer/selection.js" */
import { all, element, fill, having, hint } from "viewer/dom.js";
import { fateOf, successorsOf } from "viewer/fate.js";
import { historyOf, linesOf, mentions } from "viewer/model.js";
import { remarkCard } from "viewer/remarks.js";
import { lineReferences, lineText, phraseText, placeText, reference, stepButton } from "viewer/text.js";

/**
 * Where a line that a step added comes from.
 * @param {Method} method
 * @param {Step} step
 * @param {Line} line
 * @returns {Content[]}
 */
function ancestry(method, step, { id, pos }) {
  if (!step.before) return [];
  const original = step.before.lines.get(method.originals.get(id) ?? "");
  if (original) return ["a copy of ", ...lineReferences([original.line])];
  const leadsHere = (/** @type {Line} */ old) => successorsOf(step, old.id).some((successor) => successor.id === id);
  const forerunners = linesOf(step.before).filter((old) => old.pos === pos && leadsHere(old));
  return forerunners.length ? ["in the place of ", ...lineReferences(forerunners)] : [];
}

/**
 * What a step did to a line.
 * @param {Method} method
 * @param {Step} step
 * @param {string} id
 * @returns {Content[]}
 */
function eventText(method, step, id) {
  const [now, change] = [step.lines.get(id), step.changes.get(id)];
  if (now) {
    const moved = change === "moved" ? ["moved to ", reference(now.block.name)] : [];
    return [
      ...lineText(now.line),
      element("div", "faint", ...(change === "added" ? ancestry(method, step, now.line) : moved)),
    ];
  }
  const [replacement, successors] = [step.replaced.get(id), successorsOf(step, id)];
  if (replacement) return ["replaced by ", ...phraseText(replacement)];
  return successors.length ? ["replaced by ", ...lineReferences(successors)] : ["removed"];
}

/**
 * @param {string} title
 * @param {HTMLElement[]} rows
 */
function section(title, rows) {
  return rows.length ? [element("h3", "", title), ...rows] : [];
}

/** @param {Line} line */
function useRow(line) {
  return having(element("div", "code row", ...lineText(line)), { "data-select": line.id });
}

/**
 * @param {Method} method
 * @param {Step} step
 * @param {Selection | null} selection
 */
export function valuePane(method, step, selection) {
  if (selection?.kind !== "line") return [hint("Select a line of the IR to follow it through all passes.")];
  const { id, line } = selection;
  const events = historyOf(method, id).map((when) =>
    element("div", "event", stepButton(when), element("div", "code", ...eventText(method, when, id))),
  );
  const [state, others] = [step.lines.get(id)?.line.state ?? [], linesOf(step)];
  const family = new Set([id, ...fateOf(method, line).heirs.map((heir) => heir.id)]);
  const content = fill(element("div", ""), [
    ...section(`${line.type ? id : `This ${line.operation}`} through the passes`, events),
    hint(`From ${placeText(method, line.pos)}`),
    ...method.remarks.filter((remark) => family.has(remark.value)).map((remark) => remarkCard(method, remark)),
    ...section(
      "Frame state",
      state.map((part) => element("div", "code row", ...phraseText(part))),
    ),
    ...section(`Uses after ${step.name}`, others.filter((other) => mentions(other.text, id)).map(useRow)),
    ...section(
      "In the frame states of",
      others.filter((other) => other.state.some((part) => mentions(part, id))).map(useRow),
    ),
  ]);
  for (const link of all(content, "[data-select]")) link.tabIndex = 0;
  return [content];
}
