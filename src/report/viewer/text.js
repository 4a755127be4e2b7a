// Phrases, sentences and numbers, as the panes show them.

/** @import { Content } from "viewer/dom.js" */
/** @import { Line, Method, Phrase, Step } from "viewer/model.js" */
import { element, having } from "viewer/dom.js";
import { chainOf } from "viewer/model.js";

const MOST_NAMED = 8;
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const ROUGH = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });

/**
 * A word that selects a value or a block.
 * @param {string} id
 */
export function reference(id, text = id) {
  return having(element("span", "reference", text), { "data-select": id });
}

/**
 * The first of some lines. One without a result goes by its operation.
 * @param {Line[]} lines
 */
export function lineReferences(lines) {
  const named = lines.slice(0, MOST_NAMED).map(({ id, type, operation }) => reference(id, type ? id : operation));
  return [...joined(named, ", "), lines.length > MOST_NAMED ? ` and ${lines.length - MOST_NAMED} more` : ""];
}

/**
 * @param {Content[]} parts
 * @param {string} separator
 */
export function joined(parts, separator) {
  return parts.flatMap((part, at) => (at ? [separator, part] : part));
}

/**
 * @param {Phrase} phrase
 * @returns {Content[]}
 */
export function phraseText(phrase) {
  return phrase.map((word) => {
    if (typeof word === "string") return word;
    if ("short" in word) return having(element("span", "name", word.short), { title: word.full });
    if ("operation" in word) return having(element("b", "operation", word.operation), { "data-kind": word.operation });
    return reference("value" in word ? word.value : word.block);
  });
}

/** @param {Phrase} phrase */
export function plainText(phrase) {
  return phrase.map((word) => (typeof word === "string" ? word : Object.values(word)[0])).join("");
}

/**
 * A line of IR, with its type behind it.
 * @param {Line} line
 */
export function lineText({ id, type, text }) {
  if (!type) return phraseText(text);
  return [reference(id), " = ", ...phraseText(text), element("span", "faint", "  ", ...phraseText(type))];
}

/**
 * @param {Method} method
 * @param {number} pos
 */
export function placeText(method, pos) {
  return chainOf(method, pos)
    .map((at) => method.places[at].text)
    .join(" < ");
}

/** @param {Step} step */
export function stepButton(step) {
  return having(element("button", "step", step.name), { "data-pass": step.key });
}

/**
 * A remark, in which names stand between backticks.
 * @param {string} text
 */
export function sentence(text) {
  return capitalized(text)
    .split("`")
    .map((part, at) => (at % 2 ? element("code", "", part) : part));
}

/** @param {string} text */
export function capitalized(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/** @param {string} noun */
export function plural(noun) {
  return noun + (/(s|x|ch|sh)$/.test(noun) ? "es" : "s");
}

/**
 * @param {number} count
 * @param {string} noun
 */
export function amount(count, noun) {
  return `${count.toLocaleString("en")} ${count === 1 ? noun : plural(noun)}`;
}

/** @param {number} count */
export function compact(count) {
  return COMPACT.format(count);
}

/**
 * How often something runs: as counted, or else as estimated for each entry of the method.
 * @param {{runs: number | null, frequency: number}} subject
 */
export function heat({ runs, frequency }) {
  if (runs !== null) return runs ? `ran ${compact(runs)}` : "never ran";
  return frequency < 0.01 ? "≈ rare" : `≈ ×${ROUGH.format(frequency)}`;
}

/** @param {{runs: number | null, frequency: number}} subject */
export function heatLabel(subject) {
  const title =
    subject.runs === null ? "Estimated, for each entry of the method" : `Counted: ${amount(subject.runs, "time")}`;
  return having(element("small", "heat", heat(subject)), { title });
}

/**
 * A place, with its line of source if that is known.
 * @param {string} place
 * @param {string | null | undefined} source
 */
export function quotation(place, source) {
  return [element("small", "", place), ...(source ? [element("code", "", source)] : [])];
}
