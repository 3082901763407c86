// The chance that a cell is right: that it holds no wrong value, and is empty only where the document has none.
// The coefficients are rounded from logistic regressions on other draws of examples than the manual's figures use.

import { sum } from "../../numeric/arrays.js";
import type { FieldModel } from "../model.js";
import type { FieldProfile } from "./profile.js";

/** The least chances at which cells pass without a look. Over nine in ten of those that pass are then right. */
export interface PassMarks {
  readonly filled: number;
  /** If the rest of its row passes. */
  readonly empty: number;
}

/** In a row that someone has to look at anyway, a missed value is cheap to add. */
export const EMPTY_IN_DOUBTFUL_ROW = 0.92;

function logit(chance: number): number {
  const bounded = Math.min(1 - 1e-4, Math.max(1e-3, chance));
  return Math.log(bounded / (1 - bounded));
}

function logistic(score: number): number {
  return 1 / (1 + Math.exp(-score));
}

/** What the model's probabilities say of one cell of a document. */
export interface CellEvidence {
  /** The product of those of its different values. */
  readonly probability: number;
  /** The sum of those of other values elsewhere. */
  readonly elsewhere: number;
  /** Whether each value is as long as some example's, and there are no more of them than an example has. */
  readonly hasUsualLength: boolean;
  readonly hasUsualCount: boolean;
  /** The length of its longest value, and how sure OCR is of its least legible one: 1 without OCR. */
  readonly length: number;
  readonly legibility: number;
}

/** `unrest` is the log of the summed probability of all that was not chosen, in any field, for each value that was. */
export interface Reliability {
  readonly passes: PassMarks;
  ofFilled(cell: CellEvidence, unrest: number): number;
  ofEmpty(cell: CellEvidence, unrest: number): number;
}

/** For a model that had no examples to spare for a test. */
const UNTESTED_CEILING = 0.85;

/** How far the patterns can be trusted with one field, from how they did on examples that they had not learned from. */
class PatternReliability implements Reliability {
  readonly passes: PassMarks = { filled: 0.7, empty: 0.75 };
  readonly #slope: number;
  readonly #filled: number;
  readonly #empty: number;
  readonly #ceiling: number;

  constructor(profile: FieldProfile, all: readonly FieldProfile[]) {
    const { right, filled, most } = profile;
    const overall = (sum(all.map((each) => each.right)) + 1) / (sum(all.map((each) => each.filled)) + 2);
    // A field's few cells are drawn towards the rate of all fields.
    this.#slope = (0.5 * (right + 3 * overall)) / (filled + 3);
    this.#filled = -1.1 - 0.5 * Math.log(Math.max(1, most));
    this.#empty = -0.1 - 0.9 * rateOf(profile) + 0.1 * logit(overall);
    // A model that is often wrong is wrong where it is sure, too.
    this.#ceiling = all.some((each) => each.filled > 0) ? 1 - 0.9 * (1 - overall) ** 2 : UNTESTED_CEILING;
  }

  ofFilled({ probability, elsewhere, hasUsualLength, hasUsualCount }: CellEvidence, unrest: number): number {
    const form = (hasUsualLength ? 0.4 : 0) - (hasUsualCount ? 0 : 1.8);
    const rivalry = 0.15 * Math.log(elsewhere + 0.02) + 0.2 * unrest;
    return this.#ceiling * logistic(this.#filled + this.#slope * logit(probability) + form - rivalry);
  }

  ofEmpty({ elsewhere }: CellEvidence, unrest: number): number {
    return this.#ceiling * logistic(this.#empty - 0.15 * Math.log(elsewhere + 0.002) - 0.1 * unrest);
  }
}

function rateOf({ present, known }: FieldProfile): number {
  return logit((present + 0.5) / (known + 1));
}

/** The same for a field whose values are chosen among candidates. */
class ChoiceReliability implements Reliability {
  readonly passes: PassMarks = { filled: 0.9, empty: 0.92 };

  constructor(readonly profile: FieldProfile) {}

  ofFilled({ probability, hasUsualLength, length, legibility }: CellEvidence): number {
    const form = (hasUsualLength ? 0.9 : 0) - 0.5 * Math.log(Math.max(1, this.profile.most));
    // The longer a scanned value, the likelier is a slip that OCR does not notice.
    const slips = legibility < 1 ? 1.5 * Math.max(0, 0.95 - legibility) + 2 * Math.log(Math.max(1, length / 25)) : 0;
    return logistic(-0.9 + 0.66 * logit(Math.min(0.995, probability)) + form - slips);
  }

  ofEmpty({ elsewhere }: CellEvidence): number {
    return logistic(-0.2 - 0.75 * rateOf(this.profile) - 0.4 * Math.log(elsewhere + 0.01));
  }
}

/** The same for a column of line items. An empty cell is as doubtful as the column is seldom empty. */
class ColumnReliability implements Reliability {
  readonly passes: PassMarks = { filled: 0.85, empty: 0.7 };

  constructor(readonly profile: FieldProfile) {}

  ofFilled({ probability, hasUsualLength }: CellEvidence): number {
    return logistic((hasUsualLength ? 0.8 : -0.3) + 0.5 * logit(probability));
  }

  ofEmpty(): number {
    return logistic(1.5 - 0.7 * rateOf(this.profile));
  }
}

/** For a field that only rules find, or a model that says nothing of its examples. */
const UNKNOWN: Reliability = {
  passes: { filled: 0.75, empty: 0 },
  ofFilled: ({ probability }) => probability,
  ofEmpty: () => 1,
};

export function reliabilityOf(profile: FieldProfile | undefined, model: FieldModel | undefined): Reliability {
  if (!profile) return UNKNOWN;
  if (model!.items?.columns.includes(profile.field)) return new ColumnReliability(profile);
  if (model!.choice?.fields.some(({ field }) => field === profile.field)) return new ChoiceReliability(profile);
  return new PatternReliability(profile, model!.checks!.fields);
}
