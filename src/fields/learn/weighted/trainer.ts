import { withRoom } from "../../../numeric/arrays.js";
import { shuffled } from "../../../numeric/random.js";
import type { Beam } from "../../model.js";
import { Decoder } from "../../weighted/decoder.js";
import { USUAL_BEAM, WIDE_BEAM } from "./beams.js";
import type { Course } from "./course.js";
import { Draw } from "./draw.js";
import type { Matches } from "./features.js";
import { inPieces, type Lesson, type Run, runsOverlap, sameRun } from "./lesson.js";
import { firstPriors, type LearnedPrior, PriorSteps } from "./priors.js";
import { Weights } from "./weights.js";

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
  readonly course: Course;
  /** The beam of its guesses and answers. */
  beam: Beam = USUAL_BEAM;
  readonly #priorSteps: PriorSteps;
  readonly #ordered: Decoder;
  readonly #unordered: Decoder;
  /** For each field, how much an unknown stretch counts as no value. */
  readonly #doubts: readonly number[];
  readonly #draw = new Draw();
  #gradient = new Float32Array(0);

  constructor(course: Course, lessons: readonly Lesson[]) {
    const { layers } = course;
    this.course = course;
    this.weights = new Weights(course);
    this.priors = firstPriors(course, lessons, this.weights.bias);
    this.#priorSteps = new PriorSteps(this.priors);
    this.#ordered = new Decoder(this.priors, WIDE_BEAM, (from, to, touching, probability) =>
      this.#priorSteps.order(from, to, touching, -probability),
    );
    this.#unordered = new Decoder(this.priors, WIDE_BEAM);
    // With no document that shows where a field is not, nothing else would stop it from taking every stretch.
    this.#doubts = layers.map((_, field) => (lessons.every(({ isOpen }) => isOpen?.[field]) ? 0.1 : 0));
  }

  /** The rate holds for the first half of the steps, and then falls evenly to nothing. */
  train(lessons: readonly Lesson[], { epochs, rate, keep }: Schedule): void {
    const pieces = lessons.flatMap(inPieces);
    const steps = epochs * pieces.length;
    const share = this.course.uses("dropout") ? keep : 1;
    for (let epoch = 0, step = 0; epoch < epochs; epoch++) {
      for (const lesson of shuffled(pieces, this.course.random)) {
        this.#learn(lesson, rate * Math.min(1, (2 * (steps - step++)) / steps), share);
      }
    }
  }

  /** A document's scores, laid out position after position. They hold until the next call. */
  score(matches: Matches, keep = 1): Float32Array {
    this.course.onWork(matches.tokenCount);
    return this.weights.score(this.#draw.take(matches, keep, this.course.random));
  }

  /** Stops the priors from doubting a document in which a field has no value. */
  allowNoValues(): void {
    for (const { counts } of this.priors) counts[0] = Math.max(counts[0]!, counts[1]!);
  }

  /** For each score, what the lesson has less what the model expects. It holds until the next call. */
  gradientFor(lesson: Lesson, keep = 1, withPriors = false): Float32Array {
    const { tokenCount } = lesson;
    const { width } = this.weights;
    const scores = this.score(lesson, keep);
    this.#gradient = withRoom(this.#gradient, (tokenCount + 1) * width).fill(0, 0, (tokenCount + 1) * width);
    const decoder = withPriors ? this.#ordered : this.#unordered;
    const { count, fields, firsts, afters, probabilities } = decoder.decode(scores, tokenCount, width);
    for (let n = 0; n < count; n++) {
      const [field, first, after, probability] = [fields[n]!, firsts[n]!, afters[n]!, probabilities[n]!];
      const belief = lesson.isOpen?.[field] ? this.#beliefAgainst(lesson, { field, first, after, probability }) : 1;
      this.#add(field, first, after, -probability * belief, withPriors);
    }
    for (const { field, first, after, probability } of lesson.values)
      this.#add(field, first, after, probability, withPriors);
    return this.#gradient;
  }

  #learn(lesson: Lesson, rate: number, keep: number): void {
    this.weights.update(this.#draw, this.gradientFor(lesson, keep, lesson.isWhole), rate);
    if (!lesson.isWhole) return;
    this.#priorSteps.reading(lesson.values);
    this.#priorSteps.apply(rate);
    this.#ordered.readOrder();
    this.#unordered.readOrder();
  }

  /**
   * How far a partly tagged document speaks against a run. It does fully if the run is rejected or collides with a tag,
   * and not at all if the run follows the same words as a tag does.
   */
  #beliefAgainst({ values, words, rejected = [] }: Lesson, run: Run): number {
    const { layer } = this.priors[run.field]!;
    if (values.some((value) => runsOverlap(value, run) && this.priors[value.field]!.layer === layer)) return 1;
    if (rejected.some((other) => sameRun(other, run))) return 1;
    const isAlike = ({ field, first }: Run): boolean =>
      field === run.field && [1, 2].every((back) => words[first - back] === words[run.first - back]);
    return values.some(isAlike) ? 0 : this.#doubts[run.field]!;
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
