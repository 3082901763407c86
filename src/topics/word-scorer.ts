import { countEach } from "../numeric/arrays.js";
import { softmax } from "./chances.js";
import { type TopicModel, topicWeight, type WordRow } from "./model.js";
import { wordWeight } from "./words.js";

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
