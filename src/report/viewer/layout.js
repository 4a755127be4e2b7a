// Arranges the control-flow graph in layers.
//
// Each block lies below its forward predecessors. An edge that spans layers runs through waypoints, which
// all edges to one block share, so their number stays near that of the blocks. Sweeps then move each
// node toward its neighbours.

/** @import { Block } from "viewer/model.js" */

export const NODE_WIDTH = 124;
export const GAP = 12;
const SWEEPS = 8;

/**
 * @typedef {{block: Block | null, layer: number, width: number, x: number, above: Spot[], below: Spot[]}} Spot
 * @typedef {{upper: Spot, lower: Spot, kind: string}} Segment
 */

/** @param {Block[]} blocks in reverse postorder */
export function arrange(blocks) {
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
