
// playedLines are the numbers of the lines that one can step to.
function playedLines(lines, steps) {
  const numbers = [];
  for (let number = steps[0].line; number <= steps.at(-1).line; number++) {
    if (!/^\s*(#|$)/.test(lines[number - 1])) numbers.push(number);
  }
  return numbers;
}

// scriptView lists a script. It is one stop for the Tab key, since the arrow keys step.
function scriptView(lines, kindOf = () => "", choose = () => {}) {
  const signs = { played: "pass", failed: "fail" };
  return el("ol.script", { tabindex: 0, "aria-label": "Script" }, lines.map((text, i) => {
    const kind = kindOf(i + 1);
    return el("li", { class: kind, click: () => choose(i + 1) },
      el("span.number", {}, String(i + 1)), signs[kind] ? sign(signs[kind]) : el("span.sign", {}), el("code", {}, text));
  }));
}

function stepAt(steps, number) {
  return steps.findLast((step) => step.line <= number);
}

// stepperView is a script with the controls that move through it, starting at the
// last line that was played. It calls show with each line's number, and whether that is the last.
function stepperView(lines, steps, failedLine, show) {
  const played = playedLines(lines, steps);
  const positions = new Map(played.map((number, position) => [number, position]));
  const last = played.length - 1;
  const kindOf = (number) => {
    if (number === failedLine) return "failed";
    if (failedLine && number > failedLine) return "idle";
    return positions.has(number) ? "played" : "idle";
  };
  const list = scriptView(lines, kindOf, (number) => positions.has(number) && go(positions.get(number)));
  const slider = el("input", { type: "range", min: 0, max: last, "aria-label": "Step", input: () => go(slider.valueAsNumber) });
  const back = el("button.back", { "aria-label": "Previous line", click: () => go(at - 1) }, "←");
  const forward = el("button.forward", { "aria-label": "Next line", click: () => go(at + 1) }, "→");
  const caption = el("p.caption", { role: "status" });
  const controls = el("div.controls", {}, el("div.stepper", {}, back, slider, forward), caption);
  let at = last;

  function go(position) {
    list.children[played[at] - 1].removeAttribute("aria-current");
    at = Math.max(0, Math.min(position, last));
    const number = played[at];
    const item = list.children[number - 1];
    item.setAttribute("aria-current", "step");
    list.scrollTop = item.offsetTop - list.clientHeight / 2;
    const step = stepAt(steps, number);
    fill(caption, [`After line ${number}, `, el("code", {}, lines[number - 1].trim()), step.state && `: ${step.state}`]);
    slider.value = at;
    slider.ariaValueText = `line ${number}`;
    back.ariaDisabled = String(at === 0);
    forward.ariaDisabled = String(at === last);
    show(number, at === last);
  }

  function onKey(event) {
    const moves = { ArrowLeft: at - 1, ArrowRight: at + 1 };
    if (event.target === list) Object.assign(moves, { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: last });
    if (!(event.key in moves)) return false;
    go(moves[event.key]);
    return true;
  }
  return { list, controls, onKey, start: () => go(last) };
}

function playerView(script, result) {
  const show = (number, isLast) => screen.show(stepAt(result.steps, number).screen, isLast ? result.wrong : []);
  const stepper = stepperView(script.lines, result.steps, result.line, show);
  const screen = screenView("The screen", stepper.controls);
  return { ...stepper, screen: screen.element };
}

function verdictView(script, result) {
  const titles = {
    pass: `Passed: ${counted(script.points, "point")}`,
    fail: `Line ${result.line} failed`,
    error: "Could not be run",
  };
  return el(`section.card.verdict.${result.status}`, {},
    el("h2", {}, titles[result.status]),
    result.line && el("p", {}, el("code", {}, script.lines[result.line - 1].trim())),
    result.message && messageView(result.message));
}

function hiddenView(script, result) {
  return el(`section.card.verdict.${result.status}`, {},
    el("h2", {}, `${earned(script, result)} of ${counted(script.points, "point")}`),
    el("p", {}, "This test is hidden: only its points are shown."));
}

function resultView(script, result) {
  if (script.hidden && script.lines.length === 0) return { element: hiddenView(script, result) };
  const player = result.steps && playerView(script, result);
  const element = el(player ? "div.result" : "div.result.unplayed", {},
    el("div.telling", {},
      el("section.card.listing", {},
        el("h2", {}, script.path),
        el("p.hint", {}, `on ${result.program}`, script.hidden && " · hidden: the student sees only the points"),
        player ? player.list : scriptView(script.lines, () => "idle")),
      verdictView(script, result),
      result.notes?.map(noteView),
      writerView(result.clue)),
    el("div.showing", {},
      player?.screen,
      folded("What was printed", result.output),
      folded("Registers and last instructions", result.registers),
      folded("Warnings", result.warnings),
      debugView(result.clue)));
  return { element, onKey: player?.onKey, start: player?.start };
}
