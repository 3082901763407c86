import type { FieldModel } from "../fields/model.js";
import type { Document, TaggedDocument } from "../text/document.js";
import { Background } from "./background.js";

export interface LearningTask {
  readonly examples: readonly TaggedDocument[];
  /** While documents are still being read, a full model would only be thrown away. */
  readonly isQuickOnly: boolean;
  /** Whether the full model is learned with a pretrained encoder too, and with which, if not the usual one. */
  readonly meaning: boolean;
  readonly encoder: string | undefined;
}

/**
 * Learns in the background, each time in three steps: a quick model for fresh proposals, the documents to tag next,
 * and the full model. Newer tags never stop the first step, so a fast worker is never left without proposals. They do
 * stop the last, which has a thread of its own so that it cannot hold up the first.
 */
export class Learner {
  model: FieldModel | undefined;
  /** The documents most worth tagging, best first. */
  suggested: readonly Document[] = [];
  activity: string | undefined;
  problem: string | undefined;
  /** Resolves when there are first suggestions, or will be none. */
  readonly firstSuggestions: Promise<void>;
  readonly #quick: Background;
  readonly #full: Background;
  #haveSuggestions: () => void = () => {};
  #wanted: LearningTask | undefined;
  #proposedFrom: LearningTask | undefined;
  /** The round for `#wanted`. */
  #round: Promise<void> = Promise.resolve();

  constructor(
    documents: () => readonly Document[],
    private readonly onChange: () => void,
  ) {
    this.#quick = new Background(documents);
    this.#full = new Background(documents);
    this.firstSuggestions = new Promise((resolve) => {
      this.#haveSuggestions = resolve;
    });
  }

  get hasBegun(): boolean {
    return this.#wanted !== undefined;
  }

  /** Whether the model has been learned from the newest examples. */
  get isCurrent(): boolean {
    return this.#proposedFrom === this.#wanted;
  }

  /** Starts to learn from these examples, unless it has. Resolves when the full model is there, and never rejects. */
  async learnFrom(task: LearningTask, startsQuick = true): Promise<void> {
    if (task !== this.#wanted) {
      this.#wanted = task;
      this.#full.stop();
      this.#round = this.#runRound(task, startsQuick);
    }
    await this.#idle();
  }

  /** Lets any round end first, and then goes from one full model to the next, with no quick one between. */
  async refine(newest: () => LearningTask): Promise<void> {
    await this.#idle();
    await this.learnFrom(newest(), this.model === undefined);
  }

  async #idle(): Promise<void> {
    for (let awaited: Promise<void> | undefined; awaited !== this.#round; ) {
      awaited = this.#round;
      await awaited;
    }
  }

  async #runRound(task: LearningTask, startsQuick: boolean): Promise<void> {
    let problem: string | undefined;
    try {
      const hasValues = task.examples.some(({ spans, alternatives }) => spans.length > 0 || alternatives?.length);
      if (startsQuick || task.isQuickOnly || !hasValues) await this.#learnQuickly(task, hasValues);
      else this.#proposedFrom = task;
      if (hasValues && !task.isQuickOnly && task === this.#wanted) await this.#learnFully(task);
    } catch (error) {
      problem = `Learning failed. ${(error as Error).message}`;
    }
    if (task !== this.#wanted) return;
    this.#proposedFrom = task;
    this.problem = problem;
    this.#haveSuggestions();
    this.#announce(undefined);
  }

  async #learnQuickly(task: LearningTask, hasValues: boolean): Promise<void> {
    const { examples } = task;
    const isWanted = (): boolean => task === this.#wanted;
    this.#announce(hasValues ? "Learning" : undefined);
    await this.#quick.idle();
    if (!isWanted()) return;
    this.model = hasValues ? await this.#quick.run("learnFields", { examples, quick: true }) : undefined;
    this.#proposedFrom = task;
    if (!isWanted()) return this.onChange();

    this.#announce("Choosing what to tag next");
    this.suggested = (await this.#quick.run("suggestDocuments", { examples, model: this.model })) ?? [];
    this.#haveSuggestions();
  }

  async #learnFully(task: LearningTask): Promise<void> {
    const { examples } = task;
    const isWanted = (): boolean => task === this.#wanted;
    this.#announce("Refining");
    const model = task.meaning
      ? await this.#full.run(
          "learnWithMeaning",
          task,
          (step) => typeof step === "string" && isWanted() && this.#announce(step),
        )
      : await this.#full.run("learnFields", { examples, quick: false });
    if (isWanted() && typeof model !== "string") this.model = model;
  }

  #announce(activity: string | undefined): void {
    this.activity = activity;
    this.onChange();
  }
}
