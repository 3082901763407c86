import { type Batch, openBatch, type ReadOptions } from "../formats/index.js";
import { type Fault, InputError } from "../text/input-error.js";
import { type Outcome, readTask, type Task, type Work } from "./tasks/task.js";

/** Everything that can run on threads or on the queue. */
const TASKS = {
  read: async () => readTask,
  extract: async () => (await import("./tasks/extract.js")).extractTask,
  parse: async () => (await import("./tasks/parse.js")).parseTask,
  digest: async () => (await import("./tasks/topics.js")).digestTask,
  label: async () => (await import("./tasks/topics.js")).labelTask,
  events: async () => (await import("./tasks/topics.js")).eventsTask,
};

export type TaskName = keyof typeof TASKS;
type TaskOf<Name extends TaskName> = Awaited<ReturnType<(typeof TASKS)[Name]>>;
export type SetupOf<Name extends TaskName> = Parameters<TaskOf<Name>>[0];
export type ChunkOf<Name extends TaskName> = Awaited<ReturnType<Awaited<ReturnType<TaskOf<Name>>>>>["chunk"];

/** All that a thread or a worker must know, besides the batches. */
export interface Plan {
  readonly task: TaskName;
  readonly setup: unknown;
  readonly reading: ReadOptions;
}

/** Something wrong with one document, which does not stop the run. */
export interface Problem {
  readonly id: string;
  readonly message: string;
  /** Whether none of its text could be read. */
  readonly unreadable: boolean;
}

export interface BatchResult<Chunk = unknown> extends Outcome<Chunk>, Pick<Batch, "size" | "slow"> {
  readonly documents: number;
  readonly problems: readonly Problem[];
  readonly warnings: readonly string[];
  /** The ids of its documents, if any came from a record. Those of whole files can't repeat. */
  readonly ids: readonly string[];
}

/** Bad input travels as data: an error would lose its class on the way, and trying again would not help. */
export type Reply = BatchResult | { readonly code: string; readonly fault: Fault };

/** A place where batches are worked on: this thread, a pool of threads, or the queue. */
export interface Executor {
  /** How many batches to have under way at once. */
  readonly width: number;
  run(batch: Batch): Promise<Reply>;
  close(): Promise<void>;
}

/** The one piece of code that works on a batch, wherever it runs. */
export function batchWork({ task, setup, reading }: Plan): (batch: Batch) => Promise<Reply> {
  const load: () => Promise<Task<never, unknown>> = TASKS[task];
  let prepared: Promise<Work<unknown>> | undefined;
  return async (batch: Batch): Promise<Reply> => {
    try {
      prepared ??= load().then((prepare) => prepare(setup as never));
      const work = await prepared;
      const documents = await openBatch(batch, reading);
      const problems: Problem[] = [];
      for (const { id, problem, unreadable = false } of documents) {
        if (problem) problems.push({ id, message: problem, unreadable });
      }
      const warnings = documents.flatMap(({ warning }) => warning ?? []);
      return {
        ...(await work(documents)),
        documents: documents.length,
        size: batch.size,
        slow: batch.slow,
        problems,
        warnings,
        ids: batch.parts.some(({ kind }) => kind !== "file") ? documents.map(({ id }) => id) : [],
      };
    } catch (error) {
      if (error instanceof InputError) return { code: error.code, fault: error.fault };
      throw error;
    }
  };
}

export function resultOf(reply: Reply): BatchResult {
  if ("fault" in reply) throw new InputError(reply.code, reply.fault);
  return reply;
}
