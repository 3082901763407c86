import { withRoom } from "../../numeric/arrays.js";

/** A reusable list of possible values, each a run of tokens with a field and a probability. */
export class Segments {
  count = 0;
  fields: Int32Array = new Int32Array(16);
  /** The first token, and the one after the last. */
  firsts: Int32Array = new Int32Array(16);
  afters: Int32Array = new Int32Array(16);
  probabilities: Float64Array = new Float64Array(16);

  copy(): Segments {
    const copy = new Segments();
    for (let n = 0; n < this.count; n++)
      copy.add(this.fields[n]!, this.firsts[n]!, this.afters[n]!, this.probabilities[n]!);
    return copy;
  }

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

/** Picks the answer from the weighed segments: the likeliest first, each unless a likelier one is in its way. */
export class Chooser {
  readonly #threshold: number;
  readonly #mayOverlap: (a: number, b: number) => boolean;

  /** `mayOverlap` says whether the values of two fields may share tokens. */
  constructor(threshold: number, mayOverlap: (a: number, b: number) => boolean) {
    this.#threshold = threshold;
    this.#mayOverlap = mayOverlap;
  }

  /** The indices of the chosen segments, in reading order. */
  choose(segments: Segments): number[] {
    const { count, fields, firsts, afters, probabilities } = segments;
    const likely: number[] = [];
    for (let n = count - 1; n >= 0; n--) if (probabilities[n]! >= this.#threshold) likely.push(n);
    if (likely.every((n, at) => at === 0 || firsts[n]! >= afters[likely[at - 1]!]!)) return likely;
    sortFew(likely, (a, b) => firsts[a]! - firsts[b]! || afters[b]! - afters[a]! || fields[a]! - fields[b]!);
    const chosen: number[] = [];
    // Only segments joined by a chain of overlaps affect each other, so long documents take linear time.
    for (let from = 0, to = 0; from < likely.length; from = to) {
      for (let reach = afters[likely[from]!]!; to < likely.length && firsts[likely[to]!]! < reach; to++) {
        reach = Math.max(reach, afters[likely[to]!]!);
      }
      const kept = to - from > 1 ? this.#survivors(segments, likely.slice(from, to)) : undefined;
      for (let at = from; at < to; at++) if (kept?.includes(likely[at]!) ?? true) chosen.push(likely[at]!);
    }
    return chosen;
  }

  #survivors(segments: Segments, rivals: number[]): number[] {
    const { fields, probabilities } = segments;
    const kept: number[] = [];
    sortFew(rivals, (a, b) => probabilities[b]! - probabilities[a]!);
    for (const n of rivals) {
      const blocks = (other: number): boolean =>
        segments.overlap(n, other) && !this.#mayOverlap(fields[n]!, fields[other]!);
      if (!kept.some(blocks)) kept.push(n);
    }
    return kept;
  }
}

/** A stable sort in place. For a handful of items, insertion takes a fraction of the time that `sort` needs to set up. */
function sortFew(items: number[], compare: (a: number, b: number) => number): void {
  if (items.length > 24) items.sort(compare);
  for (let next = 1; next < items.length; next++) {
    const item = items[next]!;
    let at = next;
    for (; at > 0 && compare(items[at - 1]!, item) > 0; at--) items[at] = items[at - 1]!;
    items[at] = item;
  }
}
