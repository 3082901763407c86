import { InputError } from "../text/input-error.js";

/** Gives the bytes of a file in the package's `weights/` folder, after gunzipping them. */
export type LoadWeights = (file: string) => Uint8Array;

export const WEIGHTS_FILES = {
  similarWords: "similar-words.bin.gz",
  fixedVectors: "fixed-vectors.bin.gz",
  censusNames: "census-names.bin.gz",
  names: "names.bin.gz",
  syntax: "syntax.bin.gz",
} as const;

/** "GLW1" read as a little-endian number. */
export const WEIGHTS_MAGIC = 0x31574c47;

/** A JSON header, and tables that are used where they lie, so that loading builds nothing. */
export interface Weights<Header> {
  readonly header: Header;
  readonly tables: readonly Int32Array[];
}

/**
 * The layout is 32-bit words: the magic number, the count of sections, each section's length in words, then the
 * sections. The first section is the header, padded with spaces.
 */
export function readWeights<Header>(bytes: Uint8Array): Weights<Header> {
  const aligned = bytes.byteOffset % 4 === 0 ? bytes : new Uint8Array(bytes);
  const words = new Int32Array(aligned.buffer, aligned.byteOffset, aligned.length >> 2);
  if (words[0] !== WEIGHTS_MAGIC) throw damaged();
  let end = 2 + words[1]!;
  const [header, ...tables] = Array.from(words.subarray(2, end), (length) => {
    end += length;
    return words.subarray(end - length, end);
  });
  if (end !== words.length) throw damaged();
  return { header: JSON.parse(new TextDecoder().decode(header)) as Header, tables };
}

function damaged(): InputError {
  return new InputError("damaged-weights", {
    problem: "A file of English weights is damaged, still compressed, or from another version.",
    fix: "Gunzip it first if you load it yourself; otherwise install Gleanery again.",
  });
}

/** FNV-1a over UTF-16 units. Every shipped weight is stored under these hashes: to change them is to retrain. */
export function hashText(text: string, seed = 0x811c9dc5): number {
  let hash = seed;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return mix(hash, text.length);
}

/** One hash for a pair of numbers, in which their order counts. */
export function mix(first: number, second: number): number {
  const product = Math.imul(Math.imul(first, 0x2c1b3c6d) + second, 0x9e3779b1);
  return product ^ (product >>> 15);
}
