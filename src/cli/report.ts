import { createRequire } from "node:module";
import { BroadcastChannel } from "node:worker_threads";
import type { SingleBar } from "cli-progress";
import { OCR_PROGRESS } from "../formats/documents/source.js";
import { checkOutput, type Sink } from "../formats/index.js";
import type { ChunkOf, Problem, SetupOf, TaskName } from "../run/batch-work.js";
import type { RunOptions } from "../run/run-task.js";
import { mayResumeAfter, type Summary, type WriteTaskOptions, writeTask } from "../run/write-task.js";
import { counted } from "../text/wording.js";
import { EXIT, forTerminal } from "./exit.js";

/** Work that is over sooner than this gets no bar, which would only flicker. */
const BAR_DELAY_MS = 400;

let bar: SingleBar | undefined;

/** Writes a line to standard error, where everything but results goes. */
export function note(message: string): void {
  endProgress();
  process.stderr.write(`${forTerminal(message)}\n`);
}

const warned = new Set<string>();

/** Says each thing once, though a file may be read twice. */
export function warn(message: string): void {
  if (warned.has(message)) return;
  if (warned.size < 1000) warned.add(message);
  note(`warning: ${message}`);
}

/** For a command that runs until it is stopped. The first signal lets it finish; a second finds no listener, and ends it. */
export function stopOnSignal(message: string, finish: () => Promise<void>): void {
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.removeAllListeners(signal).once(signal, async () => {
      note(message);
      await finish();
      process.exit(0);
    });
  }
}

/** Reports a document that could not be read. The run goes on, and its exit code says so. */
export function reportUnread(message: string): void {
  note(`not read: ${message}`);
  process.exitCode = EXIT.someUnread;
}

/**
 * A callback that draws a bar if standard error is a terminal. Without a total it shows the count alone.
 * The bar goes when the work is done, or at the next `note` or `endProgress`.
 */
export function progress(title: string): (done: number, total?: number) => void {
  if (!process.stderr.isTTY) return () => {};
  const started = performance.now();
  let own: { readonly bar: SingleBar; readonly total: number | undefined } | undefined;
  return (done: number, total?: number): void => {
    // Results that stream to the same terminal show progress enough, and a bar would cut through them.
    if (done === total || (process.stdout.isTTY && process.stdout.bytesWritten > 0)) endProgress();
    else if (own && own.bar === bar && own.total === total) bar.update(done);
    else if (performance.now() - started > BAR_DELAY_MS) own = { bar: startBar(title, done, total), total };
  };
}

/** Shows the pages that OCR has read, on whatever thread, while no other work has a bar. */
function followOcr(): void {
  let [found, done] = [0, 0];
  let own: SingleBar | undefined;
  const channel = new BroadcastChannel(OCR_PROGRESS);
  channel.onmessage = (message): void => {
    const change: { found?: number; done?: number } = message.data;
    found += change.found ?? 0;
    done += change.done ?? 0;
    if (process.stdout.isTTY && process.stdout.bytesWritten > 0) return;
    if (!bar && done < found) own = startBar("OCR", done, found);
    if (bar !== own) return;
    own?.setTotal(found);
    own?.update(done);
    if (done === found) endProgress();
  };
  channel.unref();
}

if (process.stderr.isTTY) followOcr();

export function endProgress(): void {
  bar?.stop();
  bar = undefined;
}

function startBar(title: string, done: number, total: number | undefined): SingleBar {
  endProgress();
  // Learning is synchronous, so an `import()` would not arrive until it is over.
  const library: typeof import("cli-progress") = createRequire(import.meta.url)("cli-progress");
  const format = total === undefined ? `${title}: {value}` : `${title} {bar} {percentage}%`;
  bar = new library.SingleBar({ format, clearOnComplete: true, linewrap: true }, library.Presets.shades_classic);
  bar.start(total ?? Number.MAX_SAFE_INTEGER, done);
  return bar;
}

/** Callbacks that show an encoder's download and its work. */
export function encoderReports(): Record<"onDownload" | "onEncoding", (done: number, total: number) => void> {
  return { onDownload: progress("Fetching the encoder"), onEncoding: progress("Encoding") };
}

/** More than this many would push everything else off the screen. */
const PROBLEMS_SHOWN = 50;

/** Callbacks that show a run's progress, warnings and unread documents. */
export function runReports(title: string): Pick<RunOptions, "onProblem" | "onProgress" | "onWarning"> {
  let problems = 0;
  function onProblem({ id, message }: Problem): void {
    if (++problems <= PROBLEMS_SHOWN) reportUnread(`${id}: ${message}`);
    else if (problems === PROBLEMS_SHOWN + 1) reportUnread("more documents, which are not listed here.");
  }
  return { onProblem, onProgress: progress(title), onWarning: warn };
}

/** Tells the user all that there is to tell of a run into an output, and sets the exit code. */
export async function withReports<Totals extends Pick<Summary, "unreadable" | "incomplete">>(
  run: (reports: WriteTaskOptions) => Promise<Totals>,
): Promise<Totals> {
  let resumable = false;
  const adviseResuming = (): void => {
    if (resumable) note("The work so far is kept. To go on, run the same command with --resume.");
  };
  const onCheckpoint = (): void => {
    resumable = true;
  };
  const onAppended = (documents: number): void => note(`Worked on ${counted(documents, "new or changed document")}.`);
  process.once("exit", adviseResuming);
  const totals = await run({ ...runReports("Working"), onCheckpoint, onAppended }).catch((error: unknown) => {
    resumable &&= mayResumeAfter(error);
    throw error;
  });
  process.off("exit", adviseResuming);
  endProgress();
  const { unreadable, incomplete } = totals;
  if (unreadable > 0) note(`${counted(unreadable, "document")} could not be read.`);
  if (incomplete > 0) note(`${counted(incomplete, "document")} could be read only in part.`);
  if (unreadable + incomplete > 0) process.exitCode = EXIT.someUnread;
  return totals;
}

/** Runs a task for a command: on threads or the queue, and resumably. */
export async function runToOutput<Name extends TaskName, Mark>(
  task: Name,
  setup: SetupOf<Name>,
  inputs: readonly string[],
  options: WriteTaskOptions,
  openSink: (resumeFrom: Mark | undefined) => Promise<Sink<ChunkOf<Name>, Mark>>,
): Promise<Summary> {
  await checkOutput(options.output, inputs);
  return withReports((reports) => writeTask(task, setup, inputs, { ...options, ...reports }, openSink));
}
