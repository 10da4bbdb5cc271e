// The run of the program. Running, playing and stepping are all moves of one debugger, so any of them can be undone.
import { batch, computed, signal } from "@preact/signals";
import { download, fromBase64, utf8 } from "./bytes";
import { firstError } from "./checks";
import { call, programStatus, screen } from "./engine";
import { Interrupted, attempt, tell } from "./notices";
import { type Project, baseName, changesOf, freeName, isScript, stem } from "./project";
import type { Breakpoint, History, Line, Move, Place, State, ToTest, Value, Writer } from "./protocol";
import { createFile, files, openFile, opening, program, project } from "./workspace";

export const state = signal<State | null>(null);
export const history = signal<History | null>(null);
/** The move that is under way, once that is long enough to be seen. */
export const running = signal<Move | "set" | null>(null);
/** True from the start of a move until all that follows from it is shown. */
export const isBusy = signal(false);
/** Why the program could not be started, or empty. */
export const refusal = signal("");
export const fullSpeed = signal(false);
export const breakpoints = signal<readonly Breakpoint[]>([]);
/** What the user has asked about, and its writer once that has been found. */
export const selection = signal<{ place: Place; value?: Value; writer?: Writer } | null>(null);
/** The line that the editor is to show. */
export const revealed = signal<Line | null>(null);

type ToStart = Omit<ToTest, "settings"> & { budget: number };

const started = signal<{ project: Project; test: ToStart } | null>(null);
export const drivingScript = computed(() => started.value?.test.script ?? "");

/** True once the files are no longer those that were run, so that lines do not match. */
export const isStale = computed(() => {
  if (started.value === null) return false;
  const [{ project: before, test }, now] = [started.value, project.value];
  const { put, remove } = changesOf(before.files, now.files);
  const matters = (name: string): boolean => test.script !== "" || !isScript(name);
  return before.program !== now.program || before.settings !== now.settings || [...put.map(([name]) => name), ...remove].some(matters);
});

let latest = 0;
let isMoving = false;
let lacksHistory = false;
let memoryAddress = "";
const queuedSteps: Move[] = [];

const isPaused = (): boolean => state.peek() !== null && !isMoving;

/** The engine drops a request for the machine when the next comes, and so does this. */
async function exclusive<T>(request: Promise<T>): Promise<T> {
  const mine = ++latest;
  const [{ status }] = await Promise.allSettled([request]);
  if (mine !== latest) throw new Interrupted();
  if (status === "rejected") isBusy.value = false; // nothing will follow from it
  return request;
}

export function reveal({ file, line }: Line): void {
  if (!files.peek().has(file)) return;
  batch(() => {
    openFile.value = file;
    revealed.value = { file, line };
  });
}

function show(now: State): void {
  lacksHistory = true;
  batch(() => {
    state.value = now;
    selection.value = null;
    if (history.value !== null) history.value = { ...history.value, diagnoses: [] };
  });
}

/** The cursor stays where it is if the program has simply run to its end. */
function revealNext(): void {
  const now = state.peek();
  if (now?.code[0] !== undefined && now.outcome !== "exited" && !isStale.peek()) reveal(now.code[0]);
}

async function completeHistory(): Promise<void> {
  if (lacksHistory) history.value = await exclusive(call("history", {}));
  lacksHistory = false;
  isBusy.value = false;
}

/** Shows the state that a request leads to. If it takes long, the page shows that it is running, and offers to pause. */
async function arrive(request: Promise<State>, kind: typeof running.value): Promise<State> {
  const settled = exclusive(request);
  const mine = latest;
  const showRunning = (): void => {
    if (mine === latest) running.value = kind;
  };
  const timer = setTimeout(showRunning, 120);
  isMoving = isBusy.value = true;
  if (kind === "run" || kind === "launch") showRunning();
  try {
    const now = await settled;
    show(now);
    revealNext();
    return now;
  } finally {
    clearTimeout(timer);
    if (mine === latest) {
      isMoving = false;
      running.value = programStatus.value = null;
    }
  }
}

function send(kind: Move, count = 0): Promise<State> {
  return arrive(call("move", { kind, count, breakpoints: [...breakpoints.peek()], fullSpeed: fullSpeed.peek() }), kind);
}

/** It comes before a request that ends the run, since the page may ask for more before that is answered. */
function forgetRun(): void {
  isMoving = lacksHistory = false;
  queuedSteps.length = 0;
  memoryAddress = "";
  batch(() => {
    started.value = state.value = history.value = running.value = selection.value = programStatus.value = null;
    isBusy.value = false;
    refusal.value = "";
  });
}

async function start(test: ToStart): Promise<void> {
  const from = project.peek();
  forgetRun();
  const first = await exclusive(call("start", { ...test, settings: from.settings }));
  batch(() => {
    started.value = { project: from, test };
    show(first);
  });
}

