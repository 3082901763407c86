import { withRoom } from "../../numeric/arrays.js";
import type { Beam, FieldPrior } from "../model.js";
import { expOfMinus, FieldOrder, ForwardBackward, NO_OPENING, type OrderListener } from "./forward-backward.js";
import type { Segments } from "./segments.js";

/** Items of an open value in `#open`. */
const MEMBER = 0;
const FIRST = 1;
/** Its number in `ForwardBackward`, once it has ended somewhere. */
const OPENING = 2;
const ITEMS = 3;

/**
 * At most this many values start at one position. Early in learning every field is as likely as any other, and without
 * this a token would cost the square of their number.
 */
const MOST_STARTS = 24;
/** A reading with no value open is dropped this far outside the beam, which is more than any order of fields makes up. */
const TRACE_BEHIND = 6;

/**
 * The probability of every possible value of one layer's fields, in a semi-Markov model. A reading of a document is
 * a set of values that don't overlap, and its probability is proportional to exp of the sum, over its values, of
 *
 *   start(first) + Σ inside(token) + end(after) + length(after − first) + order(previous field, field).
 *
 * Call that sum without its last term s(f, i, j), for a value of field f from position i to j. The forward pass is
 *
 *   α_j(f, touching) = Σ_{i < j} Σ_state α_i(state) · exp(order(state, f) + s(f, i, j))
 *   α_j(f, apart)    = α_{j−1}(f, apart) + α_{j−1}(f, touching),       α_0(no field, touching) = 1,
 *
 * where a state is the field of the last value, and whether that ends right here. The sum over i runs only over the
 * values that are still open within a beam, which this class keeps. `ForwardBackward` holds the α, and goes back.
 */
export class Lattice {
  /** The first `slotCount` are the scores that the next step reads: every start, and each open field's inside and end. */
  readonly slots: Int32Array;
  slotCount = 0;

  readonly #priors: readonly FieldPrior[];
  readonly #beam: Beam;
  readonly #order: FieldOrder;
  readonly #masses: ForwardBackward;
  readonly #longest: Int32Array;
  /** At `member * lengthCount + tokens - 1`. */
  readonly #lengths: Float64Array;
  readonly #lengthCount: number;
  /** For each field: its best open value's total, and the last position at which it was put into `slots`. */
  readonly #bestOpen: Float64Array;
  readonly #listedAt: Int32Array;

  /** The masses are the stored α times exp of this. */
  #scale = 0;
  #isTouching = false;
  #position = 0;
  #open = new Int32Array(0);
  /** The mass of all readings that hold a value open is its entry times exp of this, which is all that the beam compares. */
  #totals = new Float64Array(0);
  #openCount = 0;
  /** The best total of an open value. */
  #lead = 0;
  /** The open values that may end here, and their totals if they do. */
  #ending = new Int32Array(0);
  #endTotals = new Float64Array(0);
  /** In rising order. */
  readonly #bestStarts = new Float64Array(MOST_STARTS);

  constructor(priors: readonly FieldPrior[], layer: number, beam: Beam, onOrder?: OrderListener) {
    this.#priors = priors;
    this.#beam = beam;
    this.#order = new FieldOrder(priors, layer);
    this.#masses = new ForwardBackward(this.#order, Math.exp(-beam.close - TRACE_BEHIND), onOrder);
    const { fields } = this.#order;
    this.slots = withRoom(fields, 3 * fields.length);
    this.#bestOpen = new Float64Array(priors.length);
    this.#listedAt = new Int32Array(priors.length);
    this.#longest = fields.map((field) => priors[field]!.longest);
    this.#lengthCount = Math.max(...priors.map(({ lengths }) => lengths.length));
    this.#lengths = new Float64Array(fields.length * this.#lengthCount);
    this.readPriors();
  }

