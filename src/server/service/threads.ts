import { Worker } from "node:worker_threads";
import { packageFile } from "../../package-file.js";
import { NativeCalls } from "../../run/native-calls.js";
import { type Answer, type Job, ownFault, refusal, type ServicePlan } from "./protocol.js";

interface Waiting {
  readonly job: Job;
  /** False once the client has gone. */
  readonly isWanted: () => boolean;
  readonly resolve: (answer: Answer) => void;
}

/** A thread that fails to start would otherwise be started again without a pause. */
const RESTART_DELAY_MS = 1000;

/**
 * Threads that each take one request at a time. One that is stuck or dies is replaced, and costs only its own request.
 * Piscina is not used here, since it does not say when a task starts, and waiting must not count against the timeout.
 */
export class Threads {
  readonly #waiting: Waiting[] = [];
  /** Each hands a request to a thread that has nothing to do. */
  readonly #idle: ((request: Waiting) => void)[] = [];
  /** Each stops a thread. */
  readonly #stops = new Set<() => Promise<unknown>>();
  #isClosed = false;

  constructor(
    private readonly plan: ServicePlan,
    private readonly timeout: number,
  ) {}

  /** Adds a thread, and gives its first answer, which is a refusal if it can't work. */
  start(): Promise<Answer> {
    const nativeCalls = new NativeCalls();
    const worker = new Worker(packageFile("dist/service-thread.js"), {
      workerData: { plan: this.plan, nativeCalls: nativeCalls.counter },
      resourceLimits: { maxYoungGenerationSizeMb: 24 },
    });
    const stop = (): Promise<unknown> => nativeCalls.close().then(() => worker.terminate());
    this.#stops.add(stop);
    let resolve: Waiting["resolve"] | undefined;
    let timer: NodeJS.Timeout | undefined;
    const take = (request: Waiting): void => {
      resolve = request.resolve;
      timer = setTimeout(giveUp, 1000 * this.timeout);
      worker.postMessage(request.job, [request.job.body.buffer as ArrayBuffer]);
    };
    const settle = (answer: Answer): void => {
      clearTimeout(timer);
      resolve?.(answer);
      resolve = undefined;
    };
    const replace = (answer: Answer): void => {
      if (!this.#stops.delete(stop)) return;
      void stop();
      if (this.#idle.includes(take)) this.#idle.splice(this.#idle.indexOf(take), 1);
      settle(answer);
      setTimeout(() => this.#isClosed || this.start(), timer ? 0 : RESTART_DELAY_MS);
    };
    const giveUp = (): void =>
      replace(refusal(504, "timed-out", `The work took longer than the limit of ${this.timeout} seconds.`));
    worker.on("message", (answer: Answer) => {
      if (!this.#stops.has(stop)) return;
      // The thread gets its next request before this answer is sent, and so does not wait for that.
      settle(answer);
      this.#idle.push(take);
      this.#dispatch();
    });
    worker.on("error", (error) => replace(ownFault(error)));
    worker.on("exit", () => replace(ownFault(new Error())));
    return new Promise((first) => {
      resolve = first;
    });
  }

  run(job: Job, isWanted: () => boolean): Promise<Answer> {
    return new Promise((resolve) => {
      this.#waiting.push({ job, isWanted, resolve });
      this.#dispatch();
    });
  }

  async close(): Promise<void> {
    this.#isClosed = true;
    const stops = [...this.#stops];
    this.#stops.clear();
    await Promise.all(stops.map((stop) => stop()));
  }

  #dispatch(): void {
    while (this.#idle.length > 0 && this.#waiting.length > 0) {
      const request = this.#waiting.shift()!;
      if (request.isWanted()) this.#idle.pop()!(request);
      else request.resolve({ status: 400, body: "" });
    }
  }
}
