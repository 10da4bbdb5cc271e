// One CodeMirror view, which shows the open file. Each file keeps its own undo history and breakpoints.
import { defaultKeymap, history as undoHistory, historyKeymap, indentLess, insertTab } from "@codemirror/commands";
import { indentUnit } from "@codemirror/language";
import { type Diagnostic, setDiagnostics } from "@codemirror/lint";
import { searchKeymap } from "@codemirror/search";
import { EditorState, type Extension, StateEffect } from "@codemirror/state";
import {
  EditorView,
  type ViewUpdate,
  drawSelection,
  highlightActiveLine,
  highlightSpecialChars,
  keymap,
  lineNumbers,
} from "@codemirror/view";
import { computed, effect, signal, untracked } from "@preact/signals";
import { type Bytes, areEqual, encode, firstMissing } from "../bytes";
import { isChecked, problems } from "../checks";
import { call } from "../engine";
import { attempt, tell } from "../notices";
import { isScript } from "../project";
import type { Problem } from "../protocol";
import { breakpoints, history, isStale, revealed, running, selection, state } from "../session";
import { askText } from "../ui/dialogs";
import { files, openFile, opening, program, settings, writeFile } from "../workspace";
import { breakpointMargin, breakpointsIn, cursorLine, setBreakpoint } from "./breakpoints";
import { type Help, scriptHelp, sourceHelp } from "./help";
import { assembly, colours, script } from "./languages";
import { type Mark, marks, setMarks } from "./marks";

/** A file that has been shown. An edit is written as the file was: in its code page, and with its line ends. */
interface Buffer {
  name: string;
  data: Bytes;
  codePage: string;
  state: EditorState;
  isBinary: boolean;
  upperHalf: string;
  lineEnd: string;
}

const buffers = new Map<string, Buffer>();

export const view = new EditorView();
export const shown = signal<Buffer | null>(null);
export const help = signal<Help | undefined>(undefined);

export const isAssembly = (name: string): boolean => /\.(asm|inc|mac)$/i.test(name);

export function askCondition(line = cursorLine(view.state)): void {
  askText({
    title: `Breakpoint at line ${line}`,
    label: "Stop only if",
    hint: "For example: cx == 3, al != '$' and total > 100, word [si] < 0. Numbers are decimal, or hexadecimal as in 0FFh. Leave it empty to stop every time.",
    text: breakpointsIn(view.state).find((each) => each.line === line)?.condition ?? "",
    action: "Set",
    async accept(condition) {
      if (condition !== "") await call("condition", { file: program.peek(), settings: settings.peek(), condition });
      view.dispatch({ effects: setBreakpoint.of({ line, condition }) });
    },
  });
}

function languageOf(name: string): Extension {
  if (isAssembly(name)) return [assembly, breakpointMargin(askCondition)];
  return isScript(name) ? [script, lineNumbers()] : [lineNumbers(), EditorView.lineWrapping];
}

/** A file in a code page would have to become Unicode to take other characters. That would garble it for good if it is shown in the wrong one. */
function keepToCodePage(name: string, upperHalf: string): Extension {
  return EditorState.changeFilter.of(({ changes, startState }) => {
    let inserted = "";
    let kept = "";
    changes.iterChanges((_, __, ___, ____, text) => (inserted += text.toString()));
    const missing = firstMissing(inserted, upperHalf);
    if (missing === undefined) return true;
    changes.iterGaps((from, _, length) => (kept += startState.sliceDoc(from, from + length)));
    if (firstMissing(kept, "") === undefined) return true;
    tell(
      `${name} is in a DOS code page, and ${settings.peek().codePage || "437"} has no “${missing}”. Choose the file's own code page under Settings.`,
      true,
    );
    return false;
  });
}

function extensionsFor(name: string, limits: Extension): Extension {
  return [
    languageOf(name),
    limits,
    colours,
    marks,
    undoHistory(),
    drawSelection(),
    highlightActiveLine(),
    highlightSpecialChars(),
    EditorState.tabSize.of(8),
    indentUnit.of("\t"),
    // Ctrl+Enter is left for Run.
    keymap.of([
      ...defaultKeymap.filter(({ key }) => key !== "Mod-Enter"),
      ...historyKeymap,
      ...searchKeymap,
      { key: "Tab", run: insertTab, shift: indentLess },
    ]),
    EditorView.contentAttributes.of({ "aria-label": `${name}. To leave the editor, press Escape and then Tab.` }),
    EditorView.updateListener.of(onUpdate),
  ];
}

function onUpdate({ state, docChanged }: ViewUpdate): void {
  const buffer = shown.peek();
  if (buffer === null) return;
  buffer.state = state;
  if (docChanged) {
    buffer.data = encode(state.doc.sliceString(0, undefined, buffer.lineEnd), buffer.upperHalf);
    // Others answer this by updating the view, which cannot be done from within an update.
    queueMicrotask(() => writeFile(buffer.name, buffer.data));
  }
  queueMicrotask(describe);
}

