import { PairMap } from "../numeric/pair-map.js";
import { TokenAttributes } from "../text/attributes.js";
import type { Knowledge, TokenTest } from "../text/classes/token-class.js";
import type { Document } from "../text/document.js";
import type { Tokens } from "../text/tokens.js";
import { EDGE_WORD, type Vocabulary } from "../text/vocabulary.js";
import type { FixedScores } from "./meaning/fixed-scores.js";
import { ANY_FIELD, type ModelBase, ROLES, scoreSlot } from "./model.js";
import { type Pattern, type PlacedTest, placedTests } from "./pattern.js";
import { PatternIndex, type SlotWeights } from "./pattern-index.js";
import { BLOCK, CachedSum, type MoreSums, RowPool } from "./score-cache.js";

/** Gathers the weights of patterns that are one object, as the same pattern for several fields and roles is. */
function weightsByPattern({ patterns, fields }: ModelBase): SlotWeights[] {
  const numbers = new Map([...fields, ANY_FIELD].map((field, number) => [field, number]));
  const gathered = new Map<Pattern, SlotWeights>();
  for (const { pattern, weight, role, label } of patterns) {
    let own = gathered.get(pattern);
    if (!own) {
      own = { tests: placedTests(pattern), slots: [], weights: [] };
      gathered.set(pattern, own);
    }
    own.slots.push(scoreSlot(ROLES.indexOf(role), numbers.get(label)!, fields.length));
    own.weights.push(weight);
  }
  return [...gathered.values()];
}

/**
 * What a pattern's sum depends on, which decides how it is remembered: all about the word on one side of the position;
 * two neighbouring words, or the further of them alone; shapes and gaps; places in the document; or anything else.
 */
const BASES = ["wordBefore", "wordAfter", "pairBefore", "pairAround", "pairAfter", "shapes", "places", "rest"] as const;
type Basis = (typeof BASES)[number];

/** By the offsets of the words that a pattern names. */
const PAIRS: ReadonlyMap<string, Basis> = new Map([
  ["-2", "pairBefore"],
  ["-2,-1", "pairBefore"],
  ["-1,0", "pairAround"],
  ["0,1", "pairAfter"],
  ["1", "pairAfter"],
]);

/** Shapes and gaps further from the position than this would make too many combinations to remember. */
const NEAR = 2;

function basisOf(tests: readonly PlacedTest[], table: TokenAttributes): Basis {
  if (tests.every(({ name, offset }) => offset === 0 && table.isOfWord(name))) return "wordAfter";
  if (tests.every(({ name, offset }) => offset === -1 && table.isOfWord(name))) return "wordBefore";
  if (tests.every(({ name }) => name === "word")) return PAIRS.get(tests.map(({ offset }) => offset).join()) ?? "rest";
  if (tests.some(({ offset }) => offset < -NEAR || offset >= NEAR)) return "rest";
  if (tests.every(({ name }) => name === "shape" || name.startsWith("gap-"))) return "shapes";
  return tests.every(({ name }) => name === "shape" || table.isOfPlace(name)) ? "places" : "rest";
}

/**
 * Sums the weights of a model's patterns at each position of a text. The patterns are sorted by what they look at, and
 * each group's sum is remembered, so that a position's scores are the sum of a few rows that are mostly known.
 * `scoreSlot` says how they are laid out.
 */
export class Scorer {
  readonly table: TokenAttributes;
  readonly #model: ModelBase;
  readonly #pool: RowPool;
  readonly #sums: Readonly<Record<Basis, CachedSum>>;
  /** The pairs of words that patterns name, by their attributes. */
  readonly #pairs = new PairMap();
  /** For the block's tokens, from two before its first: the number of the pair that each starts, or 0. */
  readonly #pairAt = new Int32Array(BLOCK + 2);
  readonly #cacheKeys = new Int32Array(BLOCK);
  /** The first position of the block whose rows the pool holds. */
  #block = -1;
  readonly #wordColumn: number;
  /** The columns that are read from the table's rows, and not once for each word. */
  readonly #columnsInUse: readonly number[];
  readonly #everySlot: Int32Array;
  readonly #scores: Float32Array;
  #vocabulary: Vocabulary | undefined;
  #index: PatternIndex | undefined;
  #isTableWhole = false;
  readonly #rowOfPosition = (n: number): number => this.table.row(this.#block + n);
  readonly #rowOfWordAfter = (_: number, word: number): number => word * this.table.columns.length;
  readonly #rowOfWordBefore = (_: number, word: number): number => (word + 1) * this.table.columns.length;

  /** What a word's vector adds for the position before it, and for that after it. */
  readonly #ofVector: readonly (MoreSums | undefined)[];

