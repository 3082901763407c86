import type { FieldModel } from "../fields/model.js";
import type { Document, TaggedDocument } from "../text/document.js";
import { Background } from "./background.js";

type Examples = readonly TaggedDocument[];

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
  #wanted: Examples | undefined;
  #proposedFrom: Examples | undefined;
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

  /** Whether the model has been learned from the newest examples. */
  get isCurrent(): boolean {
    return this.#proposedFrom === this.#wanted;
  }

  /** Starts to learn from these examples, unless it has. Resolves when the full model is there, and never rejects. */
  async learnFrom(examples: Examples): Promise<void> {
    if (examples !== this.#wanted) {
      this.#wanted = examples;
      this.#full.stop();
      this.#round = this.#runRound(examples);
    }
    for (let awaited: Promise<void> | undefined; awaited !== this.#round; ) {
      awaited = this.#round;
      await awaited;
    }
  }

  async #runRound(examples: Examples): Promise<void> {
    let problem: string | undefined;
    try {
      await this.#learn(examples);
    } catch (error) {
      problem = `Learning failed. ${(error as Error).message}`;
    }
    if (examples !== this.#wanted) return;
    this.#proposedFrom = examples;
    this.problem = problem;
    this.#haveSuggestions();
    this.#announce(undefined);
  }

  async #learn(examples: Examples): Promise<void> {
    const isWanted = (): boolean => examples === this.#wanted;
    const hasValues = examples.some(({ spans, alternatives }) => spans.length > 0 || alternatives?.length);
    this.#announce(hasValues ? "Learning" : undefined);
    await this.#quick.idle();
    if (!isWanted()) return;
    this.model = hasValues ? await this.#quick.run("learnFields", { examples, quick: true }) : undefined;
    this.#proposedFrom = examples;
    if (!isWanted()) return this.onChange();

    this.#announce("Choosing what to tag next");
    this.suggested = (await this.#quick.run("suggestDocuments", { examples, model: this.model })) ?? [];
    this.#haveSuggestions();
    if (!hasValues || !isWanted()) return;

    this.#announce("Refining");
    const model = await this.#full.run("learnFields", { examples, quick: false });
    if (isWanted()) this.model = model;
  }

  #announce(activity: string | undefined): void {
    this.activity = activity;
    this.onChange();
  }
}
