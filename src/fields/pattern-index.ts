import { PairMap } from "../numeric/pair-map.js";
import type { TokenAttributes } from "../text/attributes.js";
import type { PlacedTest } from "./pattern.js";

/**
 * Finds which of many patterns match a position. The patterns' tests form a trie. Each node knows which cells of the
 * table of attributes its children look at, and a cell's attribute leads straight to the child, so the cost follows the number
 * of kinds of pattern and not the number of patterns.
 */
export class PatternIndex {
  /** For each node, the indices of the patterns that end there: all of them make the same tests. */
  readonly patternsAt: number[][] = [[]];
  /** Filled by `match`. */
  readonly matched: Int32Array;

  /** A probe is one cell that one node looks at. Node n owns those from `#firstProbe[n]` to `#firstProbe[n + 1]`. */
  readonly #firstProbe: Int32Array;
  /** For each probe, how far its cell is from the position's row, and its number in `#children`. */
  readonly #distances: Int32Array;
  readonly #probes: Int32Array;
  /** From a probe and the attribute in its cell to the next node. */
  readonly #children = new PairMap();

  /** Each pattern is given as its `placedTests`. The table must know their attributes: see `TokenAttributes.forTests`. */
  constructor(patterns: readonly (readonly PlacedTest[])[], table: TokenAttributes) {
    // A probe is numbered by its node and distance.
    const probes = new PairMap();
    const probesAt: [distance: number, probe: number][][] = [];
    patterns.forEach((tests, index) => {
      if (tests.some((test) => table.attribute(test) === 0)) return;
      let node = 0;
      for (const test of tests) {
        const distance = table.distance(test.name, test.offset);
        const known = probes.size;
        const probe = probes.intern(node, distance);
        probesAt[node] ??= [];
        if (probe > known) probesAt[node]!.push([distance, probe]);
        node = this.#children.intern(probe, table.attribute(test));
        this.patternsAt[node] ??= [];
      }
      this.patternsAt[node]!.push(index);
    });
    this.#firstProbe = new Int32Array(this.patternsAt.length + 1);
    this.#distances = new Int32Array(probes.size);
    this.#probes = new Int32Array(probes.size);
    for (let node = 0, next = 0; node < this.patternsAt.length; node++) {
      for (const [distance, probe] of probesAt[node] ?? []) {
        this.#distances[next] = distance;
        this.#probes[next++] = probe;
      }
      this.#firstProbe[node + 1] = next;
    }
    this.matched = new Int32Array(this.patternsAt.length);
  }

  /** Puts the nodes that match at a row of the table into `matched`, and returns how many there are. */
  match(cells: Int32Array, row: number): number {
    const { matched } = this;
    const firstProbe = this.#firstProbe;
    const distances = this.#distances;
    const probes = this.#probes;
    const children = this.#children;
    let count = 1;
    for (let next = 0; next < count; next++) {
      const node = matched[next]!;
      for (let probe = firstProbe[node]!, last = firstProbe[node + 1]!; probe < last; probe++) {
        const attribute = cells[row + distances[probe]!]!;
        if (attribute === 0) continue;
        const child = children.get(probes[probe]!, attribute);
        if (child !== 0) matched[count++] = child;
      }
    }
    return count;
  }

  /** The indices of the patterns that match just before token `position` of the text that the table holds. */
  patternsMatching(table: TokenAttributes, position: number): number[] {
    const nodes = this.matched.subarray(0, this.match(table.cells, table.row(position)));
    return [...nodes].flatMap((node) => this.patternsAt[node]!);
  }
}

/** What one pattern adds to which of a position's scores. */
export interface SlotWeights {
  readonly tests: readonly PlacedTest[];
  readonly slots: number[];
  readonly weights: number[];
}

/** Turns the sums of a position's weights into its scores, as `scoreSlot` says. */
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

  constructor(patterns: readonly SlotWeights[], table: TokenAttributes) {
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

  /** Adds to the scores that start at `at` the weights of the patterns that match at a row of the table of attributes. */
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
