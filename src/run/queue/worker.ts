import { randomUUID } from "node:crypto";
import { availableParallelism } from "node:os";
import { type Job, Worker } from "bullmq";
import type { Executor } from "../batch-work.js";
import { threadPool } from "../executors.js";
import { answerRollCall, connect, QUEUE_NAME, serverError } from "./connection.js";
import { RunStore, type Ticket } from "./run-store.js";

export interface WorkerOptions {
  /** The number of threads; by default one for each core. */
  readonly jobs?: number | undefined;
  readonly onWarning?: ((message: string) => void) | undefined;
}

export interface RunningWorker {
  readonly threads: number;
  /** Finishes the batches in hand, then stops. */
  close(): Promise<void>;
}

/**
 * A batch whose lock lapses goes to another worker. Batches run in threads, so however long one takes, this thread
 * is free to renew its lock, and the lock can be shorter than BullMQ's usual 30 seconds.
 */
const STALLING = { lockDuration: 6000, stalledInterval: 2000, maxStalledCount: 3 } as const;

/** A run's threads, and with them its model, are dropped once it has sent nothing for this long. */
const IDLE_MS = 10_000;

/** The threads that work for each run. */
class Pools {
  readonly #byRun = new Map<string, { readonly pool: Executor; busy: number; lastUsed: number }>();

  constructor(private readonly threads: number) {}

  /** Does nothing if the server no longer has the batch: its run has ended, or will send it again. */
  async work(store: RunStore, { run, number }: Ticket): Promise<void> {
    const batch = await store.batch(number);
    const plan = batch && !this.#byRun.has(run) ? await store.plan() : undefined;
    if (plan && !this.#byRun.has(run)) {
      this.#byRun.set(run, { pool: threadPool(plan, this.threads), busy: 0, lastUsed: 0 });
    }
    const entry = this.#byRun.get(run);
    if (!batch || !entry) return;
    entry.busy++;
    try {
      await store.deliver({ number, reply: await entry.pool.run(batch) });
    } finally {
      entry.busy--;
      entry.lastUsed = performance.now();
    }
  }

  async dropIdle(forMs: number): Promise<void> {
    for (const [run, { pool, busy, lastUsed }] of this.#byRun) {
      if (busy > 0 || performance.now() - lastUsed < forMs) continue;
      this.#byRun.delete(run);
      await pool.close();
    }
  }
}

/**
 * Works on the batches of any run that uses the queue at `address`, until closed.
 *
 * @example
 * const worker = await startWorker("redis://localhost:6379", { jobs: 4 });
 * await worker.close();
 */
export async function startWorker(address: string, options: WorkerOptions = {}): Promise<RunningWorker> {
  const { jobs: threads = availableParallelism(), onWarning } = options;
  const redis = await connect(address);
  const pools = new Pools(threads);

  async function work({ data: ticket }: Job<Ticket>): Promise<void> {
    const store = new RunStore(redis, ticket.run);
    try {
      await pools.work(store, ticket);
    } catch (error) {
      onWarning?.(`Batch ${ticket.number} failed: ${error instanceof Error ? error.stack : error}`);
      // BullMQ keeps the reason in its events, and a reason may quote a document.
      await store.deliver({ number: ticket.number, failure: String(error) });
      throw new Error("The batch failed.");
    }
  }

  // One batch more than there are threads, so that the next is on its way while they work.
  const settings = { ...STALLING, connection: redis, concurrency: threads + 1, runRetryDelay: 1000 };
  const worker = new Worker<Ticket>(QUEUE_NAME, work, settings);
  let reported = "";
  const report = ({ message }: Error): void => {
    if (message !== reported) onWarning?.(`Trouble with the queue's server (${message}). Trying again.`);
    reported = message;
  };
  worker.on("error", report);

  const id = randomUUID();
  await answerRollCall(redis, id, threads).catch(async (error: unknown) => {
    await worker.close(true);
    redis.disconnect();
    throw serverError(address, error);
  });
  const heartbeat = setInterval(() => {
    if (redis.status === "ready") answerRollCall(redis, id, threads).catch(report);
    pools.dropIdle(IDLE_MS).catch(report);
  }, 1000);

  async function close(): Promise<void> {
    clearInterval(heartbeat);
    await worker.close(redis.status !== "ready");
    await pools.dropIdle(0);
    redis.disconnect();
  }
  return { threads, close };
}
