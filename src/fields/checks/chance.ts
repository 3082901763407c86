// The chance that a cell is right: that it holds no wrong value, and is empty only where the document has none.
// The coefficients are rounded from logistic regressions on other draws of examples than the manual's figures use.

import { sum } from "../../numeric/arrays.js";
import type { FieldProfile } from "./profile.js";

/** A filled cell passes from this chance up. About 19 in 20 of those that pass are then right. */
export const FILLED_PASSES = 0.75;
/** An empty cell passes from this chance up, if the rest of its row does, */
export const EMPTY_PASSES = 0.7;
/** and otherwise only from this: someone has to open the document anyway, and a missed value is cheap to add then. */
export const EMPTY_PASSES_ALONE = 0.97;

export function logit(chance: number): number {
  const bounded = Math.min(1 - 1e-4, Math.max(1e-3, chance));
  return Math.log(bounded / (1 - bounded));
}

function logistic(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

/** What the patterns' probabilities say of one cell of a document. */
export interface CellEvidence {
  /** The product of those of its different values. */
  readonly probability: number;
  /** The sum of those of other values elsewhere. */
  readonly elsewhere: number;
  /** Whether each value is as long as some example's, and there are no more of them than an example has. */
  readonly hasUsualLength: boolean;
  readonly hasUsualCount: boolean;
}

/** `unrest` is the log of the summed probability of all that was not chosen, in any field, for each value that was. */
export interface Reliability {
  ofFilled(cell: CellEvidence, unrest: number): number;
  ofEmpty(cell: CellEvidence, unrest: number): number;
}

/** How far the patterns can be trusted with one field, from how they did on examples that they had not learned from. */
export class PatternReliability implements Reliability {
  readonly #slope: number;
  readonly #filled: number;
  readonly #empty: number;
  readonly #ceiling: number;

  constructor({ right, filled, most, present, known }: FieldProfile, all: readonly FieldProfile[]) {
    const overall = (sum(all.map((each) => each.right)) + 1) / (sum(all.map((each) => each.filled)) + 2);
    // A field's few cells are drawn towards the rate of all fields.
    this.#slope = (0.5 * (right + 3 * overall)) / (filled + 3);
    this.#filled = -1.1 - 0.5 * Math.log(Math.max(1, most));
    this.#empty = -0.1 - 0.9 * logit((present + 0.5) / (known + 1)) + 0.1 * logit(overall);
    // A model that is often wrong is wrong where it is sure, too.
    this.#ceiling = 1 - 0.6 * (1 - overall) ** 2;
  }

  ofFilled({ probability, elsewhere, hasUsualLength, hasUsualCount }: CellEvidence, unrest: number): number {
    const form = (hasUsualLength ? 0.4 : 0) - (hasUsualCount ? 0 : 1.8);
    const rivalry = 0.15 * Math.log(elsewhere + 0.02) + 0.2 * unrest;
    return this.#ceiling * logistic(this.#filled + this.#slope * logit(probability) + form - rivalry);
  }

  ofEmpty({ elsewhere }: CellEvidence, unrest: number): number {
    return logistic(this.#empty - 0.15 * Math.log(elsewhere + 0.002) - 0.1 * unrest);
  }
}

/** The same for a field whose values are chosen among candidates. */
export class ChoiceReliability implements Reliability {
  readonly #empty: number;

  constructor({ present, known }: FieldProfile) {
    this.#empty = -0.7 * logit((present + 0.5) / (known + 1));
  }

  ofFilled({ probability }: CellEvidence): number {
    return logistic(0.5 * logit(probability));
  }

  ofEmpty({ elsewhere }: CellEvidence): number {
    return logistic(this.#empty - 0.5 * Math.log(elsewhere + 0.01));
  }
}
