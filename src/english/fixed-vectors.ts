import { readWeights } from "./weights-file.js";

export interface FixedVectorsHeader {
  readonly dimensions: number;
  /** In the order of their vectors, with a space between them. One that goes on from another starts with `##`. */
  readonly pieces: string;
}

const LONGEST_PIECE = 18;
/** A longer run of letters is no word. */
const LONGEST_WORD = 30;

/** One vector for each English word, whatever its context: the sum of those of its pieces, as WordPiece cuts it. */
export class FixedVectors {
  readonly dimensions: number;
  readonly #rows = new Map<string, number>();
  readonly #values: Int8Array;

  constructor(bytes: Uint8Array) {
    const { header, tables } = readWeights<FixedVectorsHeader>(bytes);
    const { buffer, byteOffset, byteLength } = tables[0]!;
    this.dimensions = header.dimensions;
    this.#values = new Int8Array(buffer, byteOffset, byteLength);
    for (const piece of header.pieces.split(" ")) this.#rows.set(piece, this.#rows.size);
  }

  /** Writes a lower-case word's vector, of length 1. False if it has none. */
  write(word: string, vector: Float32Array): boolean {
    if (word === "" || word.length > LONGEST_WORD) return false;
    const { dimensions } = this;
    const values = this.#values;
    vector.fill(0);
    for (let start = 0; start < word.length; ) {
      let end = Math.min(word.length, start + LONGEST_PIECE) + 1;
      let row: number | undefined;
      while (row === undefined && --end > start) row = this.#rows.get((start > 0 ? "##" : "") + word.slice(start, end));
      if (row === undefined) return false;
      for (let n = 0; n < dimensions; n++) vector[n]! += values[row * dimensions + n]!;
      start = end;
    }
    let squares = 0;
    for (let n = 0; n < dimensions; n++) squares += vector[n]! ** 2;
    const scale = 1 / Math.sqrt(squares || 1);
    for (let n = 0; n < dimensions; n++) vector[n]! *= scale;
    return true;
  }
}
