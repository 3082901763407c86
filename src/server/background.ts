import { setImmediate } from "node:timers/promises";
import { MessageChannel } from "node:worker_threads";
import { Piscina } from "piscina";
import type { SourceDocument } from "../formats/index.js";
import { packageFile } from "../package-file.js";
import { NativeCalls } from "../run/native-calls.js";
import { InputError } from "../text/input-error.js";
import type * as jobs from "./worker/jobs.js";
import type { Order, Outcome, ThreadData } from "./worker/thread.js";

export type Jobs = typeof jobs;
export type JobInput<Name extends keyof Jobs> = Parameters<Jobs[Name]>[0];
export type JobResult<Name extends keyof Jobs> = Awaited<ReturnType<Jobs[Name]>>;

/** A thread for slow work, so that the server always answers. It starts with its first job. */
export class Background {
  /** Rises to tell the running job, and those that wait, that their results are no longer wanted. */
  readonly #round = new Int32Array(new SharedArrayBuffer(4));
  #sent: readonly SourceDocument[] | undefined;
  #last: Promise<Outcome> | undefined;
  #pool: Piscina<Order, Outcome> | undefined;

  constructor(readonly documents: () => readonly SourceDocument[]) {}

  /** Gives undefined if the job was stopped. */
  async run<Name extends keyof Jobs>(
    name: Name,
    input: JobInput<Name>,
    onInterim: (result: JobResult<Name>) => void = () => {},
  ): Promise<JobResult<Name> | undefined> {
    this.#pool ??= new Piscina({
      filename: packageFile("dist/page-worker.js"),
      minThreads: 1,
      maxThreads: 1,
      workerData: { round: this.#round, nativeCalls: new NativeCalls().counter } satisfies ThreadData,
    });
    const documents = this.documents() === this.#sent ? undefined : this.documents();
    this.#sent = this.documents();
    const { port1: interims, port2: port } = new MessageChannel();
    interims.on("message", onInterim);
    const outcome = this.#pool.run(
      { name, input, documents, round: Atomics.load(this.#round, 0), port },
      { transferList: [port] },
    );
    this.#last = outcome;
    const { result, refusal } = await outcome.finally(() => interims.close());
    if (refusal) throw new InputError(refusal.code, refusal.fault);
    return result as JobResult<Name> | undefined;
  }

  /** Resolves after the jobs given so far have ended, and their callers have been told. */
  async idle(): Promise<void> {
    await this.#last?.catch(() => {});
    await setImmediate();
  }

  stop(): void {
    Atomics.add(this.#round, 0, 1);
  }
}

/** The result of a slow job that one view needs: worked out only when asked for, and again when its input changes. */
export class Report<Name extends keyof Jobs> {
  /** While it is busy, this is an interim one or that for an older input. */
  result: JobResult<Name> | undefined;
  problem: string | undefined;
  isBusy = false;
  /** Rises whenever one of the above changes. */
  version = 0;
  #input: JobInput<Name> | undefined;
  #documents: unknown;
  #work: Promise<void> | undefined;

  constructor(
    private readonly job: Name,
    private readonly background: Background,
    private readonly onChange: () => void,
  ) {}

  /** Resolves when the result for the newest input is there, and never rejects. */
  async update(input: JobInput<Name>): Promise<void> {
    const last = new Map(Object.entries(this.#input ?? {}));
    const documents = this.background.documents();
    if (documents !== this.#documents || Object.entries(input).some(([key, value]) => last.get(key) !== value)) {
      this.#documents = documents;
      this.#work = this.#run(input);
    }
    while (this.isBusy) await this.#work;
  }

  /** Gives up the work under way, to leave the processor to other things. */
  stop(): void {
    if (!this.isBusy) return;
    this.#input = undefined;
    this.background.stop();
    this.#set(false, this.result, undefined);
  }

  async #run(input: JobInput<Name>): Promise<void> {
    this.#input = input;
    this.background.stop();
    this.#set(true, this.result, undefined);
    try {
      const result = await this.background.run(this.job, input, (interim) => {
        if (input === this.#input && this.isBusy) this.#set(true, interim, undefined);
      });
      if (input === this.#input) this.#set(false, result, undefined);
    } catch (error) {
      if (input === this.#input) this.#set(false, undefined, (error as Error).message);
    }
  }

  #set(isBusy: boolean, result: JobResult<Name> | undefined, problem: string | undefined): void {
    Object.assign(this, { isBusy, result, problem, version: this.version + 1 });
    this.onChange();
  }
}
