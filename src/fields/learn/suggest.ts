import { PairMap } from "../../numeric/pair-map.js";
import { DIGITS, LETTERS, shapeOf } from "../../text/classes/spelling.js";
import { compareDocuments, type Document, type TaggedDocument } from "../../text/document.js";
import { LINE_GAP, Tokens } from "../../text/tokens.js";
import { createFinder } from "../extractor.js";
import type { Finder } from "../finder.js";
import type { FieldModel } from "../model.js";
import { learn } from "./index.js";
import type { LearnOptions } from "./learner.js";

export interface SuggestOptions extends LearnOptions {
  /** A model already learned from the examples, which saves learning one. */
  readonly model?: FieldModel | undefined;
}

/** Even where the model sees no value, it may be missing one. */
const LEAST_STAKE = 0.05;
/** The share of a word's worth that is left after each example that has it. */
const LEFT_ONCE_SHOWN = 0.4;
/** A document is a near-copy, and worth less, when under this share of its contents is new. */
const NEAR_COPY = 0.1;
/** 0 would favour the longest documents, and 1 the shortest. */
const LENGTH_POWER = 0.35;

/** What a document could teach: each of its words and local forms, with how much is at stake where it stands. */
type Contents = ReadonlyMap<number, number>;

/** Numbers the words, and the runs of three shapes, of many texts. */
class ContentReader {
  readonly #tokens = new Tokens();
  readonly #numbers = new PairMap();
  readonly #shapeNumbers = new Map<string, number>();
  readonly #words: { readonly shape: number; readonly isLetters: boolean }[] = [];

  constructor(readonly finder: Finder | undefined) {}

  read(document: Document): Contents {
    const { count, words, gaps, vocabulary } = this.#tokens.read(document.text);
    for (const word of vocabulary.words.slice(this.#words.length)) {
      const shape = DIGITS.test(word) ? `9${Math.min(6, word.length)}` : shapeOf(word);
      if (!this.#shapeNumbers.has(shape)) this.#shapeNumbers.set(shape, this.#shapeNumbers.size + 1);
      this.#words.push({ shape: this.#shapeNumbers.get(shape)!, isLetters: LETTERS.test(word) });
    }
    const stakes = this.#stakes(document);
    const shapeAt = (token: number): number => (token < 0 || token >= count ? 0 : this.#words[words[token]!]!.shape);
    const contents = new Map<number, number>();
    const add = (item: number, stake: number): void =>
      void contents.set(item, Math.max(stake, contents.get(item) ?? 0));
    for (let token = 0; token < count; token++) {
      if (this.#words[words[token]!]!.isLetters)
        add(this.#numbers.intern(-1, vocabulary.folded(words[token]!)), stakes[token]!);
      const before = gaps[token]! >= LINE_GAP ? 0 : shapeAt(token - 1);
      add(this.#numbers.intern(this.#numbers.intern(-2 - before, shapeAt(token)), shapeAt(token + 1)), stakes[token]!);
    }
    return contents;
  }

  /** For each token, how likely it is to be in or beside a value that the model is unsure of. */
  #stakes(document: Document): Float32Array {
    const stakes = new Float32Array(this.#tokens.count).fill(this.finder ? LEAST_STAKE : 1);
    for (const candidate of this.finder?.weigh(document) ?? []) {
      const [first, after] = this.#tokens.covering(candidate);
      const stake = candidate.probability * (1 - candidate.probability);
      for (let token = Math.max(0, first - 1); token < Math.min(stakes.length, after + 1); token++)
        stakes[token]! += stake;
    }
    return stakes;
  }
}

/**
 * The documents most worth tagging next, the best first.
 *
 * A word or form is worth what is at stake on it in the other documents, so typical ones count most. Each example or
 * earlier choice that has it cuts that worth, so near-copies count little. A document's worth is that of its contents,
 * divided by a root of their number, so that length alone does not win.
 *
 * @example
 * suggest(documents, [], 5).map(({ id }) => id) // five ids to start with
 */
export function suggest<D extends Document>(
  documents: readonly D[],
  examples: readonly TaggedDocument[],
  count: number,
  options: SuggestOptions = {},
): D[] {
  const exampleIds = new Set(examples.map(({ id, text }) => `${id}\n${text}`));
  const pile = documents.filter(({ id, text }) => !exampleIds.has(`${id}\n${text}`)).sort(compareDocuments);
  const hasTags = examples.some(({ spans, alternatives }) => spans.length > 0 || alternatives?.length);
  const model =
    options.model ?? (hasTags ? learn(examples, pile, { ...options, method: "weighted", quick: true }) : undefined);
  const reader = new ContentReader(model && createFinder(model, options.knowledge));
  const contents = pile.map((document) => reader.read(document));
  const atStake: number[] = [];
  for (const own of contents) for (const [item, stake] of own) atStake[item] = (atStake[item] ?? 0) + stake;
  const shown: number[] = [];
  const show = (own: Contents): void => {
    for (const item of own.keys()) shown[item] = (shown[item] ?? 0) + 1;
  };
  for (const example of examples) show(reader.read(example));
  const worthOf = (own: Contents): number => {
    let worth = 0;
    let fresh = 0;
    for (const item of own.keys()) if (!shown[item]) fresh++;
    for (const [item, stake] of own)
      worth += Math.sqrt(stake) * Math.max(0, atStake[item]! - stake) * LEFT_ONCE_SHOWN ** (shown[item] ?? 0);
    return (worth * Math.min(1, 0.05 + fresh / (NEAR_COPY * own.size + 1))) / (own.size + 1) ** LENGTH_POWER;
  };
  // Worth only falls as choices are made, so a document whose fresh worth tops all the stale ones is the best.
  const queue = contents.map((own, index) => ({ index, worth: worthOf(own) }));
  const chosen: D[] = [];
  while (chosen.length < Math.min(count, pile.length)) {
    queue.sort((a, b) => b.worth - a.worth || a.index - b.index);
    let best = 0;
    for (let n = 0; n < queue.length && (n === 0 || queue[n]!.worth > queue[best]!.worth); n++) {
      queue[n]!.worth = worthOf(contents[queue[n]!.index]!);
      if (queue[n]!.worth > queue[best]!.worth) best = n;
    }
    const { index } = queue.splice(best, 1)[0]!;
    show(contents[index]!);
    chosen.push(pile[index]!);
  }
  return chosen;
}
