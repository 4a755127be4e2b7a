// The remarks on one method. They are grouped by whatever subjects they have.

/** @import { Remark } from "viewer/data.js" */
/** @import { Method } from "viewer/model.js" */
import { element, fill, having, hint, inChunks, item } from "viewer/dom.js";
import { codeId } from "viewer/selection.js";
import { capitalized, heatLabel, placeText, plural, quotation, sentence } from "viewer/text.js";

/** @type {[Remark["outcome"], (subjects: string) => string][]} */
const HEADINGS = [
  ["happened", capitalized],
  ["kept", (subjects) => `${capitalized(subjects)} that stay`],
  ["removed", (subjects) => `Removed ${subjects}`],
];

/**
 * @param {Method} method
 * @param {Remark} remark
 */
export function remarkCard(method, remark) {
  /** @type {(label: string, pos: number) => HTMLElement} */
  const quote = (label, pos) => {
    const { body, pc } = method.places[pos];
    return element(
      "div",
      "quote",
      ...quotation(label + placeText(method, pos), method.bytecode[body].insns[pc].source),
    );
  };
  const message = element("p", "", heatLabel(remark), ...sentence(remark.message));
  const card = element("div", "remark", message, quote("", remark.pos));
  if (remark.culprit !== null && remark.culprit !== remark.pos) {
    const culprit = codeId("bytecode", method.places[remark.culprit]);
    card.append(having(quote("because of ", remark.culprit), { "data-select": culprit }));
  }
  return having(item(card, remark.value), { "data-kind": remark.outcome === "removed" ? "gone" : remark.subject });
}

/**
 * @param {Method} method
 * @param {string} subject
 * @param {Remark["outcome"]} outcome
 */
function remarksOn(method, subject, outcome) {
  return method.remarks.filter((remark) => remark.subject === subject && remark.outcome === outcome);
}

/** @param {Method} method */
function subjectsOf(method) {
  return [...new Set(method.remarks.map((remark) => remark.subject))];
}

/** @param {Method} method */
export function remarksPane(method) {
  const groups = HEADINGS.flatMap(([outcome, title]) =>
    subjectsOf(method).flatMap((subject) => {
      const remarks = remarksOn(method, subject, outcome).sort((a, b) => (b.runs ?? 0) - (a.runs ?? 0));
      if (!remarks.length) return [];
      const heading = element(
        "summary",
        "",
        `${title(plural(subject))} `,
        element("small", "", String(remarks.length)),
      );
      return fill(element("details", ""), [heading, ...inChunks(remarks.map((remark) => remarkCard(method, remark)))]);
    }),
  );
  groups[0]?.toggleAttribute("open");
  return groups.length ? groups : [hint("There is nothing to remark on in this method.")];
}

/**
 * How many of each subject stay, of all that the method and its inlined callees had.
 * @param {Method} method
 */
export function tallies(method) {
  return subjectsOf(method).flatMap((subject) => {
    const [kept, removed] = [remarksOn(method, subject, "kept").length, remarksOn(method, subject, "removed").length];
    if (!kept && !removed) return [];
    return element(
      "div",
      "",
      element("b", "", `${kept} of ${kept + removed}`),
      element("small", "", `${plural(subject)} stay`),
    );
  });
}
