import { eng as englishStopWords } from "stopword";
import type { Parse } from "../english/analysis.js";
import { countEach, softmax } from "../numeric/arrays.js";
import { fold } from "../text/vocabulary.js";
import { type TopicModel, topicWeight, type WordRow } from "./model.js";

/** Going by word class leaves out the stop words and numbers of any language that arrives as CoNLL-U. */
const CONTENT_CLASSES: ReadonlySet<string> = new Set(["NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"]);
const STOP_WORDS: ReadonlySet<string> = new Set([...englishStopWords, "say", "will", "not", "its", "it's"]);
const WORD = /\p{L}[\p{L}\p{M}\p{N}]*/gu;

/** The word view of a document: its lemmas in lower case, without stop words and numbers. */
export function contentWords(parse: Parse): string[] {
  const words: string[] = [];
  for (const { lemma, pos } of parse.tokens) {
    if (!CONTENT_CLASSES.has(pos)) continue;
    for (const word of fold(lemma).match(WORD) ?? []) if (!STOP_WORDS.has(word)) words.push(word);
  }
  return words;
}

/** A word's weight in a document, before the document is scaled to length 1: (1 + ln count) · rarity. */
export function wordWeight(count: number, rarity: number): number {
  return (1 + Math.log(count)) * rarity;
}

/** Turns scores, which were fitted to 0 and 1, into chances. Tuned for log loss on four news corpora. */
const SHARPNESS = 7;
/** Below 1, since the fit shrinks the scores of unseen documents. A lone topic wins with half of it. */
const NONE_SCORE = 0.75;

/** Applies a model's word weights. */
export class WordScorer {
  readonly #model: TopicModel;
  readonly #rows: ReadonlyMap<string, WordRow>;

  constructor(model: TopicModel) {
    this.#model = model;
    this.#rows = new Map(model.words.map((row) => [row[0], row]));
  }

  /** The chance of each topic and then, unless the model is closed, of none. */
  chances(words: readonly string[]): Float64Array {
    const { topics, closed } = this.#model;
    const scores = new Float64Array(topics.length + (closed ? 0 : 1));
    let squares = 0;
    for (const [word, count] of countEach(words)) {
      const row = this.#rows.get(word);
      if (!row) continue;
      const weight = wordWeight(count, row[1]);
      squares += weight ** 2;
      for (let topic = 0; topic < topics.length; topic++) scores[topic]! += weight * topicWeight(row, topic);
    }
    const scaled = scores.map((score) => score / (Math.sqrt(squares) || 1));
    // What the topics leave unexplained speaks for none, so that a text unlike any seen before gets no topic.
    if (!closed) scaled[topics.length] = NONE_SCORE - scaled.reduce((total, score) => total + score);
    return softmax(scaled.map((score) => SHARPNESS * score));
  }
}
