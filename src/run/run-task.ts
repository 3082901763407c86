import { watched } from "../formats/documents/batches.js";
import type { Batch, ReadOptions } from "../formats/index.js";
import {
  type BatchResult,
  type ChunkOf,
  type Executor,
  type PartResult,
  type Plan,
  type Problem,
  resultOf,
  type SetupOf,
  type TaskName,
} from "./batch-work.js";
import { type Inputs, openCorpus } from "./corpus.js";
import { LocalExecutor } from "./executors.js";
import type { QueueOptions } from "./queue/coordinator.js";

export interface RunOptions extends ReadOptions, QueueOptions {
  /** The address of a Redis or Valkey server, through which workers take the batches. */
  readonly queue?: string | undefined;
  /** Told of each document that could not be read, or not all of it. */
  readonly onProblem?: ((problem: Problem) => void) | undefined;
  /** Told of what the command would warn of. */
  readonly onWarning?: ((message: string) => void) | undefined;
  /** Bytes done and bytes in all; or, where the size of the input is not known, documents done. They end equal. */
  readonly onProgress?: ((done: number, total?: number) => void) | undefined;
}

export function report({ problems, warnings }: PartResult, { onProblem, onWarning }: RunOptions): void {
  for (const problem of problems) onProblem?.(problem);
  for (const warning of warnings) onWarning?.(warning);
}

async function openExecutor(plan: Plan, bytes: number | undefined, options: RunOptions): Promise<Executor> {
  if (options.queue === undefined) return new LocalExecutor(plan, options.jobs, bytes ?? Infinity);
  const { Coordinator } = await import("./queue/coordinator.js");
  return Coordinator.open(options.queue, plan, options);
}

/**
 * Streams documents through a task, and gives a result for each batch in the order of the input.
 *
 * @param skippedBatches How many batches an earlier run has done.
 */
export async function* runTask<Name extends TaskName>(
  task: Name,
  setup: SetupOf<Name>,
  inputs: Inputs,
  options: RunOptions = {},
  skippedBatches = 0,
): AsyncGenerator<BatchResult<ChunkOf<Name>>> {
  const { reading, bytes, batches } = await openCorpus(inputs, options);
  const executor = await openExecutor({ task, setup, reading }, bytes, options);
  let doneBytes = 0;
  let doneDocuments = 0;

  async function* remaining(): AsyncGenerator<Batch> {
    let seen = 0;
    for await (const batch of batches()) {
      if (++seen > skippedBatches) yield batch;
      else doneBytes += batch.size;
    }
  }

  const work = (batch: Batch): Promise<BatchResult> => executor.run(batch).then(resultOf);
  try {
    for await (const result of inOrder(remaining(), work, () => executor.width)) {
      report(result, options);
      doneBytes += result.size;
      doneDocuments += result.documents;
      // A compressed file holds more than its size says.
      if (bytes === undefined || doneBytes > bytes) options.onProgress?.(doneDocuments);
      else options.onProgress?.(doneBytes, bytes);
      yield result as BatchResult<ChunkOf<Name>>;
    }
    options.onProgress?.(doneBytes, doneBytes);
  } finally {
    await executor.close();
  }
}

/**
 * Works on up to `width()` items at once, and gives the results in the order of the items.
 * It reads only one item further, so a slow consumer slows the source down and memory stays flat.
 */
export async function* inOrder<Item, Result>(
  items: AsyncIterable<Item>,
  work: (item: Item) => Promise<Result>,
  width: () => number,
): AsyncGenerator<Result> {
  const source = items[Symbol.asyncIterator]();
  const started: Promise<Result>[] = [];
  let next: Promise<IteratorResult<Item>> | undefined = watched(source.next());
  try {
    while (next || started.length > 0) {
      // A source that pauses, such as a pipe, must not hold back results that are ready.
      const oldestDone = started.slice(0, 1).map((result) => result.then(() => undefined));
      const awaited: Promise<IteratorResult<Item> | undefined>[] =
        next && started.length < width() ? [next, ...oldestDone] : oldestDone;
      const step = await Promise.race(awaited);
      if (!step) yield started.shift()!;
      else if (step.done) next = undefined;
      else {
        next = watched(source.next());
        started.push(watched(work(step.value)));
      }
    }
  } finally {
    // Not awaited: the source may be waiting for input that never comes.
    source.return?.().catch(() => {});
  }
}