function describe(): void {
  const name = shown.peek()?.name ?? "";
  const helpFor = isAssembly(name) ? sourceHelp : isScript(name) ? scriptHelp : undefined;
  help.value = view.state.readOnly
    ? { subject: "Read only.", text: "An edit would also change this file's line ends, its byte order mark or its final Ctrl+Z" }
    : helpFor?.(view.state.doc, cursorLine(view.state));
  const all = [...buffers.values()].flatMap(({ name, state }) => breakpointsIn(state).map((each) => ({ ...each, file: name })));
  if (JSON.stringify(all) !== JSON.stringify(breakpoints.peek())) breakpoints.value = all;
}

async function showFile(name: string, data: Bytes, codePage: string): Promise<void> {
  let buffer = buffers.get(name);
  const hasSameText = buffer?.data === data && buffer.codePage === codePage;
  if (buffer?.name !== name || !hasSameText) {
    shown.value = null;
    const { text, isBinary, upperHalf } = await call("text", { file: name, settings: settings.peek() });
    if (openFile.peek() !== name || files.peek().get(name) !== data) return;
    const lineEnd = data.includes(13) ? "\r\n" : "\n";
    // To a source or a script the form of its text makes no difference, but to a program's data every byte may.
    const isReadOnly =
      !isAssembly(name) && !/\.(scn|md)$/i.test(name) && !areEqual(data, encode(text.replaceAll("\n", lineEnd), upperHalf));
    const limits = [EditorState.readOnly.of(isReadOnly), upperHalf === "" ? [] : keepToCodePage(name, upperHalf)];
    const extensions = extensionsFor(name, limits);
    const state =
      hasSameText && buffer?.isBinary === isBinary
        ? buffer.state.update({ effects: StateEffect.reconfigure.of(extensions) }).state
        : EditorState.create({ doc: text, extensions });
    buffer = { name, data, codePage, isBinary, upperHalf, lineEnd, state };
    buffers.set(name, buffer);
  }
  if (shown.peek() === buffer) return;
  view.setState(buffer.state);
  shown.value = buffer;
  describe();
}

function diagnosticOf({ line, start, end, title, text }: Problem): Diagnostic {
  const { from, to, text: written } = view.state.doc.line(Math.min(line, view.state.doc.lines));
  const range =
    start < end ? { from: Math.min(from + start, to), to: Math.min(from + end, to) } : { from: to - written.trimStart().length, to };
  return { ...range, severity: title === "error" ? "error" : "warning", message: text };
}

const runMarks = computed<(Mark & { file: string })[]>(() => {
  const now = state.value;
  const here = now?.code[0];
  if (now === null || here === undefined || isStale.value || running.value !== null) return [];
  const writer = selection.value?.writer?.calls.find(({ file }) => files.value.has(file));
  // In a library that the project lacks, such as emu8086.inc, the place is the call.
  const { file, line } = files.value.has(here.file) ? here : (history.value?.calls.find(({ file }) => files.value.has(file)) ?? here);
  return [
    { file, line, kind: now.outcome === "exited" ? "ended" : "next" },
    ...(now.outcome === "stopped"
      ? [{ file, line, kind: "note" as const, title: "stopped", text: now.status.replace("Stopped: ", "") }]
      : []),
    ...[...now.warnings, ...(history.value?.diagnoses ?? [])].map((each) => ({ ...each, kind: "note" as const })),
    ...(writer === undefined ? [] : [{ file: writer.file, line: writer.line, kind: "writer" as const }]),
  ];
});

let buffersOpening = 0;

effect(() => {
  const [name, all, codePage] = [openFile.value, files.value, settings.value.codePage];
  if (opening.value !== buffersOpening) buffers.clear();
  buffersOpening = opening.value;
  const data = all.get(name);
  for (const [kept, buffer] of buffers) {
    if (all.has(kept)) continue;
    buffers.delete(kept);
    if (buffer.data === data) buffers.set(name, buffer); // it has been renamed
  }
  untracked(() => {
    if (data === undefined) shown.value = null;
    else attempt(showFile(name, data, codePage));
  });
});

effect(() => {
  const name = shown.value?.name;
  if (!isChecked.value) return; // the marks that there are move with the text meanwhile
  view.dispatch(setDiagnostics(view.state, problems.value.filter(({ file, line }) => file === name && line > 0).map(diagnosticOf)));
});

effect(() => {
  const name = shown.value?.name;
  view.dispatch({ effects: setMarks.of(runMarks.value.filter(({ file }) => file === name)) });
});

effect(() => {
  const target = revealed.value;
  if (target === null || target.file !== shown.value?.name) return;
  const { from, text } = view.state.doc.line(Math.min(Math.max(target.line, 1), view.state.doc.lines));
  const anchor = from + text.length - text.trimStart().length;
  // Only the editor scrolls: on a phone, the page would move away from what was tapped.
  view.dispatch({ selection: { anchor } });
  view.requestMeasure({
    read: () => view.lineBlockAt(anchor).top,
    write(top) {
      const margin = 3 * view.defaultLineHeight;
      const { scrollTop, clientHeight } = view.scrollDOM;
      if (top < scrollTop + margin || top > scrollTop + clientHeight - 2 * margin) view.scrollDOM.scrollTop = top - clientHeight / 3;
    },
  });
  revealed.value = null;
});
