// The names of the page's methods: as short as they can be and still differ, and how a search ranks them.

/** @import { Listed, MethodName } from "viewer/data.js" */
import { index } from "viewer/data.js";

/**
 * `key` names it in the address.
 * @typedef {Listed & {number: number, holder: string, member: string, label: string, key: string}} Entry
 */

/**
 * The ways to spell a method's holder and the rest, from short to long.
 * @param {MethodName} name
 */
function spellings({ class: simpleClass, qualifiedClass, member, parameters, result, descriptor }) {
  const overload = `${member}(${parameters.join(", ")})`;
  return [
    [`${simpleClass}.`, member],
    [`${simpleClass}.`, overload],
    [`${qualifiedClass}.`, overload],
    [`${simpleClass}.`, `${overload}: ${result}`],
    ["", descriptor],
  ];
}

/** @param {Listed[]} methods */
function nameAll(methods) {
  /** @type {Map<string, Set<string>>} */
  const bearers = new Map();
  for (const { name } of methods) {
    for (const text of spellings(name).map((parts) => parts.join(""))) {
      bearers.set(text, (bearers.get(text) ?? new Set()).add(name.descriptor));
    }
  }
  /** @type {Map<string, number>} */
  const compilations = new Map();
  return methods.map((listed, number) => {
    const [holder, member] = spellings(listed.name).find((parts) => bearers.get(parts.join(""))?.size === 1) ?? [];
    const label = `${holder}${member}${listed.loop ? `, from the loop at ${listed.loop}` : ""}`;
    const key = `${holder}${member}${listed.loop ? "-loop" : ""}`;
    const serial = (compilations.get(key) ?? 0) + 1;
    compilations.set(key, serial);
    return { ...listed, number, holder, member, label, key: serial > 1 ? `${key}-${serial}` : key };
  });
}

/** @type {Entry[]} */
export const entries = nameAll(index.methods);

/**
 * How well a method fits a query; 0 is best.
 * @param {Entry} entry
 * @param {string} query in lower case
 */
function rank({ name }, query) {
  const [member, holder, qualified] = [name.member, name.class, name.qualifiedClass].map((part) => part.toLowerCase());
  return [
    [member, `${holder}.${member}`, `${qualified}.${member}`, `${holder} ${member}`].includes(query),
    [holder, qualified].includes(query),
    member.startsWith(query) || `${holder}.${member}`.startsWith(query),
    `${holder}.${member}`.includes(query),
    true,
  ].indexOf(true);
}

/**
 * The methods that have each word of the text in a name, the best first.
 * @param {string} text
 */
export function search(text) {
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  if (!words.length) return entries;
  const found = entries.filter(({ label, name }) => {
    const names = `${label} ${name.qualifiedClass}.${name.member} ${name.descriptor}`.toLowerCase();
    return words.every((word) => names.includes(word));
  });
  const ranked = found.map((entry) => ({ entry, rank: rank(entry, words.join(" ")) }));
  return ranked.sort((a, b) => a.rank - b.rank).map(({ entry }) => entry);
}
