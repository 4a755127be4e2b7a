// What is chosen, and how clicks and keys change that.

/** @type {Index} */
const index = readData("index");
const search = /** @type {HTMLInputElement} */ (byId("search"));
const showChanges = /** @type {HTMLInputElement} */ (byId("show-changes"));
const showStates = /** @type {HTMLInputElement} */ (byId("show-states"));

/** @type {Method | null} */
let method = null;
/** @type {{method: number, step: number, value: string | null, site: string | null, block: string | null}} */
const chosen = { method: 0, step: 0, value: null, site: null, block: null };
let zoom = 0.85;

/**
 * Gives a class to the elements with this data, and takes it from all others.
 * @param {string} className
 * @param {string} key
 * @param {string | number | null} value
 */
function mark(className, key, value) {
  for (const old of document.querySelectorAll(`.${className}[data-${key}]`)) old.classList.remove(className);
  const found = value === null ? [] : [...document.querySelectorAll(`[data-${key}="${value}"]`)];
  for (const target of found) target.classList.add(className);
  return found;
}

/** @param {Element | null} clicked its pane stays where it is */
function showChoice(clicked = null) {
  if (!method) return;
  fill(byId("trace"), tracePane(method, chosen.step, chosen.value));
  mark("current", "step", chosen.step);
  mark("followed", "value", chosen.value);
  const touching = new Set(chosen.value ? historyOf(method, chosen.value).map((event) => event.index) : []);
  byId("steps")
    .querySelectorAll(".step")
    .forEach((item, step) => {
      item.classList.toggle("touches", touching.has(step));
    });
  const targets = [
    ...mark("defining", "defines", chosen.value),
    ...mark("picked", "body", chosen.block),
    ...mark("picked", "block", chosen.block).filter((target) => target.matches(".node")),
    ...mark("picked", "site", chosen.site).filter((target) => target.matches(".row")),
  ];
  const moved = new Set([clicked?.closest(".pane")]);
  for (const target of targets) {
    if (!moved.has(target.closest(".pane"))) reveal(target);
    moved.add(target.closest(".pane"));
  }
}

/** The panes that depend on the step. The graph is drawn only while it can be seen. */
function showStep(step = chosen.step) {
  if (!method?.steps[step]) return;
  chosen.step = step;
  const current = method.steps[step];
  byId("step-title").textContent = `IR after ${current.name}`;
  fill(byId("ir"), irPane(method, current, { changes: showChanges.checked, states: showStates.checked }));
  fill(byId("graph"), byId("graph").hidden ? [] : [drawGraph(current.blocks, zoom)]);
  reveal(byId("graph").querySelector(".node"));
  if (!chosen.value && !chosen.site && !chosen.block) reveal(byId("ir").querySelector(".added, .changed, .removed"));
  showChoice();
  byId("steps").querySelector(".current")?.scrollIntoView({ block: "nearest", inline: "nearest" });
}

/** @param {number} number */
function showMethod(number) {
  const summary = index.methods[number];
  if (!summary) return;
  method = loadMethod(number);
  Object.assign(chosen, { method: number, value: null, site: null, block: null });
  mark("current", "method", number)[0]?.scrollIntoView({ block: "nearest" });
  byId("name").textContent = summary.name;
  byId("signature").textContent = [summary.title, summary.note].filter(Boolean).join(" · ");
  fill(
    byId("counts"),
    COUNTED.map((kind) => element("div", "", countChange(summary, kind), element("small", "", kind))),
  );
  fill(byId("steps"), stepItems(method));
  fill(byId("bytecode"), bytecodePane(method));
  fill(byId("remarks"), remarksPane(method));
  fill(byId("assembly"), byId("assembly").hidden ? [] : assemblyPane(method));
  fill(byId("ir"), []);
  for (const pane of document.querySelectorAll(".pane")) pane.scrollTo(0, 0);
  showStep(method.steps.length - 1);
}

/** @param {string} name */
function showTab(name) {
  const section = byId(name).closest("section");
  for (const tab of section?.querySelectorAll("button") ?? []) {
    if (!tab.dataset.tab) continue;
    tab.setAttribute("aria-pressed", String(tab.dataset.tab === name));
    byId(tab.dataset.tab).hidden = tab.dataset.tab !== name;
  }
  byId("zoom").hidden = byId("graph").hidden;
  if (method && name === "assembly") fill(byId("assembly"), assemblyPane(method));
  if (name === "graph") showStep();
  else if (name !== "trace") showChoice();
}

