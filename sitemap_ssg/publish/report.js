// The script of report.html. The site's words reach the page as text only, never as markup.
const ROWS_AT_A_TIME = 200;
const DAY = 864e5;
const AGES = { "Under a week": 7, "Under a month": 31, "Under a year": 366, Older: Infinity };
const CHANGES = {
  added: "Added", removed: "Removed", dates_gained: "Date gained", dates_dropped: "Date dropped", dates_moved: "Date moved",
};
const byId = (id) => document.getElementById(id);
const report = JSON.parse(byId("data").textContent);
const counted = (number, noun) => `${number.toLocaleString()} ${noun}${number === 1 ? "" : "s"}`;
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();

function add(parent, tag, text = "", properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text }, properties));
}

function decoded(url) {
  try {
    return decodeURI(url);
  } catch {
    return url; // It is not UTF-8.
  }
}

// Rows: one for each page, and one for each URL that only the replaced sitemap had.

function makeRows() {
  const rows = [...report.listed.map((page) => ({ ...page, reason: "listed" })), ...report.skipped];
  const known = new Set(rows.map((row) => row.url));
  const fates = new Map(report.changes?.fates.map((one) => [one.url, one]));
  for (const { url, detail } of fates.values()) if (!known.has(url)) rows.push({ url, reason: "gone", detail });
  // A run that the guard stopped has failed on its losses, so those are problems too.
  const problems = new Set([...(report.changes?.problems ?? []), ...((report.status === "failed" && report.changes?.losses) || [])]);
  const changes = Object.entries(CHANGES).map(([key, name]) => [name, new Set(report.changes?.[key])]);
  const warnings = report.messages.filter((one) => one.level === "warning").map((one) => [one.text, new Set(one.subjects)]);
  const containing = (sets, ...keys) => sets.filter(([, set]) => keys.some((key) => set.has(key))).map(([name]) => name);
  for (const row of rows) {
    row.address = decoded(row.url);
    row.fate = fates.get(row.url)?.fate;
    row.to = fates.get(row.url)?.to;
    row.isProblem = problems.has(row.url) || (row.fate !== "retired" && toneOf(row.reason) === "problem");
    row.changes = containing(changes, row.url);
    row.warnings = containing(warnings, row.url, row.source);
    row.unlinked = row.linked === false ? "No page links to it" : "";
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
    groups: { skipped: "All skipped", problem: "All problems" },
    of: (row) => [row.reason, row.reason in report.reasons && "skipped", row.isProblem && "problem"],
  },
  age: {
    all: "Any age", chart: "Listed pages by age", order: [...Object.keys(AGES), "No date"],
    of: (row) => [row.reason === "listed" && ageOf(row)],
  },
  origin: { all: "Any date origin", chart: "Where dates come from", of: (row) => [row.lastmod_from] },
  change: { all: "Changed or not", chart: "Since the last sitemap", order: Object.values(CHANGES), of: (row) => row.changes },
  fate: { all: "Any fate", chart: "What became of removed URLs", of: (row) => [row.fate] },
  flag: { all: "Warned or not", of: (row) => [row.warnings.length && "Has a warning", row.unlinked] },
};

// The view is kept in the address, so that Back, a reload and a shared link all show the same.
const view = () => new URLSearchParams(location.hash.slice(1));
let limit = ROWS_AT_A_TIME;

