import { appendFileSync, closeSync, openSync, readSync } from "node:fs";
import { deserialize, serialize } from "node:v8";
import { DOCUMENT_FORMATS, formatByEnding } from "../formats/documents/formats.js";
import { documentsPart } from "../formats/documents/source.js";
import { scratchFile } from "../formats/files/bytes.js";
import type { Batch, SourceDocument } from "../formats/index.js";
import { sliceDocument } from "../text/boxes.js";
import { compareText } from "../text/document.js";
import { EMPTY_HASH, hashUnit } from "../text/vocabulary.js";
import { type Corpus, type Inputs, openCorpus } from "./corpus.js";
import { type RunOptions, runTask } from "./run-task.js";

export interface SampleLimits {
  readonly maxDocuments: number;
  readonly maxCharacters: number;
  readonly seed?: number | undefined;
}

export interface Sample {
  readonly documents: SourceDocument[];
  /** How many documents could be read, in the sample or not. */
  readonly total: number;
  /** With `twice`, what to make the second pass over. */
  readonly corpus: Corpus;
}

interface Drawn {
  readonly lot: number;
  readonly document: SourceDocument;
}

/** However long the documents are, a sample may hold this many. */
const LEAST_DOCUMENTS = 8;

/** FNV-1a, then MurmurHash3's last step, so that texts which differ only at the end draw unrelated lots. */
function lotOf(text: string, seed: number): number {
  let hash = EMPTY_HASH ^ seed;
  for (let index = 0; index < text.length; index++) hash = hashUnit(hash, text.charCodeAt(index));
  hash = Math.imul(hash ^ (hash >>> 16), 0x85ebca6b);
  hash = Math.imul(hash ^ (hash >>> 13), 0xc2b2ae35);
  return hash ^ (hash >>> 16);
}

function compareDrawn(a: Drawn, b: Drawn): number {
  return a.lot - b.lot || compareText(a.document.text, b.document.text) || compareText(a.document.id, b.document.id);
}

/**
 * All documents if they fit the limits; otherwise the distinct texts with the lowest lots, as many as fit.
 * A lot depends on the text and the seed alone, so the order of the documents makes no difference.
 */
export class Sampler {
  readonly #limits: SampleLimits;
  #drawn: Drawn[] = [];
  #characters = 0;
  #wasCut = false;
  /** The lowest that has been left out. Nothing from there up can ever get in. */
  #bar: Drawn | undefined;

  constructor(limits: SampleLimits) {
    this.#limits = limits;
  }

  add(document: SourceDocument): void {
    const drawn = { lot: lotOf(document.text, this.#limits.seed ?? 0), document };
    if (this.#bar && (document.text === this.#bar.document.text || compareDrawn(drawn, this.#bar) > 0)) return;
    this.#drawn.push(drawn);
    this.#characters += document.text.length;
    if (this.#exceeds(this.#drawn.length / 2, this.#characters / 2)) this.#cut();
  }

  /** In the order of their lots, so any first few are a random sample too. */
  documents(): SourceDocument[] {
    if (this.#wasCut || this.#exceeds(this.#drawn.length, this.#characters)) this.#cut();
    return this.#drawn.sort(compareDrawn).map(({ document }) => document);
  }

  #exceeds(documents: number, characters: number): boolean {
    const { maxDocuments, maxCharacters } = this.#limits;
    return documents > maxDocuments || (documents > LEAST_DOCUMENTS && characters > maxCharacters);
  }

  #cut(): void {
    const kept: Drawn[] = [];
    this.#characters = 0;
    for (const drawn of this.#drawn.sort(compareDrawn)) {
      const { text } = drawn.document;
      if (text === kept.at(-1)?.document.text) continue;
      if (this.#exceeds(kept.length + 1, this.#characters + text.length)) {
        this.#bar = drawn;
        break;
      }
      kept.push(drawn);
      this.#characters += text.length;
    }
    // A text may be a slice that keeps its whole block of the file alive; a copy lets the block go.
    this.#drawn = structuredClone(kept);
    this.#wasCut = true;
  }
}

/** A few huge documents must not fill the memory. A parse can't be cut, and is left whole. */
function opening(document: SourceDocument, length: number): SourceDocument {
  if (document.text.length <= length || document.parse) return document;
  return structuredClone({ ...document, ...sliceDocument(document, { start: 0, end: length }) });
}

/** Reads every document once, in memory that the limits bound, and keeps a seeded sample of those that can be read. */
export async function sampleDocuments(
  inputs: Inputs,
  options: RunOptions & SampleLimits & { readonly twice?: boolean },
): Promise<Sample> {
  const corpus = await openCorpus(inputs, options);
  const sampler = new Sampler(options);
  const secondPass = options.twice ? new SecondPass(corpus) : undefined;
  // Plain text would go to the queue only to come back. Of PDFs and scans, reading is most of the work.
  const hasPages = corpus.files.some(
    ({ path }) => DOCUMENT_FORMATS.get(options.from ?? formatByEnding(path) ?? "")?.hasPages,
  );
  let total = 0;
  for await (const { chunk, slow } of runTask("read", null, corpus, {
    ...options,
    queue: hasPages ? options.queue : undefined,
  })) {
    secondPass?.add(chunk, slow);
    for (const document of chunk) {
      if (document.unreadable) continue;
      sampler.add(opening(document, options.maxCharacters / LEAST_DOCUMENTS));
      total++;
    }
  }
  return { documents: sampler.documents(), total, corpus: secondPass?.corpus() ?? corpus };
}

const CHARACTERS_IN_MEMORY = 8_000_000;

/**
 * Keeps the documents of a first pass for a second: a small corpus in memory, and a large one in a temporary file.
 * A large corpus of plain files is not kept, since reading it again costs no more.
 */
export class SecondPass {
  readonly #corpus: Corpus;
  /** Each batch, or its length in the file. */
  #kept: (Batch | number)[] | undefined = [];
  #file: string | undefined;
  #size = 0;
  #hardToReadAgain: boolean;

  constructor(corpus: Corpus) {
    this.#corpus = corpus;
    this.#hardToReadAgain = corpus.piped;
  }

  /** @param slow Whether the documents took long to open, as PDFs do. */
  add(documents: readonly SourceDocument[], slow: boolean): void {
    if (!this.#kept) return;
    const part = documentsPart(documents);
    const batch: Batch = { parts: [part], size: part.size, slow: false };
    this.#size += part.size;
    this.#hardToReadAgain ||= slow;
    if (this.#size <= CHARACTERS_IN_MEMORY) this.#kept.push(batch);
    else if (!this.#hardToReadAgain) this.#kept = undefined;
    else {
      const stored = serialize(batch);
      this.#file ??= scratchFile();
      appendFileSync(this.#file, stored);
      this.#kept.push(stored.length);
    }
  }

  /** The same documents, in the same batches. */
  corpus(): Corpus {
    const kept = this.#kept;
    return kept ? { ...this.#corpus, bytes: this.#size, batches: () => replay(kept, this.#file) } : this.#corpus;
  }
}

async function* replay(kept: readonly (Batch | number)[], file: string | undefined): AsyncGenerator<Batch> {
  const descriptor = file === undefined ? undefined : openSync(file, "r");
  try {
    for (const entry of kept) {
      if (typeof entry === "number") {
        const bytes = Buffer.allocUnsafeSlow(entry);
        readSync(descriptor!, bytes);
        yield deserialize(bytes);
      } else yield entry;
    }
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
