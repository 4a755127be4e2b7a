// The data that `page/` writes into the file: an index, and one packed element for each method.

/**
 * @typedef {{class: string, qualifiedClass: string, member: string, parameters: string[], result: string,
 *   descriptor: string}} MethodName
 * @typedef {{name: MethodName, loop: string | null, note: string}} Listed
 * @typedef {{method: number, value: string, count: number}} SiteCopy
 * @typedef {{count: number, cause: string, message: string, holder: string, place: string, source: string | null,
 *   copyCount: number, copies: SiteCopy[]}} Site
 * @typedef {{subject: string, count: number, causes: [string, number][], siteCount: number, sites: Site[]}} Topic
 * @typedef {{name: MethodName, reason: string}} Failure
 * @typedef {{title: string, notice: string, methods: Listed[], ranking: Topic[] | null, failures: Failure[]}} Index
 */

/**
 * A method's data holds each name, phrase and line once. The numbers that stand for them are indexes.
 * @typedef {string | {operation: string} | {value: string} | {block: string}} Word
 * @typedef {{id: string, type: number | null, text: number, state: number[], pos: number}} PackedLine
 * @typedef {[number: number, targets: number[], catches: boolean, depth: number, frequency: number,
 *   lines: number[]]} PackedBlock
 * @typedef {{name: string, blocks?: PackedBlock[], replaced?: Record<string, number>}} PackedStep
 * @typedef {{body: number, pc: number, text: string, caller: number | null}} Place
 * @typedef {{name: string, file: string | null,
 *   insns: {text: number, line: number | null, source: string | null}[]}} Body
 * @typedef {{subject: string, outcome: "kept" | "removed" | "happened", message: string, value: string, pos: number,
 *   culprit: number | null, frequency: number, runs: number | null}} Remark
 * @typedef {{offset: number, text: [start: string, label: string | null, end: string], note: number | null,
 *   owner: string | null}} MachineInstruction
 * @typedef {{label: string} | {origin: number} | MachineInstruction} AssemblyRow
 * @typedef {object} PackedMethod
 * @property {[short: string, full: string][]} names
 * @property {(Word | number)[][]} phrases
 * @property {PackedLine[]} lines
 * @property {PackedStep[]} steps A step that changed nothing has only its name.
 * @property {[copy: string, original: string][]} copies
 * @property {number[] | null} blockRuns How often each block of the last step ran.
 * @property {Place[]} places Indexed by `pos`.
 * @property {Body[]} bytecode The compiled method, then each inlined one.
 * @property {Remark[]} remarks
 * @property {AssemblyRow[]} assembly
 */

/**
 * Each element is JSON, deflated, in base 64.
 * @param {string} id
 */
function unpack(id) {
  const text = atob(document.getElementById(id)?.textContent ?? "");
  const bytes = new Uint8Array(text.length).map((_, at) => text.charCodeAt(at));
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"))).json();
}

/** @type {Index} */
export const index = await unpack("index");

/**
 * @param {number} number
 * @returns {Promise<PackedMethod>}
 */
export function readMethod(number) {
  return unpack(`method-${number}`);
}
