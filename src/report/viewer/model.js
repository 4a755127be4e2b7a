// The data of the page, and what changed from step to step. The scripts share one scope.

/**
 * @typedef {{allocations: number, loads: number, stores: number, branches: number}} Counts
 * @typedef {{name: string, title: string, note: string, before: Counts, after: Counts}} Summary
 * @typedef {{title: string, notice: string, methods: Summary[]}} Index
 * @typedef {{value: string | null, text: string, state: string | null, pos: number}} Line
 * @typedef {[number, number[], boolean, number, number, number[]]} PackedBlock
 * @typedef {{name: string, blocks?: PackedBlock[], replaced?: Record<string, string>}} PackedStep
 * @typedef {{text: string, line: string | null, source: string | null}} Bytecode
 * @typedef {{subject: string, kept: boolean, message: string, value: string, pos: number, culprit: number | null,
 *   frequency: number}} Remark
 * @typedef {{kind: string, text: string, offset?: number, note?: string, pos?: number | null}} AssemblyRow
 * @typedef {{places: {body: number, pc: number, text: string}[], bytecode: {name: string, insns: Bytecode[]}[],
 *   lines: Line[], steps: PackedStep[], remarks: Remark[], assembly: AssemblyRow[]}} PackedMethod
 * @typedef {{name: string, targets: string[], catches: boolean, depth: number, frequency: number, lines: Line[]}} Block
 * @typedef {{name: string, blocks: Block[], lines: Map<string, Line>, replaced: Record<string, string>,
 *   before: Step | null, added: number, removed: number}} Step
 * @typedef {Omit<PackedMethod, "steps"> & {steps: Step[], idle: number}} Method
 * @typedef {{line: Line, change: "" | "added" | "changed" | "removed"}} Row
 */

/** @param {string} id */
function readData(id) {
  return JSON.parse(document.getElementById(id)?.textContent ?? "null");
}

/**
 * What names a line from step to step: its value, or the block that it ends.
 * @param {Line} line
 * @param {Block} block
 */
function keyOf(line, block) {
  return line.value ?? block.name;
}

/**
 * Steps that changed nothing are only counted.
 * @param {number} index
 * @returns {Method}
 */
function loadMethod(index) {
  /** @type {PackedMethod} */
  const packed = readData(`method-${index}`);
  /** @type {Step[]} */
  const steps = [];
  for (const { name, blocks: packedBlocks, replaced = {} } of packed.steps) {
    if (!packedBlocks) continue;
    const blocks = packedBlocks.map(([number, targets, catches, depth, frequency, lines]) => ({
      name: `b${number}`,
      targets: targets.map((target) => `b${target}`),
      catches,
      depth,
      frequency,
      lines: lines.map((line) => packed.lines[line]),
    }));
    const lines = new Map(blocks.flatMap((block) => block.lines.map((line) => [keyOf(line, block), line])));
    const before = steps.at(-1) ?? null;
    const added = before ? [...lines.keys()].filter((key) => !before.lines.has(key)).length : 0;
    const removed = before ? before.lines.size + added - lines.size : 0;
    steps.push({ name, blocks, lines, replaced, before, added, removed });
  }
  return { ...packed, steps, idle: packed.steps.length - steps.length };
}

/**
 * The rows of each block, with each removed line behind the survivor that it followed.
 * @param {Step} step
 * @param {boolean} showsChanges
 * @returns {{block: Block, rows: Row[]}[]}
 */
function rowsOf(step, showsChanges) {
  const before = showsChanges ? step.before : null;
  const present = new Set(step.blocks.map((block) => block.name));
  const homes = new Map(step.blocks.flatMap((block) => block.lines.map((line) => [keyOf(line, block), block.name])));
  /** @type {Map<string, Row[]>} */
  const removedAfter = new Map();
  let anchor = `start ${step.blocks[0].name}`;
  for (const block of before?.blocks ?? []) {
    if (present.has(block.name)) anchor = `start ${block.name}`;
    for (const line of block.lines) {
      const key = keyOf(line, block);
      if (!step.lines.has(key)) {
        removedAfter.set(anchor, removedAfter.get(anchor) ?? []);
        removedAfter.get(anchor)?.push({ line, change: "removed" });
      } else if (line.value && (homes.get(key) === block.name || !present.has(block.name))) {
        anchor = key;
      }
    }
  }
  return step.blocks.map((block) => {
    const rows = [...(removedAfter.get(`start ${block.name}`) ?? [])];
    for (const line of block.lines) {
      const old = before?.lines.get(keyOf(line, block));
      const change = before && !old ? "added" : old && old.text !== line.text ? "changed" : "";
      rows.push({ line, change }, ...(removedAfter.get(line.value ?? "") ?? []));
    }
    return { block, rows };
  });
}

/**
 * The steps that made, changed or removed a value.
 * @param {Method} method
 * @param {string} value
 */
function historyOf(method, value) {
  return method.steps.flatMap((step, index) => {
    const line = step.lines.get(value);
    const old = step.before?.lines.get(value);
    return line?.text === old?.text ? [] : [{ step, index, line }];
  });
}

/** @param {Line} line */
function operationOf(line) {
  return /^(?:v\d+: .*? = )?([a-z-]+)/.exec(line.text)?.[1] ?? "";
}

/**
 * The values that do the same as a line at the same position, and that only one of two steps has.
 * @param {Line | undefined} line
 * @param {Step | null} having
 * @param {Step | null} lacking
 */
function copiesOf(line, having, lacking) {
  if (!line || operationOf(line) === "phi") return "";
  const others = [...(having?.lines.values() ?? [])].filter((other) => other.value && !lacking?.lines.has(other.value));
  const copies = others.filter((other) => other.pos === line.pos && operationOf(other) === operationOf(line));
  return copies.map((copy) => copy.value).join(", ");
}
