// The reader's place, as the part of the address behind `#`. What is as it starts out is left unsaid.

/**
 * @typedef {object} View
 * @property {string} method Empty for the summary, or for the first method of a page that has none.
 * @property {string} pass Empty for the last step that shows the selection.
 * @property {string} select
 * @property {string} left The tab of the first column.
 * @property {string} right The tab of the last column.
 * @property {string} changes
 * @property {string} states
 */

/** @type {Readonly<View>} */
const START = { method: "", pass: "", select: "", left: "bytecode", right: "remarks", changes: "on", states: "off" };
const KEYS = /** @type {(keyof View)[]} */ (Object.keys(START));
/** @type {Partial<Record<keyof View, string[]>>} */
const CHOICES = {
  left: ["bytecode", "graph"],
  right: ["remarks", "value", "assembly"],
  changes: ["on", "off"],
  states: ["on", "off"],
};

/** @returns {View} */
export function readAddress() {
  const parameters = new URLSearchParams(location.hash.slice(1));
  const view = { ...START };
  for (const key of KEYS) {
    const value = parameters.get(key);
    if (value !== null && (CHOICES[key]?.includes(value) ?? true)) view[key] = value;
  }
  return view;
}

/** @param {Partial<View>} view */
export function addressOf(view) {
  const said = KEYS.map((key) => [key, view[key] ?? START[key], START[key]]).filter(([, now, start]) => now !== start);
  return `#${new URLSearchParams(said.map(([key, now]) => [key, now]))}`;
}

/**
 * Keys that are pressed in a row within one method make a single entry in the history.
 * @param {View} view
 * @param {"click" | "key"} cause
 */
export function writeAddress(view, cause) {
  const [address, before] = [addressOf(view), readAddress()];
  if (address === addressOf(before)) return;
  const goesOn = cause === "key" && history.state === "key" && before.method === view.method;
  history[goesOn ? "replaceState" : "pushState"](cause, "", address);
}
