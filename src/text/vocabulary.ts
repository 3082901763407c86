/** Mixes one UTF-16 unit into a word's hash (FNV-1a), which starts as `EMPTY_HASH`. */
export function hashUnit(hash: number, unit: number): number {
  return Math.imul(hash ^ unit, 0x01000193);
}

export const EMPTY_HASH: number = 0x811c9dc5 | 0;

/** The word of the places before a document's first token and after its last. It is written as the empty string. */
export const EDGE_WORD = 0;

/** A word as patterns compare it: letter case and the two ways to encode an accent make no difference. */
export function fold(word: string): string {
  return word.toLowerCase().normalize();
}

/** Numbers the distinct words of many texts, and makes a string only for a word that is new. */
export class Vocabulary {
  /** Each word as written, by its number. */
  readonly words: string[] = [""];
  /** The same words as `fold` gives them. */
  readonly foldedWords: string[] = [""];
  readonly #hashes: number[] = [EMPTY_HASH];
  readonly #folded: number[] = [];
  readonly #foldedNumbers = new Map<string, number>();
  /** Open addressing; 0 is a free slot. */
  #slots = new Int32Array(256);

  intern(text: string, start: number, end: number, hash: number): number {
    const mask = this.#slots.length - 1;
    let slot = (hash ^ (hash >>> 15)) & mask;
    for (let word = this.#slots[slot]!; word !== 0; word = this.#slots[slot]!) {
      if (this.#hashes[word] === hash && spells(this.words[word]!, text, start, end)) return word;
      slot = (slot + 1) & mask;
    }
    // A plain slice of a long word would keep its whole document in memory. Joining makes a copy.
    const word = this.words.push(` ${text.slice(start, end)}`.slice(1)) - 1;
    this.foldedWords.push(fold(this.words[word]!));
    this.#hashes.push(hash);
    this.#slots[slot] = word;
    if (2 * word > mask) this.#grow();
    return word;
  }

  numberOf(word: string): number {
    let hash = EMPTY_HASH;
    for (const character of word) hash = hashUnit(hash, character.codePointAt(0)!);
    return this.intern(word, 0, word.length, hash);
  }

  /** A number that all the spellings of a word share, whatever their letter case. */
  folded(word: number): number {
    while (this.#folded.length <= word) {
      const key = this.foldedWords[this.#folded.length]!;
      if (!this.#foldedNumbers.has(key)) this.#foldedNumbers.set(key, this.#folded.length);
      this.#folded.push(this.#foldedNumbers.get(key)!);
    }
    return this.#folded[word]!;
  }

  #grow(): void {
    const slots = new Int32Array(this.#slots.length * 4);
    const mask = slots.length - 1;
    for (let word = 1; word < this.#hashes.length; word++) {
      const hash = this.#hashes[word]!;
      let slot = (hash ^ (hash >>> 15)) & mask;
      while (slots[slot] !== 0) slot = (slot + 1) & mask;
      slots[slot] = word;
    }
    this.#slots = slots;
  }
}

function spells(word: string, text: string, start: number, end: number): boolean {
  if (word.length !== end - start) return false;
  for (let n = 0; n < word.length; n++) if (word.charCodeAt(n) !== text.charCodeAt(start + n)) return false;
  return true;
}
