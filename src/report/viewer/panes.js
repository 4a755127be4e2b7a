// What each pane holds. Elements say what a click on them means in their data attributes.

/** @type {(keyof Counts)[]} */
const COUNTED = ["allocations", "loads", "stores", "branches"];
const SUBJECTS = ["allocation", "call", "load", "store"];

/**
 * @param {Summary} summary
 * @param {keyof Counts} kind
 */
function countChange({ before, after }, kind) {
  return element("b", after[kind] < before[kind] ? "fewer" : "", `${before[kind]}→${after[kind]}`);
}

/**
 * @param {Summary} summary
 * @param {number} index
 */
function methodItem(summary, index) {
  const labels = ["new", "load", "store"];
  const counts = labels.map((label, kind) => element("span", "", `${label} `, countChange(summary, COUNTED[kind])));
  const item = element("button", "method", element("span", "name", summary.name), element("small", "", ...counts));
  if (summary.note) item.append(element("small", "", summary.note));
  item.title = summary.title;
  return withData(item, { method: index });
}

/** @param {Method} method */
function stepItems(method) {
  const items = method.steps.map((step, index) => {
    const item = withData(element("button", "step", step.name), { step: index });
    if (step.added) item.append(element("small", "more", `+${step.added}`));
    if (step.removed) item.append(element("small", "less", `−${step.removed}`));
    return item;
  });
  return [...items, element("small", "faint", method.idle ? `${method.idle} more changed nothing` : "")];
}

/**
 * The bytecode that a position stands for, whichever call it was inlined through.
 * @param {Method} method
 * @param {number | null | undefined} pos
 */
function siteOf(method, pos) {
  const place = method.places[pos ?? -1];
  return place && `${place.body}:${place.pc}`;
}

/** @param {Method} method */
function bytecodePane(method) {
  return method.bytecode.map(({ name, insns }, body) => {
    const rows = insns.flatMap(({ text, line, source }, pc) => {
      const row = element("div", "row numbered", element("span", "gutter", String(pc)), shorten(text));
      withData(row, { site: `${body}:${pc}` });
      if (line === null || line === insns[pc - 1]?.line) return [row];
      if (/\.smali:\d+$/.test(line)) {
        row.append(element("span", "faint", `  ${line}`));
        return [row];
      }
      const number = element("span", "gutter", line.slice(line.lastIndexOf(":")));
      return [element("div", "source", number, source ?? line), row];
    });
    return fill(element("div", ""), [element("h3", "", body ? `${name}, inlined` : name), ...rows]);
  });
}

/**
 * @param {Method} method
 * @param {Step} step
 * @param {{changes: boolean, states: boolean}} shows
 */
function irPane(method, step, shows) {
  return rowsOf(step, shows.changes).map(({ block, rows }) => {
    const facts = [times(block.frequency), ...(block.depth ? [`loop depth ${block.depth}`] : [])];
    const head = element("h3", "", ...irText(block.name), element("span", "faint", `  ${facts.join(" · ")}`));
    const lines = rows.map(({ line, change }) => {
      const row = element("div", `row ${change}`, ...lineText(line));
      const replacement = change === "removed" && step.replaced[line.value ?? ""];
      if (replacement) row.append(element("span", "replacement", "  → ", ...irText(replacement)));
      if (line.state && shows.states) row.append(element("div", "state", ...irText(line.state)));
      row.title = `${line.text}\n${method.places[line.pos].text}`;
      return withData(row, { defines: line.value, site: siteOf(method, line.pos) });
    });
    const body = withData(element("div", ""), { body: block.name });
    body.style.setProperty("--rows", String(lines.length));
    return fill(body, [head, ...lines]);
  });
}

/**
 * @param {Method} method
 * @param {Remark} remark
 */