/** Stands before the program's first instruction, or else shows why it cannot. */
async function startProgram(): Promise<boolean> {
  const error = await firstError();
  if (error === undefined && program.peek() !== "") {
    await start({ script: "", program: program.peek(), forced: false, budget: 0 });
    return true;
  }
  await stop();
  if (error !== undefined) reveal(error);
  refusal.value =
    error === undefined
      ? "There is no program. Add a file whose name ends in .asm."
      : `${program.peek()} has errors. They are listed below the editor.`;
  return false;
}

/** A script that gives the input starts again too. */
export async function restart(): Promise<void> {
  const test = started.peek()?.test;
  if (test !== undefined && files.peek().has(test.script)) await start(test);
  else if (!(await startProgram())) return;
  revealNext();
  await completeHistory();
}

export async function run(): Promise<void> {
  const isNew = state.peek()?.canGoOn !== true || isStale.peek();
  if (isNew && !(await startProgram())) return;
  await send(isNew ? "launch" : "run");
  await completeHistory();
}

/** The first step of a run only stands before its first instruction. */
export async function step(kind: "into" | "over" | "out" | "back" | "rewind"): Promise<void> {
  const isBackwards = kind === "back" || kind === "rewind";
  if (running.peek() !== null || (isBackwards && (state.peek() === null || isStale.peek()))) return;
  if (isMoving) {
    if (queuedSteps.length < 4) queuedSteps.push(kind); // a key that is held must not run on after its release
    return;
  }
  if (state.peek() === null || isStale.peek()) return restart();
  try {
    for (let next: Move | undefined = kind; next !== undefined; next = queuedSteps.shift()) await send(next);
  } finally {
    queuedSteps.length = 0;
  }
  await completeHistory();
}

export async function seek(kind: "mark" | "ago", count: number): Promise<void> {
  if (state.value === null) return;
  if (kind === "mark") state.value = { ...state.value, mark: count }; // or the slider would jump back
  await send(kind, count);
  await completeHistory();
}

export async function pause(): Promise<void> {
  await arrive(call("look", { memory: memoryAddress }), null);
  await completeHistory();
}

export async function stop(): Promise<void> {
  forgetRun();
  await exclusive(call("close", {}));
  screen.value = programStatus.value = null;
}

export async function showMemory(address: string): Promise<void> {
  if (!isPaused()) return;
  isBusy.value = true;
  state.value = await exclusive(call("look", { memory: address }));
  memoryAddress = address;
  await completeHistory();
}

/** Finds who wrote a place, and shows that line. */
export async function ask(place: Place, value?: Value): Promise<void> {
  if (!isPaused()) return;
  const asked = (selection.value = { place, value });
  const writer = await exclusive(call("who", place)).catch((error: unknown) => {
    if (selection.peek() === asked) selection.value = null;
    throw error;
  });
  if (selection.peek() !== asked) return completeHistory(); // it has been closed
  selection.value = { place, value, writer };
  const written = writer.calls.find(({ file }) => files.peek().has(file));
  if (written !== undefined && !isStale.peek()) reveal(written);
  await completeHistory();
}

export async function assign(target: Value, text: string): Promise<void> {
  await arrive(call("set", { assignment: `${target.assign} ${text}` }), "set");
  await completeHistory();
}

/** Plays a script up to its verdict, and asks who wrote what is wrong there. */
export async function debugScript(test: Omit<ToTest, "settings">, budget: number): Promise<void> {
  await start({ ...test, budget });
  const { wrong } = await send("verdict");
  await (wrong === undefined ? completeHistory() : ask(wrong));
}

/** Adds a script that repeats the play up to here, and expects what is on the screen. */
export async function record(): Promise<void> {
  if (isMoving) await pause();
  const script = await exclusive(call("record", {}));
  const name = freeName(files.peek(), `${stem(state.peek()?.program ?? "play")}.scn`);
  createFile(name, utf8(script));
  tell(`${name} repeats this play. Keep the lines that matter, and run it under Tests.`);
  await completeHistory();
}

export async function downloadWritten(name: string): Promise<void> {
  if (!isPaused()) return;
  const written = (await exclusive(call("written", {}))).find((file) => file.name === name);
  if (written !== undefined) download(baseName(name), fromBase64(written.data));
  await completeHistory();
}

opening.subscribe(() => attempt(stop()));
project.subscribe(() => (refusal.value = ""));

// A run that is under way goes on with new breakpoints, or at a new speed.
computed(() => JSON.stringify([fullSpeed.value, breakpoints.value])).subscribe(() => {
  if ((running.value === "run" || running.value === "launch") && !isStale.value) attempt(run());
});
