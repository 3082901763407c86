// Learns one field: from its priors, to the examples, to its own guesses about the untagged documents.

import { countEach, indexOfGreatest, sum, toHundredths } from "../../../numeric/arrays.js";
import type { Random } from "../../../numeric/random.js";
import { compareText } from "../../../text/document.js";
import { chooseValues, closeValue } from "../../choice/choose.js";
import { type CandidateSet, type EvidenceIndex, evidenceOf, scoresOf } from "../../choice/evidence.js";
import type { ChosenField, FieldForm } from "../../choice/model.js";
import type { Meaning } from "../../choice/usual-captions.js";
import { copyOf, distil, fit, type Instance, type Kinds, pruned, type Weights } from "./fit.js";
import { meaningOf, priorsFor } from "./priors.js";
import { RATES, SETTINGS } from "./settings.js";

/** The kinds of evidence that a person can't check against one document, and that a short model leaves out. */
const OBSCURE = /-like$|name$|rarity$|^patterns$|^letters-left$/;

/** All that is known of one field while it is learned. */
export interface FieldTask extends Pick<ChosenField, "field" | "unlike"> {
  readonly form: FieldForm;
  readonly examples: Instance[];
  readonly untagged: CandidateSet[];
}

/** For each value, what the caption of one of its places means. */
function captionsOf(instances: readonly Instance[], index: EvidenceIndex): (Meaning | undefined)[] {
  return instances.flatMap(({ set, wanted }) =>
    wanted.map((places) => {
      const pieces = places.flatMap((at) => evidenceOf(set, at)).map((number) => index.pieces[number]!);
      return (pieces.find(([name]) => name === "means-left") ??
        pieces.find(([name]) => name === "means-only-above"))?.[1] as Meaning | undefined;
    }),
  );
}

function kindsOf({ pieces }: EvidenceIndex): Kinds {
  const names = [...new Set(pieces.map(([name]) => name))].sort(compareText);
  const kinds = new Map(names.map((name, kind) => [name, kind]));
  return {
    kindOf: Uint8Array.from(pieces, ([name]) => kinds.get(name)!),
    rates: Float64Array.from(names, (name) => RATES[name] ?? 1),
  };
}

/** The untagged documents whose values the weights are fairly sure of, as instances. */
function guessed(untagged: readonly CandidateSet[], { evidence, none }: Weights): Instance[] {
  const weight = Math.min(1, SETTINGS.untaggedWeight / untagged.length);
  return untagged.flatMap((set): Instance[] => {
    const values = chooseValues(set.candidates, scoresOf(set, evidence), none);
    const sure = values.filter(({ chosen, probability }) => chosen && probability >= SETTINGS.leastToTeach);
    const wanted = sure.map(({ places }) => places);
    const doubt = sum(values.filter((value) => !sure.includes(value)).map(({ probability }) => probability));
    const isComplete = doubt < SETTINGS.mostDoubt;
    return wanted.length > 0 || isComplete ? [{ set, wanted, ignored: [], isComplete, weight }] : [];
  });
}

/**
 * Weights from few examples find too little in new documents. So each score for none is lowered until that draw gives
 * a value nearly as often in the untagged documents as in the examples.
 */
function matchCounts(
  { evidence, none }: Weights,
  examples: readonly Instance[],
  untagged: readonly CandidateSet[],
): void {
  const complete = examples.filter(({ isComplete }) => isComplete);
  let open = untagged.map((set) => ({ candidates: set.candidates, scores: scoresOf(set, evidence) }));
  for (let draw = 0; draw < none.length; draw++) {
    const reached = complete.filter(({ wanted }) => wanted.length >= draw);
    open = open.filter(({ scores }) => scores.some(Number.isFinite));
    if (open.length < SETTINGS.fewestUntagged || reached.length === 0) return;
    const totals = open.map(({ scores }) => logSumExp(scores));
    const shareAt = (score: number): number =>
      sum(totals.map((total) => 1 / (1 + Math.exp(score - total)))) / open.length;
    const seen = (reached.filter(({ wanted }) => wanted.length > draw).length + 0.25) / (reached.length + 0.5);
    const goal = shareAt(none[draw]!) + SETTINGS.matching * (seen - shareAt(none[draw]!));
    const lowest = none[draw]! - SETTINGS.mostShift;
    while (none[draw]! > lowest && shareAt(none[draw]!) < goal) none[draw]! -= 0.05;
    open = open.filter((_, at) => totals[at]! > none[draw]!);
    for (const { candidates, scores } of open) closeValue(candidates, scores, candidates[indexOfGreatest(scores)]!);
  }
}

