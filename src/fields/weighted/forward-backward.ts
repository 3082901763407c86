import { withRoom } from "../../numeric/arrays.js";
import type { FieldPrior } from "../model.js";
import type { Segments } from "./segments.js";

const STEPS = 256;
const RANGE = 16;
const TABLE = Float64Array.from({ length: RANGE * STEPS + 2 }, (_, step) => Math.exp(-step / STEPS));

/** exp(−x) for x ≥ 0, to within two parts in a million, from a table, since `Math.exp` would be the dearest step of decoding. */
export function expOfMinus(x: number): number {
  if (x >= RANGE) return Math.exp(-x);
  const step = (x * STEPS) | 0;
  return TABLE[step]! + (x * STEPS - step) * (TABLE[step + 1]! - TABLE[step]!);
}

/** The scores for one field's value coming after another's, among the fields of one layer. See `ForwardBackward` for the states. */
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

/** Told of each step from one field to the next, with its probability. `from` is `fields.length` at the start. */
export type OrderListener = (from: number, to: number, touching: boolean, probability: number) => void;

/** An opening less likely than this hands nothing back. */
const NEGLIGIBLE = 1e-4;
export const NO_OPENING = -1;

/** Items of an opening in `#openings`: a start of a value that has ended at least once. */
const MEMBER = 0;
const FIRST = 1;
/** The opening before it with the same first token. */
const SIBLING = 2;
const OPENING = 3;

/**
 * The α of a `Lattice`'s forward pass, and the backward pass through them.
 *
 * State g is (member g, apart), and state `size + 1 + g` is (member g, touching); member `size` is "no field".
 * With Z = Σ α_end(state), β_j(state) is ∂ log Z / ∂ α_j(state), so that
 *
 *   β_end(state) = 1 / Z
 *   β_i(state)   = β_{i+1}(its field, apart) + Σ_f Σ_{j > i} exp(order(state, f) + s(f, i, j)) · β_j(f, touching)
 *   P(f, i, j)   = Σ_state α_i(state) · exp(order(state, f) + s(f, i, j)) · β_j(f, touching).
 *
 * An opening is a pair (f, i), and a closing adds a j. Each position's α are rescaled to add up to about 1.
 */
export class ForwardBackward {
  readonly #onOrder: OrderListener | undefined;
  readonly #order: FieldOrder;
  /** A row of the states' masses for each change to them. The present one starts at `#present`. */
  #alpha: Float64Array;
  #present = 0;
  readonly #beta: Float64Array;

  /** For each position: its row of masses, what they were multiplied by on reaching it, and its last opening. */
  #alphaAt = new Int32Array(0);
  #rescaled = new Float64Array(0);
  #lastOpening = new Int32Array(0);

  #openings = new Int32Array(0);
  /** The mass that enters each opening, in the scale of its position and of its field's best order. */
  #entries = new Float64Array(0);
  #probabilities = new Float64Array(0);
  #openingCount = 0;

  /** For each closing: its opening, its position, and its mass in the scale of that position. */
  #opened = new Int32Array(0);
  #afters = new Int32Array(0);
  #shares = new Float64Array(0);
  #closingCount = 0;

  constructor(order: FieldOrder, onOrder?: OrderListener) {
    this.#onOrder = onOrder;
    this.#order = order;
    this.#beta = new Float64Array(order.states);
    this.#alpha = new Float64Array(order.states);
  }

