// The steps, and the IR after one of them.

/** @import { Line, Method, Step } from "viewer/model.js" */
import { element, having, inChunks, item } from "viewer/dom.js";
import { heatLabel, lineText, phraseText, placeText, reference, stepButton } from "viewer/text.js";

const SIGNS = { added: "+", removed: "−", changed: "~", moved: "↕" };

/** @param {Method} method */
export function stepItems(method) {
  const items = method.steps.map((step) => {
    const [button, changes] = [stepButton(step), [...step.changes.values()]];
    for (const [kind, sign] of Object.entries(SIGNS)) {
      const count = changes.filter((change) => change === kind).length;
      if (count) button.append(having(element("small", kind, `${sign}${count}`), { title: `${count} ${kind}` }));
    }
    return button;
  });
  return [...items, element("small", "", method.idle ? `${method.idle} more changed nothing` : "")];
}

/**
 * The lines that a step removed, by the block or the surviving line that they followed.
 * @param {Step} step
 */
function removedLines({ before, blocks, changes }) {
  /** @type {Map<string, Line[]>} */
  const behind = new Map();
  let [anchor] = blocks.keys();
  for (const block of before?.blocks.values() ?? []) {
    if (blocks.has(block.name)) anchor = block.name;
    for (const line of block.lines) {
      const change = changes.get(line.id);
      if (change === "removed")
        behind
          .set(anchor, behind.get(anchor) ?? [])
          .get(anchor)
          ?.push(line);
      else if (change !== "moved" && line !== block.lines.at(-1)) anchor = line.id;
    }
  }
  return behind;
}

/**
 * @param {Method} method
 * @param {Step} step
 * @param {{changes: boolean, states: boolean}} shows
 */
export function irPane(method, step, shows) {
  const removed = shows.changes ? removedLines(step) : new Map();
  /** @param {Line} line */
  const row = (line) => {
    const change = (shows.changes && step.changes.get(line.id)) || "";
    const made = element("div", `row ${change}`, element("span", "text", ...lineText(line)));
    const replacement = change === "removed" && step.replaced.get(line.id);
    if (replacement) made.append(element("span", "faint", "  → ", ...phraseText(replacement)));
    if (change === "moved")
      made.append(element("span", "faint", `  from ${step.before?.lines.get(line.id)?.block.name}`));
    if (shows.states) made.append(...line.state.map((part) => element("div", "state", ...phraseText(part))));
    return having(item(made, line.id), { title: placeText(method, line.pos) });
  };
  /** @type {(anchor: string) => Line[]} */
  const removedBehind = (anchor) => removed.get(anchor) ?? [];
  const rows = [...step.blocks.values()].flatMap((block) => {
    const head = element("h3", "", reference(block.name), "  ", heatLabel(block));
    if (block.depth) head.append(element("small", "", ` · loop depth ${block.depth}`));
    const lines = [...removedBehind(block.name), ...block.lines.flatMap((line) => [line, ...removedBehind(line.id)])];
    return [item(head, block.name), ...lines.map(row)];
  });
  return inChunks(rows);
}
