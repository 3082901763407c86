import type { SourceDocument } from "../../formats/index.js";
import type { Document } from "../../text/document.js";

/** What every job is given besides its input. */
export interface JobContext {
  readonly documents: readonly SourceDocument[];
  /** Throws if the result is no longer wanted. */
  readonly checkWanted: () => void;
  /** Hands over a result to show until the job has a better one. */
  readonly sendInterim: (result: unknown) => void;
}

/** A quick model's time goes mostly on reading the untagged text, so it gets no more than this. */
export const QUICK_CHARACTERS = 120_000;

/** The first documents, until they have so many characters. A thread's documents are in random order. */
export function portion(documents: readonly Document[], characters: number): Document[] {
  let left = characters;
  return documents.filter(({ text }) => {
    const fits = left > 0;
    left -= text.length;
    return fits;
  });
}
