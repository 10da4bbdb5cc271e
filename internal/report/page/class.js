
// The grid keeps these while a student's page is open.
const gridState = { filter: "", order: "name", student: 0, script: 0 };

function problemsView() {
  return report.problems?.map((problem) =>
    el("section.card.verdict.error", {}, el("h2", {}, "A script could not be played"), messageView(problem)));
}

function earned(script, result) {
  return String(result.status === "pass" ? script.points : 0);
}

// plain is a name without its accents and capitals. Some letters have no parts to take away.
function plain(name) {
  const spellings = { ß: "ss", æ: "ae", œ: "oe", ø: "o", ł: "l", đ: "d", ð: "d", þ: "th", ħ: "h", ı: "i", ς: "σ", "’": "'" };
  return name.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase().replace(/./gu, (letter) => spellings[letter] ?? letter);
}

const collator = new Intl.Collator(undefined, { numeric: true });

// shownStudents are the numbers of the grid's rows, in its order.
function shownStudents() {
  const { students } = report;
  const byName = (a, b) => collator.compare(students[a].name, students[b].name);
  const direction = { name: 0, lowest: 1, highest: -1 }[gridState.order];
  const words = plain(gridState.filter).split(/[\s,]+/);
  const matches = (number) => {
    const known = plain(`${students[number].name} ${students[number].id ?? ""}`);
    return words.every((word) => known.includes(word));
  };
  return [...students.keys()].filter(matches).sort((a, b) => direction * (students[a].total - students[b].total) || byName(a, b));
}

// remark is why a submission did not run, or else its first certain mistake, or else its first failure. Its notes follow.
function remark(student) {
  const reason = student.results.find((result) => result.reason)?.reason;
  const diagnosis = student.results.flatMap((result) => result.notes ?? []).find((note) => note.title === "Mistake");
  const failure = student.results.find((result) => result.message)?.message.split("\n").slice(0, 3).join("; ").slice(0, 200);
  return [reason ?? diagnosis?.text ?? failure, ...student.notes ?? []].filter(Boolean).join("; ");
}

function gridRow(number) {
  const student = report.students[number];
  const cell = (result, i) => {
    const script = report.scripts[i];
    const points = earned(script, result);
    const why = result.notes?.[0].text ?? result.message;
    const label = `${student.name}, ${script.name}: ${statuses[result.status].word}, ${points} of ${script.points}`;
    return el("td", {}, el(`a.${result.status}`, { href: `#${number}/${i}`, tabindex: -1, title: why?.slice(0, 300), "aria-label": label },
      `${statuses[result.status].sign} ${points}`));
  };
  return el("tr", {},
    el("th", { scope: "row" }, el("a", { href: `#${number}`, tabindex: -1 }, student.name)),
    el("td.total", {}, String(student.total), el("meter", { max: student.possible, value: student.total, "aria-hidden": "true" })),
    student.results.map(cell),
    el("td.remark", {}, remark(student)));
}

function gridHead() {
  const heading = (script, i) => {
    const passes = report.students.filter((student) => student.results[i].status === "pass").length;
    return el("th", { scope: "col", title: script.path }, el("span", {}, script.name),
      el("small", {}, el("span.tick", { "aria-hidden": "true" }, "✓"), String(passes), el("span.word", {}, " passed")));
  };
  return el("thead", {}, el("tr", {},
    el("th", { scope: "col" }, "Submission"),
    el("th.total", { scope: "col" }, "Total", el("small", {}, `of ${report.students[0].possible}`)),
    report.scripts.map(heading),
    el("th.remark", { scope: "col" }, "Remark")));
}

// columnWidth is for a phone and for paper. It has room for the longest heading, turned on its side, in as many lines as that takes.
function columnWidth() {
  const lettersInLine = 16;
  const lineWidth = 15;
  return Math.max(44, ...report.scripts.map((script) => lineWidth * Math.ceil(script.name.length / lettersInLine) + 6));
}