function logSumExp(scores: Float64Array): number {
  const top = scores[indexOfGreatest(scores)]!;
  return top + Math.log(sum(scores.map((score) => Math.exp(score - top))));
}

function epochsFor(count: number): number {
  return Math.ceil(SETTINGS.fitting.epochs * Math.min(3, Math.sqrt(10 / count)));
}

function priorWeights({ field, form, examples }: FieldTask, index: EvidenceIndex): Weights {
  const priors = priorsFor(field, form, meaningOf(field, form, captionsOf(examples, index)));
  const numbers = priors.map(([name, detail]) => index.add(name, detail));
  const evidence = new Float64Array(index.pieces.length);
  for (const [at, [, , weight]] of priors.entries()) evidence[numbers[at]!]! += weight;
  const most = Math.max(...examples.map(({ wanted }) => wanted.length));
  return { evidence, none: new Array(most > 1 ? most + 1 : 1).fill(SETTINGS.firstNone) };
}

/** The evidence of the best place of each of an example's values. */
function evidenceOfValues({ set, wanted }: Instance, { evidence }: Weights): Set<number> {
  const scores = scoresOf(set, evidence);
  const best = wanted.map((places) => places[indexOfGreatest(places.map((at) => scores[at]!))]!);
  return new Set(best.flatMap((at) => evidenceOf(set, at)));
}

/** Besides the priors, only evidence that `mayKeep` allows goes into the model, and at `most` so many pieces. */
export function learnField(
  task: FieldTask,
  index: EvidenceIndex,
  mayKeep: (number: number) => boolean,
  most: number | undefined,
  random: Random,
): ChosenField {
  const priors = priorWeights(task, index);
  const kinds = kindsOf(index);
  const fitted = (instances: readonly Instance[], share: number): Weights => {
    const weights = copyOf(priors);
    const epochs = Math.ceil(share * epochsFor(instances.length));
    fit(weights, instances, kinds, { ...SETTINGS.fitting, epochs }, random);
    return weights;
  };
  const rough = fitted(task.examples, 0.1);
  const examples = task.examples.map((instance) => pruned(instance, rough, SETTINGS.keptOfExample));
  let weights = fitted(examples, 1);
  const untagged = task.untagged.map(
    (set) =>
      pruned({ set, wanted: [], ignored: [], isComplete: false, weight: 1 }, weights, SETTINGS.keptOfUntagged).set,
  );
  matchCounts(weights, examples, untagged);
  for (let round = 0; round < SETTINGS.rounds && untagged.length >= SETTINGS.fewestUntagged; round++) {
    fit(weights, [...examples, ...guessed(untagged, weights)], kinds, SETTINGS.selfTraining, random);
    matchCounts(weights, examples, untagged);
  }
  const allowed = [...weights.evidence.keys()].filter(
    (number) =>
      Math.abs(weights.evidence[number]!) >= SETTINGS.leastWeight && (mayKeep(number) || priors.evidence[number] !== 0),
  );
  if (most !== undefined) {
    const plain = allowed.filter((number) => !OBSCURE.test(index.pieces[number]![0]));
    weights = distil(weights, [...examples, ...guessed(untagged, weights)], plain, most, random);
    matchCounts(weights, examples, untagged);
  }
  const kept = allowed.filter((number) => weights.evidence[number] !== 0);
  const support = countEach(examples.flatMap((instance) => [...evidenceOfValues(instance, weights)]));
  return {
    field: task.field,
    ...task.form,
    unlike: task.unlike,
    none: weights.none.map(toHundredths),
    weights: kept
      .map((number): ChosenField["weights"][number] => [
        ...index.pieces[number]!,
        toHundredths(weights.evidence[number]!),
        support.get(number) ?? 0,
      ])
      .sort((a, b) => b[2] - a[2] || compareText(a[0], b[0]) || compareText(a[1], b[1])),
  };
}
