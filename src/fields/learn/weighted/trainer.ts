import { withRoom } from "../../../numeric/arrays.js";
import { shuffled } from "../../../numeric/random.js";
import { LETTERS } from "../../../text/classes/spelling.js";
import type { Beam } from "../../model.js";
import { Decoder } from "../../weighted/decoder.js";
import { Chooser, type Segments } from "../../weighted/segments.js";
import type { TrainingContext } from "./context.js";
import type { Matches } from "./features.js";
import { type Instance, inPieces, sameTokenSpan, type TokenSpan, tokensOverlap } from "./instance.js";
import { firstPriors, type LearnedPrior, PriorSteps } from "./priors.js";
import { SETTINGS } from "./settings.js";
import { DropoutMask, Weights } from "./weights.js";

export interface Schedule {
  readonly epochs: number;
  readonly rate: number;
  /** The share of the patterns that each step sees. Leaving most out makes every one of them carry weight. */
  readonly keep: number;
}

/** Fits a semi-Markov conditional random field by stochastic gradient ascent on the likelihood, with dropout. */
export class Trainer {
  readonly weights: Weights;
  readonly priors: LearnedPrior[];
  readonly context: TrainingContext;
  /** The beam of its guesses and answers. */
  beam: Beam = SETTINGS.beams.usual;
  readonly #priorSteps: PriorSteps;
  readonly #ordered: Decoder;
  readonly #unordered: Decoder;
  /** The fields whose priors have changed since that was last used. */
  readonly #isStale: Uint8Array;
  /** For each field, how much an unknown stretch counts as no value. */
  readonly #doubts: readonly number[];
  readonly #mask = new DropoutMask();
  #gradient = new Float32Array(0);

