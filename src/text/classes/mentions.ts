import { withRoom } from "../../numeric/arrays.js";
import { SYMBOL, type Tokens } from "../tokens.js";
import { doubling } from "./layout.js";
import type { ClassDefinition, ClassTable, PlaceClass } from "./token-class.js";

/** Where else one text has each token's word. */
class Mentions {
  /** For each token, the first that has its word. */
  firsts = new Int32Array(0);
  /** For each of those first tokens, how many have its word. */
  counts = new Int32Array(0);
  #text: string | undefined;
  /** For each word of the text, its first token. Other items are left from earlier texts. */
  #firstOfWord = new Int32Array(0);
  #words = new Int32Array(0);

  read({ text, count, words, vocabulary }: Tokens): this {
    if (text === this.#text) return this;
    this.#text = text;
    this.firsts = withRoom(this.firsts, count);
    this.counts = withRoom(this.counts, count);
    this.#words = withRoom(this.#words, count);
    this.#firstOfWord = withRoom(this.#firstOfWord, vocabulary.words.length);
    const { firsts, counts } = this;
    const [folded, firstOfWord] = [this.#words, this.#firstOfWord];
    for (let token = count - 1; token >= 0; token--) {
      folded[token] = vocabulary.folded(words[token]!);
      firstOfWord[folded[token]!] = token;
      counts[token] = 0;
    }
    for (let token = 0; token < count; token++) {
      firsts[token] = firstOfWord[folded[token]!]!;
      counts[firsts[token]!]!++;
    }
    return this;
  }
}

/** The classes share one for each reader's tokens. */
const mentions = new WeakMap<Tokens, Mentions>();

function byMentions(
  about: string,
  values: readonly string[],
  markAll: (found: Mentions, marks: Int32Array, count: number) => void,
): ClassDefinition {
  const mark: PlaceClass["mark"] = (tokens, marks) => {
    if (!mentions.has(tokens)) mentions.set(tokens, new Mentions());
    const { count, kinds } = tokens;
    markAll(mentions.get(tokens)!.read(tokens), marks, count);
    // Without a branch, which would often be mispredicted: all bits set is -1.
    for (let token = 0; token < count; token++) marks[token]! |= -Number(kinds[token] === SYMBOL);
  };
  return { about, values, create: () => ({ values, mark }) };
}

const PLACES = ["1", "2", "3-4", "5-8", "9-16", "17-32", "33-64", "65+"];

/** The classes that follow from where else the document has the same word, in any letter case. */
export const MENTION_CLASSES: ClassTable = {
  mention: byMentions(
    "which mention of its word it is",
    ["only", "first", "later"],
    ({ firsts, counts }, marks, count) => {
      for (let token = 0; token < count; token++)
        marks[token] = Number(counts[firsts[token]!]! > 1) + Number(firsts[token] !== token);
    },
  ),
  "first-seen": byMentions("at which token the document first has its word", PLACES, ({ firsts }, marks, count) => {
    for (let token = 0; token < count; token++)
      marks[token] = Math.min(doubling(firsts[token]! + 1), PLACES.length - 1);
  }),
};
