import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { type JobsOptions, Queue } from "bullmq";
import type { Redis } from "ioredis";
import type { Batch } from "../../formats/index.js";
import { InputError, option } from "../../text/input-error.js";
import type { Executor, Plan, Reply } from "../batch-work.js";
import { connect, QUEUE_NAME, serverError, shownAddress, threadsPresent } from "./connection.js";
import { RunStore, type Ticket } from "./run-store.js";

export interface QueueOptions {
  /** How many seconds to wait for a worker, or for a lost server, before giving up. */
  readonly queueTimeout?: number | undefined;
  readonly onWarning?: ((message: string) => void) | undefined;
}

/** Bounds what the server holds for one run, however many workers there are. */
const MAX_BATCHES_UNDER_WAY = 512;
const CHECK_EVERY_MS = 1000;
const JOB_OPTIONS: JobsOptions = {
  attempts: 3,
  backoff: { type: "fixed", delay: 200 },
  removeOnComplete: true,
  removeOnFail: { age: 3600 },
};

interface Pending {
  readonly batch: Batch;
  readonly resolve: (reply: Reply) => void;
  readonly reject: (error: Error) => void;
  sentAt: number;
  failure?: string;
}

/**
 * Hands batches to workers. It keeps each batch until its reply is here and sends again whatever the server has
 * lost, so the server needs no persistence. A batch done twice gives the same reply, and the second is ignored.
 */
export class Coordinator implements Executor {
  width = 1;
  readonly #run = randomUUID();
  readonly #pending = new Map<number, Pending>();
  readonly #queue: Queue<Ticket>;
  readonly #store: RunStore;
  readonly #watchdog: NodeJS.Timeout;
  #sent = 0;
  #checksWithoutServer = 0;
  #checksWithoutWorker = 0;
  #ended: Error | undefined;

  static async open(address: string, plan: Plan, options: QueueOptions): Promise<Coordinator> {
    const redis = await connect(address);
    try {
      // A password stays off the server: each worker takes its own from the variable.
      const shared = { ...plan, reading: { ...plan.reading, password: undefined } };
      return new Coordinator(address, shared, options, redis, await connect(address));
    } catch (error) {
      redis.disconnect();
      throw error;
    }
  }

  private constructor(
    private readonly address: string,
    private readonly plan: Plan,
    private readonly options: QueueOptions,
    private readonly redis: Redis,
    private readonly listening: Redis,
  ) {
    this.#store = new RunStore(redis, this.#run);
    this.#queue = new Queue<Ticket>(QUEUE_NAME, { connection: redis, streams: { events: { maxLen: 100 } } });
    // These only say that the connection is being made again; the watchdog decides when that has taken too long.
    this.#queue.on("error", () => {});
    this.#watchdog = setInterval(() => this.#watch(), CHECK_EVERY_MS);
    process.on("exit", this.#clear);
    this.#inBackground(this.#supervise());
    this.#inBackground(this.#listen());
  }

  run(batch: Batch): Promise<Reply> {
    return new Promise((resolve, reject) => {
      if (this.#ended) return reject(this.#ended);
      const pending: Pending = { batch, resolve, reject, sentAt: Infinity };
      this.#pending.set(++this.#sent, pending);
      this.#inBackground(this.#send(this.#sent, pending));
    });
  }

  async close(): Promise<void> {
    this.#end(new Error("The run has ended."));
    clearInterval(this.#watchdog);
    process.off("exit", this.#clear);
    const removals = [...this.#pending.keys()].map((number) => this.#queue.remove(this.#jobId(number)));
    // If the server is out of reach, what it holds expires by itself.
    await Promise.race([Promise.allSettled([this.#clear(), ...removals]), sleep(2000, undefined, { ref: false })]);
    this.listening.disconnect();
    this.redis.disconnect();
  }

  /** Also run on Ctrl-C, when there is time to send the command but not to wait for its answer. */
  readonly #clear = (): Promise<void> => this.#store.clear();

  #jobId(number: number): string {
    return `${this.#run}-${number}`;
  }

  async #send(number: number, pending: Pending): Promise<void> {
    if (number === 1) await this.#store.keep(this.plan);
    if (this.#ended) return;
    await this.#store.put(number, pending.batch);
    await this.#queue.add(this.plan.task, { run: this.#run, number }, { ...JOB_OPTIONS, jobId: this.#jobId(number) });
    pending.sentAt = performance.now();
  }

  async #listen(): Promise<void> {
    const store = new RunStore(this.listening, this.#run);
    while (!this.#ended) {
      const delivery = await store.nextDelivery();
      const pending = delivery && this.#pending.get(delivery.number);
      if (!pending) continue;
      if ("failure" in delivery) pending.failure = delivery.failure;
      else {
        this.#pending.delete(delivery.number);
        this.#inBackground(this.#store.forget(delivery.number));
        pending.resolve(delivery.reply);
      }
    }
  }

  async #supervise(): Promise<void> {
    while (!this.#ended) {
      const threads = await threadsPresent(this.redis);
      this.width = Math.min(4 * threads + 1, MAX_BATCHES_UNDER_WAY);
      this.#checksWithoutServer = 0;
      this.#checksWithoutWorker = threads > 0 ? 0 : this.#checksWithoutWorker + 1;
      if (this.#ended) return;
      await this.#store.keep(this.plan);
      await Promise.all([...this.#pending].map(([number, pending]) => this.#check(number, pending)));
      await sleep(CHECK_EVERY_MS, undefined, { ref: false });
    }
  }

  async #check(number: number, pending: Pending): Promise<void> {
    if (performance.now() - pending.sentAt < CHECK_EVERY_MS) return;
    const state = await this.#queue.getJobState(this.#jobId(number));
    if (!this.#pending.has(number)) return;
    if (state === "unknown") await this.#send(number, pending);
    if (state !== "failed") return;
    const reason = pending.failure ?? "its worker stopped or gave up each time";
    pending.reject(
      new InputError("batch-failed", {
        problem: `Batch ${number} failed on every try (${reason}).`,
        fix: `See what the workers printed, or run without ${option("queue")}.`,
      }),
    );
  }

  /** Counts checks and not seconds, so that time in which this process was held up is not blamed on others. */
  #watch(): void {
    const { queueTimeout = 30, onWarning } = this.options;
    const place = shownAddress(this.address);
    this.#checksWithoutServer++;
    if (this.#checksWithoutServer > queueTimeout + 1) {
      this.#end(serverError(this.address, `no answer for ${queueTimeout} seconds`));
    } else if (this.#checksWithoutWorker > queueTimeout) {
      const problem = `No worker for ${QUEUE_NAME} has been at ${place} for ${queueTimeout} seconds.`;
      this.#end(new InputError("no-worker", { problem, fix: "Start one of this version: gleanery worker --queue …" }));
    } else if (this.#checksWithoutServer === 3) onWarning?.(`Waiting for the server at ${place} to answer.`);
    else if (this.#checksWithoutWorker === 3 && this.#checksWithoutServer === 1) {
      onWarning?.(`Waiting for a worker at ${place}.`);
    }
  }

  #inBackground(work: Promise<void>): void {
    work.catch((error: unknown) => this.#end(serverError(this.address, error)));
  }

  #end(error: Error): void {
    this.#ended ??= error;
    for (const { reject } of this.#pending.values()) reject(this.#ended);
  }
}
