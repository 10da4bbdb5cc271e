"use strict";

const dataElement = document.getElementById("data");
const report = JSON.parse(dataElement.textContent);
dataElement.textContent = "";
// A handout starts from this copy, made while the page shows nobody's results.
const emptyPage = document.documentElement.cloneNode(true);

const statuses = {
  pass: { sign: "✓", word: "passed" },
  fail: { sign: "✗", word: "failed" },
  error: { sign: "!", word: "could not be run" },
  undecided: { sign: "?", word: "undecided" },
};
const leftOut = "Left out, to keep this report within its limits.";

// el makes an element, such as "p.hint". Strings become text, never markup.
function el(selector, attributes, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag);
  element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (value !== undefined) {
      element.setAttribute(name, value);
    }
  }
  fill(element, children);
  return element;
}

// fill replaces an element's content, and leaves out what is false or missing.
function fill(element, children) {
  element.replaceChildren();
  for (const child of children.flat(Infinity)) {
    if (child) element.append(child);
  }
}

function counted(count, noun) {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

function sign(status) {
  return el("span.sign", { role: "img", "aria-label": statuses[status].word }, statuses[status].sign);
}

function fromBase64(text) {
  return Uint8Array.from(atob(text), (char) => char.charCodeAt(0));
}

// unpack gives an item's bytes, or null if the report had no room for it.
async function unpack(key) {
  if (!report.items[key]) return null;
  const packed = new Response(fromBase64(report.items[key])).body;
  const unpacked = new Response(packed.pipeThrough(new DecompressionStream("deflate")));
  return new Uint8Array(await unpacked.arrayBuffer());
}

// folded shows a long text, which is unpacked when it is first opened.
function folded(title, key, layOut = (text) => [text]) {
  if (!key) return null;
  const body = el("pre.long", { tabindex: 0, role: "region", "aria-label": title });
  const load = async () => {
    if (body.hasChildNodes()) return;
    body.ariaBusy = "true";
    const bytes = await unpack(key);
    body.ariaBusy = "false";
    fill(body, bytes ? layOut(new TextDecoder().decode(bytes)) : [leftOut]);
  };
  return el("details", { toggle: load }, el("summary", {}, title), body);
}

// messageView marks the lines of a diff, and where a "found" line departs from the "wanted" above it.
function messageView(message) {
  const lines = message.split("\n");
  const isWanted = (i) => /^\s*wanted "/.test(lines[i] ?? "") && /^\s*found {2}"/.test(lines[i + 1] ?? "");
  return el("pre.message", {}, lines.map((line, i) => {
    if (isWanted(i)) return el("span.wanted", {}, markDifference(line, lines[i + 1]));
    if (isWanted(i - 1)) return el("span.found", {}, markDifference(line, lines[i - 1]));
    if (line.startsWith("-")) return el("span.wanted", {}, line);
    if (line.startsWith("+")) return el("span.found", {}, line);
    return el("span", {}, line || " ");
  }));
}

function markDifference(line, other) {
  let start = line.indexOf('"');
  while (start < line.length && line[start] === other[start]) start++;
  let tail = 0;
  const longestTail = Math.min(line.length, other.length) - start;
  while (tail < longestTail && line.at(-1 - tail) === other.at(-1 - tail)) tail++;
  const end = line.length - tail;
  return [line.slice(0, start), end > start && el("mark", {}, line.slice(start, end)), line.slice(end)];
}

function noteView(note) {
  const row = (line) => el(line.meant ? "tr.meant" : "tr", { "aria-current": line.meant },
    el("th", { scope: "row" }, line.place), el("td", {}, line.text));
  return el("section.card.note", {},
    el("h3", {}, note.title),
    note.text && el("p", {}, note.text),
    note.code && el("table.code", {}, note.code.map(row)));
}

function writerView(clue) {
  return clue?.writer && el("section.card.note", {}, el("h3", {}, clue.printed ? "What printed it" : "What drew it"), el("pre.message", {}, clue.writer));
}

function debugView(clue) {
  return clue?.command && el("details", {},
    el("summary", {}, "Go on in the debugger"),
    clue.problem && el("p.hint", {}, `Not traced to an instruction: ${clue.problem}`),
    el("pre.long.command", {}, clue.command));
}

function coverageView(coverage, open) {
  const kind = (line) => {
    if (line.startsWith("NOT RUN")) return "span.missed";
    return /^((always|never) taken|PARTLY RUN)/.test(line) ? "span.partly" : "span";
  };
  const layOut = (text) => text.trimEnd().split("\n").map((line) => el(kind(line), {}, line || " "));
  const listing = folded("Listing", coverage.listing, layOut);
  if (listing) listing.open = open;
  const nextGap = () => {
    listing.open = true;
    const body = listing.querySelector("pre");
    const gaps = [...body.querySelectorAll(".missed:first-child, :not(.missed) + .missed, .partly")];
    const tops = gaps.map((gap) => gap.offsetTop - 40);
    const atEnd = body.scrollTop + body.clientHeight >= body.scrollHeight - 1;
    const next = atEnd ? undefined : tops.find((top) => top > body.scrollTop + 1);
    body.scrollTop = next ?? tops[0] ?? 0;
  };
  return el("section.card.coverage", {},
    el("h2", {}, `Coverage of ${coverage.program}`),
    el("p", {}, coverage.summary),
    open && !coverage.complete && el("button", { click: nextGap }, "Next gap"),
    listing);
}

function download(name, type, content) {
  const url = URL.createObjectURL(new Blob([content], { type }));
  el("a", { href: url, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(url), 60_000);
}
