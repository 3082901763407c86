import type { Span } from "../text/document.js";
import { lacksYear } from "../values/dates.js";
import { readValue } from "../values/index.js";

/** Stands between the different values of one cell. */
export const VALUE_SEPARATOR = " | ";

export interface Mention {
  readonly text: string;
  readonly confidence?: number;
}

/** One value of a cell, with every place where it is mentioned. */
export interface CellValue<M extends Mention> {
  readonly fullest: M;
  readonly mentions: readonly M[];
  /** That of its surest mention. */
  readonly confidence: number;
}

/** Points and commas go, except between digits; a unit stands apart from its number, as in `3:30pm`. */
function wordsOfValue(text: string): string[] {
  return text
    .normalize("NFKC")
    .toLowerCase()
    .replace(/(?<=\p{L})\.(?=\p{L}(?!\p{L}))/gu, "")
    .split(/\s+|[.,;]+(?=\s|$)|(?<=\d)(?=\p{L}{2})/u)
    .filter(Boolean);
}

/** Without spaces, except between two digits: `1 1/2` is not `11/2`. */
function joinWords(words: readonly string[]): string {
  return words.join(" ").replace(/(?<!\d) | (?!\d)/g, "");
}

/** Equal for two spellings of one value that differ only in letter case, spacing or the points of an abbreviation. */
export function valueKey(text: string): string {
  return joinWords(wordsOfValue(text)) || text.trim();
}

/** Whether a part of a value says the same, if less fully: `3:30` of `3:30 PM`, or `4 March` of `4 March 2026`. */
function isSameTyped(part: string, whole: string): boolean {
  if (!/\d/.test(part)) return false;
  if (readValue(part, "time").size > 0 && readValue(whole, "time").size > 0) return true;
  return (["date", "money"] as const).some((type) => {
    const wholes = [...readValue(whole, type).values()];
    const isIn = (own: unknown): boolean =>
      wholes.some((other) => own === other || (lacksYear(own) && own === `-${String(other).slice(4)}`));
    return wholes.length > 0 && [...readValue(part, type).values()].some(isIn);
  });
}

/** For each key, that of the longest other value which holds all its words in a row, and is the same value. */
function fullerKeys(texts: ReadonlyMap<string, string>, shortened: boolean): Map<string, string> {
  const phrases = [...texts].map(([key, text]) => ({ key, words: wordsOfValue(text) }));
  const lengths = new Set(phrases.map(({ words }) => words.length));
  const fuller = new Map<string, string>();
  for (const { key, words } of phrases.sort((a, b) => b.key.length - a.key.length)) {
    if (fuller.has(key)) continue;
    for (const length of lengths) {
      for (let start = 0; length < words.length && start + length <= words.length; start++) {
        const part = joinWords(words.slice(start, start + length));
        if (!texts.has(part) || fuller.has(part)) continue;
        if (shortened || isSameTyped(texts.get(part)!, texts.get(key)!)) fuller.set(part, key);
      }
    }
  }
  return fuller;
}

/**
 * Folds one field's mentions in one document into its different values, in order of first mention.
 * "York" is a mention of "New York" only if the field's values are known to be `shortened` so.
 *
 * @example
 * foldMentions([{ text: "3:30" }, { text: "3:30 PM" }]).map(({ fullest }) => fullest.text) // ["3:30 PM"]
 */
export function foldMentions<M extends Mention>(mentions: readonly M[], shortened = false): CellValue<M>[] {
  if (mentions.length < 2)
    return mentions.map((fullest) => ({ fullest, mentions, confidence: fullest.confidence ?? 1 }));
  const keys = mentions.map(({ text }) => valueKey(text));
  const fuller = fullerKeys(new Map(keys.map((key, index) => [key, mentions[index]!.text])), shortened);
  const groups = new Map<string, { fullest: M; mentions: M[]; confidence: number }>();
  mentions.forEach((mention, index) => {
    const key = fuller.get(keys[index]!) ?? keys[index]!;
    const group = groups.get(key) ?? { fullest: mentions[keys.indexOf(key, index)]!, mentions: [], confidence: 0 };
    group.mentions.push(mention);
    group.confidence = Math.max(group.confidence, mention.confidence ?? 1);
    groups.set(key, group);
  });
  return [...groups.values()];
}

/** Drops the mentions of all but the surest value of each field that has a `single` one. */
export function keepSingle<V extends Span & Mention>(
  values: readonly V[],
  single: readonly string[],
  shortened: readonly string[],
): V[] {
  const fields = byField(values);
  const surest = (field: string): readonly V[] =>
    foldMentions(fields.get(field) ?? [], shortened.includes(field)).sort((a, b) => b.confidence - a.confidence)[0]
      ?.mentions ?? [];
  const kept = new Set(single.flatMap(surest));
  return values.filter((value) => kept.has(value) || !single.includes(value.label));
}

/** A value as a cell shows it: a file's line ends make no difference to the table. */
export function shownText(text: string): string {
  return text.includes("\r") ? text.replace(/\r\n?/g, "\n") : text;
}

/** The text of a cell: its different values, joined with ` | `. */
export function cellOf(mentions: readonly Mention[], shortened = false): string {
  return foldMentions(mentions, shortened)
    .map(({ fullest }) => shownText(fullest.text))
    .join(VALUE_SEPARATOR);
}

export function byField<S extends Span>(spans: readonly S[]): Map<string, S[]> {
  const fields = new Map<string, S[]>();
  for (const span of spans) {
    const own = fields.get(span.label);
    if (own) own.push(span);
    else fields.set(span.label, [span]);
  }
  return fields;
}
