// The bytecode of the method and of all that was inlined into it, between its lines of source.

/** @import { Method } from "viewer/model.js" */
import { element, inChunks, item } from "viewer/dom.js";
import { codeId } from "viewer/selection.js";
import { phraseText } from "viewer/text.js";

/** @param {Method} method */
export function bytecodePane(method) {
  const rows = method.bytecode.flatMap(({ name, file, insns }, body) => {
    const listing = insns.flatMap(({ text, line, source }, pc) => {
      const row = element(
        "div",
        "row numbered",
        element("span", "gutter", String(pc)),
        ...phraseText(method.phrases[text]),
      );
      item(row, codeId("bytecode", { body, pc }));
      if (line === null || line === insns[pc - 1]?.line) return [row];
      // A line of smali would only say the same again.
      if (file?.endsWith(".smali")) {
        row.append(element("span", "faint", `  ${file}:${line}`));
        return [row];
      }
      const quote = element("div", "source numbered", element("span", "gutter", `:${line}`), source ?? file ?? "");
      return [item(quote, codeId("source", { body, pc })), row];
    });
    return [element("h3", "", body ? `${name}, inlined` : name), ...listing];
  });
  return inChunks(rows);
}
