import { LIST_PREFIX, TOKEN_CLASSES } from "../../../text/classes/index.js";
import { USAGE_CLASSES } from "../../../text/classes/known-words.js";
import { ROLES } from "../../model.js";
import type { LearnOptions } from "../learner.js";
import type { Matches } from "./features.js";
import { firstDocuments, type Instance } from "./instance.js";
import { mixed } from "./self-training.js";
import { SETTINGS } from "./settings.js";
import { answers, Trainer } from "./trainer.js";

/** Each field has a pattern that matches everywhere for its starts, and one for its insides. */
const BIASES = 2;

type ClassFilter = (name: string) => boolean;

/** A class of usage means nothing without its list of words, which a short model is not to have. */
const isSelfContained: ClassFilter = (name) => !USAGE_CLASSES.some((usage) => usage.name === name);

const isVerifiable: ClassFilter = (name) => name.startsWith(LIST_PREFIX) || TOKEN_CLASSES.get(name)!.isOpaque !== true;

interface Choice {
  readonly feature: number;
  readonly slot: number;
  readonly gain: number;
}

/** For each slot, the new patterns that would help most: by (Σ gradient)² / (Σ |gradient| + damping), a Newton step's gain. */
function bestAdditions(
  student: Trainer,
  instances: readonly Instance[],
  perSlot: number,
  isAllowed: ClassFilter,
): Choice[][] {
  const { width } = student.weights;
  const { space, layers } = student.context;
  const slotCount = ROLES.length * layers.length;
  const perPosition = space.templates.length;
  const errors = Array.from({ length: slotCount }, (): { features: Int32Array; amount: number }[] => []);
  for (const instance of instances) {
    const gradient = student.gradientFor(instance);
    for (let position = 0; position <= instance.tokenCount; position++) {
      for (let slot = 0; slot < slotCount; slot++) {
        const amount = gradient[position * width + slot]!;
        if (Math.abs(amount) < 0.01) continue;
        errors[slot]!.push({
          features: instance.features.subarray(position * perPosition, (position + 1) * perPosition),
          amount,
        });
      }
    }
  }
  const sums = new Float32Array(space.size);
  const sizes = new Float32Array(space.size);
  return errors.map((own, slot) => {
    const touched: number[] = [];
    for (const { features, amount } of own) {
      for (const feature of features) {
        if (sizes[feature] === 0) touched.push(feature);
        sums[feature]! += amount;
        sizes[feature]! += Math.abs(amount);
      }
    }
    const best: Choice[] = [];
    for (const feature of touched) {
      const gain = sums[feature]! ** 2 / (sizes[feature]! + 3);
      sums[feature] = sizes[feature] = 0;
      if (feature === 0 || gain <= (best[perSlot - 1]?.gain ?? 0.05) || student.weights.of(feature)?.[slot]) continue;
      if (!space.testsOnly(feature, isAllowed)) continue;
      best.push({ feature, slot, gain });
      best.sort((a, b) => b.gain - a.gain).splice(perSlot);
    }
    return best;
  });
}

/**
 * A model of at most `maxPatterns` a field, fitted to the examples and to the full model's answers in the untagged
 * documents. It starts with none, and adds those that would best correct what it still gets wrong (Perkins, Lacker and
 * Theiler 2003 call this grafting).
 */
export function distil(
  full: Trainer,
  instances: readonly Instance[],
  untagged: readonly Matches[],
  { maxPatterns, verifiable }: LearnOptions,
): Trainer {
  const limit = maxPatterns!;
  const sample = firstDocuments(untagged, SETTINGS.distillation);
  const guesses = answers(full, sample).map(
    (spans, n): Instance => ({
      ...sample[n]!,
      isWhole: true,
      values: spans.map((span) => ({ ...span, probability: 1 })),
    }),
  );
  const all = mixed(instances, guesses);
  const student = new Trainer({ ...full.context, view: undefined, fixed: undefined }, instances);
  student.beam = SETTINGS.beams.wide;
  const fieldCount = student.priors.length;
  const biases = Math.min(BIASES, limit);
  student.weights.startSparse(biases);
  const epochs = Math.ceil(100 / all.length);
  const rounds = Math.min(SETTINGS.distillation.rounds, limit - biases);
  const counts = student.priors.map(() => biases);
  student.train(all, { epochs, rate: SETTINGS.distillation.rate, keep: 1 });
  for (let round = 1; round <= rounds; round++) {
    const allowed = biases + Math.round(((limit - biases) * round) / rounds);
    const choices = bestAdditions(
      student,
      all,
      Math.ceil((limit - biases) / rounds / ROLES.length),
      verifiable ? isVerifiable : isSelfContained,
    );
    for (const { feature, slot } of choices.flat().sort((a, b) => b.gain - a.gain)) {
      if (counts[slot % fieldCount]! >= allowed) continue;
      counts[slot % fieldCount]!++;
      student.weights.admit(feature, slot);
    }
    student.train(all, { epochs: round === rounds ? 4 * epochs : epochs, rate: SETTINGS.distillation.rate, keep: 1 });
  }
  return student;
}
