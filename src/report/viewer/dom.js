// Makes elements, and brings them into sight. Text from the input only ever becomes text nodes.

/** @typedef {Node | string} Content */

/** A long list is laid out only where it is looked at, in chunks of so many rows. Each is higher than a pane. */
const CHUNK_ROWS = 100;

/** @param {string} id */
export function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * @param {Element} parent
 * @param {string} selector
 */
export function all(parent, selector) {
  return /** @type {(HTMLElement | SVGElement)[]} */ ([...parent.querySelectorAll(selector)]);
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {Content[]} children
 */
export function element(tag, className, ...children) {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template {Element} E
 * @param {E} target
 * @param {Record<string, string | number | null>} attributes
 */
export function having(target, attributes) {
  for (const [name, value] of Object.entries(attributes)) if (value !== null) target.setAttribute(name, String(value));
  return target;
}

/**
 * Makes an element one that the up and down keys stop at, and that selects `id`.
 * @template {Element} E
 * @param {E} target
 * @param {string} id
 */
export function item(target, id) {
  target.classList.add("item");
  return having(target, { "data-select": id, role: "option", tabindex: -1 });
}

/**
 * Takes more children than a call can have arguments.
 * @template {Element} E
 * @param {E} parent
 * @param {Content[]} children
 */
export function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

/** @param {Element[]} rows */
export function inChunks(rows) {
  const chunks = [];
  for (let first = 0; first < rows.length; first += CHUNK_ROWS) {
    const chunk = element("div", "chunk", ...rows.slice(first, first + CHUNK_ROWS));
    chunk.style.setProperty("--rows", String(chunk.childElementCount));
    chunks.push(chunk);
  }
  return chunks;
}

/** @param {string} text */
export function hint(text) {
  return element("p", "hint", text);
}

/**
 * Scrolls a pane, unless the element can be seen already.
 * @param {Element | null | undefined} target
 */
export function reveal(target) {
  const pane = target?.closest(".pane");
  if (!target || !pane) return;
  target.closest("details")?.toggleAttribute("open", true);
  // The height of a chunk is a guess until it is laid out, so all that will be in sight must be.
  const chunk = target.closest(".chunk");
  for (const near of [chunk?.previousElementSibling, chunk, chunk?.nextElementSibling]) near?.classList.add("laid-out");
  const [inner, outer] = [target.getBoundingClientRect(), pane.getBoundingClientRect()];
  if (inner.top < outer.top || inner.bottom > outer.top + pane.clientHeight) {
    pane.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 3;
  }
  if (inner.left < outer.left || inner.right > outer.left + pane.clientWidth) {
    pane.scrollLeft += inner.left - outer.left - (outer.width - inner.width) / 2;
  }
}
