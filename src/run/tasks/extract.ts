import { isMainThread } from "node:worker_threads";
import { Checker, UNLIKE_EXAMPLES } from "../../fields/checks/checker.js";
import { Extractor } from "../../fields/extractor.js";
import type { FieldModel } from "../../fields/model.js";
import type { Rules } from "../../fields/rules/rule.js";
import { type ResultChunk, type ResultLayout, resultFormatter, type SourceDocument } from "../../formats/index.js";
import type { Encode, EncoderChoice } from "../encoder/meaning.js";
import { shippedKnowledge } from "../model-files.js";
import type { Work } from "./task.js";

export interface ExtractSetup {
  readonly model: FieldModel | undefined;
  readonly rules: Rules | undefined;
  readonly minConfidence: number | undefined;
  readonly layout: ResultLayout;
  /** For a model that has an encoder. */
  readonly encoding?: Pick<EncoderChoice, "encoder" | "jobs"> | undefined;
}

/** The names of the counts. A field's is set apart, since a field may have any name. */
export const COUNTS = {
  withField: (field: string): string => `field:${field}`,
  withNothing: "nothing",
  unlike: "unlike",
} as const;

/** Threads that work side by side have a core each. */
async function encoderOnThisThread(extractor: Extractor, { encoding }: ExtractSetup): Promise<Encode> {
  const { encoderFor } = await import("../encoder/meaning.js");
  return encoderFor(extractor, { ...encoding, jobs: isMainThread ? encoding?.jobs : 1 });
}

export async function extractTask(setup: ExtractSetup): Promise<Work<ResultChunk>> {
  const { model, rules, minConfidence, layout } = setup;
  const extractor = new Extractor(model, { rules, minConfidence, knowledge: shippedKnowledge });
  const format = await resultFormatter(layout);
  const checker = new Checker(extractor, layout);
  const encode = model?.meaning && (await encoderOnThisThread(extractor, setup));
  return async (read: SourceDocument[]) => {
    const documents = encode ? await encode(read) : read;
    const tallies = new Map(layout.fields.map((field) => [field, { documents: 0, last: -1 }]));
    let [withNothing, unlike] = [0, 0];
    const chunk = format(documents, (document, index) => {
      // A document that could not be read has its `problem`.
      const { values, checks } = checker.check(document, layout.check && !document.unreadable);
      if (values.length === 0 && !document.unreadable) withNothing++;
      if (checks[0]?.reasons.includes(UNLIKE_EXAMPLES)) unlike++;
      for (const { label } of values) {
        const tally = tallies.get(label)!;
        if (tally.last !== index) tally.documents++;
        tally.last = index;
      }
      return [document, values, checks];
    });
    const counts = new Map(Array.from(tallies, ([field, tally]) => [COUNTS.withField(field), tally.documents]));
    counts.set(COUNTS.withNothing, withNothing).set(COUNTS.unlike, unlike);
    return { chunk, counts };
  };
}
