import type { Name } from "../analysis.js";
import { NO_ROLE } from "../words/word.js";
import type { Words } from "../words/word-reader.js";

// These read a sentence as one letter a word: words/word.ts says what each letter stands for.
const NUMBER = "[ndy1](?:[nk]|(?<=n)-[n1]){0,6}";
const DAY = "[do](?:-[do])?";
const DATES = [
  "d-[MY]-[dny]",
  `(?:w,?)?(?:${DAY}f?[MY](?:,?y)?|[MY]${DAY}(?![ku])(?:,?y)?|[MY][,f]?y)`,
  "(?:[td]-)?[td]a{1,2}|t(?:-t)?",
  `(?:${NUMBER}|o)-?lg?|r[lwMY]|[ndy]e`,
  // "May" alone is a month, unless it opens the sentence.
  "[MwD]|(?<!^)Y|y(?:-[yd])?(?![kun]|pu)",
];
const NUMBERS = [
  "[n1]-o",
  `\\$${NUMBER}`,
  `${NUMBER}(?:-?u|pu)`,
  `[ndy](?:-[nd](?![kn]))?(?:[nk]|-[n1]){0,6}`,
  "1[nk]+",
  "o",
];
const QUANTITY = new RegExp(`(${DATES.join("|")})|${NUMBERS.join("|")}`, "g");
const CAN_START = /[ndy1otDMYwr]/;

/**
 * Dates, times and lengths of time (DATE), and numbers with their currency or unit (NUM). They are found by rule, among
 * the words that the given names leave free, and merged with those in reading order.
 */
export function withQuantities(
  names: readonly Name[],
  read: Words,
  sentenceEnds: readonly number[],
  firstWord: number = 0,
): Name[] {
  const { words, starts, ends } = read;
  const all = [...names];
  let first = firstWord;
  let name = 0;
  for (const end of sentenceEnds) {
    let roles = "";
    for (let at = first; at < end; at++) {
      const { role } = words[at]!;
      if (role === NO_ROLE) continue;
      while (name < names.length && names[name]!.end <= starts[at]!) name++;
      if (name === names.length || names[name]!.start > starts[at]!) roles = roles.padEnd(at - first, NO_ROLE) + role;
    }
    for (const match of CAN_START.test(roles) ? roles.matchAll(QUANTITY) : []) {
      const from = first + match.index;
      all.push({ start: starts[from]!, end: ends[from + match[0].length - 1]!, label: match[1] ? "DATE" : "NUM" });
    }
    first = end;
  }
  return all.length === names.length ? all : all.sort((a, b) => a.start - b.start);
}
