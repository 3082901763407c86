// Amounts, dates, times and durations: finding, reading and comparing them.

import type { Stretch } from "../text/document.js";
import { AFTER_AMOUNT, BEFORE_AMOUNT, readAmount } from "./amounts.js";
import { DateGrammar, lacksYear } from "./dates.js";
import { type ColumnType, type Convention, looseText, plainText, type Readings, type ValueType } from "./readings.js";
import { DURATION_PART, DURATION_UNIT, durationKey, readDuration, readTime, WRITTEN_TIME } from "./times.js";

export { type ColumnType, looseText, type ValueType } from "./readings.js";

export interface FoundValue extends Stretch {
  /** A number is `money` only with a currency beside it, so a column of money draws on both. */
  readonly type: ValueType;
  /** The stretch without its currency. */
  readonly bare: Stretch;
  readonly readings: Readings;
  /** One for each thing that it may mean. Two values may be the same if they share one. */
  readonly keys: readonly string[];
}

/** With how many times as often one must be proven as the other. A German invoice has its "Version 2.1" too. */
const RIVALS: readonly (readonly [Convention, Convention, odds: number])[] = [
  ["decimal point", "decimal comma", 3],
  ["day first", "month first", 10],
];

/** What a value of each type is called in a sentence. */
export const TYPE_NOUNS: Readonly<Record<ValueType, string>> = {
  number: "a number",
  money: "an amount",
  date: "a date",
  time: "a time",
  duration: "a length of time",
};

const grammars = new Map<string | undefined, DateGrammar>();

function dateGrammar(locale?: string): DateGrammar {
  if (!grammars.has(locale)) grammars.set(locale, new DateGrammar(locale));
  return grammars.get(locale)!;
}

/**
 * What a whole text means as a value of a type; nothing, unless each of its words and signs is accounted for.
 *
 * @example
 * readValue("03/04/2026", "date") // Map { "day first" => "2026-04-03", "month first" => "2026-03-04" }
 */
export function readValue(text: string, type: ValueType, locale?: string): Readings {
  if (type === "date") return dateGrammar(locale).read(text);
  if (type === "time") return readTime(text);
  return type === "duration" ? readDuration(text) : readAmount(text, type === "money");
}

function keysOf(readings: Readings, type: ValueType): string[] {
  const keys: string[] = [];
  for (const meaning of readings.values()) {
    if (meaning === null) continue;
    const text = String(meaning);
    const key = type === "duration" ? durationKey(text) : type === "time" ? text.replace(/(?<=:..):00/, "") : text;
    if (!keys.includes(key)) keys.push(key);
  }
  return keys;
}

