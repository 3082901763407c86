import { type TokenVectors, VectorScorer } from "../../meaning/vector-scorer.js";
import { SETTINGS } from "./settings.js";

/** How the weights on one kind of vectors learn. */
export interface VectorSettings {
  readonly dimensions: number;
  /** Its rate, as a multiple of the patterns'. One vector of length 1 must do the work of dozens of patterns. */
  readonly rate: number;
  /** The share of that for a token beside a value, and not in it. */
  readonly contextShare: number;
}

/** The weights of a `VectorScorer` under training, with one AdaGrad accumulator for each of its terms. */
export class VectorWeights extends VectorScorer {
  readonly #squares: Float32Array;
  readonly #paces: Float32Array;

  /** `paces` has each slot's share of the rate. */
  constructor(fieldCount: number, { dimensions, rate, contextShare }: VectorSettings, paces: Float32Array) {
    super(fieldCount, dimensions);
    this.#squares = new Float32Array(this.terms.length);
    this.#paces = Float32Array.from(this.terms, ({ slot, role, shift }) => {
      const isContext = (role === "end") === (shift === 0);
      return rate * paces[slot]! * (isContext ? contextShare : 1);
    });
  }

  /** One step up a gradient that is laid out as the scores are. */
  update({ rows, values }: TokenVectors, gradient: Float32Array, rate: number): void {
    const { weights, dimensions, width, terms, targets } = this;
    const { damping, leastGradient } = SETTINGS.fit;
    for (let token = 0; token < rows.length; token++) {
      const from = rows[token]! * dimensions;
      if (from < 0) continue;
      for (let n = 0; n < terms.length; n++) {
        const amount = gradient[token * width + targets[n]!]!;
        if (Math.abs(amount) <= leastGradient) continue;
        this.#squares[n]! += amount * amount;
        const step = (rate * this.#paces[n]! * amount) / Math.sqrt(this.#squares[n]! + damping);
        const { at } = terms[n]!;
        for (let k = 0; k < dimensions; k++) weights[at + k]! += step * values[from + k]!;
      }
    }
  }
}
