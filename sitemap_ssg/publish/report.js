// The script of report.html. The site's words reach the page as text only, never as markup.
const ROWS_AT_A_TIME = 200;
const ITEMS_AT_FIRST = 5;
const DAY = 864e5;
const AGES = { "Under a week": 7, "Under a month": 31, "Under a year": 366, Older: Infinity };
const CHANGES = {
  added: "Added", removed: "Removed", dates_gained: "Date gained", dates_dropped: "Date dropped", dates_moved: "Date moved",
};
const WITH_A_PROBLEM = "problem";
const GRAVEST = ["hidden-home", "lost", "broken-redirect"];
const NOT_LINKED = "No page links to it";
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const counted = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function add(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

function addAddress(parent, url) {
  return add(parent, /^https?:/.test(url) ? "a" : "span", decoded(url), { href: url });
}

function addAction(parent, text, onclick) {
  return add(parent, "button", text, { className: "link", type: "button", onclick });
}

const withUrlsDecoded = (text) => text.replace(/https?:\S+/g, decoded);

function decoded(url) {
  try {
    return decodeURI(url);
  } catch {
    return url; // It is not UTF-8.
  }
}

// Problems: one for each cause, with its places. The gravest come first, and warnings with no code last.

function makeProblems() {
  const byCause = new Map();
  for (const { code, severity, meaning, mend, pages, ...place } of report.findings) {
    const key = `${code} ${meaning}`;
    if (!byCause.has(key)) byCause.set(key, { code, severity, meaning, mend, places: [] });
    for (const one of pages ?? [place]) byCause.get(key).places.push(one);
  }
  const warnings = report.messages.filter((one) => one.level === "warning" && !one.code);
  const rank = ({ code, severity }) => (GRAVEST.includes(code) ? GRAVEST.indexOf(code) : GRAVEST.length + (severity !== "error"));
  return [...[...byCause.values()].sort((a, b) => rank(a) - rank(b)), ...warnings.map((one) => ({ ...fromMessage(one), severity: "warning" }))];
}

// A subject is a file or a URL, perhaps with a detail in brackets.
function fromMessage({ text, subjects }) {
  const places = subjects.map((subject) => {
    const [, file, detail] = subject.match(/^(\S+) \((.*)\)$/s) ?? [, subject];
    return { file, url: file, detail };
  });
  return { meaning: text.replace(/^[a-z](?=[a-z]* )/, (letter) => letter.toUpperCase()), places };
}

// Rows: one for each page, and one for each URL that only the replaced sitemap had.

function makeRows() {
  const rows = [...report.listed.map((page) => ({ ...page, reason: "listed" })), ...report.skipped];
  const known = new Set(rows.map((row) => row.url));
  for (const { url, detail } of fates.values()) if (!known.has(url)) rows.push({ url, reason: "removed", detail });
  const changes = Object.entries(CHANGES).map(([key, name]) => [name, new Set(report.changes?.[key])]);
  const orphans = new Set(report.orphans);
  const problemsAt = new Map();
  for (const problem of problems) {
    for (const place of problem.places) problemsAt.set(place.url, (problemsAt.get(place.url) ?? new Map()).set(problem, place));
  }
  for (const row of rows) {
    row.address = decoded(row.url);
    row.fate = fates.get(row.url)?.fate;
    row.to = fates.get(row.url)?.to;
    row.problems = new Map([...(problemsAt.get(row.url) ?? []), ...(problemsAt.get(row.source) ?? [])]);
    row.codes = [...row.problems.keys()].map((problem) => problem.code);
    row.changes = changes.filter(([, urls]) => urls.has(row.url)).map(([name]) => name);
    row.unlinked = row.linked === false || orphans.has(row.url) ? NOT_LINKED : "";
    row.text = folded(Object.values(row).flat().filter((value) => typeof value === "string").join(" "));
    row.time = Date.parse(row.lastmod);
    row.outcome = row.reason === "listed" ? "" : row.reason;
  }
  return rows;
}

function toneOf(reason) {
  return reason === "listed" ? reason : report.reasons[reason]?.is_problem ? "problem" : "skipped";
}

function ageOf(row) {
  return row.lastmod ? Object.keys(AGES).find((name) => Date.now() - row.time < AGES[name] * DAY) : "No date";
}

// Filters. `of` gives the values under which a row is found; `groups` are values that have no bar.

const FILTERS = {
  reason: {
    all: "Any outcome", chart: "Pages by outcome",
    groups: { skipped: "All skipped", [WITH_A_PROBLEM]: "All with a problem" },
    of: (row) => [row.reason, row.reason in report.reasons && "skipped", row.problems.size && WITH_A_PROBLEM],
  },
  age: {
    all: "Any age", chart: "Listed pages by age", order: [...Object.keys(AGES), "No date"],
    of: (row) => [row.reason === "listed" && ageOf(row)],
  },
  origin: { all: "Any date origin", chart: "Where dates come from", of: (row) => [row.lastmod_from] },
  change: { all: "Changed or not", order: Object.values(CHANGES), of: (row) => row.changes },
  fate: { all: "Any fate", of: (row) => [row.fate] },
  code: { all: "Any finding", of: (row) => row.codes },
  flag: { all: "Linked or not", of: (row) => [row.unlinked] },
};

// The view is kept in the address, so that Back, a reload and a shared link all show the same.
const view = () => new URLSearchParams(location.hash.slice(1));
let limit = ROWS_AT_A_TIME;

function show(changes, from = view()) {
  const isStillTyping = Object.keys(changes).join() === "search" && changes.search && view().get("search");
  for (const [name, value] of Object.entries(changes)) value ? from.set(name, value) : from.delete(name);
  // Each step is one for Back, and a whole search is one step.
  if (`${from}` !== `${view()}`) history[isStillTyping ? "replaceState" : "pushState"](null, "", `#${from}`);
  limit = ROWS_AT_A_TIME;
  draw();
}

function showOnly(name, value) {
  show({ [name]: value, sort: view().get("sort") }, new URLSearchParams());
  byId("list").scrollIntoView();
}

function sorted(rows, sort) {
  const key = sort.replace("-", ""), sign = sort.startsWith("-") ? -1 : 1;
  if (key === "time") {
    const dated = rows.filter((row) => row.lastmod).sort((a, b) => sign * (a.time - b.time));
    return [...dated, ...rows.filter((row) => !row.lastmod)];
  }
  const { compare } = new Intl.Collator(undefined, { numeric: true });
  return key ? rows.sort((a, b) => sign * compare(a[key], b[key])) : rows;
}

// What all the spellings of one page's address have in common.
function pageKey(address) {
  const [, path, query] = folded(decoded(address)).match(/^(?:https?:\/\/)?(?:www\.)?([^?#]*)([^#]*)/);
  return path.replace(/(\/index)?\.html?$|\/$/, "") + query;
}

// The rows that hold every word; or else that of the page whose address was pasted.
function matching(search) {
  const words = folded(search).split(/\s+/);
  const found = rows.filter((row) => words.every((word) => row.text.includes(word)));
  if (found.length) return found;
  const key = pageKey(search.trim());
  for (const sought of [key, key.split("?")[0]]) {
    const same = rows.filter((row) => {
      row.key ??= pageKey(row.url);
      return row.key === sought || row.key.replace(/^[^/]*/, "") === sought; // A path has no host.
    });
    if (same.length) return same;
  }
  return [];
}

function drawHint(search, shown, hidden) {
  const hint = byId("hint");
  hint.replaceChildren();
  hint.hidden = shown > 0 && !(search && hidden);
  if (search && hidden) {
    add(hint, "span", `A filter hides ${counted(hidden, "page")} that this search finds. `);
    addAction(hint, "Clear the filters", () => showOnly("search", search));
  } else {
    add(hint, "p", search ? "No page matches this search." : "No page matches these filters.");
  }
}

function draw() {
  const chosen = view(), sort = chosen.get("sort") ?? "";
  const search = chosen.get("search") ?? "", matches = matching(search);
  const active = Object.keys(FILTERS).filter((name) => chosen.get(name)).map((name) => [FILTERS[name], chosen.get(name)]);
  const found = matches.filter((row) => active.every(([filter, value]) => filter.of(row).includes(value)));
  drawHint(search, found.length, matches.length - found.length);
  const body = document.querySelector("tbody");
  body.replaceChildren();
  for (const row of sorted(found, sort).slice(0, limit)) drawRow(add(body, "tr"), row);
  byId("shown").textContent = `${found.length.toLocaleString()} of ${counted(rows.length, "page")}`;
  byId("more").hidden = found.length <= limit;
  byId("clear").hidden = !active.length && !chosen.get("search");
  for (const control of byId("controls").querySelectorAll("[name]")) {
    const value = chosen.get(control.name) ?? "";
    if (control.value !== value) control.value = value;
  }
  for (const bar of document.querySelectorAll(".bar")) bar.ariaPressed = chosen.get(bar.name) === bar.value;
  for (const head of document.querySelectorAll("th")) {
    head.ariaSort = { [head.dataset.key]: "ascending", [`-${head.dataset.key}`]: "descending" }[sort] ?? null;
  }
}

function drawRow(line, row) {
  const [page, outcome, why] = [add(line, "td"), add(line, "td"), add(line, "td")];
  const explanation = report.reasons[row.reason];
  addAddress(page, row.url);
  const about = add(page, "small");
  for (const text of new Set([row.title, row.source, row.source_file, row.built_file])) {
    if (!text || text === row.url) continue;
    if (about.firstChild) about.append(" \u00b7 ");
    add(about, "bdi", text);
  }
  const name = explanation ? `Skipped: ${row.reason}` : row.reason === "listed" ? "Listed" : `${CHANGES.removed}: ${row.fate}`;
  add(outcome, "span", name, { className: toneOf(row.reason) });
  if (row.problems.size) add(outcome, "small", "A problem", { className: "problem" });
  const verdict = row.problems.size || row.fate === "retired" ? "" : explanation?.verdict;
  const changes = row.changes.map((change) => (change === CHANGES.removed ? `${change}: ${row.fate}` : change));
  for (const text of [verdict, ...changes, row.unlinked]) if (text && text !== name) add(outcome, "small", text);
  const date = row.lastmod ? `${row.lastmod} (${row.lastmod_from})` : "No date";
  add(why, "span", withUrlsDecoded(row.detail ?? date));
  if (row.to) add(why, "small", `It leads to ${decoded(row.to)}`);
  if (row.lastmod_why) add(why, "small", row.lastmod_why);
  if (explanation && !row.problems.size) {
    const advice = add(why, "small");
    `${explanation.meaning} ${explanation.mend}`.split("`").forEach((text, n) => add(advice, n % 2 ? "code" : "span", text));
  }
  for (const [{ meaning, mend }, { address }] of row.problems) {
    add(why, "small", [meaning, mend, address && `(${decoded(address)})`].filter(Boolean).join(" "), { className: "problem" });
  }
}

// The parts above the table, which are drawn once.

function drawStatus() {
  const days = Math.floor((Date.now() - Date.parse(report.made)) / DAY);
  const made = new Date(report.made).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  const age = days > 0 ? `, ${counted(days, "day")} ago` : "";
  byId("made").textContent = [report.base_url, `Made ${made}${age}`].filter(Boolean).join(" \u00b7 ");
  const others = report.files.length > 1 ? ` and ${counted(report.files.length - 1, "more file")}` : "";
  const submit = report.submit.filter((url) => !url.endsWith(".html")).join(", ");
  const outcome = {
    checked: [`Checked ${report.cause}`],
    written: [`The sitemap is in ${report.files.at(-1)}${others}.`, submit && `Give search engines ${submit}`],
    printed: ["The sitemap went to standard output."],
    left: ["This run wrote no sitemap. Below is the one that was there.", report.cause],
    failed: [report.cause, rows.length && "Below is what it found. None of it was published."],
  }[report.status];
  const hasFailed = report.status === "failed";
  const verdict = problems.length ? `${counted(problems.length, "problem")} to mend.` : "No problem was found.";
  byId("status").dataset.tone = hasFailed || problems.length ? "bad" : "good";
  add(byId("status"), "b", hasFailed ? "This run failed, and wrote no sitemap." : verdict);
  if (report.llms_txt) outcome.push(`Also written: ${report.llms_txt}`);
  if (report.llms_full) outcome.push(`Also written: ${report.llms_full}`);
  for (const text of outcome) if (text) add(byId("status"), "div", text);
}

// A list that shows its first few items, and more on request.
function drawItems(card, items, drawItem) {
  const list = add(card, "ul");
  const more = addAction(card, "", () => extend(5 * ROWS_AT_A_TIME));
  function extend(number) {
    const start = list.childElementCount;
    for (const item of items.slice(start, start + number)) drawItem(add(list, "li"), item);
    const left = items.length - list.childElementCount;
    more.hidden = !left;
    more.textContent = `Show ${Math.min(left, 5 * ROWS_AT_A_TIME).toLocaleString()} more`;
  }
  list.hidden = !items.length;
  extend(ITEMS_AT_FIRST);
}

function addCard(section, tag = "article") {
  byId(section).hidden = false;
  return add(byId(section), tag, "", { className: "card" });
}

function drawProblem({ code, severity, meaning, mend, places }) {
  const card = addCard("problems"), label = add(card, "small");
  add(label, "b", severity === "error" ? "Error" : "Warning");
  for (const text of [code, places.length > 1 && counted(places.length, "place")]) if (text) label.append(` \u00b7 ${text}`);
  add(card, "h3", meaning);
  if (mend) add(card, "p", mend);
  drawItems(card, places, drawPlace);
}

function drawPlace(item, { file, line, url, address, detail }) {
  add(add(item, "div"), "code", withUrlsDecoded(file) + (line ? `:${line}` : ""));
  const named = address || (url !== file && url);
  if (!named && !detail) return;
  const fault = add(item, "div");
  if (address) add(fault, "span", "\u2192 ", { className: "soft" });
  if (named) addAddress(fault, named);
  if (detail) add(fault, named ? "small" : "span", withUrlsDecoded(detail));
}

function drawNote(note) {
  const { meaning, places } = fromMessage(note), card = addCard("notes", places.length ? "details" : "article");
  add(card, places.length ? "summary" : "p", meaning);
  drawItems(card, places, drawPlace);
}

function drawChanges() {
  const { changes, status } = report;
  if (status === "checked" || (status === "failed" && !changes)) return;
  const section = byId("changes"), listed = new Map(report.listed.map((page) => [page.url, page]));
  const drawDates = (cell, url) => {
    const dates = [changes.dates_before[url], listed.get(url)?.lastmod];
    const days = dates.map((date) => date?.slice(0, 10));
    add(cell, "span", (days[0] === days[1] ? dates : days).map((date) => date ?? "no date").join(" \u2192 "));
    add(cell, "small", listed.get(url)?.lastmod_why);
  };
  const groups = [
    ["removed", "URL", "removed", (cell, url) => drawFate(cell, fates.get(url))],
    ["dates_moved", "date", "moved", drawDates],
    ["dates_dropped", "date", "dropped", drawDates],
    ["added", "URL", "added"],
    ["dates_gained", "date", "gained", drawDates],
  ].filter(([key]) => changes?.[key].length);
  section.hidden = false;
  if (!changes) add(section, "p", "It was compared with no earlier sitemap, so it cannot show which URLs went.");
  else if (!groups.length) add(section, "p", "No URL and no date differs from the earlier sitemap.");
  else if (status === "failed") add(section, "p", "These are the changes that the run would have made.");
  for (const [key, noun, verb, drawMore] of groups) {
    const card = addCard("changes", "details");
    const urls = [...changes[key]].sort((a, b) => unwanted.has(b) - unwanted.has(a));
    card.open = !["added", "dates_gained"].includes(key);
    add(add(card, "summary"), "h3", `${counted(urls.length, noun)} ${verb}`);
    drawItems(card, urls, (item, url) => {
      addAddress(add(item, "div"), url);
      drawMore?.(add(item, "div"), url);
    });
  }
}

function drawFate(cell, { url, fate, to, detail }) {
  add(cell, "b", fate, { className: unwanted.has(url) ? "problem" : "" });
  if (to) {
    add(cell, "span", " \u2192 ", { className: "soft" });
    addAddress(cell, to);
  }
  add(cell, "small", withUrlsDecoded(detail));
}

function drawFilter(name, filter) {
  const groups = filter.groups ?? {};
  const counts = (filter.counts = new Map(filter.order?.map((value) => [value, 0])));
  for (const row of rows) for (const value of new Set(filter.of(row))) if (value) counts.set(value, (counts.get(value) ?? 0) + 1);
  const bars = [...counts].filter(([value]) => !(value in groups));
  const most = Math.max(0, ...bars.map(([, count]) => count));
  if (!most) return;
  if (!filter.order) bars.sort((a, b) => b[1] - a[1]);
  const select = add(byId("controls"), "select", "", { id: name, name, ariaLabel: filter.all });
  byId("clear").before(select);
  for (const [value, text] of [["", filter.all], ...Object.entries(groups), ...bars.map(([value]) => [value, value])]) {
    add(select, "option", text, { value });
  }
  if (!filter.chart) return;
  const chart = add(byId("charts"), "section");
  add(chart, "h3", filter.chart);
  for (const [value, count] of bars) {
    const onclick = () => (view().get(name) === value ? show({ [name]: "" }) : showOnly(name, value));
    const bar = add(chart, "button", "", { className: "bar", name, value, onclick });
    add(bar, "span", value);
    const style = count ? `width: ${(100 * count) / most}%` : "visibility: hidden";
    add(bar, "i", "", { className: name === "reason" ? toneOf(value) : "", style });
    add(bar, "span", count.toLocaleString());
  }
}

function drawTotal(name, value, label, className = "") {
  const count = FILTERS[name].counts.get(value) ?? 0;
  const total = add(byId("totals"), "button", "", { onclick: () => showOnly(name, value) });
  add(total, "b", count.toLocaleString(), { className: count ? className : "" });
  add(total, "span", label);
}

const fates = new Map(report.changes?.fates.map((one) => [one.url, one]));
const unwanted = new Set([...(report.changes?.problems ?? []), ...((report.status === "failed" && report.changes?.losses) || [])]);
const problems = makeProblems();
const rows = makeRows();
drawStatus();
problems.forEach(drawProblem);
drawChanges();
report.messages.filter((one) => one.level === "note" && !one.code).forEach(drawNote);
byId("pages").hidden = !rows.length;
for (const [name, filter] of Object.entries(FILTERS)) drawFilter(name, filter);
drawTotal("reason", "listed", report.status === "failed" ? "would be listed" : "listed");
drawTotal("reason", "skipped", "skipped");
drawTotal("reason", WITH_A_PROBLEM, "with a problem", "problem");
drawTotal("age", "No date", "undated");
if (FILTERS.flag.counts.size) drawTotal("flag", NOT_LINKED, "not linked");
for (const heading of problems.length ? document.querySelectorAll("main > :not([hidden]) > h2") : []) {
  if (heading.parentElement.id !== "problems") addAction(byId("jumps"), `${heading.textContent} \u2193`, () => heading.scrollIntoView());
}
byId("controls").oninput = ({ target }) => show({ [target.name]: target.value });
byId("controls").onsubmit = (event) => event.preventDefault();
byId("clear").onclick = () => showOnly("search", "");
byId("more").onclick = () => {
  limit += 5 * ROWS_AT_A_TIME;
  draw();
};
for (const head of document.querySelectorAll("th")) {
  const { key } = head.dataset;
  head.onclick = () => show({ sort: view().get("sort") === key ? `-${key}` : key });
}
onhashchange = draw;
draw();