  constructor(model: ModelBase, knowledge?: Knowledge, fixed?: FixedScores) {
    this.#ofVector = ([0, 1] as const).map(
      (shift): MoreSums | undefined =>
        fixed && ((word, sums, at) => fixed.add(this.#vocabulary!.foldedWords[word]!, shift, sums, at)),
    );
    const all = weightsByPattern(model);
    const word: TokenTest = { name: "word", value: "" };
    const table = TokenAttributes.forTests([word, ...all.flatMap(({ tests }) => tests)], { ...model, knowledge });
    const groups = new Map(BASES.map((basis): [Basis, SlotWeights[]] => [basis, []]));
    const names = new Set([word.name]);
    for (const each of all) {
      const { tests } = each;
      const basis = basisOf(tests, table);
      groups.get(basis)!.push(each);
      if (!basis.startsWith("word")) for (const { name } of tests) names.add(name);
      if (basis.startsWith("pair") && tests.length === 2)
        this.#pairs.intern(table.attribute(tests[0]!), table.attribute(tests[1]!));
    }
    this.table = table;
    this.#model = model;
    this.#pool = new RowPool(BASES.length, ROLES.length * (model.fields.length + 1));
    const sums = Array.from(groups, ([basis, group], n) => [basis, new CachedSum(group, table, this.#pool, n)]);
    this.#sums = Object.fromEntries(sums);
    this.#wordColumn = table.columns.indexOf(word.name);
    this.#columnsInUse = table.wordColumns.filter((column) => names.has(table.columns[column]!));
    this.#scores = new Float32Array(ROLES.length * model.fields.length);
    this.#everySlot = Int32Array.from(this.#scores.keys());
  }

  read(document: Document): Tokens {
    const { tokens } = this.table.read(document, this.#columnsInUse);
    this.#isTableWhole = false;
    if (tokens.vocabulary !== this.#vocabulary) {
      this.#sums.wordBefore.forgetKeys();
      this.#sums.wordAfter.forgetKeys();
      this.#vocabulary = tokens.vocabulary;
    }
    this.#block = -1;
    return tokens;
  }

  /** All the scores just before token `position`. They hold until the next call. */
  scoreAt(position: number): Float32Array {
    return this.someScoresAt(position, this.#everySlot, this.#everySlot.length);
  }

  /** Works out only the first `count` of these slots. The others keep what they held. */
  someScoresAt(position: number, slots: Int32Array, count: number): Float32Array {
    const inBlock = position & (BLOCK - 1);
    if (position - inBlock !== this.#block) this.#lookUp(position - inBlock);
    const { rows, scores: pool } = this.#pool;
    const scores = this.#scores;
    // One for each of the BASES, written out since this is the innermost loop.
    const at = 8 * inBlock;
    const a = rows[at]!;
    const b = rows[at + 1]!;
    const c = rows[at + 2]!;
    const d = rows[at + 3]!;
    const e = rows[at + 4]!;
    const f = rows[at + 5]!;
    const g = rows[at + 6]!;
    const h = rows[at + 7]!;
    for (let k = 0; k < count; k++) {
      const n = slots[k]!;
      const half = pool[a + n]! + pool[b + n]! + pool[c + n]! + pool[d + n]!;
      scores[n] = pool[e + n]! + pool[f + n]! + pool[g + n]! + pool[h + n]! + half;
    }
    return scores;
  }

  /** The table of the last text with all its columns, some of which `read` leaves out. */
  wholeTable(): TokenAttributes {
    if (!this.#isTableWhole) this.table.read(this.table.document);
    this.#isTableWhole = true;
    return this.table;
  }

  /** The indices, among the model's patterns, of those that `scoreAt` sums. */
  patternsAt(position: number): number[] {
    this.#index ??= new PatternIndex(
      this.#model.patterns.map(({ pattern }) => placedTests(pattern)),
      this.table,
    );
    return this.#index.patternsMatching(this.wholeTable(), position);
  }

  #lookUp(block: number): void {
    const { cells, wordCells, columns, tokens } = this.table;
    const sums = this.#sums;
    const keys = this.#cacheKeys;
    const count = Math.min(BLOCK, tokens.count + 1 - block);
    const row = this.table.row(block);
    const width = columns.length;
    this.#block = block;
    sums.wordBefore.lookUpByKey(
      this.#wordsFrom(block - 1, count),
      wordCells,
      this.#rowOfWordBefore,
      count,
      this.#ofVector[1],
    );
    sums.wordAfter.lookUpByKey(
      this.#wordsFrom(block, count),
      wordCells,
      this.#rowOfWordAfter,
      count,
      this.#ofVector[0],
    );

    // Where two words are no known pair, the further one alone decides, and its attribute is a number that no pair has.
    const pairAt = this.#findPairs(count + 2);
    const word = row + this.#wordColumn;
    for (let n = 0; n < count; n++) keys[n] = pairAt[n]! || cells[word + (n - 2) * width]!;
    sums.pairBefore.lookUpByKey(keys, cells, this.#rowOfPosition, count);
    for (let n = 0; n < count; n++) keys[n] = pairAt[n + 1]!;
    sums.pairAround.lookUpByKey(keys, cells, this.#rowOfPosition, count);
    for (let n = 0; n < count; n++) keys[n] = pairAt[n + 2]! || cells[word + (n + 1) * width]!;
    sums.pairAfter.lookUpByKey(keys, cells, this.#rowOfPosition, count);

    sums.shapes.lookUp(cells, row, width, count);
    sums.places.lookUp(cells, row, width, count);
    sums.rest.lookUp(cells, row, width, count);
  }

  #wordsFrom(first: number, count: number): Int32Array {
    const { words, count: end } = this.table.tokens;
    const keys = this.#cacheKeys;
    for (let n = 0, token = first; n < count; n++, token++)
      keys[n] = token >= 0 && token < end ? words[token]! : EDGE_WORD;
    return keys;
  }

  #findPairs(count: number): Int32Array {
    const { cells, columns, tests } = this.table;
    const pairAt = this.#pairAt;
    const pairs = this.#pairs;
    let cell = this.table.row(this.#block - 2) + this.#wordColumn;
    for (let n = 0, first = cells[cell]!; n < count; n++) {
      cell += columns.length;
      const second = cells[cell]!;
      const pair = first === 0 || second === 0 ? 0 : pairs.get(first, second);
      pairAt[n] = pair === 0 ? 0 : tests.length + pair;
      first = second;
    }
    return pairAt;
  }
}
