import type { TraitTable } from "../text/traits.js";
import type { PlacedTest } from "./pattern.js";
import { PatternIndex } from "./pattern-index.js";

/** What one pattern adds to which of a position's scores. */
export interface SlotWeights {
  readonly tests: readonly PlacedTest[];
  readonly slots: number[];
  readonly weights: number[];
}

/**
 * Turns the sums of a position's weights into its scores. Those of `ANY_FIELD`, which follow the fields' own, are added
 * to every field. And a value that starts has its first token inside, so the inside score is added to the start.
 */
export function completeScores(scores: Float32Array, at: number, fieldCount: number): void {
  const sharedStart = scores[at + 3 * fieldCount]!;
  const sharedInside = scores[at + 3 * fieldCount + 1]!;
  const sharedEnd = scores[at + 3 * fieldCount + 2]!;
  for (let start = at; start < at + fieldCount; start++) {
    const inside = scores[start + fieldCount]! + sharedInside;
    scores[start]! += sharedStart + inside;
    scores[start + fieldCount] = inside;
    scores[start + 2 * fieldCount]! += sharedEnd;
  }
}

/** Adds up the weights of whichever of some patterns match. */
export class PatternSum {
  readonly #index: PatternIndex;
  /** The weights of node n of the index are those from `#firstWeight[n]` to `#firstWeight[n + 1]`. */
  readonly #firstWeight: Int32Array;
  readonly #slots: Int32Array;
  readonly #weights: Float32Array;

  constructor(patterns: readonly SlotWeights[], table: TraitTable) {
    this.#index = new PatternIndex(
      patterns.map(({ tests }) => tests),
      table,
    );
    const slots: number[] = [];
    const weights: number[] = [];
    this.#firstWeight = new Int32Array(this.#index.patternsAt.length + 1);
    this.#index.patternsAt.forEach((here, node) => {
      for (const index of here) {
        for (const slot of patterns[index]!.slots) slots.push(slot);
        for (const weight of patterns[index]!.weights) weights.push(weight);
      }
      this.#firstWeight[node + 1] = slots.length;
    });
    this.#slots = new Int32Array(slots);
    this.#weights = new Float32Array(weights);
  }

  /** Adds to the scores that start at `at` the weights of the patterns that match at a row of the trait table. */
  addTo(scores: Float32Array, at: number, cells: Int32Array, row: number): void {
    const { matched } = this.#index;
    const firstWeight = this.#firstWeight;
    const slots = this.#slots;
    const weights = this.#weights;
    const count = this.#index.match(cells, row);
    for (let n = 0; n < count; n++) {
      const node = matched[n]!;
      for (let k = firstWeight[node]!, last = firstWeight[node + 1]!; k < last; k++)
        scores[at + slots[k]!]! += weights[k]!;
    }
  }
}
