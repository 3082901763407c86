import type { Background, JobInput, JobResult, Jobs } from "./background.js";

/** The result of a slow job that one view needs: worked out only when asked for, and again when its input changes. */
export class Report<Name extends keyof Jobs> {
  /** While it is busy, this is an interim one or that for an older input. */
  result: JobResult<Name> | undefined;
  problem: string | undefined;
  isBusy = false;
  /** Rises whenever one of the above changes. */
  version = 0;
  #input: JobInput<Name> | undefined;
  #work: Promise<void> | undefined;

  constructor(
    private readonly job: Name,
    private readonly background: Background,
    private readonly onChange: () => void,
  ) {}

  /** Resolves when the result for the newest input is there, and never rejects. */
  async update(input: JobInput<Name>): Promise<void> {
    const last = new Map(Object.entries(this.#input ?? {}));
    if (Object.entries(input).some(([key, value]) => last.get(key) !== value)) this.#work = this.#run(input);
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
