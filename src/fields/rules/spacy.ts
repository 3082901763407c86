import type { InputError } from "../../text/input-error.js";
import { wordsOf } from "../../text/tokens.js";
import { printTest } from "../pattern.js";
import { ruleLine } from "./rule.js";
import { badRule, type Place } from "./rule-pattern.js";

/** One way to be a spaCy token: the tests for each of our tokens that it splits into. */
type Spelling = readonly (readonly string[])[];

const JOINED = "<gap-before:none>";
/** Letters and digits with no space between them are one token to spaCy, and several to us. */
const ALONE = ["~<alpha_num>", "~<num_alpha>"];
const ANY_TOKEN = `((<alpha> | <num>) (<alpha>&${JOINED} | <num>&${JOINED})* | ~<alpha>&~<num>)`;
const FLAGS: ReadonlyMap<string, string> = new Map([
  ["IS_ALPHA", "<alpha>"],
  ["IS_DIGIT", "<num>"],
  ["IS_LOWER", "<lower>"],
  ["IS_UPPER", "<upper>"],
  ["IS_TITLE", "<shape:Xx>"],
  ["IS_PUNCT", "<punc>"],
]);
const SUPPORTED = `Use only ${["TEXT", "ORTH", "LOWER", "SHAPE of digits and marks", ...FLAGS.keys()].join(", ")} and OP.`;

export function isSpacyFile(lines: readonly string[]): boolean {
  return /^\s*[{[]/.test(lines.find((line) => line.trim() !== "") ?? "");
}

/**
 * The lines of a spaCy pattern file as lines of a rules file, one for one.
 *
 * @example spacyStatements(['{"label":"code","pattern":[{"LOWER":"ref"},{"IS_PUNCT":true,"OP":"?"}]}'])
 * // ["always code: ref <punc>?"]
 */
export function spacyStatements(lines: readonly string[], file?: string): string[] {
  return lines.map((line, index) => (line.trim() === "" ? "" : statement(line, { file, line: index + 1 })));
}

function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function statement(line: string, place: Place): string {
  const malformed = (): InputError =>
    badRule(place, "This is not a spaCy pattern.", 'Write one {"label": "…", "pattern": …} on each line.');
  let record: unknown;
  try {
    record = JSON.parse(line);
  } catch {
    throw malformed();
  }
  const { label, pattern } = isRecord(record) ? record : ({} as Record<string, unknown>);
  if (typeof label !== "string" || label.trim() === "") throw malformed();
  const tokens = typeof pattern === "string" ? pattern.match(/\S+/g)?.map((TEXT) => ({ TEXT })) : pattern;
  if (!Array.isArray(tokens) || !tokens.every(isRecord)) throw malformed();
  return ruleLine({
    verdict: "always",
    label: label.trim(),
    pattern: tokens.map((token) => translate(token, place)).join(" "),
  });
}

function translate(token: Record<string, unknown>, place: Place): string {
  const refusal = (what: string): InputError => badRule(place, `${what} can't be expressed as a rule.`, SUPPORTED);
  const tests: string[] = [];
  let spellings: Spelling[] | undefined;
  let operator = "";
  for (const [key, value] of Object.entries(token)) {
    const name = key.toUpperCase();
    const flag = FLAGS.get(name);
    if (flag && typeof value === "boolean") {
      tests.push(...(value ? [flag, ...(flag === "<punc>" ? [] : ALONE)] : [`~${flag}`]));
    } else if (name === "OP" && typeof value === "string" && /^([!?*+]|\{(\d+,?\d*|,\d+)\})$/.test(value)) {
      operator = value.replace("{,", "{0,");
    } else if (["TEXT", "ORTH", "LOWER", "SHAPE"].includes(name)) {
      const relations = Object.entries(isRecord(value) ? value : { IN: [value] });
      if (relations.length === 0) throw refusal(`This ${key}`);
      for (const [relation, words] of relations) {
        if (!["IN", "NOT_IN"].includes(relation.toUpperCase())) throw refusal(`${key} with ${relation}`);
        const spelled = Array.isArray(words) ? words.map((word) => spell(word, name)) : [];
        if (spelled.length === 0 || spelled.some((spelling) => spelling.length === 0)) throw refusal(`This ${key}`);
        if (relation.toUpperCase() === "IN" && !spellings) spellings = spelled;
        else if (relation.toUpperCase() === "IN") throw refusal(`${key} beside another spelling of the same token`);
        else if (spelled.some((spelling) => spelling.flat().length > 1))
          throw refusal(`${relation} with a word that we split`);
        else for (const spelling of spelled) tests.push(`~${spelling[0]![0]}`);
      }
    } else {
      throw refusal(flag || name === "OP" ? `This value of ${key}` : `The attribute ${key}`);
    }
  }
  const options = (spellings ?? [[[]]]).map((spelling) => spelling.map((own) => [...own, ...tests]));
  if (tests.length > 0 && options.some((option) => option.length > 1)) throw refusal("A flag on a word that we split");
  if (operator !== "!") return print(options) + operator;
  const opposites = options.flat(2).map((test) => `~${test}`.replace("~~", ""));
  if (opposites.length === 0 || options.some((option) => option.flat().length > 1 + tests.length))
    throw refusal('OP "!" on this token');
  if (tests.length === 0) return opposites.join("&");
  if (options.length > 1) throw refusal('OP "!" on a list of words with a flag');
  return print(opposites.map((test) => [[test]]));
}

/** Empty for anything but a word. */
function spell(word: unknown, attribute: string): Spelling {
  const parts = typeof word === "string" && !/\s/.test(word) ? wordsOf(word) : [];
  const spelling = parts.map((part, index) => [...testsFor(part, attribute), ...(index > 0 ? [JOINED] : [])]);
  return attribute === "SHAPE" && !parts.every((part) => /^(d{1,4}|[^\p{L}\p{N}])$/u.test(part)) ? [] : spelling;
}

function testsFor(part: string, attribute: string): string[] {
  if (attribute === "SHAPE" && part.startsWith("d")) {
    // spaCy cuts a run short at four, so dddd stands for four digits or more.
    const lengths = ["<length:1digits>", "<length:2digits>", "<length:3digits>"];
    return part.length > 3 ? ["<num>", ...lengths.map((length) => `~${length}`)] : [lengths[part.length - 1]!];
  }
  const isCased = attribute !== "LOWER" && part.toLowerCase() !== part.toUpperCase();
  if (isCased) return [printTest({ name: "exactly", value: part.normalize() })];
  return [/^[\p{L}\p{N}]+$/u.test(part) ? part : JSON.stringify(part)];
}

function print(options: readonly Spelling[]): string {
  const written = options.map((option) => option.map((tests) => tests.join("&") || ANY_TOKEN).join(" "));
  return options.flat().length === 1 ? written[0]! : `(${written.join(" | ")})`;
}
