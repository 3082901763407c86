/** Reads the page's documents, those of the command and those dropped later, while the page is already in use. */
import { availableParallelism } from "node:os";
import { formatByEnding } from "../formats/documents/formats.js";
import { STANDARD_INPUT } from "../formats/files/bytes.js";
import {
  type Batch,
  type InputFile,
  openBatch,
  type ReadOptions,
  readBatches,
  type SourceDocument,
} from "../formats/index.js";
import { type ChunkOf, type Executor, resultOf } from "../run/batch-work.js";
import { threadPool } from "../run/executors.js";
import { inOrder } from "../run/run-task.js";
import { InputError, option } from "../text/input-error.js";
import { counted } from "../text/wording.js";

/** The page keeps every document in memory, and browsers cannot scroll through many more rows. */
const LIMITS = { documents: 400_000, characters: 200_000_000 } as const;
/** Documents are handed on no more often than this, since each time their index is built anew. */
const HAND_OVER_MS = 400;

export interface IntakeFile extends InputFile {
  /** What its documents are called, if not by its path. */
  readonly name?: string;
}

export interface PageDocument extends SourceDocument {
  /** The file that its pages can be drawn from. */
  readonly source?: string;
}

export class Intake {
  readonly documents: PageDocument[] = [];
  /** Why some files were left unread. */
  failure: Error | undefined;
  onChange: () => void = () => {};
  /** Resolves when a file turns out to be of a slow kind, such as a PDF or a scan. */
  readonly turnsSlow: Promise<void>;
  #turnSlow: () => void = () => {};
  #files = { done: 0, total: 0 };
  #characters = 0;
  #work: Promise<void> = Promise.resolve();

  constructor(readonly reading: ReadOptions) {
    this.turnsSlow = new Promise((resolve) => {
      this.#turnSlow = resolve;
    });
  }

  /** In files, while some are left. */
  get progress(): { readonly done: number; readonly total: number } | undefined {
    return this.#files.total > 0 ? this.#files : undefined;
  }

  /** Reads the files after those given before. */
  add(files: readonly IntakeFile[]): void {
    if (files.length === 0) return;
    this.#files = { ...this.#files, total: this.#files.total + files.length };
    const work = this.#work.then(async () => {
      await this.#read(files).catch((error: Error) => {
        this.failure = error;
      });
      if (work === this.#work) this.#files = { done: 0, total: 0 };
      this.onChange();
    });
    this.#work = work;
    this.onChange();
  }

  /** Resolves when nothing is left to read, and never rejects. */
  async idle(): Promise<void> {
    while (this.progress) await this.#work;
  }

  async #read(files: readonly IntakeFile[]): Promise<void> {
    const { reading } = this;
    let threads: Executor | undefined;
    const open = async ([file, batch]: FileBatch): Promise<[IntakeFile, readonly SourceDocument[]]> => {
      if (!batch.slow) return [file, await openBatch(batch, reading)];
      this.#turnSlow();
      // One core is left to the page and its learning.
      threads ??= threadPool({ task: "read", setup: null, reading }, Math.max(1, availableParallelism() - 1));
      return [file, resultOf(await threads.run(batch)).chunk as ChunkOf<"read">];
    };
    let [lastFile, handedAt] = [undefined as IntakeFile | undefined, -Infinity];
    try {
      for await (const [file, documents] of inOrder(batchesOf(files, reading), open, () => threads?.width ?? 1)) {
        for (const document of documents) this.#keep(document, file);
        if (file !== lastFile) this.#files = { ...this.#files, done: this.#files.done + 1 };
        lastFile = file;
        if (performance.now() - handedAt < Math.max(HAND_OVER_MS, this.documents.length / 50)) continue;
        handedAt = performance.now();
        this.onChange();
      }
    } finally {
      await threads?.close();
    }
  }

  #keep(document: SourceDocument, { path, name }: IntakeFile): void {
    this.#characters += document.text.length;
    if (this.documents.length >= LIMITS.documents || this.#characters > LIMITS.characters) {
      throw new InputError("too-much-for-the-page", {
        problem: `The page takes up to ${counted(LIMITS.documents, "document")} and ${counted(LIMITS.characters, "character")}.`,
        fix: `Tag a part of them, then run \`gleanery extract\` on all, with the project as ${option("examples")}.`,
      });
    }
    const id = name === undefined ? document.id : document.id.replace(path, () => name);
    // hOCR has boxes and no picture, and a mail's attachment no file of its own.
    const canDraw =
      document.boxes &&
      !["hocr", "eml", "mbox"].includes(this.reading.from ?? formatByEnding(path) ?? "") &&
      path !== STANDARD_INPUT;
    this.documents.push(
      canDraw ? { ...document, id, source: path } : name === undefined ? document : { ...document, id },
    );
  }
}

type FileBatch = readonly [IntakeFile, Batch];

/** No batch holds two files, so the first PDF is there as soon as it has been read. */
async function* batchesOf(files: readonly IntakeFile[], reading: ReadOptions): AsyncGenerator<FileBatch> {
  for (const file of files) for await (const batch of readBatches([file], reading)) yield [file, batch];
}
