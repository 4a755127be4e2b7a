// The list of methods, and its search.

/** @import { Entry } from "viewer/names.js" */
import { addressOf } from "viewer/address.js";
import { byId, element, fill, having, hint, inChunks, reveal } from "viewer/dom.js";
import { entries, search } from "viewer/names.js";

export const searchField = /** @type {HTMLInputElement} */ (byId("search"));

/**
 * Lets a long name go on in the next line where one of its parts ends.
 * @param {string} name
 */
function breakable(name) {
  return name.split(/(?<=[.$])/).flatMap((part) => [part, element("wbr", "")]);
}

/** @param {Entry} entry */
function methodItem({ holder, member, loop, note, key, name }) {
  const label = element("span", "label", element("span", "faint", ...breakable(holder)), member);
  const link = element("a", "method item", label);
  if (loop) link.append(element("small", "", `from the loop at ${loop}`));
  link.append(element("small", "", note));
  return having(link, { href: addressOf({ method: key }), "data-method": key, title: name.descriptor, tabindex: -1 });
}

const items = entries.map(methodItem);
let listed = entries;
/** @type {Entry | null} */
let current = null;

/** Lists what the search field asks for. */
export function showList() {
  listed = search(searchField.value);
  const rows = inChunks(listed.map((entry) => items[entry.number]));
  fill(byId("methods"), rows.length ? rows : [hint("No method matches.")]).scrollTop = 0;
  if (current && listed === entries) reveal(items[current.number]);
}

/** @param {Entry | null} entry `null` for the summary */
export function markInList(entry) {
  if (entry === current) return;
  if (current) items[current.number].ariaCurrent = null;
  current = entry;
  if (!entry) return;
  items[entry.number].ariaCurrent = "page";
  reveal(items[entry.number]);
}

/** The best match of the search. */
export function firstListed() {
  return listed.at(0);
}

/**
 * The method so far from the current one in the list, or the first if that is not listed.
 * @param {number} distance
 * @returns {Entry | undefined}
 */
export function neighbour(distance) {
  const at = current ? listed.indexOf(current) : -1;
  return listed[at < 0 ? 0 : at + distance];
}
