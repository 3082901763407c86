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

  /** With `isChanged`, only for the fields that it marks. */
  readPriors(isChanged?: Uint8Array): void {
    const { fields, states, weights } = this;
    const half = states >> 1;
    for (let member = 0; member < fields.length; member++) {
      if (isChanged && !isChanged[fields[member]!]) continue;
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

  /** A member's field. For the one past the last, which stands for no value yet, it is the number of fields. */
  fieldOf(member: number): number {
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
 * An opening is a pair (f, i), and a closing adds a j. Each position's α are rescaled to add up to about 1. They are
 * kept as a row with an entry for each member that has more than a trace, which are few however many fields there are.
 */
export class ForwardBackward {
  readonly #onOrder: OrderListener | undefined;
  readonly #order: FieldOrder;
  /** An α under this is dropped. */
  readonly #trace: number;
  /** The entries of a row for each change to the α. The present one is from `#present` to `#end`. */
  #members = new Int32Array(16);
  #apart = new Float64Array(16);
  #touching = new Float64Array(16);
  /** Whether the next row took the entry over. */
  #isCarried = new Uint8Array(16);
  #present = 0;
  #end = 0;
  /** Each member's latest entry. */
  readonly #entryOf: Int32Array;
  readonly #beta: Float64Array;

  /** For each position: where its row starts and ends, what the α were multiplied by on reaching it, and its last opening. */
  #rowStarts = new Int32Array(0);
  #rowEnds = new Int32Array(0);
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

  constructor(order: FieldOrder, trace: number, onOrder?: OrderListener) {
    this.#onOrder = onOrder;
    this.#order = order;
    this.#trace = trace;
    this.#beta = new Float64Array(order.states);
    this.#entryOf = new Int32Array(order.states >> 1);
  }

  begin(tokenCount: number): void {
    this.#members[0] = this.#order.fields.length;
    this.#apart[0] = 0;
    this.#touching[0] = this.#end = 1;
    this.#present = this.#openingCount = this.#closingCount = 0;
    if (tokenCount < this.#rescaled.length) return;
    this.#rescaled = withRoom(this.#rescaled, tokenCount + 1);
    this.#rowStarts = withRoom(this.#rowStarts, tokenCount + 1);
    this.#rowEnds = withRoom(this.#rowEnds, tokenCount + 1);
    this.#lastOpening = withRoom(this.#lastOpening, tokenCount + 1);
  }

  /** Reaches a position with the α as they are. */
  stay(position: number): void {
    this.#rowStarts[position] = this.#present;
    this.#rowEnds[position] = this.#end;
    this.#rescaled[position] = 1;
    this.#lastOpening[position] = NO_OPENING;
  }

  /** Reaches a position by passing a token as outside any value. Multiplies the α by `factor`, and gives their sum. */
  pass(position: number, factor: number): number {
    const last = this.#end;
    if (last + this.#entryOf.length > this.#members.length) this.#growRows();
    const members = this.#members;
    const apart = this.#apart;
    const touching = this.#touching;
    let sum = 0;
    let end = last;
    for (let entry = this.#present; entry < last; entry++) {
      const mass = (apart[entry]! + touching[entry]!) * factor;
      this.#isCarried[entry] = +(mass > this.#trace);
      if (mass <= this.#trace) continue;
      members[end] = members[entry]!;
      this.#entryOf[members[entry]!] = end;
      sum += apart[end] = mass;
      touching[end++] = 0;
    }
    this.#present = last;
    this.#end = end;
    this.stay(position);
    this.#rescaled[position] = factor;
    return sum;
  }

  /** Most open values never end, so one is noted, and the mass that enters it summed, only when it does. */
  open(member: number, first: number): number {
    const opening = this.#openingCount++;
    if (opening === this.#entries.length) this.#growOpenings();
    const { states, weights } = this.#order;
    const members = this.#members;
    const at = member * states;
    let entry = 0;
    for (let n = this.#rowStarts[first]!, last = this.#rowEnds[first]!; n < last; n++) {
      const state = at + members[n]!;
      entry += this.#apart[n]! * weights[state]! + this.#touching[n]! * weights[state + (states >> 1)]!;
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
    const member = this.#openings[opening * OPENING + MEMBER]!;
    let entry = this.#entryOf[member]!;
    if (entry < this.#present || entry >= this.#end || this.#members[entry] !== member) {
      entry = this.#entryOf[member] = this.#end++;
      this.#rowEnds[position] = this.#end;
      this.#members[entry] = member;
      this.#apart[entry] = this.#touching[entry] = 0;
    }
    this.#touching[entry]! += share;
    return share;
  }

  /** Multiplies all that was noted for the position just passed to. */
  rescale(position: number, factor: number): void {
    for (let entry = this.#present; entry < this.#end; entry++) {
      this.#apart[entry]! *= factor;
      this.#touching[entry]! *= factor;
    }
    for (let closing = this.#closingCount - 1; closing >= 0 && this.#afters[closing] === position; closing--)
      this.#shares[closing]! *= factor;
    this.#rescaled[position]! *= factor;
  }

  /** Goes back from the last position, and adds each value of at least the `least` probability to `found`. */
  backward(end: number, found: Segments, least: number): void {
    const { states, fields } = this.#order;
    const half = states >> 1;
    const beta = this.#beta;
    const members = this.#members;
    const rowStarts = this.#rowStarts;
    const openings = this.#openings;
    const probabilities = this.#probabilities;
    let total = 0;
    for (let n = this.#present; n < this.#end; n++) total += this.#apart[n]! + this.#touching[n]!;
    for (let n = this.#present; n < this.#end; n++) beta[members[n]!] = beta[half + members[n]!] = 1 / total;
    let closing = this.#closingCount - 1;
    for (let position = end; closing >= 0 || (position >= 0 && this.#onOrder); position--) {
      let opening = this.#lastOpening[position]!;
      for (; opening !== NO_OPENING; opening = openings[opening * OPENING + SIBLING]!) {
        if (probabilities[opening]! < NEGLIGIBLE) continue;
        this.#stepBack(opening, position);
      }
      for (; closing >= 0 && this.#afters[closing] === position; closing--) {
        const opened = this.#opened[closing]!;
        const member = openings[opened * OPENING + MEMBER]!;
        const probability = this.#shares[closing]! * beta[half + member]!;
        probabilities[opened]! += probability;
        if (probability >= least)
          found.add(fields[member]!, openings[opened * OPENING + FIRST]!, position, probability);
      }
      if (position === 0 || rowStarts[position - 1] === rowStarts[position]) continue;
      const factor = this.#rescaled[position]!;
      for (let n = rowStarts[position - 1]!; n < rowStarts[position]!; n++) {
        const member = members[n]!;
        beta[half + member] = beta[member] = this.#isCarried[n] ? beta[member]! * factor : 0;
      }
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
    const half = states >> 1;
    const onOrder = this.#onOrder;
    for (let n = this.#rowStarts[position]!, last = this.#rowEnds[position]!; n < last; n++) {
      const from = this.#members[n]!;
      const apart = perMass * weights[at + from]!;
      const touching = perMass * weights[at + half + from]!;
      beta[from]! += apart;
      beta[half + from]! += touching;
      if (!onOrder) continue;
      const ifApart = apart * this.#apart[n]!;
      const ifTouching = touching * this.#touching[n]!;
      if (ifApart > NEGLIGIBLE) onOrder(order.fieldOf(from), order.fields[member]!, false, ifApart);
      if (ifTouching > NEGLIGIBLE) onOrder(order.fieldOf(from), order.fields[member]!, true, ifTouching);
    }
  }

  #growRows(): void {
    this.#members = withRoom(this.#members, this.#end + this.#entryOf.length);
    this.#apart = withRoom(this.#apart, this.#members.length);
    this.#touching = withRoom(this.#touching, this.#members.length);
    this.#isCarried = withRoom(this.#isCarried, this.#members.length);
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
