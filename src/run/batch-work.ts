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

/** What a task made of some documents, and what there is to say of them. */
export interface PartResult<Chunk = unknown> extends Outcome<Chunk> {
  readonly documents: number;
  readonly problems: readonly Problem[];
  readonly warnings: readonly string[];
  readonly ids: readonly string[];
}

export interface BatchResult<Chunk = unknown> extends PartResult<Chunk>, Pick<Batch, "size" | "slow"> {
  /** For a batch that is worked on part by part, these stand in the place of all the rest. */
  readonly parts?: readonly PartResult<Chunk>[];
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
export function batchWork(plan: Plan): (batch: Batch, reading?: ReadOptions) => Promise<Reply> {
  const load: () => Promise<Task<never, unknown>> = TASKS[plan.task];
  let prepared: Promise<Work<unknown>> | undefined;

  async function workOn(parts: Batch["parts"], reading: ReadOptions): Promise<PartResult> {
    prepared ??= load().then((prepare) => prepare(plan.setup as never));
    const work = await prepared;
    const documents = await openBatch({ parts }, reading);
    const problems: Problem[] = [];
    const warnings: string[] = [];
    for (const { id, problem, warning, unreadable = false } of documents) {
      if (problem) problems.push({ id, message: problem, unreadable });
      if (warning) warnings.push(warning);
    }
    const { chunk, counts } = await work(documents);
    return { chunk, counts, documents: documents.length, problems, warnings, ids: documents.map(({ id }) => id) };
  }

  return async ({ parts, size, slow, byPart }, reading = plan.reading): Promise<Reply> => {
    try {
      const whole = await workOn(byPart ? [] : parts, reading);
      if (!byPart) return { ...whole, size, slow };
      const results: PartResult[] = [];
      for (const part of parts) results.push(await workOn([part], reading));
      return { ...whole, size, slow, parts: results };
    } catch (error) {
      if (error instanceof InputError) return { code: error.code, fault: error.fault };
      throw error;
    }
  };
}

/** Bytes and lists follow each other, numbers add up, and a flag is set if any is. */
function join(values: readonly unknown[]): unknown {
  const first = values.find((value) => value !== undefined);
  if (first instanceof Uint8Array) return Buffer.concat(values as Uint8Array[]);
  if (Array.isArray(first)) return values.flatMap((list) => list ?? []);
  if (typeof first === "number") return values.reduce((total: number, value) => total + Number(value ?? 0), 0);
  if (typeof first !== "object" || first === null) return values.find(Boolean) ?? first;
  if (first instanceof Map) {
    const totals = new Map<string, number>();
    for (const counts of values as Outcome<unknown>["counts"][])
      counts?.forEach((count, name) => void totals.set(name, (totals.get(name) ?? 0) + count));
    return totals;
  }
  const records = values as Record<string, unknown>[];
  return Object.fromEntries(Object.keys(first).map((key) => [key, join(records.map((record) => record[key]))]));
}

/** The result that one or more parts would have had in one batch. */
export function joinResults(results: readonly PartResult[]): PartResult {
  return join(results) as PartResult;
}

export function resultOf(reply: Reply): BatchResult {
  if ("fault" in reply) throw new InputError(reply.code, reply.fault);
  return reply;
}
