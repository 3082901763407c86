// Fits one field's weights by stochastic gradient ascent on the likelihood of its values, drawn as choose.ts draws them.
// The places of a value are not told apart, so for a draw with wanted places W the gradient for a candidate c is
//   [c ∈ W] · P(c) / P(W) − P(c)

import { indexOfGreatest, sum } from "../../../numeric/arrays.js";
import { type Random, shuffled } from "../../../numeric/random.js";
import { closeValue, softmaxWith } from "../../choice/choose.js";
import { type CandidateSet, LISTS_EACH, scoresOf } from "../../choice/evidence.js";
import { type Schedule, SETTINGS } from "./settings.js";

/** A document to learn one field from. */
export interface Instance {
  readonly set: CandidateSet;
  /** For each of its values, the indices of the candidates that are its places. */
  readonly wanted: readonly (readonly number[])[];
  /** Candidates that count neither way. */
  readonly ignored: readonly number[];
  /** Whether it is known to have no other values. */
  readonly isComplete: boolean;
  readonly weight: number;
}

export interface Weights {
  /** By the evidence's number. */
  readonly evidence: Float64Array;
  readonly none: number[];
}

/** The kind of each piece of evidence, and how fast each kind is learned. */
export interface Kinds {
  readonly kindOf: Uint8Array;
  readonly rates: Float64Array;
}

export function copyOf({ evidence, none }: Weights): Weights {
  return { evidence: evidence.slice(), none: [...none] };
}

/** Goes through an instance's draws. `targets` share 1 among the wanted places, as P(c) ^ `power`. `scores` is used up. */
function followDraws(
  { set, wanted, ignored, isComplete }: Instance,
  scores: Float64Array,
  none: readonly number[],
  power: number,
  onDraw: (draw: number, shares: Float64Array, targets: Map<number, number>) => void,
): void {
  for (const at of ignored) scores[at] = Number.NEGATIVE_INFINITY;
  let left = wanted;
  for (let draw = 0; draw < none.length && (left.length > 0 || isComplete); draw++) {
    const places = left.flat();
    const tempered = Float64Array.from(places, (at) => power * scores[at]!);
    const within = softmaxWith(tempered, Number.NEGATIVE_INFINITY);
    onDraw(draw, softmaxWith(scores, none[draw]!), new Map(places.map((at, n) => [at, within[n]!])));
    if (places.length === 0 || draw === none.length - 1) return;
    const drawn = places[indexOfGreatest(within)]!;
    closeValue(set.candidates, scores, set.candidates[drawn]!);
    for (const at of left.find((value) => value.includes(drawn))!) scores[at] = Number.NEGATIVE_INFINITY;
    left = left.map((value) => value.filter((at) => Number.isFinite(scores[at]))).filter(({ length }) => length > 0);
  }
}

/** Each step sees only some kinds of evidence, so that every kind learns to be of use without the others. */
export function fit(
  weights: Weights,
  instances: readonly Instance[],
  { kindOf, rates }: Kinds,
  { epochs, keep, powers }: Schedule,
  random: Random,
): void {
  const { evidence, none } = weights;
  const factors = new Float64Array(rates.length);
  const factorOf = (number: number): number => factors[kindOf[number]!]!;
  for (let epoch = 0; epoch < epochs; epoch++) {
    const power = powers[0] + ((powers[1] - powers[0]) * epoch) / epochs;
    for (const instance of shuffled(instances, random)) {
      for (let kind = 0; kind < factors.length; kind++) factors[kind] = random() < keep ? 1 / keep : 0;
      const rate = SETTINGS.rate * instance.weight * keep * (1 - epoch / epochs);
      const { lists, listsOf } = instance.set;
      const gradients = new Float64Array(lists.length);
      const add = (at: number, gradient: number): void => {
        for (let n = LISTS_EACH * at; n < LISTS_EACH * (at + 1); n++) gradients[listsOf[n]!]! += gradient;
      };
      followDraws(instance, scoresOf(instance.set, evidence, factorOf), none, power, (draw, shares, targets) => {
        const ofNone = 1 - sum(shares);
        // A ledger has slips. What the weights find far too unlikely is taken for one, as they grow surer.
        const likelihood = targets.size === 0 ? ofNone : sum([...targets.keys()].map((at) => shares[at]!));
        const trust = (likelihood + 1e-9) / (likelihood + 1e-9 + SETTINGS.slips * Math.max(0, 2 * power - 1));
        for (let at = 0; at < shares.length; at++) if (shares[at]! > 1e-4) add(at, -trust * shares[at]!);
        for (const [at, share] of targets) add(at, trust * share);
        none[draw]! += SETTINGS.noneRate * rate * trust * (Number(targets.size === 0) - ofNone);
      });
      gradients.forEach((gradient, list) => {
        if (Math.abs(gradient) < 1e-4) return;
        for (const number of lists[list]!)
          evidence[number]! += rate * gradient * rates[kindOf[number]!]! * factorOf(number);
      });
    }
  }
}

/** An instance with only its wanted candidates and the `count` best of the others, which is all that a step changes. */
export function pruned(instance: Instance, { evidence }: Weights, count: number): Instance {
  const { set, wanted, ignored } = instance;
  if (set.candidates.length <= count) return instance;
  const scores = scoresOf(set, evidence);
  const least = scores.toSorted().at(-count)!;
  const places = new Set(wanted.flat());
  const kept = [...scores.keys()].filter((at) => scores[at]! >= least || places.has(at));
  const moved = new Map(kept.map((at, to) => [at, to]));
  const used = kept.flatMap((at) => [...set.listsOf.subarray(LISTS_EACH * at, LISTS_EACH * (at + 1))]);
  const lists = new Map([...new Set(used)].map((list, to) => [list, to]));
  return {
    ...instance,
    set: {
      candidates: kept.map((at) => set.candidates[at]!),
      lists: [...lists.keys()].map((list) => set.lists[list]!),
      listsOf: Int32Array.from(used, (list) => lists.get(list)!),
      offsets: Float64Array.from(kept, (at) => set.offsets[at]!),
    },
    wanted: wanted.map((value) => value.map((at) => moved.get(at)!)),
    ignored: ignored.flatMap((at) => moved.get(at) ?? []),
  };
}

/**
 * Weights for at most `count` of the `allowed` pieces of evidence, fitted anew. Each round adds those that the gradient
 * pulls hardest the way that the teacher has them.
 */
export function distil(
  teacher: Weights,
  instances: readonly Instance[],
  allowed: readonly number[],
  count: number,
  random: Random,
): Weights {
  const weights = { evidence: new Float64Array(teacher.evidence.length), none: teacher.none.map(() => 0) };
  const isOpen = new Uint8Array(teacher.evidence.length);
  const { rounds, rate, schedule } = SETTINGS.distillation;
  for (let round = 1, open = 0; round <= rounds; round++) {
    // One epoch of tiny steps moves each weight by its gradient.
    const probe = copyOf(weights);
    fit(probe, instances, { kindOf: isOpen, rates: Float64Array.of(1e-4, 0) }, { ...schedule, epochs: 1 }, random);
    const gain = (number: number): number => probe.evidence[number]! * teacher.evidence[number]!;
    const added = allowed
      .filter((number) => !isOpen[number] && gain(number) > 0)
      .sort((a, b) => gain(b) - gain(a))
      .slice(0, Math.ceil((count * round) / rounds) - open);
    for (const number of added) isOpen[number] = 1;
    open += added.length;
    fit(weights, instances, { kindOf: isOpen, rates: Float64Array.of(0, rate) }, schedule, random);
  }
  return weights;
}
