import { type TokenSplit, type Tokens, wordsOf } from "../tokens.js";
import { fold } from "../vocabulary.js";

interface Branch {
  readonly next: Map<string, Branch>;
  isEntry: boolean;
}

/** Finds a list's words and phrases among tokens, in any letter case and spacing. */
export class Phrases {
  readonly #root: Branch = { next: new Map(), isEntry: false };

  /** With `cuts`, an entry is found both where it is parted as it would be alone, and where it is not parted. */
  constructor(entries: readonly string[], cuts?: readonly TokenSplit[]) {
    const parted = cuts ? entries.map((entry) => wordsOf(entry, cuts)) : [];
    for (const words of [...entries.map((entry) => wordsOf(entry)), ...parted]) {
      let branch = this.#root;
      for (const word of words.map(fold)) {
        if (!branch.next.has(word)) branch.next.set(word, { next: new Map(), isEntry: false });
        branch = branch.next.get(word)!;
      }
      branch.isEntry = true;
    }
  }

  /** The token after the longest entry that starts at `first` and ends by `limit`; `first` itself if none does. */
  longestFrom(tokens: Tokens, first: number, limit: number = tokens.count): number {
    let after = first;
    let branch: Branch | undefined = this.#root;
    for (let token = first; branch && token < limit; token++) {
      branch = branch.next.get(fold(tokens.word(token)));
      if (branch?.isEntry) after = token + 1;
    }
    return after;
  }
}
