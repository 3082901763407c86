import { defaultEncoder } from "../encoder/catalogue.js";
import type { EncoderId, OnProgress } from "../encoder/encoder.js";
import { documentsPart } from "../formats/documents/source.js";
import { BLOCK_BYTES } from "../formats/files/bytes.js";
import { type Batch, readSeeds, readTextFile, type SourceDocument } from "../formats/index.js";
import { readManifest } from "../formats/project/index.js";
import type { Matrix } from "../numeric/matrix.js";
import { InputError } from "../text/input-error.js";
import { quote } from "../text/wording.js";
import { isPlainlyNotEnglish } from "../topics/language.js";
import { type Digest, digest } from "../topics/learn/digest.js";
import { TopicLearner, type TopicLearnOptions } from "../topics/learn/learn.js";
import { USUAL_SAMPLE } from "../topics/names.js";
import { parseSeedRules } from "../topics/rules.js";
import type { EncoderOptions } from "./encoder/load.js";
import { NOT_ENGLISH, reportNotEnglish, withoutParse } from "./english.js";
import { type RunOptions, runTask } from "./run-task.js";
import { type Sample, sampleDocuments } from "./sample.js";

export interface MaybeLabelled extends Pick<SourceDocument, "id" | "text" | "parse"> {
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
  return documents.flatMap((document, at) =>
    digests[at] ? { ...withLabels(digests[at], document), split: document.split } : [],
  );
}

/** An empty list of labels says that the document has none of the topics. */
export function withLabels(own: Digest, { id, labels }: MaybeLabelled): Digest {
  return { ...own, id, labels: labels ?? [], none: labels?.length === 0 };
}

/** A sample of long documents holds fewer of them, so that memory stays bounded. */
const CHARACTERS_PER_SAMPLED_DOCUMENT = 1500;

/** A seeded sample of at most `sample` documents. */
export function sampleForTopics(
  inputs: readonly string[],
  options: RunOptions & { readonly sample?: number | undefined },
): Promise<Sample> {
  const { sample = USUAL_SAMPLE } = options;
  const maxCharacters = Math.max(USUAL_SAMPLE, sample) * CHARACTERS_PER_SAMPLED_DOCUMENT;
  return sampleDocuments(inputs, { ...options, maxDocuments: sample, maxCharacters });
}

export interface MeaningOptions extends EncoderOptions {
  /** Also learn from the sentence vectors of a pretrained encoder. */
  readonly meaning?: boolean | undefined;
  /** Its name or folder. By default, one that suits the documents' language. */
  readonly encoder?: string | undefined;
  readonly onEncoding?: OnProgress | undefined;
}

/** With a greater share of documents in other languages, the default encoder is the multilingual one. */
const FEW_FOREIGN = 0.02;

/** What learning needs of a pile and its seeds. `digestAll` is `digestDocuments`, or a cache of it. */
export async function digestPile(
  pile: readonly MaybeLabelled[],
  options: MeaningOptions,
  digestAll: (documents: readonly MaybeLabelled[]) => Promise<Digest[]>,
): Promise<{
  digests: Digest[];
  encoder?: EncoderId;
  vectorsOf?: (some: readonly MaybeLabelled[]) => Promise<Matrix>;
}> {
  if (!options.meaning && options.encoder === undefined) return { digests: await digestAll(pile) };
  const documents = pile.filter(({ text }) => text.trim() !== "");
  const foreign = new Set(documents.filter(({ text }) => isPlainlyNotEnglish(text)));
  const { loadEncoder } = await import("./encoder/load.js");
  const name = options.encoder ?? defaultEncoder("sentences", foreign.size <= FEW_FOREIGN * documents.length);
  const encoder = await loadEncoder(name, "sentences", options);
  // By its words, a minority's language would be a subject of its own. Its documents are labelled by their vectors.
  const isEnglish = foreign.size <= documents.length / 2;
  const kept = documents.filter((document) => document.labels || !isEnglish || !foreign.has(document));
  const isParsed = (document: MaybeLabelled): boolean =>
    document.parse !== undefined || (isEnglish && !foreign.has(document));
  const [parsed, unparsed] = [kept.filter(isParsed), kept.filter((document) => !isParsed(document))];
  const digests = [
    ...(await digestAll(parsed)),
    ...unparsed.map((document) => withLabels(digest(document.id, withoutParse(document.text)), document)),
  ];
  const vectorsOf = (some: readonly MaybeLabelled[]): Promise<Matrix> =>
    encoder.sentences(
      some.map(({ text }) => text),
      options.onEncoding,
    );
  const vectors = await vectorsOf([...parsed, ...unparsed]);
  return { digests: digests.map((own, at) => ({ ...own, vector: vectors.row(at) })), encoder: encoder.id, vectorsOf };
}

export interface TopicFileOptions
  extends RunOptions,
    MeaningOptions,
    Pick<TopicLearnOptions, "method" | "criterion" | "closed" | "seed"> {
  /** Seeds, in any of their forms. A tagging project also brings its verdicts on rules. */
  readonly examples?: readonly string[] | undefined;
  /** A file of rules that pick seeds. */
  readonly seedRules?: string | undefined;
  /** Topics by their names, or as `name: description`. Each is one more seed. */
  readonly describe?: readonly string[] | undefined;
  /** The most documents to learn from. */
  readonly sample?: number | undefined;
  readonly onParsing?: RunOptions["onProgress"];
}

/** Reads a pile and its seeds, as every `topics` command that learns does. */
export async function topicLearnerOf(
  inputs: readonly string[],
  options: TopicFileOptions,
): Promise<{ learner: TopicLearner; sample: Sample }> {
  const { examples = [], describe = [], seedRules: rulesFile } = options;
  const seedRules = rulesFile === undefined ? [] : parseSeedRules(await readTextFile(rulesFile), rulesFile);
  const seeds = examples.length > 0 ? await readSeeds(examples, { ...options, documents: inputs }) : [];
  const projects = (await Promise.all(examples.map(readManifest))).filter((project) => project !== undefined);
  const sample = await sampleForTopics(inputs, { ...options, exclude: rulesFile === undefined ? [] : [rulesFile] });
  const { digests, encoder } = await digestPile(
    [...seeds, ...describe.map(describedSeed), ...sample.documents],
    options,
    (documents) => digestDocuments(documents, { ...options, onProgress: options.onParsing }),
  );
  const learner = new TopicLearner(digests, {
    ...options,
    encoder,
    seedRules,
    closed: options.closed || projects.some(({ closed }) => closed),
    accepted: projects.flatMap(({ accepted }) => accepted),
    rejected: projects.flatMap(({ rejected }) => rejected),
  });
  return { learner, sample };
}

function describedSeed(description: string): MaybeLabelled {
  const [, name = "", text] = /^\s*([^:]*?)\s*(?::\s*(.*))?$/s.exec(description)!;
  if (name !== "") return { id: name, text: text || name, labels: [name] };
  throw new InputError("bad-description", {
    problem: `${quote(description)} names no topic.`,
    fix: "Write it as in recalls: a maker takes back faulty goods.",
  });
}
