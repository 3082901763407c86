import type { Random } from "../../../numeric/random.js";
import type { WordVectorSource } from "../../../text/classes/token-class.js";
import type { MeaningView } from "../../meaning/model.js";
import type { FeatureSpace } from "./features.js";
import type { Ablations } from "./settings.js";

/** What all the models fitted in one run of learning share. */
export interface TrainingContext {
  readonly space: FeatureSpace;
  /** For each field, its layer. */
  readonly layers: readonly number[];
  readonly uses: Ablations;
  readonly view?: MeaningView | undefined;
  /** The shipped word vectors, and the fields' names. A model with a `view` has no use for them. */
  readonly fixed?: { readonly source: WordVectorSource; readonly fields: readonly string[] } | undefined;
  readonly random: Random;
  /** Told of every document that is scored. */
  readonly onWork: (tokens: number) => void;
}

/** Turns the work of a run's stages into one rising number. A stage nears its end as it goes, and never passes it. */
export class Progress {
  readonly #report: ((done: number, total: number) => void) | undefined;
  #from = 0;
  #to = 0;
  #expected = 1;
  #tokens = 0;

  constructor(report: ((done: number, total: number) => void) | undefined) {
    this.#report = report;
  }

  /** Starts a stage that ends at this many hundredths, and should score about this many tokens. */
  stage(to: number, tokens: number): void {
    [this.#from, this.#to, this.#expected, this.#tokens] = [this.#to, to, tokens + 1, 0];
    this.work(0);
  }

  readonly work = (tokens: number): void => {
    this.#tokens += tokens;
    this.#report?.(Math.floor(this.#from + (this.#to - this.#from) * Math.min(1, this.#tokens / this.#expected)), 100);
  };
}
