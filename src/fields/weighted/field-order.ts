import type { FieldPrior } from "../model.js";
import { expOfMinus } from "./fast-exp.js";

/** The scores for one field's value coming after another's, among the fields of one layer. See `Trail` for the states. */
export class FieldOrder {
  /** The fields of this layer. A member is an index into this. */
  readonly fields: Int32Array;
  readonly states: number;
  /** Each member's best score. */
  readonly best: Float64Array;
  /** exp(score − best score), at `member * states + state`. */
  readonly weights: Float64Array;
  readonly #priors: readonly FieldPrior[];

  constructor(priors: readonly FieldPrior[], layer: number) {
    this.#priors = priors;
    this.fields = Int32Array.from(priors.keys()).filter((field) => priors[field]!.layer === layer);
    this.states = 2 * (this.fields.length + 1);
    this.best = new Float64Array(this.fields.length);
    this.weights = new Float64Array(this.fields.length * this.states);
  }

  readPriors(): void {
    const { fields, states, weights } = this;
    const half = states >> 1;
    for (let member = 0; member < fields.length; member++) {
      const { after, rightAfter } = this.#priors[fields[member]!]!;
      let best = -Infinity;
      for (let field = 0; field < after.length; field++) best = Math.max(best, after[field]!, rightAfter[field]!);
      for (let state = 0, at = member * states; state < half; state++) {
        const field = this.fieldOf(state);
        weights[at + state] = expOfMinus(best - after[field]!);
        weights[at + half + state] = expOfMinus(best - rightAfter[field]!);
      }
      this.best[member] = best;
    }
  }

  /** The field of a state's last value, or the number of fields if it has had none. */
  fieldOf(state: number): number {
    const member = state % (this.states >> 1);
    return member < this.fields.length ? this.fields[member]! : this.#priors.length;
  }
}
