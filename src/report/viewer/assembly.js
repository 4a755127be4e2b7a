// The machine code.

/** @import { MachineInstruction } from "viewer/data.js" */
/** @import { Content } from "viewer/dom.js" */
/** @import { Method } from "viewer/model.js" */
import { element, having, inChunks, item } from "viewer/dom.js";
import { phraseText, placeText } from "viewer/text.js";

/**
 * A comment takes one line however narrow the pane is, and has all its text as a tip.
 * @param {string} className
 * @param {Content[]} content
 */
function comment(className, content) {
  const made = element("div", `comment ${className}`, "; ", ...content);
  return having(made, { title: made.textContent });
}

/**
 * @param {Method} method
 * @param {MachineInstruction} instruction
 */
function instructionRow(method, { offset, text: [start, label, end], note, owner }) {
  const row = element("div", "row numbered", element("span", "gutter", offset.toString(16)), start);
  if (label) row.append(having(element("span", "reference", label), { "data-jump": label }), end);
  if (note !== null) row.append(comment("note", phraseText(method.phrases[note])));
  return owner ? item(row, owner) : row;
}

/**
 * @param {Method} method
 * @param {number} pos
 */
function originRow(method, pos) {
  const { body, pc } = method.places[pos];
  const bytecode = phraseText(method.phrases[method.bytecode[body].insns[pc].text]);
  return comment("source", [...bytecode, ` at ${placeText(method, pos)}`]);
}

/** @param {Method} method */
export function assemblyPane(method) {
  const rows = method.assembly.map((row) => {
    if ("offset" in row) return instructionRow(method, row);
    if ("origin" in row) return originRow(method, row.origin);
    return having(element("h3", "", `${row.label}:`), { "data-label": row.label });
  });
  return inChunks(rows);
}
