// What a run did most often, by whatever subjects its remarks have.

/** @import { Failure, Site, SiteCopy, Topic } from "viewer/data.js" */
import { addressOf } from "viewer/address.js";
import { element, having, hint } from "viewer/dom.js";
import { entries } from "viewer/names.js";
import { amount, capitalized, compact, joined, plural, quotation, sentence } from "viewer/text.js";

/** How many sites of a topic are shown before the reader asks for more. */
const FIRST_SITES = 3;
const PERCENT = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });

/**
 * @param {number} part
 * @param {number} whole
 */
function share(part, whole) {
  if (part < whole && part / whole >= 0.995) return ">99%";
  return part / whole < 0.001 ? "<0.1%" : PERCENT.format(part / whole);
}

/**
 * @param {HTMLElement} link
 * @param {SiteCopy} copy
 */
function leadingTo(link, { method, value }) {
  return having(link, { href: addressOf({ method: entries[method].key, select: value }) });
}

/**
 * The pieces of compiled code that have a site, the hottest first.
 * @param {Site} site
 */
function copyList({ copies, copyCount }) {
  const links = copies.map((copy) => {
    const count = copyCount > 1 ? ` (${compact(copy.count)})` : "";
    const { label, note } = entries[copy.method];
    return leadingTo(having(element("a", "", label + count), { title: note }), copy);
  });
  const rest = copyCount > copies.length ? ` and ${copyCount - copies.length} more` : "";
  return element("small", "copies", "Compiled in ", ...joined(links, " · "), rest);
}

/**
 * @param {Site} site
 * @param {Topic} topic
 */
function siteRow(site, topic) {
  const bar = element("div", "bar");
  bar.style.setProperty("--share", String(site.count / topic.count));
  const count = having(element("b", "count", compact(site.count)), { title: `Counted: ${amount(site.count, "time")}` });
  const quote = element("a", "quote", ...quotation(`${site.place} in ${site.holder}`, site.source));
  const place = leadingTo(quote, site.copies[0]);
  const message = element("p", "", ...sentence(site.message), " ", element("small", "cause", site.cause));
  const weight = element("div", "weight", count, bar, element("small", "", share(site.count, topic.count)));
  return element("div", "site", weight, element("div", "", message, place, copyList(site)));
}

/** @param {Topic} topic */
function topicSection(topic) {
  const total = element("small", "", `${amount(topic.count, "time")}, at ${amount(topic.siteCount, "site")}`);
  const causes = topic.causes.map(([cause, count]) =>
    element("small", "cause", `${cause} ${share(count, topic.count)}`),
  );
  const rows = topic.sites.map((site) => siteRow(site, topic));
  const section = element("article", "", element("h2", "", `${capitalized(plural(topic.subject))} `, total));
  const rest = rows.splice(FIRST_SITES);
  section.append(element("div", "causes", ...causes), ...rows);
  if (rest.length) section.append(element("details", "", element("summary", "", `The next ${rest.length}`), ...rest));
  return having(section, { "data-kind": topic.subject, "data-label": topic.subject });
}

/**
 * The total of each topic, which leads to its section.
 * @param {Topic[]} ranking
 */
export function totals(ranking) {
  return ranking.map(({ subject, count }) => {
    const total = element("button", "", element("b", "", compact(count)), " ", count === 1 ? subject : plural(subject));
    return having(total, { "data-jump": subject, "data-kind": subject });
  });
}

/** @param {Failure[]} failures */
function failureSection(failures) {
  const rows = failures.map(({ name, reason }) => {
    const label = having(element("code", "", `${name.class}.${name.member}`), { title: name.descriptor });
    return element("p", "failure", label, `: ${reason}`);
  });
  return element("article", "", element("h2", "", "Methods that the compiler gave up on"), ...rows);
}

/**
 * @param {Topic[]} ranking
 * @param {Failure[]} failures
 */
export function summarySections(ranking, failures) {
  const sections = [...ranking.map(topicSection), ...(failures.length ? [failureSection(failures)] : [])];
  return sections.length ? sections : [hint("The compiled code ran nothing that has a remark, and never deoptimized.")];
}