const TIMES = new RegExp(WRITTEN_TIME, "g");
const UNITS = new RegExp(DURATION_UNIT, "g");
/** Matches, sticky, where a unit ends. Looking back from the units is far quicker than trying every word as a count. */
const DURATION_BEFORE = new RegExp(`(?<=(${DURATION_PART}))`, "y");
const NUMBERS = /\d+(?:[.,']\d+)*/g;
/** A number with spaces in it: between its thousands, or where OCR has put one beside a separator. */
const SPACED_NUMBERS =
  /(?<![\d.,])\d{1,3}(?:(?:[.,] ?| [.,]? ?)\d{3}(?!\d)){0,5}(?: ?[.,] ?\d\d(?![\d.,]\d))?(?![.,]?\d)/g;

function matchAt(pattern: RegExp, text: string, at: number): (string | undefined)[] {
  pattern.lastIndex = at;
  return pattern.exec(text) ?? [];
}

function foundValue(
  type: ValueType,
  start: number,
  end: number,
  readings: Readings,
  bare = { start, end },
): FoundValue {
  return { type, start, end, bare, readings, keys: keysOf(readings, type) };
}

function amountAround(plain: string, first: number, last: number): FoundValue {
  const [, before = ""] = matchAt(BEFORE_AMOUNT, plain, first);
  const [, scale = "", currency = ""] = matchAt(AFTER_AMOUNT, plain, last);
  const hasOwn = /[^-]/.test(before);
  const isMoney = hasOwn || currency !== "";
  // Without a currency, "5m" is as likely a length.
  const bareEnd = last + (isMoney || !/^[mb]$/.test(scale) ? scale.length : 0);
  const [start, end] = [first - before.length, bareEnd + (hasOwn ? 0 : currency.length)];
  const bare = { start: before.endsWith("-") ? first - 1 : first, end: bareEnd };
  return foundValue(isMoney ? "money" : "number", start, end, readAmount(plain.slice(start, end), true), bare);
}

/**
 * Every date, time, duration and number of a text, in reading order. The digits of a whole date or a time are no numbers.
 * What can be taken in two ways is there in both: `2 150,00` as one number and as two, `2 years` also as the number 2.
 */
export function findValues(text: string): FoundValue[] {
  const plain = plainText(text);
  const found = dateGrammar()
    .find(plain)
    .map(({ start, end, readings }) => foundValue("date", start, end, readings));
  for (const { 0: time, index } of plain.matchAll(TIMES))
    found.push(foundValue("time", index, index + time.length, readTime(time)));
  const taken = new Uint8Array(plain.length);
  for (const { start, end, keys } of found)
    if (!lacksYear(keys[0]) && /\D/.test(plain.slice(start, end))) taken.fill(1, start, end);
  for (const { 0: unit, index } of plain.matchAll(UNITS)) {
    const end = index + unit.length;
    const [, written] = matchAt(DURATION_BEFORE, plain, end);
    if (written) found.push(foundValue("duration", end - written.length, end, readDuration(written)));
  }
  for (const { 0: digits, index } of plain.matchAll(SPACED_NUMBERS)) {
    if (!digits.includes(" ") || taken[index]) continue;
    found.push(amountAround(plain, index, index + digits.length));
    // No number of its own starts with 0 and another digit.
    if (/ [.,]?0\d/.test(digits)) taken.fill(1, index, index + digits.length);
  }
  for (const { 0: digits, index } of plain.matchAll(NUMBERS))
    if (!taken[index]) found.push(amountAround(plain, index, index + digits.length));
  return found.filter(({ keys }) => keys.length > 0).sort((a, b) => a.start - b.start || b.end - a.end);
}

/** The conventions that some of these values can only be read in, unless others can only be read in a rival one. */
export function provenConventions(values: Iterable<{ readonly readings: Readings }>): Set<Convention> {
  const proofs = new Map<Convention, number>();
  for (const { readings } of values) {
    // Nobody starts with a year of two digits where the day or the month can come first.
    const [only, other] = [...readings.keys()].filter((each) => each !== "year first");
    if (only && !other) proofs.set(only, (proofs.get(only) ?? 0) + 1);
  }
  const count = (convention: Convention): number => proofs.get(convention) ?? 0;
  return new Set(
    RIVALS.flatMap(([a, b, odds]) => (count(a) > odds * count(b) ? a : count(b) > odds * count(a) ? b : [])),
  );
}

/** Whether a value that was found can fill a column of this type. */
export function suitsType(found: ColumnType, type: ColumnType): boolean {
  return found === type || (found === "number" && type === "money") || (found === "money" && type === "number");
}

/**
 * One key for each thing that a cell may mean, as `FoundValue.keys`. Unlike `readValue` it passes over unknown words, as
 * in `20 Flaschen`. Text, and whatever is not of its type, has its loose spelling as its key.
 */
export function valueKeys(text: string, type: ColumnType): readonly string[] {
  if (type !== "text") {
    const keys = keysOf(readValue(text, type), type);
    if (keys.length > 0) return keys;
    const [only, other] = findValues(text).filter((found) => suitsType(found.type, type));
    if (only && !other) return only.keys;
  }
  return [looseText(text) || text.trim()];
}

/** Whether two spellings may say the same: `529.87` and `529,87 €`, or `NIKE Inc.` and `Nike, Inc`. */
export function sameValue(a: string, b: string, type: ColumnType = "text"): boolean {
  const keys = valueKeys(a, type);
  return valueKeys(b, type).some((key) => keys.includes(key));
}

/**
 * The type that nearly all of a column's filled cells have. Whole numbers that look like codes, being long or starting
 * with 0, are text.
 */
export function columnType(cells: readonly string[]): ColumnType {
  const filled = cells.map((cell) => cell.trim()).filter(Boolean);
  const share = (test: (cell: string) => boolean): number => filled.filter(test).length / filled.length;
  const are = (type: ValueType): boolean => share((cell) => readValue(cell, type).size > 0) >= 0.7;
  if (share((cell) => /^(?:0\d+|\d{5,})$/.test(cell)) >= 0.7 && !are("date")) return "text";
  if (share((cell) => /^\d+\/\d\d?$/.test(cell)) < 0.7 && are("date")) return "date";
  if (share((cell) => /^[\d.]+$/.test(cell)) < 0.7 && are("time")) return "time";
  if (are("duration")) return "duration";
  // A percentage is no amount, but a code such as K-204 is no number either.
  if (share((cell) => readValue(cell.replace(/%| ?per ?cent|pct/i, ""), "money").size > 0) < 0.7) return "text";
  const isMoney = (cell: string): boolean => /[.,]\d\d$/.test(cell) || findValues(cell)[0]?.type === "money";
  return share(isMoney) >= 0.5 ? "money" : "number";
}
