import type { Extractor } from "../../fields/extractor.js";
import type { Span, TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { counted } from "../../text/wording.js";
import { scoreItems } from "./items.js";
import { type Marked, mark, type Outcome, type Trial, wantedValues } from "./outcomes.js";
import { type CurvePoint, countAll, type Outlook, type Score, type Scoreboard, scoreboard, scoreOf } from "./scores.js";
import { findSlips, type Slip } from "./slips.js";

export interface Mistake {
  readonly id: string;
  readonly label: string;
  readonly kind: Exclude<Outcome["kind"], "right">;
  readonly tag?: Span & { readonly text: string };
  readonly found?: Span & { readonly text: string; readonly confidence: number };
}

export interface Evaluation extends Scoreboard {
  /** Every document that was scored, with what became of each tag and value. */
  readonly marked: readonly Marked[];
  /** Into how many folds the documents were dealt; 0 where nothing was learned. */
  readonly folds: number;
  /** The exact-span scores that each of several values of `minConfidence` would give. */
  readonly byConfidence: readonly (Score & { readonly minConfidence: number })[];
  /** The scores by the number of tagged documents. Empty where nothing was learned. */
  readonly curve: readonly CurvePoint[];
  /** Whole line items, if the documents tag any. */
  readonly items?: Score | undefined;
  readonly outlook?: Outlook;
  readonly mistakes: readonly Mistake[];
  readonly slips: readonly Slip[];
  /** What to bear in mind, such as documents or fields that could not be scored. */
  readonly notes: readonly string[];
}

const CONFIDENCES = [0, 0.5, 0.6, 0.7, 0.8, 0.9];

function mistakesOf({ document: { id, text }, outcomes }: Marked): Mistake[] {
  return outcomes.flatMap(({ kind, tag, found }) => {
    if (kind === "right") return [];
    const { label } = tag ?? found;
    return {
      id,
      label,
      kind,
      ...(tag && { tag: { ...tag, text: text.slice(tag.start, tag.end) } }),
      ...(found && { found }),
    };
  });
}

/** All that one run over the documents shows. */
export function assess(trials: readonly Trial[], fields: readonly string[]): Evaluation {
  const marked = trials.map((trial) => mark(trial, fields));
  const byConfidence = CONFIDENCES.map((minConfidence) => {
    const sure = trials.map(({ document, found }) =>
      mark({ document, found: found.filter(({ confidence }) => confidence >= minConfidence) }, fields),
    );
    return { minConfidence, ...scoreOf(countAll(sure, fields, "exact")) };
  });
  const isPartial = trials.some(({ document }) => document.partial);
  return {
    ...scoreboard(marked, fields),
    items: scoreItems(trials, fields),
    marked,
    folds: 0,
    byConfidence,
    curve: [],
    mistakes: marked.flatMap(mistakesOf),
    slips: findSlips(marked, fields),
    notes: isPartial
      ? [
          "Some documents are partly tagged. A value where they have no tag can't be judged, so precision may be lower than shown.",
        ]
      : [],
  };
}

/**
 * Scores a saved model, or rules, against tagged documents. The model's own examples are left out: it has seen
 * their answers. So are its fields that no document tags, since nobody may have looked for them.
 *
 * @example
 * scoreModel(new Extractor(model), tagged).overall.cell.recall.value // 0.91
 */
export function scoreModel(extractor: Extractor, tagged: readonly TaggedDocument[]): Evaluation {
  const unseen = tagged.filter((document) => !extractor.exampleFor(document));
  if (unseen.length === 0) {
    throw new InputError("nothing-to-score", {
      problem: "The model learned from every one of these documents, so a score on them would mean nothing.",
      fix: "Give other tagged documents, or evaluate these without the model, which holds each out in turn.",
    });
  }
  const fields = extractor.fields.filter((field) =>
    tagged.some((document) => wantedValues(document, field).length > 0),
  );
  if (fields.length === 0) {
    throw new InputError("nothing-to-score", {
      problem: `The documents have no tag of any field that is extracted: ${extractor.fields.join(", ")}.`,
      fix: "Check the fields' names, letter case included.",
    });
  }
  const evaluation = assess(
    unseen.map((document) => ({ document, found: extractor.extract(document) })),
    fields,
  );
  const notes = [...evaluation.notes];
  const labels = new Set([...extractor.fields, ...tagged.flatMap(({ spans }) => spans.map(({ label }) => label))]);
  const unscored = [...labels].filter((field) => !fields.includes(field));
  if (unscored.length > 0)
    notes.push(`Not scored, since they are only tagged or only extracted: ${unscored.join(", ")}.`);
  if (unseen.length < tagged.length) {
    notes.push(`Left out ${counted(tagged.length - unseen.length, "document")} that the model learned from.`);
  }
  return { ...evaluation, notes };
}
