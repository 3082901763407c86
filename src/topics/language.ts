import { ces, dan, deu, eng, fin, fra, hun, ind, ita, nld, pol, por, ron, spa, swe, tur, vie } from "stopword";
import { option } from "../text/input-error.js";

const CHARACTERS_READ = 1000;
const ENGLISH: ReadonlySet<string> = new Set([...eng, "not", "no", "so", "its", "will", "she", "us", "per", "vs"]);
const OTHER_LANGUAGES: readonly ReadonlySet<string>[] = [
  ...[ces, dan, deu, fin, fra, hun, ind, ita],
  ...[nld, pol, por, ron, spa, swe, tur, vie],
].map((words) => new Set(words.filter((word) => word.length > 1 && !ENGLISH.has(word))));

export const NOT_ENGLISH_FIX = `For another language, learn with ${option("meaning")}; or, to get rules and events too, give CoNLL-U files from a Universal Dependencies parser.`;

/**
 * Whether a text is mostly in another script, or full of another language's stop words. A lack of English ones proves
 * nothing, since headlines and tables have none either.
 */
export function isPlainlyNotEnglish(text: string): boolean {
  const start = text.slice(0, CHARACTERS_READ);
  if (start.replace(/[\P{L}\p{Script=Latin}]+/gu, "").length > start.replace(/[^a-z]+/gi, "").length) return true;
  const words = start.toLowerCase().match(/\p{L}{2,}/gu) ?? [];
  const english = words.filter((word) => ENGLISH.has(word)).length;
  if (english > words.length / 6) return false;
  return OTHER_LANGUAGES.some((stopWords) => {
    const found = words.filter((word) => stopWords.has(word));
    return new Set(found).size >= 3 && found.length > Math.max(2 * english, words.length / 6);
  });
}
