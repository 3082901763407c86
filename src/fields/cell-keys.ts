import type { TraitTable } from "../text/traits.js";
import type { PlacedTest } from "./pattern.js";

/**
 * Packs the cells that some tests look at into a few numbers, which are equal exactly where no test could tell two
 * positions apart. Each cell is one digit of a number of mixed radix: 0, or the rank of its trait among those tested.
 */
export class CellKeys {
  /** How many numbers a key has. */
  readonly size: number;
  /** Filled by `pack`, key after key. */
  readonly keys: Int32Array;
  /** For each trait, its digit. */
  readonly #digits: Int32Array;
  /** For each cell: how far it is from the position's row, which number of the key it is in, and its digit's worth. */
  readonly #cells: Int32Array;

  constructor(tests: Iterable<PlacedTest>, table: TraitTable, mostKeys: number) {
    const radices = new Map<string, number>();
    const nameAt = new Map<number, string>();
    this.#digits = new Int32Array(table.tests.length);
    for (const test of tests) {
      const { name, offset } = test;
      const trait = table.trait(test);
      nameAt.set(table.distance(name, offset), name);
      if (this.#digits[trait] !== 0) continue;
      this.#digits[trait] = radices.get(name) ?? 1;
      radices.set(name, this.#digits[trait]! + 1);
    }
    const cells: number[] = [];
    let number = 0;
    let worth = 1;
    for (const [distance, name] of nameAt) {
      if (worth * radices.get(name)! > 2 ** 31) [number, worth] = [number + 1, 1];
      cells.push(distance, number, worth);
      worth *= radices.get(name)!;
    }
    this.#cells = Int32Array.from(cells);
    this.size = number + 1;
    this.keys = new Int32Array(mostKeys * this.size);
  }

  get isConstant(): boolean {
    return this.#cells.length === 0;
  }

  /** Makes the keys of `count` rows of a trait table, from `row` on, each `step` after the last. */
  pack(table: Int32Array, row: number, step: number, count: number): void {
    const { keys, size } = this;
    const digits = this.#digits;
    const cells = this.#cells;
    const end = count * size;
    for (let at = 0; at < end; at++) keys[at] = 0;
    for (let n = 0; n < cells.length; n += 3) {
      const worth = cells[n + 2]!;
      for (let at = cells[n + 1]!, cell = row + cells[n]!; at < end; at += size, cell += step)
        keys[at]! += Math.imul(digits[table[cell]!]!, worth);
    }
  }
}
