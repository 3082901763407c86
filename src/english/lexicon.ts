import { hashText, readWeights } from "./weights-file.js";

/** The low bits of an entry's first number are free for data; the 22 above them are the word's fingerprint. */
export const DATA_BITS = 10;

/**
 * A hash table of lower-case words that holds no words, only fingerprints: about one unknown word in a million is
 * taken for a known one. An entry is `width` numbers, and an empty one starts with 0.
 */
export class WordTable {
  constructor(
    readonly entries: Int32Array,
    readonly width: number,
  ) {}

  /** Where the word's entry starts; for an unknown word, the empty entry in which it would go. */
  find(lowerCase: string): number {
    const { entries, width } = this;
    const wanted = fingerprint(lowerCase);
    let at = ((hashText(lowerCase) >>> 1) % (entries.length / width)) * width;
    while (entries[at] !== 0 && entries[at]! >>> DATA_BITS !== wanted) at = (at + width) % entries.length;
    return at;
  }
}

export function fingerprint(lowerCase: string): number {
  return hashText(lowerCase, 0x5bd1e995) >>> DATA_BITS || 1;
}

export interface SimilarWordsHeader {
  /** For each level, the name of each class. */
  readonly names: readonly (readonly string[])[];
}

/** How a word is most often written. */
export const Casing = { unknown: 0, lower: 1, mostlyLower: 2, mostlyCapitalised: 3, capitalised: 4, upper: 5 } as const;

/** Where a fact lies in a word's entry: in which number, from which bit, and in how many bits. */
export type BitField = readonly [number: number, shift: number, bits: number];

export const ENTRY_WIDTH = 2;
export const CLASS_FIELDS: readonly BitField[] = [
  [1, 0, 6],
  [1, 6, 8],
  [0, 0, 10],
  [1, 14, 12],
];
export const CASING_FIELD: BitField = [1, 26, 3];
export const RARITY_FIELD: BitField = [1, 29, 3];

/**
 * Classes of words that are used alike, at several levels from coarse to fine. Letter case is ignored.
 *
 * @example
 * similar.nameOf(2, similar.classOf("BOSTON", 2)) // the name of a city
 */
export class SimilarWords {
  readonly #names: SimilarWordsHeader["names"];
  readonly #table: WordTable;

  constructor(bytes: Uint8Array) {
    const { header, tables } = readWeights<SimilarWordsHeader>(bytes);
    this.#names = header.names;
    this.#table = new WordTable(tables[0]!, ENTRY_WIDTH);
  }

  /** The word's class at a level, or -1 for an unknown word. */
  classOf(word: string, level: number): number {
    return this.classAt(this.find(word.toLowerCase()), level);
  }

  /** A common word that is typical of a class. No two classes share a name, even at different levels. */
  nameOf(level: number, wordClass: number): string {
    return this.#names[level]![wordClass]!;
  }

  /** The entry of a lower-case word, or -1: one search serves all the methods that end in `At`. */
  find(lowerCase: string): number {
    const entry = this.#table.find(lowerCase);
    return this.#table.entries[entry] === 0 ? -1 : entry;
  }

  classAt(entry: number, level: number): number {
    return entry < 0 ? -1 : this.#read(entry, CLASS_FIELDS[level]!);
  }

  /** One of `Casing`. */
  casingAt(entry: number): number {
    return entry < 0 ? Casing.unknown : this.#read(entry, CASING_FIELD);
  }

  /** From 0 for the 2,000 commonest words, one more for each doubling of the rank, to 7; 8 for an unknown word. */
  rarityAt(entry: number): number {
    return entry < 0 ? 8 : this.#read(entry, RARITY_FIELD);
  }

  #read(entry: number, field: BitField): number {
    return (this.#table.entries[entry + field[0]]! >>> field[1]) & ((1 << field[2]) - 1);
  }
}

/** An entry's data is how common the word is as a first name, then as a last name, in this many bits each. */
export const COMMONNESS_BITS = 2;
const COMMONNESS_MASK = (1 << COMMONNESS_BITS) - 1;

/**
 * The first and last names of the 1990 US Census. Letter case is ignored. Each method gives 0 for a word that is not
 * such a name, and otherwise 1 (rare), 2 or 3 (common).
 */
export class CensusNames {
  readonly #table: WordTable;

  constructor(bytes: Uint8Array) {
    this.#table = new WordTable(readWeights(bytes).tables[0]!, 1);
  }

  firstName(word: string): number {
    return this.#data(word) & COMMONNESS_MASK;
  }

  lastName(word: string): number {
    return (this.#data(word) >> COMMONNESS_BITS) & COMMONNESS_MASK;
  }

  #data(word: string): number {
    return this.#table.entries[this.#table.find(word.toLowerCase())]!;
  }
}
