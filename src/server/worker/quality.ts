import { evaluate } from "../../evaluate/fields/cross-validate.js";
import type { Evaluation } from "../../evaluate/fields/evaluation.js";
import type { Estimate, Score, Scoreboard } from "../../evaluate/fields/scores.js";
import type { Slip } from "../../evaluate/fields/slips.js";
import { outlookSentence } from "../../evaluate/fields/wording.js";
import type { Rules } from "../../fields/rules/rule.js";
import { shippedKnowledge as knowledge } from "../../run/model-files.js";
import type { TaggedDocument } from "../../text/document.js";
import { type JobContext, portion, QUICK_CHARACTERS } from "./context.js";

export interface QualityInput {
  readonly examples: readonly TaggedDocument[];
  readonly rules: Rules | undefined;
}

/** By exact span. */
export interface FieldQuality extends Score {
  /** Absent for all fields together. */
  readonly field: string | undefined;
  readonly curve: readonly { readonly documents: number; readonly f1: Estimate }[];
}

export interface Quality {
  /** How many documents the scores rest on. */
  readonly scored: number;
  /** Of all fields together, if there are several, and then of each. */
  readonly scores: readonly FieldQuality[];
  readonly outlook: string | undefined;
  readonly notes: readonly string[];
  readonly slips: readonly Slip[];
}

/** It takes twenty models, so they are quick ones, and the figures are sent as they come. */
export function estimateQuality({ examples, rules }: QualityInput, context: JobContext): Quality {
  const untagged = portion(context.documents, QUICK_CHARACTERS);
  const onInterim = (evaluation: Evaluation): void => context.sendInterim(qualityFrom(evaluation));
  const onProgress = context.checkWanted;
  return qualityFrom(evaluate(examples, untagged, { rules, knowledge, quick: true, onProgress, onInterim }));
}

function qualityFrom(evaluation: Evaluation): Quality {
  const qualityOf = (field: string | undefined): FieldQuality => {
    const score = ({ overall, fields }: Scoreboard): Score =>
      (fields.find((own) => own.field === field) ?? overall).exact;
    const curve = evaluation.curve.map((point) => ({ documents: point.documents, f1: score(point).f1 }));
    return { field, ...score(evaluation), curve };
  };
  const names = evaluation.fields.map(({ field }) => field);
  return {
    scored: evaluation.marked.length,
    scores: (names.length > 1 ? [undefined, ...names] : names).map(qualityOf),
    outlook: outlookSentence(evaluation),
    notes: evaluation.notes,
    slips: evaluation.slips,
  };
}
