// One method, and what changed in it from step to step.

/** @import { PackedBlock, PackedMethod, Word } from "viewer/data.js" */

/**
 * Equal phrases are the same object.
 * @typedef {(Word | {short: string, full: string})[]} Phrase
 * @typedef {{id: string, type: Phrase | null, text: Phrase, state: Phrase[], pos: number, operation: string}} Line
 * @typedef {{name: string, targets: string[], catches: boolean, depth: number, frequency: number,
 *   runs: number | null, lines: Line[]}} Block
 * @typedef {"added" | "changed" | "moved" | "removed"} Change
 * @typedef {object} Step
 * @property {string} name
 * @property {string} key Its name in the address, such as `simplify.2`.
 * @property {Map<string, Block>} blocks In reverse postorder.
 * @property {Map<string, {line: Line, block: Block}>} lines
 * @property {Map<string, Change>} changes
 * @property {Map<string, Phrase>} replaced
 * @property {Step | null} before
 * @typedef {Pick<PackedMethod, "places" | "bytecode" | "remarks" | "assembly"> & {phrases: Phrase[], steps: Step[],
 *   last: Step, idle: number, originals: Map<string, string>}} Method
 */

/**
 * Steps that changed nothing are only counted.
 * @param {PackedMethod} packed
 * @returns {Method}
 */
export function unpackMethod(packed) {
  const names = packed.names.map(([short, full]) => ({ short, full }));
  const phrases = packed.phrases.map((words) => words.map((word) => (typeof word === "number" ? names[word] : word)));
  const lines = packed.lines.map(({ id, type, text, state, pos }) => ({
    id,
    type: type === null ? null : phrases[type],
    text: phrases[text],
    state: state.map((part) => phrases[part]),
    pos,
    operation: operationOf(phrases[text]),
  }));
  /** @type {Step[]} */
  const steps = [];
  for (const { name, blocks, replaced = {} } of packed.steps) {
    if (!blocks) continue;
    const earlier = steps.filter((step) => step.name === name).length;
    const graph = unpackGraph(blocks, lines);
    const before = steps.at(-1) ?? null;
    steps.push({
      name,
      key: earlier ? `${name}.${earlier + 1}` : name,
      ...graph,
      changes: before ? compare(before, graph) : new Map(),
      replaced: new Map(Object.entries(replaced).map(([old, text]) => [old, phrases[text]])),
      before,
    });
  }
  const last = steps[steps.length - 1];
  for (const [rank, block] of [...last.blocks.values()].entries()) block.runs = packed.blockRuns?.[rank] ?? null;
  const { places, bytecode, remarks, assembly, copies } = packed;
  const idle = packed.steps.length - steps.length;
  return { places, bytecode, remarks, assembly, phrases, steps, last, idle, originals: new Map(copies) };
}

/** @param {Phrase} text */
function operationOf([first]) {
  return typeof first === "object" && "operation" in first ? first.operation : "";
}

/** @typedef {Pick<Step, "blocks" | "lines">} Graph */

/**
 * @param {PackedBlock[]} packed
 * @param {Line[]} allLines
 */
function unpackGraph(packed, allLines) {
  /** @type {Graph} */
  const graph = { blocks: new Map(), lines: new Map() };
  for (const [number, targetNumbers, catches, depth, frequency, indexes] of packed) {
    const targets = targetNumbers.map((target) => `b${target}`);
    const lines = indexes.map((line) => allLines[line]);
    const block = { name: `b${number}`, targets, catches, depth, frequency, runs: null, lines };
    graph.blocks.set(block.name, block);
    for (const line of lines) graph.lines.set(line.id, { line, block });
  }
  return graph;
}

/**
 * @param {Graph} before
 * @param {Graph} after
 */
function compare(before, after) {
  /** @type {Map<string, Change>} */
  const changes = new Map();
  for (const [id, { line, block }] of after.lines) {
    const old = before.lines.get(id);
    // To split a block or to join two moves nothing.
    const hasMoved = old?.block.name !== block.name && before.blocks.has(block.name);
    if (!old) changes.set(id, "added");
    else if (hasMoved && after.blocks.has(old.block.name)) changes.set(id, "moved");
    else if (old.line.text !== line.text || old.line.type !== line.type) changes.set(id, "changed");
  }
  for (const id of before.lines.keys()) if (!after.lines.has(id)) changes.set(id, "removed");
  return changes;
}

/**
 * The steps that made, changed, moved or removed a line.
 * @param {Method} method
 * @param {string} id
 */
export function historyOf(method, id) {
  return method.steps.filter((step) => (step.before ? step.changes.has(id) : step.lines.has(id)));
}

/**
 * A line as a step has it, or else as it was last seen.
 * @param {Method} method
 * @param {Step} step
 * @param {string} id
 */
export function findLine(method, step, id) {
  const found = step.lines.get(id) ?? step.before?.lines.get(id);
  return (found ?? method.steps.findLast((other) => other.lines.has(id))?.lines.get(id))?.line;
}

/**
 * A position, then those of the calls through which it was inlined.
 * @param {Method} method
 * @param {number} pos
 */
export function chainOf(method, pos) {
  const chain = [pos];
  for (let { caller } = method.places[pos]; caller !== null; { caller } = method.places[caller]) chain.push(caller);
  return chain;
}

/**
 * @param {Phrase} phrase
 * @param {string} value
 */
export function mentions(phrase, value) {
  return phrase.some((word) => typeof word === "object" && "value" in word && word.value === value);
}

/** @param {Step} step */
export function linesOf(step) {
  return Array.from(step.lines.values(), ({ line }) => line);
}

/**
 * A parameter or a trap stands for no bytecode, and has the position of the method's entry.
 * @param {Line} line
 */
export function hasBytecode(line) {
  return line.pos !== 0;
}

/**
 * Whether an id names the last line of a block, which has no value.
 * @param {string} id
 */
export function isEnd(id) {
  return id.startsWith("end-");
}
