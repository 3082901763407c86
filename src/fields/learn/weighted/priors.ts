import { sum, toHundredths } from "../../../numeric/arrays.js";
import type { FieldPrior } from "../../model.js";
import { echoKey } from "../../weighted/echoes.js";
import type { Course } from "./course.js";
import type { Lesson, Run } from "./lesson.js";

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

function keyOf({ field, first, after }: Run, words: Int32Array): number {
  return echoKey(field, first, after, (token) => words[token]!);
}

/** How often a tagged value's words are tagged again where the document repeats them, smoothed toward never. */
function echoOf(lessons: readonly Lesson[], field: number): number {
  let [repeats, tagged] = [0, 0];
  for (const { values, words, isOpen } of lessons) {
    if (isOpen?.[field]) continue;
    const own = values.filter((run) => run.field === field);
    const distinct = new Map(own.map((run) => [keyOf(run, words), run]));
    for (const { first, after } of distinct.values()) {
      for (let at = words.indexOf(words[first]!); at >= 0; at = words.indexOf(words[first]!, at + 1)) {
        if (at === first || !words.subarray(first, after).every((word, n) => words[at + n] === word)) continue;
        if (own.some((run) => run.first === at && run.after === at + after - first)) tagged++;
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
function soleOf(lessons: readonly Lesson[], field: number): number | undefined {
  const documents = lessons
    .filter(({ isOpen }) => !isOpen?.[field])
    .map(({ values, words }) => values.filter((run) => run.field === field).map((run) => keyOf(run, words)))
    .filter((keys) => keys.length > 0);
  const isSole = documents.some((keys) => keys.length > 1) && documents.every((keys) => new Set(keys).size === 1);
  return isSole && documents.length >= FEWEST_FOR_SOLE
    ? toHundredths(Math.min(0.99, 1 - 1 / (documents.length + 2)))
    : undefined;
}

/** The priors before training. Also sets the bias so that each field starts out as rare as it is in the examples. */
export function firstPriors({ layers, uses }: Course, lessons: readonly Lesson[], bias: Float32Array): LearnedPrior[] {
  const tokenCount = sum(lessons.map((lesson) => lesson.tokenCount));
  const runs = lessons.flatMap(({ values, alternatives = [] }) => [
    ...values,
    ...alternatives.map((group) => group[0]!),
  ]);
  return layers.map((layer, field) => {
    const lengths = runs.filter((run) => run.field === field).map((run) => run.after - run.first);
    bias[field] = bias[2 * layers.length + field] = Math.log((lengths.length + 0.5) / (tokenCount + 1)) / 2;
    bias[layers.length + field] = -0.5;
    return {
      layer,
      lengths: zeros(LENGTHS),
      longest: 3 * lengths.reduce((most, length) => Math.max(most, length), 0) + 8,
      after: zeros(layers.length + 1),
      rightAfter: zeros(layers.length + 1),
      echo: uses("echoes") ? echoOf(lessons, field) : 0,
      sole: uses("counts") ? soleOf(lessons, field) : undefined,
      counts: zeros(3),
    };
  });
}

/** Gathers one document's gradient for the priors' lengths and order, and then takes a step of AdaGrad. */
export class PriorSteps {
  readonly #priors: readonly LearnedPrior[];
  /** Three for each field: its lengths, `after` and `rightAfter`. */
  readonly #parts: readonly { scores: number[]; gradient: Float64Array; squares: Float64Array }[];

  constructor(priors: readonly LearnedPrior[]) {
    this.#priors = priors;
    this.#parts = priors
      .flatMap(({ lengths, after, rightAfter }) => [lengths, after, rightAfter])
      .map((scores) => ({
        scores,
        gradient: new Float64Array(scores.length),
        squares: new Float64Array(scores.length),
      }));
  }

  length(field: number, tokens: number, amount: number): void {
    const { gradient } = this.#parts[3 * field]!;
    gradient[Math.min(tokens, gradient.length) - 1]! += amount;
  }

  order(from: number, to: number, touching: boolean, amount: number): void {
    this.#parts[3 * to + (touching ? 2 : 1)]!.gradient[from]! += amount;
  }

  /** Counts the order of a document's tagged values. */
  reading(values: readonly Run[]): void {
    const previous: Run[] = [];
    for (const run of values) {
      const { layer } = this.#priors[run.field]!;
      this.order(
        previous[layer]?.field ?? this.#priors.length,
        run.field,
        (previous[layer]?.after ?? 0) === run.first,
        1,
      );
      previous[layer] = run;
    }
  }

  apply(rate: number): void {
    for (const { scores, gradient, squares } of this.#parts) {
      for (let n = 0; n < scores.length; n++) {
        squares[n]! += gradient[n]! ** 2;
        scores[n]! += (rate * gradient[n]!) / Math.sqrt(squares[n]! + 1);
        gradient[n] = 0;
      }
    }
  }
}
