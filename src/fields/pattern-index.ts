import { PairMap } from "../numeric/pair-map.js";
import type { TraitTable } from "../text/traits.js";
import type { PlacedTest } from "./pattern.js";

/**
 * Finds which of many patterns match a position. The patterns' tests form a trie. Each node knows which cells of the
 * trait table its children look at, and a cell's trait leads straight to the child, so the cost follows the number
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
  /** From a probe and the trait in its cell to the next node. */
  readonly #children = new PairMap();

  /** Each pattern is given as its `placedTests`. The table must know their traits: see `TraitTable.forTests`. */
  constructor(patterns: readonly (readonly PlacedTest[])[], table: TraitTable) {
    // A probe is numbered by its node and distance.
    const probes = new PairMap();
    const probesAt: [distance: number, probe: number][][] = [];
    patterns.forEach((tests, index) => {
      if (tests.some((test) => table.trait(test) === 0)) return;
      let node = 0;
      for (const test of tests) {
        const distance = table.distance(test.name, test.offset);
        const known = probes.size;
        const probe = probes.intern(node, distance);
        probesAt[node] ??= [];
        if (probe > known) probesAt[node]!.push([distance, probe]);
        node = this.#children.intern(probe, table.trait(test));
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
        const trait = cells[row + distances[probe]!]!;
        if (trait === 0) continue;
        const child = children.get(probes[probe]!, trait);
        if (child !== 0) matched[count++] = child;
      }
    }
    return count;
  }

  /** The indices of the patterns that match just before token `position` of the text that the table holds. */
  patternsMatching(table: TraitTable, position: number): number[] {
    const nodes = this.matched.subarray(0, this.match(table.cells, table.row(position)));
    return [...nodes].flatMap((node) => this.patternsAt[node]!);
  }
}
