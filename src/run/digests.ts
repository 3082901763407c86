import { documentsPart } from "../formats/documents/source.js";
import { BLOCK_BYTES } from "../formats/files/bytes.js";
import type { Batch, SourceDocument } from "../formats/index.js";
import { InputError } from "../text/input-error.js";
import { counted } from "../text/wording.js";
import { NOT_ENGLISH_FIX } from "../topics/language.js";
import type { Digest } from "../topics/learn/digest.js";
import { USUAL_SAMPLE } from "../topics/names.js";
import { NOT_ENGLISH } from "./english.js";
import { type RunOptions, runTask } from "./run-task.js";
import { type Sample, sampleDocuments } from "./sample.js";

interface MaybeLabelled extends Pick<SourceDocument, "id" | "text" | "parse"> {
  readonly labels?: readonly string[];
  readonly split?: string;
}

async function* batchesOf(documents: readonly MaybeLabelled[]): AsyncGenerator<Batch> {
  for (let end = 0; end < documents.length; ) {
    const start = end;
    for (let size = 0; end < documents.length && size < BLOCK_BYTES / 2; end++) size += documents[end]!.text.length;
    const part = documentsPart(documents.slice(start, end).map(({ id, text, parse }) => ({ id, text, parse })));
    yield { parts: [part], size: part.size, slow: false };
  }
}

/** Parses documents on every core, for topic learning. Empty ones, and a few in another language, are left out. */
export async function digestDocuments(
  documents: readonly MaybeLabelled[],
  { jobs, onProgress, onWarning }: Pick<RunOptions, "jobs" | "onProgress" | "onWarning">,
): Promise<(Digest & Pick<MaybeLabelled, "split">)[]> {
  const bytes = documentsPart(documents).size;
  const corpus = { files: [], reading: {}, piped: false, bytes, batches: () => batchesOf(documents) };
  const digests: (Digest | null)[] = [];
  let foreign = 0;
  for await (const { chunk, counts } of runTask("digest", null, corpus, { jobs, onProgress })) {
    for (const digest of chunk) digests.push(digest);
    foreign += counts?.get(NOT_ENGLISH) ?? 0;
  }
  reportNotEnglish(foreign, documents.length, onWarning);
  return documents.flatMap(({ labels = [], split }, at) => (digests[at] ? { ...digests[at], labels, split } : []));
}

/** Refuses a pile that is mostly in another language, and warns of one that is partly. */
export function reportNotEnglish(count: number, total: number, onWarning?: RunOptions["onWarning"]): void {
  const problem = `The text is not English in ${count} of ${counted(total, "document")}.`;
  if (count > total / 2) throw new InputError("not-english", { problem, fix: NOT_ENGLISH_FIX });
  if (count > 0) onWarning?.(`${problem} Those were passed over. ${NOT_ENGLISH_FIX}`);
}

/** A sample of long documents holds fewer of them, so that memory stays bounded. */
const CHARACTERS_PER_SAMPLED_DOCUMENT = 1500;

/** A seeded sample of at most `sample` documents. */
export function sampleForTopics(
  inputs: readonly string[],
  options: RunOptions & { readonly sample?: number },
): Promise<Sample> {
  const { sample = USUAL_SAMPLE } = options;
  const maxCharacters = Math.max(USUAL_SAMPLE, sample) * CHARACTERS_PER_SAMPLED_DOCUMENT;
  return sampleDocuments(inputs, { ...options, maxDocuments: sample, maxCharacters });
}
