import type { SourceDocument } from "../../formats/index.js";

/** What a task makes of one batch of documents. It crosses threads and machines, so it is plain data. */
export interface Outcome<Chunk> {
  readonly chunk: Chunk;
  /** Summed over all batches, for the closing summary. */
  readonly counts?: ReadonlyMap<string, number>;
}

/** It must depend on its batch alone. */
export type Work<Chunk> = (documents: SourceDocument[]) => Outcome<Chunk> | Promise<Outcome<Chunk>>;

/** Runs once in each thread. */
export type Task<Setup, Chunk> = (setup: Setup) => Promise<Work<Chunk>>;

/** Only opens the documents, which for PDF and Word files is work enough for threads. */
export const readTask: Task<null, SourceDocument[]> = async () => (documents) => ({ chunk: documents });