  /** To be called when learning has changed the priors, of the fields that `isChanged` marks. */
  readPriors(isChanged?: Uint8Array): void {
    this.#order.readPriors(isChanged);
    this.#order.fields.forEach((field, member) => {
      const { lengths } = this.#priors[field]!;
      for (let length = 0; length < this.#lengthCount; length++) {
        this.#lengths[member * this.#lengthCount + length] = lengths[Math.min(length, lengths.length - 1)]!;
      }
    });
  }

  begin(tokenCount: number): void {
    const listedAt = this.#listedAt;
    for (let field = 0; field < listedAt.length; field++) listedAt[field] = -1;
    this.#masses.begin(tokenCount);
    this.#masses.stay(0);
    this.#isTouching = true;
    this.#scale = this.#position = this.#openCount = 0;
    this.slotCount = this.#order.fields.length;
  }

  /** Passes one token. The scores of the position before it start at `at`, laid out as `scoreSlot` says. */
  step(scores: Float32Array, at: number): void {
    if (this.#position > 0) this.#arrive(scores, at);
    this.#start(scores, at);
    this.#position++;
  }

  /** Takes the scores after the last token, and adds each value of at least the `least` probability to `found`. */
  finish(scores: Float32Array, at: number, found: Segments, least: number): void {
    if (this.#position === 0) return;
    this.#arrive(scores, at);
    this.#masses.backward(this.#position, found, least);
  }

  /** Reaches a position: by passing the last token as outside any value, or by ending an open value. */
  #arrive(scores: Float32Array, at: number): void {
    const endingCount = this.#openCount > 0 ? this.#endOrExtend(scores, at) : 0;
    if (endingCount > 0 || this.#isTouching) this.#close(endingCount);
    else this.#masses.stay(this.#position);
  }

  /** Lists the open values that may end here, and gives their number. Then adds the next token to them all. */
  #endOrExtend(scores: Float32Array, at: number): number {
    const position = this.#position;
    const open = this.#open;
    const totals = this.#totals;
    const bestOpen = this.#bestOpen;
    const lengths = this.#lengths;
    const longest = this.#longest;
    const lengthCount = this.#lengthCount;
    const { fields } = this.#order;
    const { close } = this.#beam;
    const inside = at + bestOpen.length;
    const end = inside + bestOpen.length;
    for (let n = fields.length; n < this.slotCount; n += 2) bestOpen[this.slots[n]! - bestOpen.length] = -Infinity;
    let endingCount = 0;
    let floor = this.#scale - close;
    let lead = -Infinity;
    for (let n = 0, count = this.#openCount; n < count; n++) {
      const member = open[n * ITEMS + MEMBER]!;
      const field = fields[member]!;
      const length = position - open[n * ITEMS + FIRST]!;
      const ended =
        totals[n]! + scores[end + field]! + lengths[member * lengthCount + Math.min(length, lengthCount) - 1]!;
      if (ended > floor) {
        if (ended - close > floor) floor = ended - close;
        this.#ending[endingCount] = n;
        this.#endTotals[endingCount++] = ended;
      }
      const total = length < longest[member]! ? totals[n]! + scores[inside + field]! : -Infinity;
      totals[n] = total;
      if (total > bestOpen[field]!) bestOpen[field] = total;
      if (total > lead) lead = total;
    }
    this.#lead = lead;
    return endingCount;
  }

  /** Turns the totals of the endings that are in the beam into mass. */
  #close(endingCount: number): void {
    const position = this.#position;
    const masses = this.#masses;
    const open = this.#open;
    const endTotals = this.#endTotals;
    let best = this.#scale;
    for (let n = 0; n < endingCount; n++) if (endTotals[n]! > best) best = endTotals[n]!;
    let sum = masses.pass(position, expOfMinus(best - this.#scale));
    for (let n = 0; n < endingCount; n++) {
      const behind = best - endTotals[n]!;
      if (behind >= this.#beam.close) continue;
      const value = this.#ending[n]! * ITEMS;
      if (open[value + OPENING] === NO_OPENING)
        open[value + OPENING] = masses.open(open[value + MEMBER]!, open[value + FIRST]!);
      sum += masses.close(open[value + OPENING]!, position, expOfMinus(behind));
    }
    this.#isTouching = endingCount > 0;
    // The beam is measured from the scale, so the masses must add up to about 1.
    if (sum > 3 || sum < 1 / 3) {
      masses.rescale(position, 1 / sum);
      best += Math.log(sum);
    }
    this.#scale = best;
  }

  /** Opens the values that may start here, and keeps of all the open ones those in the beam. */
  #start(scores: Float32Array, at: number): void {
    const { fields, best } = this.#order;
    const { rival } = this.#beam;
    const scale = this.#scale;
    const older = this.#openCount;
    if (older + fields.length > this.#totals.length) this.#makeRoom(older + fields.length);
    const open = this.#open;
    const totals = this.#totals;
    let floor = older > 0 ? Math.max(-this.#beam.open, this.#lead - scale - rival) : -this.#beam.open;
    let count = older;
    for (let member = 0; member < fields.length; member++) {
      const hope = scores[at + fields[member]!]! + best[member]!;
      if (hope <= floor) continue;
      if (hope - rival > floor) floor = hope - rival;
      open[count * ITEMS + MEMBER] = member;
      open[count * ITEMS + FIRST] = this.#position;
      open[count * ITEMS + OPENING] = NO_OPENING;
      totals[count++] = scale + hope;
    }
    if (count - older > MOST_STARTS) this.#thinOut(older, count);
    if (count > 0) this.#keepAbove(scale + floor, older, count);
  }

  /** Rules out all but the best of the new values. Of equal ones, the first stay. */
  #thinOut(from: number, to: number): void {
    const totals = this.#totals;
    const best = this.#bestStarts.fill(-Infinity);
    for (let n = from; n < to; n++) {
      if (totals[n]! <= best[0]!) continue;
      let at = 0;
      for (; at + 1 < MOST_STARTS && best[at + 1]! < totals[n]!; at++) best[at] = best[at + 1]!;
      best[at] = totals[n]!;
    }
    let ties = best.lastIndexOf(best[0]!) + 1;
    for (let n = from; n < to; n++) {
      if (totals[n]! < best[0]! || (totals[n] === best[0] && ties-- <= 0)) totals[n] = -Infinity;
    }
  }

  /** The first `older` values, which started earlier, must also keep up with the best of their own field. */
  #keepAbove(floor: number, older: number, count: number): void {
    const open = this.#open;
    const totals = this.#totals;
    const listedAt = this.#listedAt;
    const { fields } = this.#order;
    let kept = 0;
    let listed = fields.length;
    for (let n = 0; n < count; n++) {
      const total = totals[n]!;
      if (total <= floor) continue;
      const member = open[n * ITEMS + MEMBER]!;
      const field = fields[member]!;
      if (n < older && total <= this.#bestOpen[field]! - this.#beam.close) continue;
      open[kept * ITEMS + MEMBER] = member;
      open[kept * ITEMS + FIRST] = open[n * ITEMS + FIRST]!;
      open[kept * ITEMS + OPENING] = open[n * ITEMS + OPENING]!;
      totals[kept++] = total;
      if (listedAt[field] === this.#position) continue;
      listedAt[field] = this.#position;
      this.slots[listed++] = listedAt.length + field;
      this.slots[listed++] = 2 * listedAt.length + field;
    }
    this.#openCount = kept;
    this.slotCount = listed;
  }

  #makeRoom(count: number): void {
    this.#totals = withRoom(this.#totals, count);
    const { length } = this.#totals;
    this.#open = withRoom(this.#open, ITEMS * length);
    this.#ending = withRoom(this.#ending, length);
    this.#endTotals = withRoom(this.#endTotals, length);
  }
}
