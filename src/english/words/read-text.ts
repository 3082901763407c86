import { restoreCase } from "./restore-case.js";
import { findSentenceEnds } from "./sentences.js";
import type { WordReader, Words } from "./word-reader.js";

/** A text as the models see it, in training and in use: in words and sentences, with the case of headlines restored. */
export function readText(text: string, reader: WordReader): [read: Words, sentenceEnds: number[]] {
  const read = reader.read(text);
  const sentenceEnds = findSentenceEnds(read);
  restoreCase(read.words, sentenceEnds, reader);
  return [read, sentenceEnds];
}
