// What the reader has selected, and what goes with it in the other panes.
//
// All that can be selected has an id: `v12` or `end-b3` for a line of IR, `b3` for a block, `bytecode-0-7` for
// instruction 7 of the first body, and `source-0-7` for the line of source that starts there.

/** @import { Block, Line, Method, Step } from "viewer/model.js" */
import { chainOf, findLine, hasBytecode, linesOf } from "viewer/model.js";

/**
 * @typedef {{kind: "line", line: Line} | {kind: "block", block: Block}
 *   | {kind: "code", holds: (line: Line) => boolean}} Subject
 * @typedef {Subject & {id: string, related: Set<string>}} Selection
 */

/**
 * @param {"bytecode" | "source"} kind
 * @param {{body: number, pc: number}} place
 */
export function codeId(kind, { body, pc }) {
  return `${kind}-${body}-${pc}`;
}

/**
 * The instructions around a place that have its line of source.
 * @param {Method} method
 * @param {{body: number, pc: number}} place
 */
function sourceRange(method, { body, pc }) {
  const { insns } = method.bytecode[body];
  let [first, last] = [pc, pc];
  while (insns[first - 1]?.line === insns[pc].line) first--;
  while (insns[last + 1]?.line === insns[pc].line) last++;
  return [first, last];
}

/**
 * The bytecode and the source that a line stands for.
 * @param {Method} method
 * @param {Line} line
 */
function originsOf(method, line) {
  if (!hasBytecode(line)) return [];
  const place = method.places[line.pos];
  return [codeId("bytecode", place), codeId("source", { ...place, pc: sourceRange(method, place)[0] })];
}

/**
 * Code holds the lines that were made from it, and from what was inlined at it.
 * @param {Method} method
 * @param {Step} step
 * @param {string} id
 * @returns {Selection | null}
 */
function selectCode(method, step, id) {
  const [kind, ...numbers] = id.split("-");
  const [body, pc] = numbers.map(Number);
  if (!["bytecode", "source"].includes(kind) || !method.bytecode[body]?.insns[pc]) return null;
  const [first, last] = kind === "source" ? sourceRange(method, { body, pc }) : [pc, pc];
  const isInside = method.places.map((place) => place.body === body && place.pc >= first && place.pc <= last);
  const holds = (/** @type {Line} */ line) =>
    hasBytecode(line) && chainOf(method, line.pos).some((pos) => isInside[pos]);
  const removed = step.before ? linesOf(step.before).filter((line) => !step.lines.has(line.id)) : [];
  const related = new Set([...linesOf(step), ...removed].filter(holds).map((line) => line.id));
  for (let at = first; at <= last; at++) related.add(codeId("bytecode", { body, pc: at }));
  return { kind: "code", id, holds, related };
}

/**
 * @param {Method} method
 * @param {Step} step
 * @param {string} id
 * @returns {Selection | null}
 */
export function select(method, step, id) {
  const block = step.blocks.get(id);
  if (block) {
    return { kind: "block", id, block, related: new Set(block.lines.flatMap((line) => originsOf(method, line))) };
  }
  const line = findLine(method, step, id);
  return line ? { kind: "line", id, line, related: new Set(originsOf(method, line)) } : selectCode(method, step, id);
}

/**
 * The step to show for a selection: `preferred` if it can be seen there, else the last that has it or removes it.
 * @param {Method} method
 * @param {string} id
 * @param {Step} preferred
 * @param {boolean} showsRemoved
 */
export function stepShowing(method, id, preferred, showsRemoved) {
  /** @param {Step} step */
  const shows = (step) => step.blocks.has(id) || step.lines.has(id) || (showsRemoved && step.changes.has(id));
  return shows(preferred) ? preferred : (method.steps.findLast(shows) ?? preferred);
}