  begin(tokenCount: number): void {
    const alpha = this.#alpha;
    const { states } = this.#order;
    for (let state = 0; state < states; state++) alpha[state] = 0;
    alpha[states - 1] = 1;
    this.#present = this.#openingCount = this.#closingCount = 0;
    if (tokenCount < this.#rescaled.length) return;
    this.#rescaled = withRoom(this.#rescaled, tokenCount + 1);
    this.#alphaAt = withRoom(this.#alphaAt, tokenCount + 1);
    this.#lastOpening = withRoom(this.#lastOpening, tokenCount + 1);
  }

  /** Reaches a position with the masses as they are. */
  stay(position: number): void {
    this.#alphaAt[position] = this.#present;
    this.#rescaled[position] = 1;
    this.#lastOpening[position] = NO_OPENING;
  }

  /** Reaches a position by passing a token as outside any value. Multiplies the masses by `factor`, and gives their sum. */
  pass(position: number, factor: number): number {
    const { states } = this.#order;
    const half = states >> 1;
    const from = this.#present;
    const to = from + states;
    if (to + states > this.#alpha.length) this.#alpha = withRoom(this.#alpha, to + states);
    const alpha = this.#alpha;
    let sum = 0;
    for (let state = 0; state < half; state++) {
      sum += alpha[to + state] = (alpha[from + state]! + alpha[from + half + state]!) * factor;
      alpha[to + half + state] = 0;
    }
    this.#alphaAt[position] = this.#present = to;
    this.#rescaled[position] = factor;
    this.#lastOpening[position] = NO_OPENING;
    return sum;
  }

  /** Most open values never end, so one is noted, and the mass that enters it summed, only when it does. */
  open(member: number, first: number): number {
    const opening = this.#openingCount++;
    if (opening === this.#entries.length) this.#growOpenings();
    const { states, weights } = this.#order;
    const alpha = this.#alpha;
    const from = this.#alphaAt[first]!;
    let entry = 0;
    for (let state = 0, at = member * states; state < states; state += 2) {
      entry += alpha[from + state]! * weights[at + state]! + alpha[from + state + 1]! * weights[at + state + 1]!;
    }
    this.#entries[opening] = entry;
    this.#probabilities[opening] = 0;
    this.#openings[opening * OPENING + MEMBER] = member;
    this.#openings[opening * OPENING + FIRST] = first;
    this.#openings[opening * OPENING + SIBLING] = this.#lastOpening[first]!;
    this.#lastOpening[first] = opening;
    return opening;
  }

  /** Ends a value at the position just passed to. `factor` is exp of its score in that scale. Gives its mass. */
  close(opening: number, position: number, factor: number): number {
    const closing = this.#closingCount++;
    if (closing === this.#shares.length) this.#growClosings();
    const share = this.#entries[opening]! * factor;
    this.#opened[closing] = opening;
    this.#afters[closing] = position;
    this.#shares[closing] = share;
    this.#alpha[this.#present + (this.#order.states >> 1) + this.#openings[opening * OPENING + MEMBER]!]! += share;
    return share;
  }

  /** Multiplies all that was noted for the position just passed to. */
  rescale(position: number, factor: number): void {
    const alpha = this.#alpha;
    for (let at = this.#present, last = at + this.#order.states; at < last; at++) alpha[at]! *= factor;
    for (let closing = this.#closingCount - 1; closing >= 0 && this.#afters[closing] === position; closing--)
      this.#shares[closing]! *= factor;
    this.#rescaled[position]! *= factor;
  }

  /** Goes back from the last position, and adds each value of at least the `least` probability to `found`. */
  backward(end: number, found: Segments, least: number): void {
    const { states, fields } = this.#order;
    const half = states >> 1;
    const beta = this.#beta;
    const openings = this.#openings;
    const probabilities = this.#probabilities;
    let total = 0;
    for (let state = 0; state < states; state++) total += this.#alpha[this.#present + state]!;
    for (let state = 0; state < states; state++) beta[state] = 1 / total;
    let closing = this.#closingCount - 1;
    for (let position = end; closing >= 0 || (position >= 0 && this.#onOrder); position--) {
      let isChanged = false;
      let opening = this.#lastOpening[position]!;
      for (; opening !== NO_OPENING; opening = openings[opening * OPENING + SIBLING]!) {
        if (probabilities[opening]! < NEGLIGIBLE) continue;
        this.#stepBack(opening, position);
        isChanged = true;
      }
      for (; closing >= 0 && this.#afters[closing] === position; closing--) {
        const opened = this.#opened[closing]!;
        const member = openings[opened * OPENING + MEMBER]!;
        const probability = this.#shares[closing]! * beta[half + member]!;
        probabilities[opened]! += probability;
        if (probability >= least)
          found.add(fields[member]!, openings[opened * OPENING + FIRST]!, position, probability);
      }
      const factor = this.#rescaled[position]!;
      if (!isChanged && factor === 1) continue;
      for (let state = 0; state < half; state++) beta[half + state] = beta[state]! *= factor;
    }
  }

  /** Hands an opening's probability back to the states that lead into it. */
  #stepBack(opening: number, position: number): void {
    const order = this.#order;
    const { states, weights } = order;
    const member = this.#openings[opening * OPENING + MEMBER]!;
    const perMass = this.#probabilities[opening]! / this.#entries[opening]!;
    const beta = this.#beta;
    const at = member * states;
    for (let state = 0; state < states; state++) beta[state]! += perMass * weights[at + state]!;
    if (!this.#onOrder) return;
    for (let state = 0, from = this.#alphaAt[position]!; state < states; state++) {
      const probability = perMass * weights[at + state]! * this.#alpha[from + state]!;
      if (probability > NEGLIGIBLE)
        this.#onOrder(order.fieldOf(state), order.fields[member]!, 2 * state >= states, probability);
    }
  }

  #growOpenings(): void {
    this.#entries = withRoom(this.#entries, this.#openingCount);
    this.#probabilities = withRoom(this.#probabilities, this.#entries.length);
    this.#openings = withRoom(this.#openings, OPENING * this.#entries.length);
  }

  #growClosings(): void {
    this.#shares = withRoom(this.#shares, this.#closingCount);
    this.#opened = withRoom(this.#opened, this.#shares.length);
    this.#afters = withRoom(this.#afters, this.#shares.length);
  }
}
