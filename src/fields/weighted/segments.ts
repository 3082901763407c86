import { withRoom } from "../../numeric/arrays.js";

/** A reusable list of possible values, each a run of tokens with a field and a probability. */
export class Segments {
  count = 0;
  fields: Int32Array = new Int32Array(16);
  /** The first token, and the one after the last. */
  firsts: Int32Array = new Int32Array(16);
  afters: Int32Array = new Int32Array(16);
  probabilities: Float64Array = new Float64Array(16);

  overlap(a: number, b: number): boolean {
    return this.firsts[a]! < this.afters[b]! && this.firsts[b]! < this.afters[a]!;
  }

  add(field: number, first: number, after: number, probability: number): void {
    const at = this.count++;
    if (at === this.fields.length) {
      this.fields = withRoom(this.fields, at + 1);
      this.firsts = withRoom(this.firsts, at + 1);
      this.afters = withRoom(this.afters, at + 1);
      this.probabilities = withRoom(this.probabilities, at + 1);
    }
    this.fields[at] = field;
    this.firsts[at] = first;
    this.afters[at] = after;
    this.probabilities[at] = probability;
  }
}
