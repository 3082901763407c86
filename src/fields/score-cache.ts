import { withRoom } from "../numeric/arrays.js";
import type { TokenAttributes } from "../text/attributes.js";
import type { PlacedTest } from "./pattern.js";
import { completeScores, PatternSum, type SlotWeights } from "./pattern-index.js";

/**
 * Packs the cells that some tests look at into a few numbers, which are equal exactly where no test could tell two
 * positions apart. Each cell is one digit of a number of mixed radix: 0, or the rank of its attribute among those tested.
 */
class CellKeys {
  /** How many numbers a key has. */
  readonly size: number;
  /** Filled by `pack`, key after key. */
  readonly keys: Int32Array;
  /** For each attribute, its digit. */
  readonly #digits: Int32Array;
  /** For each cell: how far it is from the position's row, which number of the key it is in, and its digit's worth. */
  readonly #cells: Int32Array;

  constructor(tests: Iterable<PlacedTest>, table: TokenAttributes, mostKeys: number) {
    const radices = new Map<string, number>();
    const nameAt = new Map<number, string>();
    this.#digits = new Int32Array(table.tests.length);
    for (const test of tests) {
      const { name, offset } = test;
      const attribute = table.attribute(test);
      nameAt.set(table.distance(name, offset), name);
      if (this.#digits[attribute] !== 0) continue;
      this.#digits[attribute] = radices.get(name) ?? 1;
      radices.set(name, this.#digits[attribute]! + 1);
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

  /** Makes the keys of `count` rows of a table of attributes, from `row` on, each `step` after the last. */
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

/** Each cache holds about this many scores. */
const CACHE_SIZE = 1 << 20;
/** Rows are looked up for this many positions at a time, in tight loops. */
export const BLOCK = 128;

/** The scores of several caches in one array, so that a position's scores are a sum of rows of it. */
export class RowPool {
  readonly scores: Float32Array;
  /** At `position in the block * caches + cache`: where that cache's scores for the position start. */
  readonly rows: Int32Array;
  readonly caches: number;
  readonly width: number;
  readonly rowsEach: number;

  constructor(caches: number, width: number) {
    this.rows = new Int32Array(BLOCK * caches);
    this.caches = caches;
    this.width = width;
    this.rowsEach = Math.max(BLOCK, 2 ** Math.min(15, Math.floor(Math.log2(CACHE_SIZE / width))));
    this.scores = new Float32Array((1 + caches * this.rowsEach) * width);
  }
}

/** Adds what a key has besides its patterns to the sums at `at`. False if it has nothing. */
export type MoreSums = (key: number, sums: Float32Array, at: number) => boolean;

/** Remembers the sums of some patterns by the cells that they look at. When it is full it starts again. */
export class CachedSum {
  /** This cache's column of the pool's `rows`. */
  readonly #column: number;
  readonly #sum: PatternSum;
  readonly #pool: RowPool;
  readonly #firstRow: number;
  readonly #cellKeys: CellKeys;
  /** Open addressing, with a slot's entry plus 1. */
  readonly #slots: Int32Array;
  /** The key of each entry. */
  readonly #keys: Int32Array;
  #entries = 0;
  #byKey = new Int32Array(0);

  constructor(patterns: readonly SlotWeights[], table: TokenAttributes, pool: RowPool, column: number) {
    this.#sum = new PatternSum(patterns, table);
    this.#pool = pool;
    this.#column = column;
    // Nothing starts at 0, which can thus mean "not known".
    this.#firstRow = (1 + column * pool.rowsEach) * pool.width;
    this.#cellKeys = new CellKeys(
      patterns.flatMap(({ tests }) => tests),
      table,
      BLOCK,
    );
    this.#slots = new Int32Array(2 * pool.rowsEach);
    this.#keys = new Int32Array(pool.rowsEach * this.#cellKeys.size);
  }

  /** Fills its column of the pool's `rows` for `count` rows of a table of attributes, from `row` on, each `step` after the last. */
  lookUp(cells: Int32Array, row: number, step: number, count: number): void {
    // With no cell to look at, the first block's rows serve for ever.
    const { isConstant } = this.#cellKeys;
    if (isConstant && this.#entries > 0) return;
    this.#makeRoom(count);
    this.#cellKeys.pack(cells, row, step, count);
    const { rows, caches } = this.#pool;
    for (let n = 0; n < (isConstant ? BLOCK : count); n++)
      rows[n * caches + this.#column] = this.#find(n, cells, row + n * step);
  }

  /** The same, sooner, given for each row a small number which is equal only where the scores are. */
  lookUpByKey(
    keys: Int32Array,
    cells: Int32Array,
    rowOf: (n: number, key: number) => number,
    count: number,
    more?: MoreSums,
  ): void {
    this.#makeRoom(count);
    const { rows, caches } = this.#pool;
    let byKey = this.#byKey;
    for (let n = 0; n < count; n++) {
      const key = keys[n]!;
      if (key >= byKey.length) byKey = this.#byKey = withRoom(byKey, key + 1);
      if (byKey[key] === 0)
        byKey[key] = (more && this.#addOwn(key, more, cells, rowOf(n, key))) || this.#findOne(cells, rowOf(n, key));
      rows[n * caches + this.#column] = byKey[key]!;
    }
  }

  forgetKeys(): void {
    this.#byKey.fill(0);
  }

  #makeRoom(count: number): void {
    if (this.#entries + count <= this.#pool.rowsEach) return;
    this.#entries = 0;
    this.#slots.fill(0);
    this.forgetKeys();
  }

  /** An entry that no other key shares; 0 if the key has nothing more than its patterns' sums. */
  #addOwn(key: number, more: MoreSums, cells: Int32Array, row: number): number {
    const { scores, width } = this.#pool;
    const at = this.#firstRow + this.#entries * width;
    if (!more(key, scores.fill(0, at, at + width), at)) return 0;
    this.#entries++;
    this.#sum.addTo(scores, at, cells, row);
    completeScores(scores, at, width / 3 - 1);
    return at;
  }

  #findOne(cells: Int32Array, row: number): number {
    this.#cellKeys.pack(cells, row, 0, 1);
    return this.#find(0, cells, row);
  }

  /** The scores for the nth of the keys that were just packed, which is that of `row`. */
  #find(n: number, cells: Int32Array, row: number): number {
    const { keys: wanted, size } = this.#cellKeys;
    const slots = this.#slots;
    const keys = this.#keys;
    const from = n * size;
    let hash = Math.imul(wanted[from]!, 0x9e3779b1);
    for (let k = 1; k < size; k++) hash = Math.imul(hash + wanted[from + k]!, 0x9e3779b1);
    for (let slot = hash >>> 16; ; slot++) {
      slot &= slots.length - 1;
      const entry = slots[slot]! - 1;
      if (entry < 0) return this.#add(slot, n, cells, row);
      let differs = keys[entry * size]! ^ wanted[from]!;
      for (let k = 1; k < size; k++) differs |= keys[entry * size + k]! ^ wanted[from + k]!;
      if (differs === 0) return this.#firstRow + entry * this.#pool.width;
    }
  }

  #add(slot: number, n: number, cells: Int32Array, row: number): number {
    const { keys, size } = this.#cellKeys;
    const { scores, width } = this.#pool;
    const entry = this.#entries++;
    const at = this.#firstRow + entry * width;
    this.#slots[slot] = entry + 1;
    for (let k = 0; k < size; k++) this.#keys[entry * size + k] = keys[n * size + k]!;
    this.#sum.addTo(scores.fill(0, at, at + width), at, cells, row);
    completeScores(scores, at, width / 3 - 1);
    return at;
  }
}
