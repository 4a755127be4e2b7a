// Draws the control-flow graph.

/** @import { Content } from "viewer/dom.js" */
/** @import { Segment, Spot } from "viewer/layout.js" */
/** @import { Block } from "viewer/model.js" */
import { fill, having, item } from "viewer/dom.js";
import { arrange, GAP, NODE_WIDTH } from "viewer/layout.js";
import { amount, heat, plainText } from "viewer/text.js";

const NODE_HEIGHT = 38;
const LAYER_HEIGHT = 68;
/** The operations that a block's box names, each with its word there. */
const NOTABLE = {
  new: "new",
  "new-array": "new",
  "new-array-like": "new",
  call: "call",
  return: "return",
  throw: "throw",
};

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {Content[]} children
 */
function shape(tag, attributes, ...children) {
  return fill(having(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes), children);
}

/**
 * A way back leaves its block at the bottom and enters its header at the top, passing between the layers.
 * @param {Spot} upper
 * @param {Spot} lower
 */
function drawTurn(upper, lower) {
  const middle = upper.layer * LAYER_HEIGHT + NODE_HEIGHT / 2;
  const d = lower.block
    ? `M${lower.x + NODE_WIDTH / 3},${middle + NODE_HEIGHT / 2}v7H${upper.x}V${middle}`
    : `M${lower.x},${middle}v${-NODE_HEIGHT / 2 - 12}H${upper.x + NODE_WIDTH / 3}v12`;
  return shape("path", { class: `edge back ${upper.block ? "arrow" : ""}`, d });
}

/** @param {Segment} segment */
function drawSegment({ upper, lower, kind }) {
  const [top, bottom] = [upper.layer * LAYER_HEIGHT, lower.layer * LAYER_HEIGHT];
  if (kind === "back" && (lower.block || upper.block)) return drawTurn(upper, lower);
  const inset = kind === "back" ? NODE_HEIGHT / 2 : 0;
  const start = upper.block ? "" : `M${upper.x},${top + inset}V${top + NODE_HEIGHT}`;
  const middle = (top + NODE_HEIGHT + bottom) / 2;
  const curve = `M${upper.x},${top + NODE_HEIGHT}C${upper.x},${middle} ${lower.x},${middle - 4} ${lower.x},${bottom - 5}`;
  return shape("path", {
    class: `edge ${kind} ${lower.block ? "arrow" : ""}`,
    d: `${start}${curve}V${bottom + inset}`,
  });
}

/** @param {Spot} spot */
function drawBlock({ block, x, layer }) {
  if (!block) return [];
  const present = Object.entries(NOTABLE).filter(([operation]) =>
    block.lines.some((line) => line.operation === operation),
  );
  const notable = [...new Set(present.map(([, word]) => word))];
  const listing = block.lines.map(({ id, type, text }) => (type ? `${id} = ` : "") + plainText(text));
  const group = shape(
    "g",
    { class: `node depth-${Math.min(block.depth, 3)}`, transform: `translate(${x},${layer * LAYER_HEIGHT})` },
    shape("title", {}, listing.join("\n")),
    shape("rect", { x: -NODE_WIDTH / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 6 }),
    shape("text", { y: 16 }, `${block.name} ${heat(block)}`),
    shape(
      "text",
      { y: 31, class: "detail", "data-kind": notable[0] ?? "" },
      notable.join(" ") || amount(listing.length, "line"),
    ),
  );
  return [item(group, block.name)];
}

/** @param {Block[]} blocks in reverse postorder */
export function drawGraph(blocks) {
  const { spots, all, segments } = arrange(blocks);
  const left = all.reduce((least, spot) => Math.min(least, spot.x - spot.width / 2), 0) - GAP;
  const width = all.reduce((most, spot) => Math.max(most, spot.x + spot.width / 2), 0) + GAP - left;
  const height = spots.reduce((most, spot) => Math.max(most, spot.layer + 1), 0) * LAYER_HEIGHT;
  const head = shape("path", { d: "M0,0L6,3L0,6z" });
  const marker = shape(
    "marker",
    { id: "arrow", refX: 6, refY: 3, markerWidth: 6, markerHeight: 6, orient: "auto" },
    head,
  );
  const picture = shape("svg", { viewBox: `${left} ${-GAP} ${width} ${height}` });
  return fill(picture, [marker, ...segments.map(drawSegment), ...spots.flatMap(drawBlock)]);
}
