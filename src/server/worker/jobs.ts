/** The work that is too slow for the thread that answers the page. */
import type { FieldModel } from "../../fields/field-model.js";
import { learn } from "../../fields/learn/index.js";
import { suggest } from "../../fields/learn/suggest.js";
import { shippedKnowledge as knowledge } from "../../run/model-files.js";
import type { Document, TaggedDocument } from "../../text/document.js";
import { portion, QUICK_CHARACTERS } from "./portion.js";
import type { Quality, QualityInput } from "./quality.js";
import type { Workplace } from "./thread.js";
import type { TopicFindings, TopicInput } from "./topics.js";

interface Examples {
  readonly examples: readonly TaggedDocument[];
}

/** Enough for a user who outruns the learning, or skips many documents. */
const SUGGESTIONS = 20;
/** Choice enough, read in a fraction of the time that a document takes to tag. */
const POOL_CHARACTERS = 600_000;

export function learnFields(
  { examples, quick }: Examples & { readonly quick: boolean },
  { documents, checkWanted }: Workplace,
): FieldModel {
  const untagged = quick ? portion(documents, QUICK_CHARACTERS) : documents;
  return learn(examples, untagged, { quick, knowledge, onProgress: checkWanted });
}

export function suggestDocuments(
  { examples, model }: Examples & { readonly model: FieldModel | undefined },
  { documents }: Workplace,
): Document[] {
  const tagged = new Set(examples.map(({ text }) => text));
  const untagged = documents.filter(({ text }) => !tagged.has(text));
  return suggest(portion(untagged, POOL_CHARACTERS), examples, SUGGESTIONS, { model, knowledge });
}

export async function findTopics(input: TopicInput, workplace: Workplace): Promise<TopicFindings> {
  return (await import("./topics.js")).findTopics(input, workplace);
}

export async function estimateQuality(input: QualityInput, workplace: Workplace): Promise<Quality> {
  return (await import("./quality.js")).estimateQuality(input, workplace);
}