function classView() {
  const body = el("tbody", {});
  const count = el("span.hint", { role: "status" });
  let entry = null; // the one link that the Tab key reaches

  function enter(link) {
    if (entry) entry.tabIndex = -1;
    entry = link;
    if (entry) entry.tabIndex = 0;
  }

  function refresh() {
    const shown = shownStudents();
    fill(body, shown.map(gridRow));
    count.textContent = gridState.filter && `${shown.length} of ${report.students.length} shown`;
    enter(body.querySelector(`a[href="#${gridState.student}/${gridState.script}"]`) ?? body.querySelector("a"));
  }

  function onKey(event) {
    if (!body.contains(event.target)) return false;
    const linksOf = (row) => [...row.querySelectorAll("a")];
    const clamped = (list, i) => list[Math.max(0, Math.min(i, list.length - 1))];
    const row = event.target.closest("tr");
    const width = report.scripts.length;
    const moves = {
      ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1],
      PageUp: [-10, 0], PageDown: [10, 0], Home: [0, -width], End: [0, width],
    };
    if (!moves[event.key]) return false;
    const [down, right] = moves[event.key];
    const links = linksOf(clamped(body.rows, row.sectionRowIndex + down));
    enter(clamped(links, linksOf(row).indexOf(event.target) + right));
    entry.focus();
    return true;
  }

  const setting = (name, control) => {
    control.value = gridState[name];
    control.addEventListener("input", () => {
      gridState[name] = control.value;
      refresh();
    });
    return control;
  };
  const orders = Object.entries({ name: "by name", lowest: "lowest first", highest: "highest first" });
  const { students, scripts } = report;
  const mean = students.reduce((sum, student) => sum + student.total, 0) / students.length;
  const flawless = students.filter((student) => student.results.every((result) => result.status === "pass"));
  refresh();
  const element = el("div.class", {},
    header("The class", `${counted(students.length, "submission")} · ${counted(scripts.length, "script")} · ` +
      `${flawless.length} passed all · mean ${mean.toFixed(1)} of ${students[0].possible}`),
    problemsView(),
    el("div.tools", {},
      setting("filter", el("input", { type: "search", placeholder: "Find a name", "aria-label": "Find a name" })),
      setting("order", el("select", { "aria-label": "Order" }, orders.map(([value, text]) => el("option", { value }, text)))),
      count),
    el(scripts.length > 8 ? "div.grid.dense" : "div.grid", {}, el("table", { "aria-label": "Marks", style: `--scripts: ${scripts.length}; --column: ${columnWidth()}px` }, gridHead(), body)),
    el("p.hint.keys", {}, "Choose a mark to see its run. In the grid the arrow keys move, and Enter opens."));
  return { element, title: "The class", onKey, focus: entry };
}

// handout is the file for one student. It is built up from that student's results
// alone, so that there is nothing of the others to hide.
function handout(whole) {
  const student = { ...whole, results: whole.results.map((result, i) => report.scripts[i].hidden ? { status: result.status === "pass" ? "pass" : "fail" } : result) };
  const scripts = report.scripts.map((script) => script.hidden ? { ...script, lines: [] } : script);
  if (scripts.some((script) => script.hidden)) delete student.coverage; // it would tell what they have tried
  const keys = [
    ...student.results.flatMap((result) => [result.output, result.registers, result.warnings]),
    ...student.results.flatMap((result) => result.steps ?? []).map((step) => step.screen),
    ...(student.coverage ?? []).map((coverage) => coverage.listing),
  ];
  const items = Object.fromEntries(keys.filter(Boolean).map((key) => [key, report.items[key]]));
  const own = { command: report.command, look: report.look, scripts, students: [student], items };
  const page = emptyPage.cloneNode(true);
  page.querySelector("#data").textContent = JSON.stringify(own).replaceAll("<", "\\u003c");
  return `<!DOCTYPE html>\n${page.outerHTML}\n`;
}

function classLinks(number, scriptNumber) {
  const student = report.students[number];
  const shown = shownStudents();
  const neighbour = (distance, text) => {
    const other = shown[shown.indexOf(number) + distance];
    // At either end the button stays, so that the other does not move under the pointer.
    return el("a.button", { href: `#${other ?? number}/${scriptNumber}`, id: `neighbour${distance}`, "aria-disabled": other === undefined }, text);
  };
  const save = () => download(`${student.name}.html`, "text/html", handout(student));
  return el("nav.tools", { "aria-label": "Class" },
    el("a.button", { href: "#" }, "The class"),
    neighbour(-1, "Previous"),
    neighbour(1, "Next"),
    el("button.handout", { click: save }, "Save this student’s page"));
}

function studentView(number, chosen) {
  const student = report.students[number];
  const firstFailed = student.results.findIndex((result) => result.status !== "pass");
  const current = report.scripts[chosen] ? chosen : Math.max(0, firstFailed);
  Object.assign(gridState, { student: number, script: current });
  const inClass = report.students.length > 1;
  const tab = (result, i) => {
    const script = report.scripts[i];
    return el(`a.tab.${result.status}`, { href: `#${number}/${i}`, id: `script${i}`, "aria-current": i === current ? "page" : undefined },
      sign(result.status), script.name, el("small", {}, `${earned(script, result)}/${script.points}`));
  };
  const passes = student.results.filter((result) => result.status === "pass").length;
  const title = student.name || "Test results";
  const view = resultView(report.scripts[current], student.results[current]);
  const element = el("div", {},
    inClass && classLinks(number, current),
    header(title, [`${student.total} of ${counted(student.possible, "point")}`, `${passes} of ${counted(report.scripts.length, "script")} passed`,
      ...student.notes ?? []].join(" · ")),
    !inClass && problemsView(),
    el("nav.tabs", { "aria-label": "Scripts" }, student.results.map(tab)),
    view.element,
    student.coverage?.map((coverage) => coverageView(coverage, false)),
    el("p.hint.keys", {}, "← and → step through the script. [ and ] change the script.", inClass && " Esc goes back to the class."));

  function onKey(event) {
    const change = { "[": -1, "]": 1 }[event.key];
    if (report.scripts[current + change]) {
      location.hash = `${number}/${current + change}`;
    } else if (event.key === "Escape" && inClass) {
      location.hash = "";
    } else {
      return view.onKey?.(event);
    }
    return true;
  }
  return { element, title, onKey, start: view.start };
}
