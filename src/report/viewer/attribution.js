// Which machine instructions belong to the selection, and a sentence that says so or says why none do.

/** @import { Content } from "viewer/dom.js" */
/** @import { Fate } from "viewer/fate.js" */
/** @import { Block, Line, Method } from "viewer/model.js" */
/** @import { Selection } from "viewer/selection.js" */
import { fateOf } from "viewer/fate.js";
import { isEnd, linesOf, mentions } from "viewer/model.js";
import { amount, lineReferences, phraseText, reference, stepButton } from "viewer/text.js";

/**
 * `owners` are lines of the last step.
 * @typedef {{owners: Line[], words: Content[]}} Attribution
 */

/**
 * @param {Method} method
 * @param {Line[]} owners
 */
function countInstructions(method, owners) {
  const ids = new Set(owners.map((line) => line.id));
  return method.assembly.filter((row) => "owner" in row && ids.has(row.owner ?? "")).length;
}

/** @param {Line} line */
function nameOf(line) {
  return line.type ? reference(line.id) : `this ${line.operation}`;
}

/**
 * Which pass removed a line, and what took its place.
 * @param {Line} line
 * @param {Fate} fate
 * @returns {Content[]}
 */
function removal(line, { removedBy, heirs, body }) {
  if (!removedBy) return [];
  const replacement = removedBy.replaced.get(line.id);
  const start = [stepButton(removedBy), body ? " inlined " : " removed ", nameOf(line)];
  if (replacement) return [...start, ", and replaced it by ", ...phraseText(replacement), ". "];
  return [...start, body || heirs.length ? ". " : ". No line is known to stand in for it."];
}

/**
 * What the code generator made of a line and its heirs.
 * @param {Method} method
 * @param {Line} line
 * @param {Fate} fate
 * @returns {Content[]}
 */
function survival(method, line, { removedBy, heirs }) {
  if (!heirs.length) return [];
  const count = countInstructions(method, heirs);
  const instructions = amount(count, "instruction");
  const copies = isEnd(line.id) ? [] : heirs.filter((heir) => heir.id !== line.id);
  if (removedBy) return ["It lives on as ", ...lineReferences(copies), `, with ${instructions}.`];
  const andCopies = copies.length ? [" and its copies ", ...lineReferences(copies)] : [];
  if (count) return [`${instructions} for `, nameOf(line), ...andCopies, "."];
  const none = ["There are no instructions for ", nameOf(line)];
  if (["phi", "parameter"].includes(line.operation)) return [...none, ": it only names a register or a slot."];
  const users = linesOf(method.last).filter((other) => heirs.some((heir) => mentions(other.text, heir.id)));
  return [...none, ": it needs none", ...(users.length ? [", or is folded into ", ...lineReferences(users)] : []), "."];
}

/**
 * @param {Method} method
 * @param {Line} line
 * @returns {Attribution}
 */
function attributeLine(method, line) {
  const fate = fateOf(method, line);
  const inlined = fate.body ? [`Its body left ${amount(countInstructions(method, fate.body), "instruction")}. `] : [];
  const words = [...removal(line, fate), ...inlined, ...survival(method, line, fate)];
  return { owners: [...fate.heirs, ...(fate.body ?? [])], words };
}

/**
 * @param {Method} method
 * @param {Block} block
 */
function heirsOfBlock(method, block) {
  if (method.last.blocks.get(block.name) === block) return block.lines;
  return block.lines.map((line) => fateOf(method, line)).flatMap(({ heirs, body }) => [...heirs, ...(body ?? [])]);
}

/**
 * @param {Method} method
 * @param {Selection | null} selection
 * @returns {Attribution}
 */
export function attribute(method, selection) {
  if (!method.assembly.length) return { owners: [], words: ["This page was made without machine code."] };
  if (!selection) return { owners: [], words: ["Select a value, a block or a line to mark its instructions."] };
  if (selection.kind === "line") return attributeLine(method, selection.line);
  const [owners, what] =
    selection.kind === "block"
      ? [heirsOfBlock(method, selection.block), reference(selection.id)]
      : [linesOf(method.last).filter(selection.holds), "this code, and what was inlined at it"];
  return { owners, words: [`${amount(countInstructions(method, owners), "instruction")} for `, what, "."] };
}
