import { sum, toHundredths } from "../../../numeric/arrays.js";
import type { FieldPrior } from "../../model.js";
import { mentionKey } from "../../weighted/rescore.js";
import type { TrainingContext } from "./context.js";
import type { Instance, TokenSpan } from "./instance.js";

export interface LearnedPrior extends FieldPrior {
  readonly lengths: number[];
  readonly after: number[];
  readonly rightAfter: number[];
  readonly counts: number[];
}

/** Values of this many tokens or more share one score for their length. */
const LENGTHS = 6;

function zeros(length: number): number[] {
  return new Array<number>(length).fill(0);
}

function keyOf({ field, first, after }: TokenSpan, words: Int32Array): number {
  return mentionKey(field, first, after, (token) => words[token]!);
}

/** How often a tagged value's words are tagged again where the document repeats them, smoothed toward never. */
function consistencyOf(instances: readonly Instance[], field: number): number {
  let [repeats, tagged] = [0, 0];
  for (const { values, words, isOpen } of instances) {
    if (isOpen?.[field]) continue;
    const own = values.filter((span) => span.field === field);
    const distinct = new Map(own.map((span) => [keyOf(span, words), span]));
    for (const { first, after } of distinct.values()) {
      for (let at = words.indexOf(words[first]!); at >= 0; at = words.indexOf(words[first]!, at + 1)) {
        if (at === first || !words.subarray(first, after).every((word, n) => words[at + n] === word)) continue;
        if (own.some((span) => span.first === at && span.after === at + after - first)) tagged++;
        repeats++;
      }
    }
  }
  const share = tagged / (repeats + 1);
  return share < 0.3 ? 0 : 0.8 * share;
}

/** Fewer documents than this can't show that a field never has two different values. */
const FEWEST_FOR_SOLE = 4;

/** By Laplace's rule, if some documents mention a field's value again and none has another. */
function soleOf(instances: readonly Instance[], field: number): number | undefined {
  const documents = instances
    .filter(({ isOpen }) => !isOpen?.[field])
    .map(({ values, words }) => values.filter((span) => span.field === field).map((span) => keyOf(span, words)))
    .filter((keys) => keys.length > 0);
  const isSole = documents.some((keys) => keys.length > 1) && documents.every((keys) => new Set(keys).size === 1);
  return isSole && documents.length >= FEWEST_FOR_SOLE
    ? toHundredths(Math.min(0.99, 1 - 1 / (documents.length + 2)))
    : undefined;
}

/** The priors before training. Also sets the bias so that each field starts out as rare as it is in the examples. */
export function firstPriors(
  { layers, uses }: TrainingContext,
  instances: readonly Instance[],
  bias: Float32Array,
): LearnedPrior[] {
  const tokenCount = sum(instances.map((instance) => instance.tokenCount));
  const spans = instances.flatMap(({ values, alternatives = [] }) => [
    ...values,
    ...alternatives.map((group) => group[0]!),
  ]);
  return layers.map((layer, field) => {
    const lengths = spans.filter((span) => span.field === field).map((span) => span.after - span.first);
    bias[field] = bias[2 * layers.length + field] = Math.log((lengths.length + 0.5) / (tokenCount + 1)) / 2;
    bias[layers.length + field] = -0.5;
    return {
      layer,
      lengths: zeros(LENGTHS),
      longest: 3 * lengths.reduce((most, length) => Math.max(most, length), 0) + 8,
      after: zeros(layers.length + 1),
      rightAfter: zeros(layers.length + 1),
      echo: uses("label consistency") ? consistencyOf(instances, field) : 0,
      sole: uses("counts") ? soleOf(instances, field) : undefined,
      counts: zeros(3),
    };
  });
}

/** Gathers one document's gradient for the priors' lengths and order, and then takes a step of AdaGrad. */
export class PriorSteps {
  /** For each field, whether its gradient has been added to. */
  readonly isChanged: Uint8Array;
  readonly #priors: readonly LearnedPrior[];
  /** Three for each field: its lengths, `after` and `rightAfter`. */
  readonly #parts: readonly { scores: number[]; gradient: Float64Array; squares: Float64Array }[];

  constructor(priors: readonly LearnedPrior[]) {
    this.#priors = priors;
    this.isChanged = new Uint8Array(priors.length);
    this.#parts = priors
      .flatMap(({ lengths, after, rightAfter }) => [lengths, after, rightAfter])
      .map((scores) => ({
        scores,
        gradient: new Float64Array(scores.length),
        squares: new Float64Array(scores.length),
      }));
  }

  length(field: number, tokens: number, amount: number): void {
    this.isChanged[field] = 1;
    const { gradient } = this.#parts[3 * field]!;
    gradient[Math.min(tokens, gradient.length) - 1]! += amount;
  }

  order(from: number, to: number, touching: boolean, amount: number): void {
    this.isChanged[to] = 1;
    this.#parts[3 * to + (touching ? 2 : 1)]!.gradient[from]! += amount;
  }

  /** Counts the order of a document's tagged values. */
  reading(values: readonly TokenSpan[]): void {
    const previous: TokenSpan[] = [];
    for (const span of values) {
      const { layer } = this.#priors[span.field]!;
      this.order(
        previous[layer]?.field ?? this.#priors.length,
        span.field,
        (previous[layer]?.after ?? 0) === span.first,
        1,
      );
      previous[layer] = span;
    }
  }

  apply(rate: number): void {
    for (let part = 0; part < this.#parts.length; part++) {
      const { scores, gradient, squares } = this.#parts[part]!;
      for (let n = 0; this.isChanged[(part / 3) | 0] && n < scores.length; n++) {
        if (gradient[n] === 0) continue;
        squares[n]! += gradient[n]! ** 2;
        scores[n]! += (rate * gradient[n]!) / Math.sqrt(squares[n]! + 1);
        gradient[n] = 0;
      }
    }
  }
}
