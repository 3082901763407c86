import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import type { Batch } from "../formats/index.js";
import { packageFile } from "../package-file.js";
import { batchWork, type Executor, type Plan, type Reply } from "./batch-work.js";
import { NativeCalls } from "./native-calls.js";

/** About what a new thread spends on loading and warming up before it works at full speed. */
const THREAD_COST_MS = 400;

/**
 * Works in this thread, and moves to a pool of threads if the work that is left repays starting them.
 * With `jobs` given, it takes just that many.
 */
export class LocalExecutor implements Executor {
  readonly #plan: Plan;
  readonly #jobs: number | undefined;
  readonly #totalBytes: number;
  #work: ((batch: Batch) => Promise<Reply>) | undefined;
  #pool: Executor | undefined;
  #doneBytes = 0;
  #spentMs = 0;

  /** @param totalBytes The size of the input, or Infinity if that is not known. */
  constructor(plan: Plan, jobs: number | undefined, totalBytes: number) {
    this.#plan = plan;
    this.#jobs = jobs;
    this.#totalBytes = totalBytes;
  }

  get width(): number {
    return this.#pool?.width ?? 1;
  }

  async run(batch: Batch): Promise<Reply> {
    const threads = this.#pool ? 0 : (this.#jobs ?? this.#threadsWorthStarting());
    if (threads > 1) {
      this.#pool = threadPool(this.#plan, threads);
      // Lets this thread's compiled model go.
      this.#work = undefined;
    }
    if (this.#pool) return this.#pool.run(batch);
    this.#work ??= batchWork({ ...this.#plan, reading: { ...this.#plan.reading, jobs: this.#jobs } });
    const started = performance.now();
    const reply = await this.#work(batch);
    this.#spentMs += performance.now() - started;
    this.#doneBytes += batch.size;
    return reply;
  }

  async close(): Promise<void> {
    await this.#pool?.close();
  }

  #threadsWorthStarting(): number {
    if (this.#spentMs < THREAD_COST_MS) return 1;
    const leftMs = (this.#spentMs * (this.#totalBytes - this.#doneBytes)) / Math.max(this.#doneBytes, 1);
    // The pace so far includes our own warming up, so it overstates what is left by up to a half.
    return Math.min(availableParallelism(), Math.floor(leftMs / (3 * THREAD_COST_MS)));
  }
}

/** Threads start as batches come, up to `threads`. */
export function threadPool(plan: Plan, threads: number): Executor {
  // Most runs start no thread, and need not load this.
  const { Piscina }: typeof import("piscina") = createRequire(import.meta.url)("piscina");
  const nativeCalls = new NativeCalls();
  const pool = new Piscina<Batch, Reply>({
    filename: packageFile("dist/thread.js"),
    workerData: {
      nativeCalls: nativeCalls.counter,
      ...plan,
      reading: { ...plan.reading, jobs: threads, ocrLoad: new Int32Array(new SharedArrayBuffer(4)) },
    },
    minThreads: 0,
    maxThreads: threads,
    // A thread that has compiled the model is worth keeping through any pause of the reader.
    idleTimeout: Infinity,
    // Half the default: a batch's garbage dies young, and each thread pays for this space anew.
    resourceLimits: { maxYoungGenerationSizeMb: 24 },
    recordTiming: false,
  });
  return {
    // Results leave in order, so one slow batch idles the other threads unless some are waiting behind it.
    width: 3 * threads,
    run: (batch: Batch) => pool.run(batch),
    close: () => nativeCalls.close().then(() => pool.destroy()),
  };
}
