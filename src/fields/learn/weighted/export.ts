import { sum, toHundredths } from "../../../numeric/arrays.js";
import { packNumbers } from "../../meaning/model.js";
import { ANY_FIELD, ROLES, type WeightedModel, type WeightedPattern } from "../../model.js";
import { type Pattern, placedTests } from "../../pattern.js";
import type { ModelOutline } from "../learner.js";
import type { FeatureSpace, Matches } from "./features.js";
import { sameTokenSpan, type TokenSpan } from "./instance.js";
import { SETTINGS } from "./settings.js";
import { answers, type Trainer } from "./trainer.js";
import type { Weights } from "./weights.js";

/** Doubtful answers come and go with any small change, and gain as often as they lose. */
function sureOnlyIn(spans: readonly TokenSpan[], others: readonly TokenSpan[]): number {
  return spans.filter((span) => span.probability > 0.6 && !others.some((other) => sameTokenSpan(span, other))).length;
}

/** Gives a model the narrowest beam, and so the fastest, with which it answers as it does with the widest. */
export function narrowBeam(trainer: Trainer, documents: readonly Matches[]): void {
  trainer.beam = SETTINGS.beams.wide;
  const wanted = answers(trainer, documents);
  const total = wanted.flat().length;
  if (total < SETTINGS.beams.fewestAnswers) return;
  for (const beam of SETTINGS.beams.narrower) {
    trainer.beam = beam;
    const changes = answers(trainer, documents).map((spans, n) =>
      Math.max(sureOnlyIn(spans, wanted[n]!), sureOnlyIn(wanted[n]!, spans)),
    );
    if (
      sum(changes) <=
      (beam === SETTINGS.beams.usual ? SETTINGS.beams.usualTolerance : SETTINGS.beams.tolerance) * total
    )
      return;
  }
  trainer.beam = SETTINGS.beams.wide;
}

/** Rounds the weights as a model stores them, and drops those that hardly matter: small, and of a rare pattern. */
export function prune({ weights, context: { space } }: Trainer): void {
  for (let feature = 1; feature < space.size; feature++) {
    const row = weights.of(feature);
    if (!row) continue;
    const copies = space.copiesOf(feature);
    const least = SETTINGS.leastWeight / Math.sqrt(space.counts[feature]! * copies);
    for (let slot = 0; slot < row.length; slot++)
      row[slot] = Math.abs(row[slot]!) < least ? 0 : toHundredths(row[slot]! * copies) / copies;
  }
}

/** The trained weights as patterns, field by field and strongest first. */
function patternsOf(weights: Weights, space: FeatureSpace, fields: readonly string[]): WeightedPattern[] {
  const slots = [
    ...ROLES.flatMap((role) => fields.map((label) => ({ label, role }))),
    ...ROLES.map((role) => ({ label: ANY_FIELD, role })),
  ];
  const bySlot = slots.map((): WeightedPattern[] => []);
  const add = (slot: number, pattern: Pattern, weight: number): void => {
    bySlot[slot]!.push({ label: slots[slot]!.label, role: slots[slot]!.role, pattern, weight });
  };
  const everywhere: Pattern = { left: [], right: [] };
  Array.from(weights.bias, toHundredths).forEach((weight, slot) => {
    if (weight !== 0) add(slot, everywhere, weight);
  });
  for (let feature = 1; feature < space.size; feature++) {
    const row = weights.of(feature);
    if (!row?.some((weight) => weight !== 0)) continue;
    const [pattern, copies] = [space.patternOf(feature), space.copiesOf(feature)];
    for (let slot = 0; slot < row.length; slot++)
      if (row[slot] !== 0) add(slot, pattern, toHundredths(row[slot]! * copies));
  }
  return [...fields, ANY_FIELD].flatMap((label) =>
    bySlot.filter((_, slot) => slots[slot]!.label === label).flatMap((own) => own.sort((a, b) => b.weight - a.weight)),
  );
}

/** The trained model as it is stored: rounded, and with only the groups of words that its patterns name. */
export function modelOf(
  { weights, priors, context, beam }: Trainer,
  outline: ModelOutline,
  calibration: WeightedModel["calibration"],
): WeightedModel {
  const patterns = patternsOf(weights, context.space, outline.fields);
  const onVectors = weights.onVectors && packNumbers(weights.onVectors.weights);
  const classes = new Set(
    [...new Set(patterns.map(({ pattern }) => pattern))].flatMap(placedTests).map(({ name }) => name),
  );
  return {
    ...outline,
    method: "weighted",
    wordGroups: outline.wordGroups.filter(({ name }) => classes.has(name)),
    patterns,
    ...(onVectors &&
      (context.view ? { meaning: { ...context.view, weights: onVectors } } : { vectorWeights: onVectors })),
    priors: priors.map((prior) => ({
      ...prior,
      lengths: prior.lengths.map(toHundredths),
      after: prior.after.map(toHundredths),
      rightAfter: prior.rightAfter.map(toHundredths),
      echo: toHundredths(prior.echo),
      counts: prior.counts.map(toHundredths),
    })),
    beam,
    threshold: SETTINGS.threshold,
    calibration: { ...calibration, ceiling: toHundredths(calibration.ceiling) },
  };
}