  constructor(context: TrainingContext, instances: readonly Instance[]) {
    const { layers } = context;
    this.context = context;
    this.weights = new Weights(context);
    this.priors = firstPriors(context, instances, this.weights.bias);
    this.#priorSteps = new PriorSteps(this.priors);
    this.#ordered = new Decoder(this.priors, SETTINGS.beams.training, (from, to, touching, probability) =>
      this.#priorSteps.order(from, to, touching, -probability),
    );
    this.#unordered = new Decoder(this.priors, SETTINGS.beams.training);
    this.#isStale = new Uint8Array(layers.length);
    // With no document that shows where a field is not, nothing else would stop it from taking every stretch.
    this.#doubts = layers.map((_, field) => (instances.every(({ isOpen }) => isOpen?.[field]) ? 0.1 : 0));
  }

  /** The rate holds for the first half of the steps, and then falls evenly to nothing. */
  train(instances: readonly Instance[], { epochs, rate, keep }: Schedule): void {
    const pieces = instances.flatMap(inPieces);
    const steps = epochs * pieces.length;
    const share = this.context.uses("dropout") ? keep : 1;
    for (let epoch = 0, step = 0; epoch < epochs; epoch++) {
      for (const instance of shuffled(pieces, this.context.random)) {
        this.#learn(instance, rate * Math.min(1, (2 * (steps - step++)) / steps), share);
      }
    }
  }

  /** A document's scores, laid out position after position. They hold until the next call. */
  score(matches: Matches, keep = 1): Float32Array {
    this.context.onWork(matches.tokenCount);
    return this.weights.score(this.#mask.take(matches, keep, this.context.random));
  }

  /** Stops the priors from doubting a document in which a field has no value. */
  allowNoValues(): void {
    for (const { counts } of this.priors) counts[0] = Math.max(counts[0]!, counts[1]!);
  }

  /** For each score, what the instance has less what the model expects. It holds until the next call. */
  gradientFor(instance: Instance, keep = 1, withPriors = false): Float32Array {
    const { tokenCount } = instance;
    const { width } = this.weights;
    const scores = this.score(instance, keep);
    this.#gradient = withRoom(this.#gradient, (tokenCount + 1) * width).fill(0, 0, (tokenCount + 1) * width);
    const decoder = withPriors ? this.#ordered : this.#unordered;
    if (!withPriors && this.#isStale.includes(1)) {
      decoder.readPriors(this.#isStale);
      this.#isStale.fill(0);
    }
    const { count, fields, firsts, afters, probabilities } = decoder.decode(scores, tokenCount, width);
    for (let n = 0; n < count; n++) {
      const [field, first, after, probability] = [fields[n]!, firsts[n]!, afters[n]!, probabilities[n]!];
      const belief = instance.isOpen?.[field] ? this.#beliefAgainst(instance, { field, first, after, probability }) : 1;
      this.#add(field, first, after, -probability * belief, withPriors);
    }
    for (const { field, first, after, probability } of instance.values)
      this.#add(field, first, after, probability, withPriors);
    return this.#gradient;
  }

  #learn(instance: Instance, rate: number, keep: number): void {
    this.weights.update(this.#mask, this.gradientFor(instance, keep, instance.isWhole), rate);
    if (!instance.isWhole) return;
    this.#priorSteps.reading(instance.values);
    this.#priorSteps.apply(rate);
    const { isChanged } = this.#priorSteps;
    this.#ordered.readPriors(isChanged);
    for (let field = 0; field < isChanged.length; field++) this.#isStale[field]! |= isChanged[field]!;
    isChanged.fill(0);
  }

  /**
   * How far a partly tagged document speaks against a span. It does fully if the span is rejected or collides with a tag,
   * and not at all if the span follows the same word, or the same word and mark, as a tag does.
   */
  #beliefAgainst({ values, words, rejected = [] }: Instance, span: TokenSpan): number {
    const { layer } = this.priors[span.field]!;
    if (values.some((value) => tokensOverlap(value, span) && this.priors[value.field]!.layer === layer)) return 1;
    if (rejected.some((other) => sameTokenSpan(other, span))) return 1;
    const { foldedWords } = this.context.space.table.tokens.vocabulary;
    const reach = LETTERS.test(foldedWords[words[span.first - 1]!] ?? "") ? [1] : [1, 2];
    const isAlike = ({ field, first }: TokenSpan): boolean =>
      field === span.field && reach.every((back) => words[first - back] === words[span.first - back]);
    return values.some(isAlike) ? 0 : this.#doubts[span.field]!;
  }

  #add(field: number, first: number, after: number, amount: number, withPriors: boolean): void {
    const gradient = this.#gradient;
    const { width } = this.weights;
    const fieldCount = this.priors.length;
    const shared = 3 * fieldCount;
    gradient[first * width + field]! += amount;
    gradient[first * width + shared]! += amount;
    for (let at = first * width; at < after * width; at += width) {
      gradient[at + fieldCount + field]! += amount;
      gradient[at + shared + 1]! += amount;
    }
    gradient[after * width + 2 * fieldCount + field]! += amount;
    gradient[after * width + shared + 2]! += amount;
    if (withPriors) this.#priorSteps.length(field, after - first, amount);
  }
}

function spanAt({ fields, firsts, afters, probabilities }: Segments, n: number): TokenSpan {
  return { field: fields[n]!, first: firsts[n]!, after: afters[n]!, probability: Math.min(1, probabilities[n]!) };
}

function decodeEach(
  trainer: Trainer,
  documents: readonly Matches[],
  spansOf: (segments: Segments) => TokenSpan[],
): TokenSpan[][] {
  const decoder = new Decoder(trainer.priors, trainer.beam);
  return documents.map((matches) => {
    const segments = decoder.decode(trainer.score(matches), matches.tokenCount, trainer.weights.width);
    return spansOf(decoder.rescore(segments, (token) => matches.words[token]!));
  });
}

/** Every value that a model under training finds possible in each document. */
export function guess(trainer: Trainer, documents: readonly Matches[]): TokenSpan[][] {
  return decodeEach(trainer, documents, (segments) =>
    Array.from({ length: segments.count }, (_, n) => spanAt(segments, n)),
  );
}

/** The values that it would give, in reading order. */
export function answers(trainer: Trainer, documents: readonly Matches[]): TokenSpan[][] {
  const { layers } = trainer.context;
  const chooser = new Chooser(SETTINGS.threshold, (a, b) => layers[a] !== layers[b]);
  return decodeEach(trainer, documents, (segments) => chooser.choose(segments).map((n) => spanAt(segments, n)));
}
