import { withRoom } from "../text/buffers.js";
import type { TraitTable } from "../text/traits.js";
import { completeScores, PatternSum, type SlotWeights } from "./pattern-sum.js";

/** Each cache holds about this many scores. */
const CACHE_SIZE = 1 << 20;
/** Rows are looked up for this many positions at a time, in tight loops. */
export const BLOCK = 128;
/** More cells than this hardly ever recur together. */
const MOST_CELLS = 40;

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

/** Remembers the sums of some patterns by the cells that they look at. When it is full it starts again. */
export class CachedSum {
  /** This cache's column of the pool's `rows`. */
  readonly #column: number;
  readonly #sum: PatternSum;
  readonly #pool: RowPool;
  readonly #firstRow: number;
  /** How far each cell is from the position's row. */
  readonly #distances: Int32Array;
  /** Open addressing, with a slot's entry plus 1. */
  readonly #slots: Int32Array;
  /** The cells of each entry. */
  readonly #keys: Int32Array;
  #entries = 0;
  #byName = new Int32Array(0);

  constructor(patterns: readonly SlotWeights[], table: TraitTable, pool: RowPool, column: number) {
    this.#sum = new PatternSum(patterns, table);
    this.#pool = pool;
    this.#column = column;
    // Nothing starts at 0, which can thus mean "not known".
    this.#firstRow = (1 + column * pool.rowsEach) * pool.width;
    this.#distances = this.#sum.distances;
    this.#slots = new Int32Array(2 * pool.rowsEach);
    this.#keys = new Int32Array(pool.rowsEach * Math.min(MOST_CELLS, this.#distances.length));
  }

  /** Fills its column of the pool's `rows` for `count` rows of a trait table, from `row` on, each `step` after the last. */
  lookUp(cells: Int32Array, row: number, step: number, count: number): void {
    // With no cell to look at, the first block's rows serve for ever.
    const isConstant = this.#distances.length === 0;
    if (isConstant && this.#entries > 0) return;
    this.#makeRoom(count);
    const { rows, caches } = this.#pool;
    for (let n = 0; n < (isConstant ? BLOCK : count); n++)
      rows[n * caches + this.#column] = this.#find(cells, row + n * step);
  }

  /** The same, sooner, given for each row a small number which is equal only where the scores are. */
  lookUpNamed(names: Int32Array, cells: Int32Array, rowOf: (n: number, name: number) => number, count: number): void {
    this.#makeRoom(count);
    const { rows, caches } = this.#pool;
    let byName = this.#byName;
    for (let n = 0; n < count; n++) {
      const name = names[n]!;
      if (name >= byName.length) byName = this.#byName = withRoom(byName, name + 1);
      if (byName[name] === 0) byName[name] = this.#find(cells, rowOf(n, name));
      rows[n * caches + this.#column] = byName[name]!;
    }
  }

  forgetNames(): void {
    this.#byName.fill(0);
  }

  #makeRoom(count: number): void {
    if (this.#entries + count <= this.#pool.rowsEach) return;
    this.#entries = 0;
    this.#slots.fill(0);
    this.forgetNames();
  }

  #find(cells: Int32Array, row: number): number {
    const distances = this.#distances;
    const { length } = distances;
    if (length > MOST_CELLS) return this.#fill(this.#entries++, cells, row);
    const slots = this.#slots;
    const keys = this.#keys;
    let hash = 0;
    for (let n = 0; n < length; n++) hash = Math.imul(hash + cells[row + distances[n]!]!, 0x9e3779b1);
    for (let slot = hash >>> 16; ; slot++) {
      slot &= slots.length - 1;
      const entry = slots[slot]! - 1;
      if (entry < 0) return this.#add(slot, cells, row);
      let differs = 0;
      for (let n = 0, key = entry * length; n < length; n++) differs |= keys[key + n]! ^ cells[row + distances[n]!]!;
      if (differs === 0) return this.#firstRow + entry * this.#pool.width;
    }
  }

  #add(slot: number, cells: Int32Array, row: number): number {
    const distances = this.#distances;
    const entry = this.#entries++;
    this.#slots[slot] = entry + 1;
    for (let n = 0; n < distances.length; n++) this.#keys[entry * distances.length + n] = cells[row + distances[n]!]!;
    return this.#fill(entry, cells, row);
  }

  #fill(entry: number, cells: Int32Array, row: number): number {
    const { scores, width } = this.#pool;
    const at = this.#firstRow + entry * width;
    this.#sum.addTo(scores.fill(0, at, at + width), at, cells, row);
    completeScores(scores, at, width / 3 - 1);
    return at;
  }
}
