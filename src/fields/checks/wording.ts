// Tells a document of another kind than the examples, by the words that those share. Untagged documents have no say in
// it, since any number of them may be of that other kind.

import * as z from "zod/mini";
import { countEach, sum, toHundredths } from "../../numeric/arrays.js";
import type { Document, TaggedDocument } from "../../text/document.js";
import { DIGIT, SYMBOL, type Tokens, tokenise } from "../../text/tokens.js";
import { EMPTY_HASH, hashUnit, type Vocabulary } from "../../text/vocabulary.js";

export interface UsualWording {
  /** The hash of each word that several examples have, and how many more than one have it. */
  readonly words: readonly (readonly [hash: number, weight: number])[];
  /** A document is unlike the examples if it has less of those words' weight than this, */
  readonly leastCoverage: number;
  /** or if they make less of its own words than this, */
  readonly leastDensity: number;
  /** or, where the examples are only a few words long, if it has more tokens than this. */
  readonly mostTokens?: number | undefined;
}

export const wordingSchema = z.strictObject({
  words: z.array(z.tuple([z.int32(), z.number().check(z.gt(0))])),
  leastCoverage: z.number(),
  leastDensity: z.number(),
  mostTokens: z.optional(z.int()),
});

/** Only a document's opening is read, so that the cost does not grow with it. */
const OPENING_TOKENS = 400;
const MOST_WORDS = 300;
const MOST_EXAMPLES = 30;
/** A text with fewer different words than this can be unusual by chance. */
const FEWEST_WORDS = 20;

/** Long words say more than "a" and "the", which all kinds of documents have. */
function worthOf(word: string): number {
  return Math.min(word.length, 6) ** 2;
}

function hashOf(word: string): number {
  let hash = EMPTY_HASH;
  for (let at = 0; at < word.length; at++) hash = hashUnit(hash, word.charCodeAt(at));
  return hash;
}

function isWord({ kinds }: Tokens, token: number): boolean {
  return kinds[token] !== DIGIT && kinds[token] !== SYMBOL;
}

export function openingTokens({ text }: Document): Tokens {
  return tokenise(text.slice(0, 20 * OPENING_TOKENS));
}

function openingWords(tokens: Tokens): Set<string> {
  const words = new Set<string>();
  for (let token = 0; token < Math.min(tokens.count, OPENING_TOKENS); token++)
    if (isWord(tokens, token)) words.add(tokens.vocabulary.foldedWords[tokens.words[token]!]!);
  return words;
}

function sharedWords(openings: readonly ReadonlySet<string>[]): UsualWording["words"] {
  return [...countEach(openings.flatMap((words) => [...words]))]
    .filter(([, count]) => count > 1 || openings.length === 1)
    .map(([word, count]) => [hashOf(word), Math.max(1, count - 1) * worthOf(word)] as const)
    .sort((a, b) => b[1] - a[1] || a[0] - b[0])
    .slice(0, MOST_WORDS);
}

/**
 * The limits come from how like the others each example is. They were tuned on eleven corpora of plain text, so that
 * about 2 in 100 documents of the same kind fall below them.
 */
export function usualWording(examples: readonly TaggedDocument[]): UsualWording {
  const step = Math.ceil(examples.length / MOST_EXAMPLES);
  const read = examples.filter((_, at) => at % step === 0).map(openingTokens);
  const openings = read.map(openingWords);
  const ascending = (numbers: number[]): number[] => numbers.sort((a, b) => a - b);
  const middle = read.length >> 1;
  if (read.length === 0) return { words: [], leastCoverage: 0, leastDensity: 0 };
  const words = sharedWords(openings);
  const others = (at: number): WordingMeter => new WordingMeter(sharedWords(openings.toSpliced(at, 1)));
  const likenesses = read.map((tokens, at) => others(at).measure(tokens));
  const coverages = ascending(likenesses.map(({ coverage }) => coverage));
  const least = coverages[0]!;
  if (ascending(openings.map(({ size }) => size))[middle]! < FEWEST_WORDS) {
    const longest = examples.reduce((most, { text }) => Math.max(most, tokenise(text.slice(0, 2000)).count), 0);
    const limits = { leastDensity: 0, mostTokens: Math.max(5 * longest, 3 * FEWEST_WORDS) };
    // Short texts share a wording only if they follow a template, as the lines of a log do.
    const hasTemplate = read.length > 2 && least >= 0.3;
    return hasTemplate
      ? { words, leastCoverage: toHundredths(least / 2), ...limits }
      : { words: [], leastCoverage: 0, ...limits };
  }
  // One example can't show which of its words are usual. Of a page of a long table, hardly any are.
  const isTable = examples[0]!.spans.some(({ item }) => item !== undefined);
  if (read.length === 1) return { words, leastCoverage: isTable ? 0.05 : 0.2, leastDensity: 0 };
  return {
    words,
    // Examples of one template have nearly all of it, so that a document with a fifth less is of another.
    leastCoverage: toHundredths(Math.max(Math.min(0.6 * coverages[middle]!, 0.8 * least), least - 0.2)),
    leastDensity: toHundredths(0.45 * ascending(likenesses.map(({ density }) => density))[middle]!),
  };
}

/** Measures texts against the usual words. It looks each word of a vocabulary up once. */
export class WordingMeter {
  readonly #weights: ReadonlyMap<number, number>;
  readonly #total: number;
  #vocabulary: Vocabulary | undefined;
  /** Three numbers for each word: its worth, its weight, and the last text that had it. */
  #known: number[] = [];
  #texts = 0;

  constructor(words: UsualWording["words"]) {
    this.#weights = new Map(words);
    this.#total = sum(this.#weights.values());
  }

  measure(tokens: Tokens): { coverage: number; density: number; words: number } {
    const { vocabulary } = tokens;
    if (vocabulary !== this.#vocabulary) [this.#vocabulary, this.#known] = [vocabulary, []];
    const known = this.#known;
    const text = ++this.#texts;
    let [words, worth, usualWorth, weight] = [0, 0, 0, 0];
    for (let token = 0, last = Math.min(tokens.count, OPENING_TOKENS); token < last; token++) {
      if (!isWord(tokens, token)) continue;
      const at = 3 * vocabulary.folded(tokens.words[token]!);
      while (known.length <= at) {
        const word = vocabulary.foldedWords[known.length / 3]!;
        known.push(worthOf(word), this.#weights.get(hashOf(word)) ?? 0, 0);
      }
      if (known[at + 2] === text) continue;
      known[at + 2] = text;
      words++;
      worth += known[at]!;
      weight += known[at + 1]!;
      if (known[at + 1]! > 0) usualWorth += known[at]!;
    }
    return { coverage: this.#total > 0 ? weight / this.#total : 1, density: worth > 0 ? usualWorth / worth : 0, words };
  }

  isUnlike(tokens: Tokens, { leastCoverage, leastDensity, mostTokens }: UsualWording): boolean {
    if (tokens.count > (mostTokens ?? tokens.count)) return true;
    if (this.#total === 0) return false;
    const { coverage, density, words } = this.measure(tokens);
    return coverage < leastCoverage || (density < leastDensity && words >= FEWEST_WORDS);
  }
}
