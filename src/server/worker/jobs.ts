/** The work that is too slow for the thread that answers the page. */

import { readFile } from "node:fs/promises";
import { learn } from "../../fields/learn/index.js";
import { suggest } from "../../fields/learn/suggest.js";
import type { FieldModel } from "../../fields/model.js";
import { onFile } from "../../formats/files/errors.js";
import type { RenderOptions } from "../../formats/pages/picture.js";
import { shippedKnowledge as knowledge } from "../../run/model-files.js";
import type { Document, TaggedDocument } from "../../text/document.js";
import { type JobContext, portion, QUICK_CHARACTERS } from "./context.js";
import type { Quality, QualityInput } from "./quality.js";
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
  { documents, checkWanted }: JobContext,
): FieldModel {
  const untagged = quick ? portion(documents, QUICK_CHARACTERS) : documents;
  return learn(examples, untagged, { quick, knowledge, onProgress: checkWanted });
}

/** Distils what the encoder teaches into patterns, so that applying needs none. Interim results say what is going on. */
export async function learnWithMeaning(
  { examples, encoder }: Examples & { readonly encoder: string | undefined },
  { documents, checkWanted, sendInterim }: JobContext,
): Promise<FieldModel | string> {
  const { withMeaning } = await import("../../run/encoder/meaning.js");
  let told = "";
  const tell = (step: string) => (done: number, total: number) => {
    const text = `${step}, ${Math.floor((100 * done) / total)}%`;
    if (text !== told) sendInterim(text);
    told = text;
  };
  const onEncoding = (done: number, total: number): void => {
    checkWanted();
    tell("Reading for meaning")(done, total);
  };
  const options = { meaning: true, encoder, knowledge, onDownload: tell("Fetching the encoder"), onEncoding };
  const { view, ...encoded } = await withMeaning(examples, documents, options);
  sendInterim("Refining");
  return learn(encoded.examples, encoded.documents, { knowledge, view, distil: true, onProgress: checkWanted });
}

export function suggestDocuments(
  { examples, model }: Examples & { readonly model: FieldModel | undefined },
  { documents }: JobContext,
): Document[] {
  const tagged = new Set(examples.map(({ text }) => text));
  const untagged = documents.filter(({ text }) => !tagged.has(text));
  return suggest(portion(untagged, POOL_CHARACTERS), examples, SUGGESTIONS, { model, knowledge });
}

export async function findTopics(input: TopicInput, context: JobContext): Promise<TopicFindings> {
  return (await import("./topics.js")).findTopics(input, context);
}

export async function estimateQuality(input: QualityInput, context: JobContext): Promise<Quality> {
  return (await import("./quality.js")).estimateQuality(input, context);
}

export async function loadDrawing(_: object): Promise<void> {
  await import("../../formats/pages/picture.js");
}

export async function drawPage({ path, ...options }: RenderOptions & { readonly path: string }): Promise<Uint8Array> {
  const { renderPage } = await import("../../formats/pages/picture.js");
  return renderPage(await onFile(path, () => readFile(path)), path, options);
}