function show(changes, from = view()) {
  for (const [name, value] of Object.entries(changes)) value ? from.set(name, value) : from.delete(name);
  history.replaceState(null, "", `#${from}`);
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

function draw() {
  const chosen = view(), sort = chosen.get("sort") ?? "";
  const words = folded(chosen.get("search") ?? "").split(/\s+/);
  const active = Object.keys(FILTERS).filter((name) => chosen.get(name)).map((name) => [FILTERS[name], chosen.get(name)]);
  const found = rows.filter((row) =>
    words.every((word) => row.text.includes(word)) && active.every(([filter, value]) => filter.of(row).includes(value)));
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
  add(page, /^https?:/.test(row.url) ? "a" : "span", row.address, { href: row.url });
  const about = add(page, "small");
  for (const text of new Set([row.title, row.source, row.source_file, row.built_file])) {
    if (!text || text === row.url) continue;
    if (about.firstChild) about.append(" \u00b7 ");
    add(about, "bdi", text);
  }
  const name = explanation ? `Left out: ${row.reason}` : row.reason === "listed" ? "Listed" : "Gone";
  add(outcome, "span", name, { className: row.isProblem ? "problem" : toneOf(row.reason) });
  const changes = row.changes.map((change) => (change === CHANGES.removed ? `${change}: ${row.fate}` : change));
  for (const text of [row.isProblem ? "A problem" : explanation?.verdict, ...changes, row.unlinked]) if (text) add(outcome, "small", text);
  const date = row.lastmod ? `${row.lastmod} (${row.lastmod_from})` : "No date";
  add(why, "span", row.detail?.replace(/https?:\S+/g, decoded) ?? date);
  if (row.to) add(why, "small", `It leads to ${decoded(row.to)}`);
  if (row.lastmod_why) add(why, "small", row.lastmod_why);
  if (explanation) {
    const advice = add(why, "small");
    `${explanation.meaning} ${explanation.mend}`.split("`").forEach((text, n) => add(advice, n % 2 ? "code" : "span", text));
  }
  for (const warning of row.warnings) add(why, "small", `Warning: ${warning}`, { className: "skipped" });
}

// The parts above the table, which are drawn once.

function drawStatus() {
  const days = Math.floor((Date.now() - Date.parse(report.made)) / DAY);
  const made = new Date(report.made).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "long" });
  const age = days > 0 ? `, ${counted(days, "day")} ago` : "";
  byId("made").textContent = [report.base_url, `Made ${made}${age}`].filter(Boolean).join(" \u00b7 ");
  const others = report.files.length > 1 ? ` and ${counted(report.files.length - 1, "more file")}` : "";
  const submit = report.submit.filter((url) => !url.endsWith(".html")).join(", ");
  const [headline, ...rest] = {
    written: [`The sitemap is in ${report.files.at(-1)}${others}.`, submit && `Give search engines ${submit}`],
    printed: ["The sitemap went to standard output."],
    left: ["This run wrote no sitemap. Below is the one that was there.", report.cause],
    failed: ["This run failed, and wrote no sitemap.", report.cause, rows.length && "Below is what it found. None of it was published."],
  }[report.status];
  if (report.status !== "failed" && !report.changes) rest.push("It was compared with no earlier sitemap, so it cannot show which URLs went.");
  byId("status").dataset.status = report.status;
  add(byId("status"), "b", headline);
  if (report.llms_txt) rest.push(`Also written: ${report.llms_txt}`);
  for (const text of rest) if (text) add(byId("status"), "div", text);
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
  add(chart, "h2", filter.chart);
  for (const [value, count] of bars) {
    const onclick = () => (view().get(name) === value ? show({ [name]: "" }) : showOnly(name, value));
    const bar = add(chart, "button", "", { className: "bar", name, value, onclick });
    add(bar, "span", value);
    const style = count ? `width: ${(100 * count) / most}%` : "visibility: hidden";
    add(bar, "i", "", { className: name === "reason" ? toneOf(value) : "", style });
    add(bar, "span", count.toLocaleString());
  }
}

function drawTotal(count, label, onclick, className = "") {
  const total = add(byId("totals"), "button", "", { onclick });
  add(total, "b", count.toLocaleString(), { className: count ? className : "" });
  add(total, "span", label);
}

function drawTotals() {
  const total = (name, value, label, className) => {
    const count = FILTERS[name].counts.get(value) ?? 0;
    drawTotal(count, count === 1 ? label.replace(/s$/, "") : label, () => showOnly(name, value), className);
  };
  total("reason", "listed", report.status === "failed" ? "would be listed" : "listed");
  total("reason", "skipped", "skipped");
  total("reason", "problem", "problems", "problem");
  total("age", "No date", "undated");
  const { length } = report.warnings;
  drawTotal(length, length === 1 ? "warning" : "warnings", () => byId("messages").scrollIntoView(), "skipped");
}

function drawMessage({ level, text, subjects }) {
  const isLong = subjects.length > 3;
  const message = add(byId("messages"), isLong ? "details" : "p");
  const line = isLong ? add(message, "summary") : message;
  add(line, "b", level === "warning" ? "Warning: " : "Note: ", { className: level === "warning" ? "skipped" : "" });
  const named = subjects.map(decoded);
  line.append(text, isLong ? ` (show all ${subjects.length.toLocaleString()})` : named.length ? `: ${named.join(", ")}` : "");
  if (isLong) add(message, "pre", named.join("\n"), { tabIndex: 0 });
}

const rows = makeRows();
drawStatus();
document.querySelector("main").hidden = !rows.length;
for (const [name, filter] of Object.entries(FILTERS)) drawFilter(name, filter);
drawTotals();
report.messages.forEach(drawMessage);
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
