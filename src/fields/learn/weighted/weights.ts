import { withRoom } from "../../../numeric/arrays.js";
import type { Random } from "../../../numeric/random.js";
import type { TokenVectors } from "../../meaning/vector-scorer.js";
import { ROLES } from "../../model.js";
import { completeScores } from "../../pattern-index.js";
import type { TrainingContext } from "./context.js";
import type { FeatureSpace, Matches } from "./features.js";
import { SETTINGS } from "./settings.js";
import { VectorWeights } from "./vector-weights.js";

/** The patterns that take part in one step of training, position by position. */
export class DropoutMask {
  features: Int32Array = new Int32Array(0);
  /** Those of position p are from `ends[p]` to `ends[p + 1]`. */
  ends: Int32Array = new Int32Array(0);
  positions = 0;
  /** The share of the patterns that was kept. */
  share = 1;
  matches: Matches | undefined;

  /** Keeps each match with the chance `share`: whole templates are left out, and then single matches. */
  take(matches: Matches, share: number, random: Random): this {
    const { tokenCount, features } = matches;
    this.positions = tokenCount + 1;
    this.share = share;
    this.matches = matches;
    this.features = withRoom(this.features, features.length + 1);
    this.ends = withRoom(this.ends, this.positions + 1);
    const perPosition = features.length / this.positions;
    const templateShare = share ** (1 / 3);
    const templates: number[] = [];
    for (let template = 0; template < perPosition; template++)
      if (share === 1 || random() < templateShare) templates.push(template);
    const limit = (share / templateShare) * 2 ** 24;
    const kept = this.features;
    // A linear congruential generator, inline because this loop runs for every match in every step.
    let state = share === 1 ? 0 : (random() * 2 ** 32) | 0;
    let end = 0;
    for (let position = 0; position < this.positions; position++) {
      for (let n = 0; n < templates.length; n++) {
        state = (Math.imul(state, 1664525) + 1013904223) | 0;
        const feature = features[position * perPosition + templates[n]!]!;
        kept[end] = feature;
        end += +(state >>> 8 < limit) & +(feature !== 0);
      }
      this.ends[position + 1] = end;
    }
    return this;
  }
}

/** The weights under training: for each feature, a row laid out as a position's scores are (see `scoreSlot`). */
export class Weights {
  readonly width: number;
  /** The row of the pattern that matches everywhere. */
  readonly bias: Float32Array;
  /** Those on the encoder's vectors, if it has a view, or else on the shipped ones. */
  readonly onVectors: VectorWeights | undefined;
  readonly #kind: "vectors" | "fixedVectors";
  readonly #random: Random;
  /** The vectors that took part in the last scores. */
  #vectors: TokenVectors | undefined;
  readonly #fieldCount: number;
  readonly #space: FeatureSpace;
  /** For each feature, where its row starts; 0 while it has none. */
  #rows = new Int32Array(0);
  #weights = new Float32Array(0);
  /** The summed squares of each weight's gradients (AdaGrad). Row 0 is the bias's. */
  #squares: Float32Array;
  /** Each slot's share of the rate. */
  readonly #paces: Float32Array;
  readonly #slots: Int32Array;
  #isSparse = false;
  #end: number;
  #scores = new Float32Array(0);

  constructor({ space, layers, uses, view, fixed, random }: TrainingContext) {
    const fieldCount = layers.length;
    this.#space = space;
    this.#fieldCount = fieldCount;
    this.width = this.#end = ROLES.length * (fieldCount + 1);
    this.bias = new Float32Array(this.width);
    this.#slots = new Int32Array(this.width);
    this.#squares = new Float32Array(this.width);
    // A value has many inside tokens but one start and one end, so inside weights take smaller steps.
    this.#paces = new Float32Array(this.width).fill(1).fill(0.5, fieldCount, 2 * fieldCount);
    if (fieldCount === 1 || !uses("shared patterns")) this.#paces.fill(0, ROLES.length * fieldCount);
    this.#random = random;
    this.#kind = view ? "vectors" : "fixedVectors";
    this.onVectors =
      (view ?? fixed) &&
      new VectorWeights(
        fieldCount,
        view ? { ...SETTINGS.meaning, ...(view.selective && SETTINGS.meaning.selective) } : SETTINGS.fixedVectors,
        this.#paces,
      );
    if (fixed && !view) this.onVectors!.favourNames(fixed.fields, fixed.source);
  }

