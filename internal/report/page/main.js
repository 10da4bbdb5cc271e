
function header(title, subtitle) {
  return el("header", {},
    el("div", {}, el("p.brand", {}, `com86 ${report.command}`), el("h1", { tabindex: -1 }, title), subtitle && el("p.subtitle", {}, subtitle)));
}

// chooseView follows the address: #3/1 is the fourth student's second script.
function chooseView() {
  const [first, second] = location.hash.slice(1).split("/").map((part) => parseInt(part, 10));
  if (report.searches) {
    const firstFound = report.searches.findIndex((search) => search.status === "fail");
    return searchView(report.searches[first] ? first : Math.max(0, firstFound));
  }
  if (!report.students) return { element: el("div", {}, header("Nothing was run"), problemsView()), title: "Nothing was run" };
  if (report.students[first]) return studentView(first, second);
  return report.students.length === 1 ? studentView(0, second) : classView();
}

let view;

function render() {
  view = chooseView();
  document.title = `${view.title} · com86 ${report.command}`;
  document.querySelector("main").replaceChildren(view.element);
  view.start?.();
  const tab = document.querySelector(".tab[aria-current]");
  if (tab) tab.parentElement.scrollTop = tab.offsetTop - tab.offsetHeight;
}

addEventListener("hashchange", () => {
  const focused = document.activeElement.id;
  render();
  const target = view.focus ?? document.getElementById(focused) ?? document.querySelector("h1");
  target.focus();
});

addEventListener("keydown", (event) => {
  // Fields and scrolling texts have their own use for the arrow keys. AltGr types [ on many keyboards.
  const isTaken = event.key.startsWith("Arrow") && event.target.matches("input:not([type=checkbox]), select, pre");
  const isShortcut = event.metaKey || event.ctrlKey !== event.altKey;
  if (!isTaken && !isShortcut && view.onKey?.(event)) event.preventDefault();
});

render();
