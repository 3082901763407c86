import type { Parse } from "../english/analysis.js";
import { English } from "../english/english.js";
import type { SourceDocument } from "../formats/index.js";
import { isPlainlyNotEnglish } from "../topics/language.js";
import { loadShippedWeights } from "./model-files.js";

/** English analysis with the weights that ship with the package, each read from the disk when it is first needed. */
export const shippedEnglish: English = new English(loadShippedWeights);

/** The key under which a topic task counts the documents that are not in English. No topic can have this name. */
export const NOT_ENGLISH = "";

export function addCount(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Nothing for an empty document, or for one in another language, whose English parse would be nonsense. */
export function parseForTopics(document: SourceDocument, counts: Map<string, number>): Parse | undefined {
  if (document.text.trim() === "") return undefined;
  if (document.parse) return document.parse;
  if (!isPlainlyNotEnglish(document.text)) return shippedEnglish.parse(document.text);
  addCount(counts, NOT_ENGLISH);
  return undefined;
}
