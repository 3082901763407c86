import type { Parse } from "../english/analysis.js";
import { English } from "../english/english.js";
import type { SourceDocument } from "../formats/index.js";
import { InputError } from "../text/input-error.js";
import { counted } from "../text/wording.js";
import { isPlainlyNotEnglish, NOT_ENGLISH_FIX } from "../topics/language.js";
import { loadShippedWeights } from "./model-files.js";

/** English analysis with the weights that ship with the package, each read from the disk when it is first needed. */
export const shippedEnglish: English = new English(loadShippedWeights);

/** The key under which a topic task counts the documents that are not in English. No topic can have this name. */
export const NOT_ENGLISH = "";

export function addCount(counts: Map<string, number>, key: string): void {
  counts.set(key, (counts.get(key) ?? 0) + 1);
}

/** Not an empty document, nor one in another language, whose English parse would be nonsense. */
export function isReadable({ text, parse }: SourceDocument, counts: Map<string, number>): boolean {
  if (text.trim() === "") return false;
  if (parse || !isPlainlyNotEnglish(text)) return true;
  addCount(counts, NOT_ENGLISH);
  return false;
}

export function parseForTopics(document: SourceDocument, counts: Map<string, number>): Parse | undefined {
  return isReadable(document, counts) ? (document.parse ?? shippedEnglish.parse(document.text)) : undefined;
}

/** A text in which no rule can match, for a model that labels other languages by their vectors. */
export function withoutParse(text: string): Parse {
  return { text, tokens: [], sentences: [], names: [] };
}

/** Refuses a pile that is mostly in another language, and warns of one that is partly. */
export function reportNotEnglish(count: number, total: number, onWarning?: (message: string) => void): void {
  const problem = `The text is not English in ${count} of ${counted(total, "document")}.`;
  if (count > total / 2) throw new InputError("not-english", { problem, fix: NOT_ENGLISH_FIX });
  if (count > 0) onWarning?.(`${problem} Those were passed over. ${NOT_ENGLISH_FIX}`);
}