function remarkCard(method, remark) {
  /** @type {(label: string, pos: number) => HTMLElement} */
  const link = (label, pos) => {
    const place = method.places[pos];
    const source = method.bytecode[place.body]?.insns[place.pc]?.source;
    const quote = element("button", "quote", element("small", "", `${label}${place.text}`));
    if (source) quote.append(element("code", "", source));
    return withData(quote, { site: siteOf(method, pos) });
  };
  const message = element("p", "", element("small", "heat", times(remark.frequency)), ...sentence(remark.message));
  const card = element("div", `remark ${remark.kept ? remark.subject : "gone"}`, message, link("", remark.pos));
  if (remark.culprit !== null && remark.culprit !== remark.pos) card.append(link("because of ", remark.culprit));
  return withData(card, { remark: remark.value });
}

/** @param {Method} method */
function remarksPane(method) {
  /** @type {(title: string, remarks: Remark[]) => HTMLElement[]} */
  const group = (title, remarks) => {
    if (!remarks.length) return [];
    const heading = element("summary", "", `${title} `, element("small", "", String(remarks.length)));
    const details = element("details", "");
    fill(details, [heading, ...remarks.map((remark) => remarkCard(method, remark))]);
    return [details];
  };
  const titles = ["Allocations that stay", "Calls that are not inlined", "Loads that stay", "Stores that stay"];
  const groups = [true, false].flatMap((kept) =>
    SUBJECTS.flatMap((subject, index) => {
      const remarks = method.remarks.filter((remark) => remark.kept === kept && remark.subject === subject);
      return group(kept ? titles[index] : `Removed ${subject}s`, remarks);
    }),
  );
  groups[0]?.toggleAttribute("open");
  return groups.length ? groups : [element("p", "hint", "This method has no allocation, call, load or store.")];
}

/**
 * @param {Method} method
 * @param {number} current
 * @param {string | null} value
 */
function tracePane(method, current, value) {
  if (!value) return [element("p", "hint", "Click a value or an instruction to follow it through all passes.")];
  const history = historyOf(method, value).map(({ step, index, line }) => {
    const replacement = step.replaced[value] ?? copiesOf(step.before?.lines.get(value), step, step.before);
    const origin = step.before?.lines.has(value) ? "" : copiesOf(line, step.before, step);
    const fate = line ? lineText(line) : replacement ? ["replaced by ", ...irText(replacement)] : ["removed"];
    if (origin) fate.push(element("div", "faint", "in the place of ", ...irText(origin)));
    const name = withData(element("button", "step", step.name), { step: index });
    return element("div", "event", name, element("div", "code", ...fate));
  });
  /** @type {(title: string, parts: (Node | string)[][]) => HTMLElement[]} */
  const list = (title, parts) =>
    parts.length ? [element("h3", "", title), ...parts.map((part) => element("div", "code row", ...part))] : [];
  const step = method.steps[current];
  const line = step.lines.get(value);
  /** @param {string | null} text */
  const names = (text) => text?.split(NAME).includes(value);
  const others = [...step.lines.values()].filter((other) => other.value !== value);
  const frames = line?.state?.slice(1, -1).split(" | ") ?? [];
  return [
    element("h3", "", ...irText(value), " through the passes"),
    ...history,
    ...method.remarks.filter((remark) => remark.value === value).map((remark) => remarkCard(method, remark)),
    ...list("Frame state", frames.map(irText)),
    ...list(`Uses after ${step.name}`, others.filter((other) => names(other.text)).map(lineText)),
    ...list("In the frame states of", others.filter((other) => names(other.state)).map(lineText)),
  ];
}

/** @param {Method} method */
function assemblyPane(method) {
  const rows = method.assembly.map(({ kind, text, offset, note, pos }) => {
    if (kind === "label") return withData(element("h3", "", `${text}:`), { label: text });
    if (kind === "origin") return element("div", "source", element("span", "gutter", ";"), shorten(text));
    const [, start = text, label] = /^(.* )(L[0-9a-f]+|exit\d+)$/.exec(text) ?? [];
    const row = element("div", "row numbered", element("span", "gutter", offset?.toString(16) ?? ""), start);
    if (label) row.append(withData(element("span", "block", label), { jump: label }));
    if (note) row.append(element("span", "note", `  ${shorten(note)}`));
    return withData(row, { site: siteOf(method, pos) });
  });
  return rows.length ? rows : [element("p", "hint", "The compiler gave up on this method.")];
}
