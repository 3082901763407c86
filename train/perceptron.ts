import { allClasses, rowOf, WEIGHT_BIAS, WEIGHTS_PER_NUMBER } from "../src/english/model/classifier.js";
import type { Random } from "../src/numeric/random.js";

export interface PerceptronSettings {
  /** The table has 2^bits rows. */
  readonly bits: number;
  /** By how much the right class must win; an update moves each weight by 1. */
  readonly margin: number;
  /** The share of features hidden from each decision, so that the model leans on no single one. */
  readonly dropout: number;
  /** Averaged weights smaller than this are stored as 0, which compresses well. */
  readonly smallest: number;
}

/** The share of stored weights that are cut down to the largest byte, so that the rest get finer steps. */
const CLIPPED = 0.0001;

/** An averaged perceptron with a margin, laid out as `Classifier` reads it. */
export class Perceptron {
  readonly #settings: PerceptronSettings;
  readonly #random: Random;
  readonly #weights: Int16Array;
  /** The sum of each update times its step; the average weight is weight - this / steps (Daumé, 2006). */
  readonly #timed: Float64Array;
  readonly #scores: Int32Array;
  readonly #rows = new Int32Array(256);
  readonly #classes: readonly number[];
  #candidates: readonly number[] = [];
  #rowCount = 0;
  #steps = 1;

  constructor(classes: number, settings: PerceptronSettings, random: Random) {
    const size = (2 ** settings.bits + Math.ceil(classes / WEIGHTS_PER_NUMBER)) * WEIGHTS_PER_NUMBER;
    this.#settings = settings;
    this.#random = random;
    this.#classes = allClasses(classes);
    this.#weights = new Int16Array(size);
    this.#timed = new Float64Array(size);
    this.#scores = new Int32Array(classes);
  }

  /** Scores one decision, which `teach` may then correct. */
  score(features: Int32Array, candidates: readonly number[] = this.#classes): Int32Array {
    const { bits, dropout } = this.#settings;
    const weights = this.#weights;
    const scores = this.#scores;
    // One random number serves the whole decision: it is mixed with each feature's hash.
    const salt = (this.#random() * 2 ** 32) | 1;
    const hidden = dropout * 2 ** 16;
    const rows = this.#rows;
    let count = 0;
    this.#steps++;
    for (let at = 0; at < features.length; at++) {
      if (Math.imul(features[at]!, salt) >>> 16 < hidden) continue;
      rows[count++] = rowOf(features[at]!, 32 - bits) * WEIGHTS_PER_NUMBER;
    }
    for (const choice of candidates) {
      let sum = 0;
      for (let at = 0; at < count; at++) sum += weights[rows[at]! + choice]!;
      scores[choice] = sum;
    }
    this.#rowCount = count;
    this.#candidates = candidates;
    return scores;
  }

  /** Makes the best of the right classes beat the best of the wrong ones. Any other class is left alone. */
  teach(isRight: (choice: number) => boolean, isWrong = (choice: number): boolean => !isRight(choice)): void {
    const right = this.best(isRight);
    const wrong = this.best(isWrong);
    if (right < 0 || wrong < 0 || this.#scores[right]! - this.#scores[wrong]! > this.#settings.margin) return;
    for (let at = 0; at < this.#rowCount; at++) {
      const row = this.#rows[at]!;
      this.#weights[row + right]!++;
      this.#weights[row + wrong]!--;
      this.#timed[row + right]! += this.#steps;
      this.#timed[row + wrong]! -= this.#steps;
    }
  }

  /** The class that scored highest in the last decision, among those allowed; -1 if none is. */
  best(isAllowed: (choice: number) => boolean = () => true): number {
    const scores = this.#scores;
    let best = -1;
    for (const choice of this.#candidates) {
      if ((best < 0 || scores[choice]! > scores[best]!) && isAllowed(choice)) best = choice;
    }
    return best;
  }

  /** The averaged weights, as the table of a `Classifier`. */
  table(): Int32Array {
    const averages = new Float32Array(this.#weights.length);
    const sizes: number[] = [];
    for (let at = 0; at < averages.length; at++) {
      const average = this.#weights[at]! - this.#timed[at]! / this.#steps;
      if (Math.abs(average) < this.#settings.smallest) continue;
      averages[at] = average;
      sizes.push(Math.abs(average));
    }
    const largest = WEIGHT_BIAS - 1;
    const scale = largest / (Float32Array.from(sizes).sort()[Math.floor(sizes.length * (1 - CLIPPED))] ?? 1);
    const bytes = new Uint8Array(averages.length);
    for (let at = 0; at < bytes.length; at++) {
      bytes[at] = WEIGHT_BIAS + Math.max(-largest, Math.min(largest, Math.round(averages[at]! * scale)));
    }
    return new Int32Array(bytes.buffer);
  }
}
