// What became of a line of IR by the time that machine code was made.

/** @import { Line, Method, Step } from "viewer/model.js" */
import { chainOf, isEnd, linesOf } from "viewer/model.js";

/**
 * @typedef {object} Fate
 * @property {Step | null} removedBy
 * @property {Line[]} heirs The lines of the last step that are this one, or copies of it, or made in its place.
 * @property {Line[] | null} body For a call that was inlined, the lines of the last step that its callee left.
 */

/**
 * What is the same in a line that a pass makes anew: its position, its operation and the names in it.
 * @param {Line} line
 */
function likeness({ pos, operation, text }) {
  const names = text.flatMap((word) => (typeof word === "object" && "full" in word ? word.full : []));
  return [pos, operation, ...names].join();
}

/**
 * The lines that a step has made in the place of one that it removed, as escape analysis does with an allocation.
 * @param {Step} step
 * @param {string} id
 */
export function successorsOf(step, id) {
  const line = step.before?.lines.get(id)?.line;
  if (!line || step.lines.has(id) || line.operation === "phi") return [];
  const isNew = (/** @type {Line} */ other) => other.pos === line.pos && step.changes.get(other.id) === "added";
  return linesOf(step).filter((other) => isNew(other) && likeness(other) === likeness(line));
}

/**
 * @param {Method} method
 * @param {string} id
 */
function heirsOf(method, id) {
  const family = new Set([id]);
  for (const step of method.steps) {
    // A copy comes after its original.
    for (const [copy, original] of method.originals) if (family.has(original)) family.add(copy);
    for (const member of [...family].filter((member) => !step.replaced.has(member))) {
      for (const successor of successorsOf(step, member)) family.add(successor.id);
    }
  }
  return [...family].flatMap((member) => method.last.lines.get(member)?.line ?? []);
}

/**
 * Blocks are split and joined all the time, so the end of one is known by its position.
 * @param {Method} method
 * @param {Line} end
 * @returns {Fate}
 */
function fateOfEnd(method, end) {
  /** @param {Step} step */
  const alike = (step) => linesOf(step).filter((line) => line.pos === end.pos && line.operation === end.operation);
  const removedBy = method.steps[method.steps.findLastIndex((step) => alike(step).length) + 1] ?? null;
  const heirs = alike(method.last);
  const itself = heirs.find((heir) => heir.id === end.id);
  return { removedBy, heirs: itself ? [itself] : heirs, body: null };
}

/**
 * @param {Method} method
 * @param {Line} line
 * @returns {Fate}
 */
export function fateOf(method, line) {
  if (isEnd(line.id)) return fateOfEnd(method, line);
  const removedBy = method.steps.findLast((step) => step.changes.get(line.id) === "removed") ?? null;
  const isInlined = removedBy && line.operation === "call" && method.places.some(({ caller }) => caller === line.pos);
  const isInside = (/** @type {Line} */ other) => chainOf(method, other.pos).includes(line.pos, 1);
  const body = isInlined ? linesOf(method.last).filter(isInside) : null;
  return { removedBy, heirs: heirsOf(method, line.id), body };
}
