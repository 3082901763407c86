import type { Sink } from "../formats/index.js";
import { InputError } from "../text/input-error.js";
import { Bookmark, type Summary } from "./bookmark.js";
import { type Inputs, openCorpus } from "./corpus.js";
import { type RunOptions, runTask } from "./run-task.js";
import type { ChunkOf, SetupOf, TaskName } from "./tasks.js";

export interface WriteTaskOptions extends RunOptions {
  /** Goes on from where an interrupted run into the same `output` stopped. */
  readonly resume?: boolean | undefined;
  /** Called whenever the run could be resumed if it stopped now. */
  readonly onCheckpoint?: (() => void) | undefined;
}

const CHECKPOINT_EVERY_MS = 1000;

/** An output that has outgrown its format would only do so again. */
export function mayResumeAfter(error: unknown): boolean {
  return !(error instanceof InputError && error.code === "too-large");
}

/** Streams documents through a task into a sink, noting as it goes how far it has safely got. */
export async function writeTask<Name extends TaskName, Mark>(
  task: Name,
  setup: SetupOf<Name>,
  inputs: Inputs,
  options: WriteTaskOptions,
  openSink: (resumeFrom: Mark | undefined) => Promise<Sink<ChunkOf<Name>, Mark>>,
): Promise<Summary> {
  const corpus = await openCorpus(inputs, options);
  const bookmark = new Bookmark<Mark>({ task, setup, reading: corpus.reading }, corpus, options.output);
  const earlier = options.resume ? await bookmark.read() : undefined;
  if (!earlier) bookmark.remove();
  const summary = earlier?.summary ?? { batches: 0, documents: 0, unreadable: 0, incomplete: 0, counts: new Map() };
  const sink = await openSink(earlier?.mark);
  let resumable = earlier !== undefined;
  let checkpointAt = performance.now() + CHECKPOINT_EVERY_MS;
  try {
    for await (const { chunk, counts, documents, problems } of runTask(task, setup, corpus, options, summary.batches)) {
      await sink.write(chunk);
      summary.batches++;
      summary.documents += documents;
      for (const { unreadable } of problems) summary[unreadable ? "unreadable" : "incomplete"]++;
      for (const [name, count] of counts ?? []) summary.counts.set(name, (summary.counts.get(name) ?? 0) + count);
      if (!bookmark.usable || performance.now() < checkpointAt) continue;
      await bookmark.write({ mark: await sink.checkpoint(), summary });
      resumable = true;
      options.onCheckpoint?.();
      checkpointAt = performance.now() + CHECKPOINT_EVERY_MS;
    }
    await sink.finish();
  } catch (error) {
    const keep = resumable && mayResumeAfter(error);
    await sink.abandon({ keep });
    if (!keep) bookmark.remove();
    throw error;
  }
  bookmark.remove();
  return summary;
}
