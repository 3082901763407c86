import { toHundredths } from "../../../numeric/arrays.js";
import { ANY_FIELD, ROLES, type WeightedModel, type WeightedPattern } from "../../model.js";
import { type Pattern, placedTests } from "../../pattern.js";
import type { Groundwork } from "../groundwork.js";
import type { FeatureSpace } from "./features.js";
import { THRESHOLD } from "./guesses.js";
import type { Trainer } from "./trainer.js";
import type { Weights } from "./weights.js";

/** A pattern that matched n times is kept if its weight is at least this over √n. */
const LEAST_WEIGHT = 0.2;

/** Rounds the weights as a model stores them, and drops those that hardly matter: small, and of a rare pattern. */
export function prune(weights: Weights, space: FeatureSpace): void {
  for (let feature = 1; feature < space.size; feature++) {
    const row = weights.of(feature);
    if (!row) continue;
    const copies = space.copiesOf(feature);
    const least = LEAST_WEIGHT / Math.sqrt(space.counts[feature]! * copies);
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
  { weights, priors, course, beam }: Trainer,
  groundwork: Groundwork,
  calibration: WeightedModel["calibration"],
): WeightedModel {
  const patterns = patternsOf(weights, course.space, groundwork.fields);
  const classes = new Set(
    [...new Set(patterns.map(({ pattern }) => pattern))].flatMap(placedTests).map(({ name }) => name),
  );
  return {
    ...groundwork,
    method: "weighted",
    wordGroups: groundwork.wordGroups.filter(({ name }) => classes.has(name)),
    patterns,
    priors: priors.map((prior) => ({
      ...prior,
      lengths: prior.lengths.map(toHundredths),
      after: prior.after.map(toHundredths),
      rightAfter: prior.rightAfter.map(toHundredths),
      echo: toHundredths(prior.echo),
      counts: prior.counts.map(toHundredths),
    })),
    beam,
    threshold: THRESHOLD,
    calibration: { ...calibration, ceiling: toHundredths(calibration.ceiling) },
  };
}
