import { withRoom } from "../../../numeric/arrays.js";
import type { Random } from "../../../numeric/random.js";
import type { WordVectorSource } from "../../../text/classes/token-class.js";
import { fold } from "../../../text/vocabulary.js";
import { type TokenVectors, VectorScorer } from "../../meaning/vector-scorer.js";
import { SETTINGS } from "./settings.js";

/** How the weights on one kind of vectors learn. */
export interface VectorSettings {
  readonly dimensions: number;
  /** Its rate, as a multiple of the patterns'. One vector of length 1 must do the work of dozens of patterns. */
  readonly rate: number;
  /** The share of that for a token beside a value, and not in it. */
  readonly contextShare: number;
  /** The share of the steps with dropout in which it takes part. */
  readonly keep: number;
}

/** The weights of a `VectorScorer` under training, with one AdaGrad accumulator for each of its terms. */
export class VectorWeights extends VectorScorer {
  readonly #squares: Float32Array;
  readonly #paces: Float32Array;
  readonly #keep: number;
  /** Counts the changes to the weights. */
  #version = 1;
  /** For each word of a vocabulary: its sums for the positions before and after it, and the version that they are of. */
  #wordSums = new Float32Array(0);
  #wordVersions = new Int32Array(0);

  /** `paces` has each slot's share of the rate. */
  constructor(fieldCount: number, { dimensions, rate, contextShare, keep }: VectorSettings, paces: Float32Array) {
    super(fieldCount, dimensions);
    this.#keep = keep;
    this.#squares = new Float32Array(this.terms.length);
    this.#paces = Float32Array.from(this.terms, ({ slot, role, shift }) => {
      const isContext = (role === "end") === (shift === 0);
      return rate * paces[slot]! * (isContext ? contextShare : 1);
    });
  }

  /** How much it counts in one step with dropout: nothing, or enough to make up for the steps that it misses. */
  drawScale(random: Random): number {
    return this.#keep === 1 || random() < this.#keep ? 1 / this.#keep : 0;
  }

  /** As `addTo`, where a row is the same word in every text, so that its sums hold until the weights change. */
  addByWord(sums: Float32Array, { rows, values }: TokenVectors, scale: number): void {
    const { width } = this;
    this.#wordVersions = withRoom(this.#wordVersions, values.length / this.dimensions);
    this.#wordSums = withRoom(this.#wordSums, 2 * width * this.#wordVersions.length);
    const wordSums = this.#wordSums;
    for (let token = 0; token < rows.length; token++) {
      const row = rows[token]!;
      if (row < 0) continue;
      const from = 2 * width * row;
      if (this.#wordVersions[row] !== this.#version) {
        this.#wordVersions[row] = this.#version;
        for (let n = 0; n < 2 * width; n++) wordSums[from + n] = 0;
        this.addSide(0, wordSums, from, values, row);
        this.addSide(1, wordSums, from + width, values, row);
      }
      for (let n = 0, at = token * width; n < 2 * width; n++) sums[at + n]! += scale * wordSums[from + n]!;
    }
  }

  /** Starts each field off as favouring the words that are like those of its name. */
  favourNames(fields: readonly string[], source: WordVectorSource): void {
    const vector = new Float32Array(this.dimensions);
    for (const [field, name] of fields.entries()) {
      const weights = this.weights.subarray((fields.length + field) * this.dimensions).subarray(0, this.dimensions);
      for (const word of name.match(/\p{Lu}?\p{Ll}+|\p{Lu}+(?!\p{Ll})/gu) ?? []) {
        if (source.write(fold(word), vector)) for (const [n, value] of vector.entries()) weights[n]! += value;
      }
      const length = Math.hypot(...weights) || 1;
      for (const [n, value] of weights.entries()) weights[n] = (SETTINGS.fixedVectors.nameWeight * value) / length;
    }
  }

  /** One step up a gradient that is laid out as the scores are. */
  update({ rows, values }: TokenVectors, gradient: Float32Array, rate: number): void {
    const { weights, dimensions, width, terms } = this;
    const { damping, leastGradient } = SETTINGS.fit;
    this.#version++;
    for (let token = 0; token < rows.length; token++) {
      const from = rows[token]! * dimensions;
      if (from < 0) continue;
      for (let n = 0; n < terms.length; n++) {
        const { at, slot, shift } = terms[n]!;
        const amount = gradient[(token + shift) * width + slot]!;
        if (Math.abs(amount) <= leastGradient) continue;
        this.#squares[n]! += amount * amount;
        const step = (rate * this.#paces[n]! * amount) / Math.sqrt(this.#squares[n]! + damping);
        for (let k = 0; k < dimensions; k++) weights[at + k]! += step * values[from + k]!;
      }
    }
  }
}
