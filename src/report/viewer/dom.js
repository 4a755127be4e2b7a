// Makes elements. Text from the input only ever becomes text nodes.

/** A value or a block, as the IR spells it between other words. */
const NAME = /(?<=^|[ (=])([vb]\d+)(?=$|[ ,():}\]])/;
const DESCRIPTOR = /L(?:[^\s;/()]+\/)*([^\s;/()]+);/g;

/** @param {string} id */
function byId(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page lacks #${id}`);
  return found;
}

/**
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

/**
 * @template {HTMLElement | SVGElement} E
 * @param {E} target
 * @param {Record<string, string | number | null | undefined>} data
 */
function withData(target, data) {
  for (const [key, value] of Object.entries(data)) {
    if (value !== null && value !== undefined) target.dataset[key] = String(value);
  }
  return target;
}

/**
 * Takes more children than a call can have arguments.
 * @param {Element} parent
 * @param {Node[]} children
 */
function fill(parent, children) {
  const fragment = document.createDocumentFragment();
  for (const child of children) fragment.append(child);
  parent.replaceChildren(fragment);
  return parent;
}

/**
 * `Ljava/util/List;->size()I` as `List.size()I`.
 * @param {string} text
 */
function shorten(text) {
  return text
    .replace(/;(?=L)/g, "; ")
    .replace(DESCRIPTOR, "$1")
    .replace(/(?<=\S)->/g, ".");
}

/**
 * IR, in which values and blocks can be clicked.
 * @param {string} text
 */
function irText(text) {
  return shorten(text)
    .split(NAME)
    .map((part, index) => {
      if (index % 2 === 0) return part;
      const kind = part.startsWith("v") ? "value" : "block";
      return withData(element("span", kind, part), { [kind]: part });
    });
}

/**
 * A line of IR with its operation set off, and its type behind it.
 * @param {Line} line
 */
function lineText(line) {
  const [, value, type, rest = line.text] = /^(v\d+): (.*?) = (.*)$/.exec(line.text) ?? [];
  const operation = rest.split(" ", 1)[0];
  const heavy = /^(new|call|load|store|guard)/.exec(operation)?.[0] ?? "";
  const parts = [element("span", `operation ${heavy}`, operation), ...irText(rest.slice(operation.length))];
  return value ? [...irText(value), " = ", ...parts, element("span", "faint", `  ${shorten(type)}`)] : parts;
}

/**
 * A sentence in which names stand between backticks.
 * @param {string} text
 */
function sentence(text) {
  return text.split("`").map((part, index) => (index % 2 ? element("code", "", part) : part));
}

/** @param {number} frequency */
function times(frequency) {
  if (frequency < 0.01) return "rare";
  return `×${new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 }).format(frequency)}`;
}

/**
 * Scrolls a pane, unless the element can be seen already.
 * @param {Element | null | undefined} target
 */
function reveal(target) {
  const pane = target?.closest(".pane");
  if (!target || !pane) return;
  const inner = target.getBoundingClientRect();
  const outer = pane.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) pane.scrollTop += inner.top - outer.top - outer.height / 3;
  if (inner.left < outer.left || inner.left > outer.right - 60) {
    pane.scrollLeft += inner.left - outer.left - outer.width / 3;
  }
}
