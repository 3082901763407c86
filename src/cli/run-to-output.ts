import { checkOutput, type Sink } from "../formats/index.js";
import type { Problem } from "../run/batch-work.js";
import type { Summary } from "../run/bookmark.js";
import type { RunOptions } from "../run/run-task.js";
import type { ChunkOf, SetupOf, TaskName } from "../run/tasks.js";
import { mayResumeAfter, type WriteTaskOptions, writeTask } from "../run/write-task.js";
import { counted } from "../text/wording.js";
import { EXIT } from "./exit.js";
import { endProgress, note, progress, reportUnread, warn } from "./report.js";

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
  process.once("exit", adviseResuming);
  const totals = await run({ ...runReports("Working"), onCheckpoint }).catch((error: unknown) => {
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