/**
 * @param {string} value
 * @param {Element} clicked
 */
function follow(value, clicked) {
  if (!method) return;
  const line = historyOf(method, value).find((event) => event.line)?.line;
  Object.assign(chosen, { value, site: siteOf(method, line?.pos) ?? null, block: null });
  const step = method.steps[chosen.step];
  const isInSight = step.lines.has(value) || (showChanges.checked && step.before?.lines.has(value));
  if (isInSight) showChoice(clicked);
  else showStep(historyOf(method, value).at(-1)?.index);
}

/**
 * What a click means, by the data of the innermost element that has any.
 * @type {Record<string, (data: string, target: Element) => void>}
 */
const CLICKS = {
  method: (number) => showMethod(Number(number)),
  step: (number) => showStep(Number(number)),
  tab: showTab,
  jump: (label) => reveal(document.querySelector(`[data-label="${label}"]`)),
  remark: follow,
  value(value, target) {
    follow(value, target);
    if (byId("assembly").hidden) showTab("trace");
  },
  defines: (value, target) => CLICKS.value(value, target),
  block(block, target) {
    Object.assign(chosen, { block, value: null, site: null });
    showChoice(target.matches(".node") ? target : null);
  },
  site(site, target) {
    Object.assign(chosen, { site, value: null, block: null });
    showChoice(target);
  },
};

/** @param {number} distance */
function moveInList(distance) {
  const listed = [...byId("methods").querySelectorAll("button")].filter((item) => !item.hidden);
  const at = listed.findIndex((item) => item.matches(".current"));
  listed[at < 0 ? 0 : at + distance]?.click();
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
}

/** @type {Record<string, () => void>} */
const KEYS = {
  ArrowLeft: () => showStep(chosen.step - 1),
  ArrowRight: () => showStep(chosen.step + 1),
  Home: () => showStep(0),
  End: () => showStep((method?.steps.length ?? 0) - 1),
  j: () => moveInList(1),
  k: () => moveInList(-1),
  g: () => showTab(byId("graph").hidden ? "graph" : "bytecode"),
  s: () => showStates.click(),
  t: switchTheme,
  "/": () => search.focus(),
  Escape() {
    Object.assign(chosen, { value: null, site: null, block: null });
    showChoice();
  },
};

document.addEventListener("click", (event) => {
  for (const target of event.composedPath()) {
    if (!(target instanceof HTMLElement || target instanceof SVGElement)) continue;
    const key = Object.keys(CLICKS).find((key) => key in target.dataset);
    if (key) return CLICKS[key](target.dataset[key] ?? "", target);
  }
});

document.addEventListener("keydown", (event) => {
  if (event.target === search) {
    if (event.key === "Enter")
      byId("methods")
        .querySelector("button:not([hidden])")
        ?.dispatchEvent(new Event("click", { bubbles: true }));
    if (event.key === "Enter" || event.key === "Escape") search.blur();
  } else if (Object.hasOwn(KEYS, event.key) && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    KEYS[event.key]();
  }
});

search.addEventListener("input", () => {
  const words = search.value.toLowerCase().split(/\s+/);
  byId("methods")
    .querySelectorAll("button")
    .forEach((item, number) => {
      const { name, title } = index.methods[number];
      const names = `${name} ${title} ${title.replace(/\/|;->/g, ".")}`.toLowerCase();
      item.hidden = !words.every((word) => names.includes(word));
    });
});

for (const [id, factor] of Object.entries({ "zoom-in": 1.4, "zoom-out": 1 / 1.4 })) {
  byId(id).addEventListener("click", () => {
    zoom *= factor;
    showStep();
  });
}
for (const option of [showChanges, showStates]) option.addEventListener("change", () => showStep());
byId("theme").addEventListener("click", switchTheme);

document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light";
document.title = `${index.title} – dexlift`;
byId("notice").textContent = index.notice;
fill(byId("methods"), index.methods.map(methodItem));
showMethod(0);
