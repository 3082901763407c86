import type { CensusNames, SimilarWords } from "../lexicon.js";
import { splitChunk } from "./split-chunk.js";
import { Word } from "./word.js";

/** A text as words. Word `n` is `text.slice(starts[n], ends[n])`, though its letter case may have been restored. */
export interface Words {
  readonly text: string;
  readonly words: Word[];
  readonly starts: number[];
  readonly ends: number[];
}

/** The caches start again at this size, about 50 MB, so that memory does not grow with the input. */
const MAX_CACHED = 100_000;
const MAX_CACHED_LENGTH = 40;

/** Splits texts into words, and remembers each run of characters that it has split before. */
export class WordReader {
  readonly #similar: SimilarWords;
  readonly #census: CensusNames;
  readonly #words = new Map<string, Word>();
  readonly #chunks = new Map<string, readonly Word[]>();

  constructor(similar: SimilarWords, census: CensusNames) {
    this.#similar = similar;
    this.#census = census;
  }

  read(text: string): Words {
    const words: Word[] = [];
    const starts: number[] = [];
    const ends: number[] = [];
    for (let at = 0; at < text.length; at++) {
      let start = at;
      while (at < text.length && !isSpace(text.charCodeAt(at))) at++;
      if (at === start) continue;
      const chunk = text.slice(start, at);
      const pieces = this.#chunks.get(chunk) ?? this.#split(chunk);
      for (let piece = 0; piece < pieces.length; piece++) {
        words.push(pieces[piece]!);
        starts.push(start);
        start += pieces[piece]!.text.length;
        ends.push(start);
      }
    }
    return { text, words, starts, ends };
  }

  word(spelling: string): Word {
    let word = this.#words.get(spelling);
    if (word === undefined) {
      word = new Word(spelling, this.#similar, this.#census);
      remember(this.#words, spelling, word);
    }
    return word;
  }

  #split(chunk: string): readonly Word[] {
    // A slice keeps its whole text alive; this copy does not.
    const copy = ` ${chunk}`.slice(1);
    const pieces = splitChunk(copy).map((piece) => this.word(piece));
    remember(this.#chunks, copy, pieces);
    return pieces;
  }
}

function remember<Value>(cache: Map<string, Value>, key: string, value: Value): void {
  if (cache.size >= MAX_CACHED) cache.clear();
  // Long numbers, such as ids, would fill the cache and never come again.
  if (key.length <= MAX_CACHED_LENGTH && !/\d{5}/.test(key)) cache.set(key, value);
}

/** Control characters count as space. */
function isSpace(unit: number): boolean {
  return unit <= 0x20 || (unit >= 0x7f && (unit <= 0xa0 || unit === 0x200b || /\s/.test(String.fromCharCode(unit))));
}
