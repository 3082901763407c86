import type { Extractor } from "../../fields/extractor.js";
import type { TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { counted } from "../../text/wording.js";
import { assess, type Evaluation } from "./evaluation.js";
import { wantedValues } from "./outcomes.js";

/**
 * Scores a saved model, or rules, against tagged documents. The model's own examples are left out: it has seen
 * their answers. So are its fields that no document tags, since nobody may have looked for them.
 *
 * @example
 * scoreModel(new Extractor(model), tagged).overall.cell.recall.value // 0.91
 */
export function scoreModel(extractor: Extractor, tagged: readonly TaggedDocument[]): Evaluation {
  const seen = new Set(extractor.model?.examples.map(({ text }) => text));
  const unseen = tagged.filter(({ text }) => !seen.has(text));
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
