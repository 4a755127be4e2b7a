// Draws the control-flow graph in layers.
//
// Each block lies below its forward predecessors. An edge that spans layers runs through waypoints, which
// all edges to one block share, so their number stays near that of the blocks. Sweeps then move each
// node toward its neighbours.

const NODE_WIDTH = 104;
const NODE_HEIGHT = 38;
const LAYER_HEIGHT = 68;
const GAP = 12;
const SWEEPS = 8;

/**
 * @typedef {{block: Block | null, layer: number, width: number, x: number, above: Spot[], below: Spot[]}} Spot
 * @typedef {{upper: Spot, lower: Spot, kind: string}} Segment
 */

/** @param {Block[]} blocks in reverse postorder */
function arrange(blocks) {
  /** @type {(block: Block | null, layer: number) => Spot} */
  const spot = (block, layer) => ({ block, layer, width: block ? NODE_WIDTH : 0, x: 0, above: [], below: [] });
  const spots = blocks.map((block) => spot(block, 0));
  const ranks = new Map(blocks.map((block, rank) => [block.name, rank]));
  const edges = blocks.flatMap((block, from) =>
    block.targets.map((target, index) => {
      const to = ranks.get(target) ?? from;
      return { from, to, kind: to <= from ? "back" : block.catches && index === 1 ? "catch" : "forward" };
    }),
  );
  for (const { from, to } of edges) {
    if (to > from) spots[to].layer = Math.max(spots[to].layer, spots[from].layer + 1);
  }
  /** @type {Segment[]} */
  const segments = [];
  /** @type {Map<string, Spot>} */
  const waypoints = new Map();
  for (const { from, to, kind } of edges) {
    // A way back runs beside the blocks, through their layers too.
    const isBack = kind === "back";
    const goal = spots[to];
    let at = spots[from];
    for (let layer = isBack ? at.layer : at.layer + 1; ; layer += isBack ? -1 : 1) {
      const arrives = isBack ? layer < goal.layer : layer >= goal.layer;
      const key = `${to} ${layer} ${kind}`;
      const known = waypoints.get(key);
      const next = arrives ? goal : (known ?? spot(null, layer));
      const [upper, lower] = isBack ? [next, at] : [at, next];
      segments.push({ upper, lower, kind });
      if (upper.layer < lower.layer) {
        upper.below.push(lower);
        lower.above.push(upper);
      }
      if (arrives || known) break;
      waypoints.set(key, next);
      at = next;
    }
  }
  const all = [...spots, ...waypoints.values()];
  position(all, new Set(segments.flatMap(({ upper, lower, kind }) => (kind === "back" ? [upper, lower] : []))));
  return { spots, all, segments };
}

/**
 * @param {Spot[]} spots
 * @param {Set<Spot>} leadsBack
 */
function position(spots, leadsBack) {
  /** @type {Spot[][]} */
  const layers = [];
  for (const spot of spots) {
    layers[spot.layer] ??= [];
    layers[spot.layer].push(spot);
  }
  /** @param {Spot} spot */
  const isLane = (spot) => !spot.block && leadsBack.has(spot);
  for (let sweep = 0; sweep <= SWEEPS; sweep++) {
    const goesDown = sweep % 2 === 0;
    for (const layer of goesDown ? layers : [...layers].reverse()) {
      for (const spot of layer) {
        const neighbours = goesDown ? spot.above : spot.below;
        if (neighbours.length) spot.x = neighbours.reduce((sum, other) => sum + other.x, 0) / neighbours.length;
      }
      layer.sort((a, b) => Number(isLane(a)) - Number(isLane(b)) || a.x - b.x);
      spread(layer);
    }
  }
}

/**
 * Keeps the spots of a layer apart, as near to their wishes as it can: those that collide move as one group.
 * @param {Spot[]} layer
 */
function spread(layer) {
  /** @type {{first: number, count: number, shift: number}[]} */
  const groups = [];
  let edge = 0;
  const packed = layer.map((spot, first) => {
    const x = edge + spot.width / 2;
    edge += spot.width + GAP;
    let group = { first, count: 1, shift: spot.x - x };
    for (let last = groups.at(-1); last && last.shift > group.shift; last = groups.at(-1)) {
      const count = last.count + group.count;
      group = { first: last.first, count, shift: (last.shift * last.count + group.shift * group.count) / count };
      groups.pop();
    }
    groups.push(group);
    return x;
  });
  for (const { first, count, shift } of groups) {
    for (let index = first; index < first + count; index++) layer[index].x = packed[index] + shift;
  }
}

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 */
function shape(tag, attributes, ...children) {
  const made = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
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
  const operations = block.lines.map((line) => operationOf(line).split("-")[0]);
  const notable = ["new", "call", "return", "throw"].filter((operation) => operations.includes(operation));
  const group = shape(
    "g",
    { class: `node depth-${Math.min(block.depth, 3)}`, transform: `translate(${x},${layer * LAYER_HEIGHT})` },
    shape("title", {}, block.lines.map((line) => shorten(line.text)).join("\n")),
    shape("rect", { x: -NODE_WIDTH / 2, width: NODE_WIDTH, height: NODE_HEIGHT, rx: 6 }),
    shape("text", { y: 16 }, `${block.name}  ${times(block.frequency)}`),
    shape("text", { y: 30, class: `detail ${notable[0] ?? ""}` }, notable.join(" ") || `${operations.length} instr.`),
  );
  return [withData(group, { block: block.name })];
}

/**
 * @param {Block[]} blocks
 * @param {number} zoom
 */
function drawGraph(blocks, zoom) {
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
  const picture = shape("svg", {
    viewBox: `${left} ${-GAP} ${width} ${height}`,
    width: width * zoom,
    height: height * zoom,
  });
  return fill(picture, [marker, ...segments.map(drawSegment), ...spots.flatMap(drawBlock)]);
}
