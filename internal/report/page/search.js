
// summaryView is the verdict, and what it rests on.
function summaryView(search) {
  const [headline, ...lines] = search.headline.split("\n");
  const facts = search.facts?.map((fact) => [fact.title && el("dt", {}, fact.title), el("dd", {}, fact.text)]);
  return el(`section.card.verdict.${search.status}`, {},
    el("h2", {}, sign(search.status), " ", headline),
    lines.length > 0 && messageView(lines.join("\n")),
    facts && el("dl", {}, facts));
}

// sidesView is the screens of a counterexample, which step together.
function sidesView(finding) {
  const screens = finding.sides.map((side) => screenView(side.caption));
  const show = (number, isLast) => finding.sides.forEach((side, i) => {
    const step = stepAt(side.steps, number);
    screens[i].show(step?.screen, isLast ? finding.wrong : [], step ? leftOut : "This screen is known only after the last line.");
  });
  const leading = finding.sides.findLast((side) => side.steps.length > 1) ?? finding.sides.at(-1);
  const figures = finding.sides.map((side, i) => el("figure", {},
    el("figcaption", {}, side.caption),
    side.details && el("pre.long.details", { tabindex: 0, role: "region", "aria-label": `${side.caption}, what differs` }, side.details),
    screens[i].element));
  return { ...stepperView(finding.script, leading.steps, finding.line, show), figures };
}

function findingView(finding, number, all) {
  const sides = finding.sides && sidesView(finding);
  const save = () => download(finding.download.name, "application/octet-stream", fromBase64(finding.download.data));
  const lastScreens = finding.sides?.map((side) => side.steps.at(-1).screen) ?? [];
  const script = finding.script && el("section.card", {},
    el("h3", {}, "The script that leads there"),
    sides?.list ?? scriptView(finding.script),
    finding.download && el("button.save", { click: save },
      finding.download.name.endsWith(".zip") ? "Save the script with its golden file" : "Save the script"));
  const evidence = el("div", {},
    finding.notes?.map(noteView),
    writerView(finding.clue),
    folded("Registers and last instructions", finding.registers),
    debugView(finding.clue));
  const besideOneScreen = sides?.figures.length === 1;
  const element = el("section.finding", { tabindex: -1 },
    el("div.card.verdict.fail", {},
      el("h2", {}, all.length > 1 && `${number + 1}. `, finding.title[0].toUpperCase() + finding.title.slice(1)),
      messageView(finding.message),
      lastScreens.length === 2 && lastScreens[0] === lastScreens[1] && el("p.hint", {}, "The two screens are the same: the difference is not on them.")),
    sides?.controls,
    el("div.pair", {}, sides?.figures, besideOneScreen ? el("div", {}, script, evidence) : [script, evidence]));
  return { element, onKey: sides?.onKey, start: sides?.start };
}

// contentsView lists several findings, each with a way to it.
function contentsView(search, views) {
  const item = (finding, i) => el("li", {},
    el("button.goto", { click: () => { views[i].element.scrollIntoView(); views[i].element.focus({ preventScroll: true }); } }, finding.title),
    " ", finding.message.split("\n")[0]);
  return views.length > 1 && el("section.card.contents", {}, el("h2", {}, "Findings"), el("ol", {}, search.findings.map(item)));
}

function searchView(number) {
  const search = report.searches[number];
  const tab = (other, i) => el(`a.tab.${other.status}`, { href: `#${i}`, id: `search${i}`, "aria-current": i === number ? "page" : undefined },
    sign(other.status), other.name);
  const findings = (search.findings ?? []).map(findingView);
  const focused = () => findings.find((finding) => finding.element.contains(document.activeElement)) ?? findings[0];
  const element = el("div", {},
    header(search.name),
    report.searches.length > 1 && el("nav.tabs", { "aria-label": "Programs" }, report.searches.map(tab)),
    summaryView(search),
    contentsView(search, findings),
    findings.map((finding) => finding.element),
    search.coverage && coverageView(search.coverage, true));
  return {
    element,
    title: search.name,
    onKey: (event) => focused()?.onKey?.(event),
    start: () => findings.forEach((finding) => finding.start?.()),
  };
}
