import { DATA_BITS, fingerprint, WordTable } from "../../src/english/lexicon.js";

/** The share of entries in use. Fuller tables take longer to say that a word is unknown. */
const LOAD = 0.7;

export function emptyTable(words: number, width: number): WordTable {
  return new WordTable(new Int32Array(Math.ceil(words / LOAD) * width), width);
}

/** Where the word's entry starts, after making one if it had none. */
export function enter(table: WordTable, lowerCase: string): number {
  const entry = table.find(lowerCase);
  table.entries[entry]! |= fingerprint(lowerCase) << DATA_BITS;
  return entry;
}
