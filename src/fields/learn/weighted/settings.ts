import type { Beam } from "../../model.js";

/** The parts of the default learner. All are on, except when `bench/ablation.ts` measures what one of them gives. */
export const PARTS = [
  "dropout",
  "shared patterns",
  "augmentation",
  "layout",
  "mentions",
  "kinds",
  "similar words",
  "names",
  "usage",
  "expectation matching",
  "self-training",
  "counts",
  "label consistency",
] as const;

export type Part = (typeof PARTS)[number];

/** Whether a part is used. */
export type Ablations = (part: Part) => boolean;

/** Training needs this one, since dropout makes scores noisy. So do models of a few large weights. */
export const WIDE_BEAM: Beam = { open: 12, close: 8, rival: 12 };
/** For a model of many small weights, this loses under 0.1 of F1 to the wide one. */
export const USUAL_BEAM: Beam = { open: 6, close: 5, rival: 5.5 };
/** From the fastest to the safest. */
export const NARROWER_BEAMS: readonly Beam[] = [
  { open: 3.5, close: 3.5, rival: 3 },
  { open: 4.5, close: 4, rival: 4 },
  USUAL_BEAM,
];

export const SETTINGS = {
  folds: 4,
} as const;
