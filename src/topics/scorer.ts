import { indexOfGreatest, softmax, sum } from "../numeric/arrays.js";
import { InputError } from "../text/input-error.js";
import { type TopicModel, topicWeight, type WordRow } from "./model.js";
import { countWords, wordWeight } from "./words.js";

/** Turns scores, which were fitted to 0 and 1, into chances. Tuned for log loss on four news corpora. */
const SHARPNESS = 7;
/** Below 1, since the fit shrinks the scores of unseen documents. A lone topic wins with half of it. */
const NONE_SCORE = 0.75;
/** The score from which a document has a topic besides its first. Tuned on Reuters, and on texts joined in pairs. */
const FURTHER_SCORE = 0.42;

/** A text of whose words the model knows no more than this share is in another language, and its vector decides alone. */
const LEAST_KNOWN = 0.5;

export interface Decision {
  /** The likeliest first. Empty where no topic fits. */
  readonly topics: readonly string[];
  /** The chance that the first is right or, without topics, that there is none. */
  readonly confidence: number;
}

/** Applies a model's linear part: the weights of words and, where it has them, of the encoder's dimensions. */
export class TopicScorer {
  readonly #model: TopicModel;
  readonly #rows: ReadonlyMap<string, WordRow>;

  constructor(model: TopicModel) {
    this.#model = model;
    this.#rows = new Map(model.words.map((row) => [row[0], row]));
  }

  /** `words` are stems or lemmas, as the model's are. */
  decide(words: readonly string[], vector?: Float32Array): Decision {
    const { topics, closed } = this.#model;
    const scores = this.#scores(words, vector);
    // What the topics leave unexplained speaks for none, so that a text unlike any seen before gets no topic.
    const all = closed ? scores : Float64Array.of(...scores, NONE_SCORE - sum(scores));
    const best = indexOfGreatest(all);
    const further = [...topics.keys()]
      .filter((topic) => best < topics.length && topic !== best && scores[topic]! >= FURTHER_SCORE)
      .sort((a, b) => scores[b]! - scores[a]!);
    // A topic that the document has too is no rival of the first.
    const chances = softmax(all.map((score, topic) => (further.includes(topic) ? -Infinity : SHARPNESS * score)));
    return { topics: [best, ...further].flatMap((topic) => topics[topic] ?? []), confidence: chances[best]! };
  }

  #scores(words: readonly string[], vector: Float32Array | undefined): Float64Array {
    const { topics, stemmed = false, encoder, dimensions } = this.#model;
    const scores = new Float64Array(topics.length);
    const counts = countWords(words, stemmed);
    let [squares, known] = [0, 0];
    for (const [word, count] of counts) {
      const row = this.#rows.get(word);
      if (!row) continue;
      const weight = wordWeight(count, row[1]);
      squares += weight ** 2;
      known++;
      for (let topic = 0; topic < topics.length; topic++) scores[topic]! += weight * topicWeight(row, topic);
    }
    const byWords = scores.map((score) => score / (Math.sqrt(squares) || 1));
    if (!dimensions) return byWords;
    if (vector?.length !== dimensions.length) {
      const problem = `The model was learned with the encoder "${encoder?.name}".`;
      throw new InputError("needs-vector", {
        problem,
        fix: 'Give each text its sentence vector, as "vector".',
      });
    }
    const byVector = (column: number): number =>
      vector.reduce((total, value, at) => total + value * dimensions[at]![column]!, 0);
    const isKnown = known > LEAST_KNOWN * counts.size;
    return byWords.map((score, topic) => (isKnown ? score + byVector(topic) : byVector(topics.length + topic)));
  }
}
