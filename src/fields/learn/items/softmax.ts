// Fits the weights of named evidence to questions with known answers.

import { countEach, toHundredths } from "../../../numeric/arrays.js";
import type { Weights } from "../../items/model.js";
import type { Evidence } from "../../items/row-evidence.js";

export interface Instance {
  /** Each option's score is the sum of the weights in its parts. */
  readonly options: readonly (readonly Evidence[])[];
  /** One of these options is the answer. */
  readonly right: readonly number[];
  readonly weight: number;
}

const ROUNDS = 40;
const STEP = { first: 0.2, longer: 1.2, shorter: 0.5, most: 1 };
const MOST_TELLING = 4;
const LEAST_WEIGHT = 0.03;

/** An instance with numbers in place of names, and each of its parts once. */
interface Numbered extends Pick<Instance, "right" | "weight"> {
  readonly parts: readonly number[][];
  readonly options: readonly number[][];
}

function addGradient({ parts, options, right, weight }: Numbered, weights: Float64Array, gradient: Float64Array): void {
  const partScores = parts.map((part) => {
    let score = 0;
    for (const name of part) score += weights[name]!;
    return score;
  });
  let top = Number.NEGATIVE_INFINITY;
  const chances = options.map((option) => {
    let score = 0;
    for (const part of option) score += partScores[part]!;
    top = Math.max(top, score);
    return score;
  });
  let [all, rightOnes] = [0, 0];
  for (let at = 0; at < chances.length; at++) all += chances[at] = Math.exp(Math.max(-200, chances[at]! - top));
  for (const at of right) rightOnes += chances[at]!;
  const slopes = partScores.fill(0);
  for (let at = 0; at < chances.length; at++) for (const part of options[at]!) slopes[part]! -= chances[at]! / all;
  for (const at of right) for (const part of options[at]!) slopes[part]! += chances[at]! / rightOnes;
  for (let at = 0; at < parts.length; at++) {
    const slope = weight * slopes[at]!;
    if (Math.abs(slope) > 1e-5) for (const name of parts[at]!) gradient[name]! += slope;
  }
}

/**
 * Maximises Σ weight · log P(right options) − penalty / 2 · Σ (w − prior)², by resilient propagation (Riedmiller and
 * Braun, 1993), which needs no learning rate. Evidence that `isAllowed` refuses gets no weight.
 */
export function fitWeights(
  instances: readonly Instance[],
  priors: Weights,
  penalty: number,
  isAllowed: (name: string) => boolean,
): Weights {
  const names = Object.keys(priors);
  const numbers = new Map(names.map((name, number) => [name, number]));
  const numberOf = (name: string): number =>
    numbers.get(name) ?? numbers.set(name, isAllowed(name) ? names.push(name) - 1 : -1).get(name)!;
  const numbered = instances.map(({ options, right, weight }): Numbered => {
    const own = new Map<Evidence, number>();
    const listed = options.map((parts) => parts.map((part) => own.get(part) ?? own.set(part, own.size).get(part)!));
    return {
      parts: [...own.keys()].map((part) => part.map(numberOf).filter((number) => number >= 0)),
      options: listed,
      right,
      weight,
    };
  });
  const start = Float64Array.from(names, (name) => priors[name] ?? 0);
  const weights = start.slice();
  const steps = new Float64Array(names.length).fill(STEP.first);
  const signs = new Float64Array(names.length);
  for (let round = 0; round < ROUNDS; round++) {
    const gradient = weights.map((weight, at) => penalty * (start[at]! - weight));
    for (const instance of numbered) addGradient(instance, weights, gradient);
    gradient.forEach((slope, at) => {
      const turn = Math.sign(slope) * signs[at]!;
      steps[at] = Math.min(STEP.most, steps[at]! * (turn > 0 ? STEP.longer : turn < 0 ? STEP.shorter : 1));
      signs[at] = turn < 0 ? 0 : Math.sign(slope);
      weights[at]! += signs[at]! * steps[at]!;
    });
  }
  const fitted = names.map((name, at) => [name, toHundredths(weights[at]!)] as const);
  return Object.fromEntries(
    fitted.filter(([, weight]) => Math.abs(weight) >= LEAST_WEIGHT).sort((a, b) => Math.abs(b[1]) - Math.abs(a[1])),
  );
}

/** The evidence that adds most to these answers' scores or, with `sign` −1, takes most away. */
export function mostTelling(answers: readonly (readonly Evidence[])[], weights: Weights, sign: 1 | -1): string[] {
  const counts = countEach(answers.flatMap((parts) => [...new Set(parts.flat())]));
  // The root keeps what is weighty but rare, such as the caption of a total, ahead of what is slight and everywhere.
  const pulls = [...counts].map(([name, count]) => ({ name, pull: sign * (weights[name] ?? 0) * Math.sqrt(count) }));
  const telling = pulls.filter(({ name, pull }) => pull > 0 && !name.endsWith(":any")).sort((a, b) => b.pull - a.pull);
  return telling.slice(0, MOST_TELLING).map(({ name }) => name);
}
