import { Extractor } from "../../fields/extractor.js";
import { tallyWords } from "../../fields/familiarity.js";
import type { FieldModel } from "../../fields/model.js";
import type { Rules } from "../../fields/rules/rule.js";
import { type ResultChunk, type ResultLayout, resultFormatter, type SourceDocument } from "../../formats/index.js";
import type { Value } from "../../text/document.js";
import { shippedKnowledge } from "../model-files.js";
import type { Work } from "./task.js";

export interface ExtractSetup {
  readonly model: FieldModel | undefined;
  readonly rules: Rules | undefined;
  readonly minConfidence: number | undefined;
  readonly layout: ResultLayout;
}

/** The names of the counts. A field's is set apart, since a field may have any name. */
export const COUNTS = {
  withField: (field: string): string => `field:${field}`,
  withNothing: "nothing",
  words: "words",
  usualWords: "usual words",
} as const;

export async function extractTask(setup: ExtractSetup): Promise<Work<ResultChunk>> {
  const { model, rules, minConfidence, layout } = setup;
  const extractor = new Extractor(model, { rules, minConfidence, knowledge: shippedKnowledge });
  const format = await resultFormatter(layout);
  const wanted = new Set(layout.fields);
  const usualWords = new Set(model?.usualWords?.words);
  const valuesOf =
    wanted.size === extractor.fields.length
      ? (document: SourceDocument): Value[] => extractor.extract(document)
      : (document: SourceDocument): Value[] => extractor.extract(document).filter(({ label }) => wanted.has(label));
  return (documents: SourceDocument[]) => {
    const tallies = new Map(layout.fields.map((field) => [field, { documents: 0, last: -1 }]));
    let withNothing = 0;
    const chunk = format(documents, (document, index) => {
      const values = valuesOf(document);
      if (values.length === 0 && !document.unreadable) withNothing++;
      for (const { label } of values) {
        const tally = tallies.get(label)!;
        if (tally.last !== index) tally.documents++;
        tally.last = index;
      }
      return values;
    });
    const counts = new Map(Array.from(tallies, ([field, tally]) => [COUNTS.withField(field), tally.documents]));
    counts.set(COUNTS.withNothing, withNothing);
    if (usualWords.size > 0) {
      const { words, usual } = tallyWords(documents, usualWords);
      counts.set(COUNTS.words, words).set(COUNTS.usualWords, usual);
    }
    return { chunk, counts };
  };
}