  /** From now on only the admitted weights change, and the biases of the first so many roles. The others stay 0. */
  startSparse(biasRoles: number): void {
    const fieldCount = this.#fieldCount;
    this.#isSparse = true;
    for (let field = 0; field < fieldCount; field++) this.bias[field]! += this.bias[2 * fieldCount + field]!;
    this.bias.fill(0, biasRoles * fieldCount);
    this.#squares.fill(Infinity, biasRoles * fieldCount, this.width);
  }

  admit(feature: number, slot: number): void {
    if (this.#rows[feature] === 0) {
      this.#rows[feature] = this.#newRow();
      this.#squares.fill(Infinity, this.#end - this.width, this.#end);
    }
    this.#squares[this.#rows[feature]! + slot] = 0;
  }

  /** Frees what only training needs, which with hundreds of fields is gigabytes. */
  endTraining(): void {
    this.#squares = new Float32Array(0);
    this.#weights = this.#weights.slice(0, this.#end);
  }

  /** A feature's weights, or undefined if training has not touched them. */
  of(feature: number): Float32Array | undefined {
    const row = this.#rows[feature];
    return row ? this.#weights.subarray(row, row + this.width) : undefined;
  }

  /** The scores of all positions, which hold until the next call. The kept patterns stand in for those left out. */
  score({ features, ends, positions, share, matches }: DropoutMask): Float32Array {
    this.#rows = withRoom(this.#rows, this.#space.size);
    this.#scores = withRoom(this.#scores, positions * this.width);
    const { width, bias } = this;
    const [rows, weights, scores] = [this.#rows, this.#weights, this.#scores.fill(0, 0, positions * width)];
    for (let position = 0, at = 0; position < positions; position++, at += width) {
      let n = ends[position]!;
      const last = ends[position + 1]!;
      // Four rows at a time spare three in four of the stores. Row 0 is all zeros.
      for (; n < last; n += 4) {
        const a = rows[features[n]!]!;
        const b = n + 1 < last ? rows[features[n + 1]!]! : 0;
        const c = n + 2 < last ? rows[features[n + 2]!]! : 0;
        const d = n + 3 < last ? rows[features[n + 3]!]! : 0;
        if ((a | b | c | d) === 0) continue;
        for (let slot = 0; slot < width; slot++) {
          scores[at + slot]! += weights[a + slot]! + weights[b + slot]! + weights[c + slot]! + weights[d + slot]!;
        }
      }
      for (let slot = 0; slot < width; slot++) scores[at + slot] = scores[at + slot]! / share + bias[slot]!;
    }
    const scale = this.onVectors && (share < 1 ? this.onVectors.drawScale(this.#random) : 1);
    this.#vectors = scale ? matches![this.#kind] : undefined;
    if (this.#vectors)
      this.onVectors![this.#kind === "fixedVectors" ? "addByWord" : "addTo"](scores, this.#vectors, scale!);
    for (let at = 0; at < positions * width; at += width) completeScores(scores, at, this.#fieldCount);
    return scores;
  }

  /** One step of AdaGrad up a gradient that is laid out as the scores are. */
  update({ features, ends, positions }: DropoutMask, gradient: Float32Array, rate: number): void {
    if (this.#vectors) this.onVectors!.update(this.#vectors, gradient, rate);
    const { width, bias } = this;
    const rows = this.#rows;
    const { damping, leastGradient } = SETTINGS.fit;
    const paces = this.#paces;
    const slots = this.#slots;
    for (let position = 0, at = 0; position < positions; position++, at += width) {
      let count = 0;
      for (let slot = 0; slot < width; slot++)
        if (Math.abs(gradient[at + slot]!) > leastGradient) slots[count++] = slot;
      if (count === 0) continue;
      for (let n = ends[position]! - 1, last = ends[position + 1]!; n < last; n++) {
        const isBias = n < ends[position]!;
        if (!isBias && rows[features[n]!] === 0) {
          if (this.#isSparse) continue;
          rows[features[n]!] = this.#newRow();
        }
        const row = isBias ? 0 : rows[features[n]!]!;
        const weights = isBias ? bias : this.#weights;
        const squares = this.#squares;
        for (let k = 0; k < count; k++) {
          const slot = slots[k]!;
          const amount = gradient[at + slot]!;
          squares[row + slot]! += amount * amount;
          weights[row + slot]! += (rate * paces[slot]! * amount) / Math.sqrt(squares[row + slot]! + damping);
        }
      }
    }
  }

  #newRow(): number {
    this.#end += this.width;
    this.#weights = withRoom(this.#weights, this.#end);
    this.#squares = withRoom(this.#squares, this.#end);
    return this.#end - this.width;
  }
}
