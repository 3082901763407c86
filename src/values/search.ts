// Searches a text for a value by what it means, or for its nearest misspellings.

import { overlap, type Stretch } from "../text/document.js";
import { lacksYear } from "./dates.js";
import { type FoundValue, findValues, provenConventions, readValue, valueKeys } from "./index.js";
import type { Convention, Readings, ValueType } from "./readings.js";

/** All of `first`, and those of `more` that overlap none of them, in reading order. */
export function union(first: readonly Stretch[], more: readonly Stretch[]): Stretch[] {
  const all: Stretch[] = [];
  const preferred = new Set(first);
  for (const place of [...first, ...more].sort((a, b) => a.start - b.start)) {
    const last = all.at(-1);
    if (!last || !overlap(last, place) || (preferred.has(last) && preferred.has(place))) all.push(place);
    else if (preferred.has(place)) all[all.length - 1] = place;
  }
  return all;
}

/** The type that a lone cell is sought as, if any. "12" is no time, "5 days" no amount, and "00417" a code. */
export function soughtType(cell: string): ValueType | undefined {
  const types = ["duration", "date", "money", "time"] as const;
  return /^0\d+$/.test(cell) ? undefined : types.find((type) => readValue(cell, type).size > 0);
}

/** Of a number that can be read in two ways, such as 25.000, the likelier is the one with thousands. */
function likelyMeanings(readings: Readings, proven: ReadonlySet<Convention>): Readings {
  const settled = [...readings].filter(([convention]) => proven.has(convention));
  if (settled.length > 0) return new Map(settled);
  const size = Math.max(...[...readings.values()].map((meaning) => Math.abs(Number(meaning))));
  return new Map(
    [...readings].filter(([convention, meaning]) =>
      typeof meaning === "number" ? Math.abs(meaning) === size : convention !== "year first" || readings.size === 1,
    ),
  );
}

/** Unlike the number of a section, 1.1., or a fraction. */
function isLong({ start, end }: Stretch): boolean {
  return end - start > 4;
}

/** A text's amounts, dates, times and durations, by what they may mean. */
export class TypedValues {
  readonly #byKey = new Map<string, FoundValue[]>();
  readonly #proven: ReadonlySet<Convention>;
  /** For each offset, whether it is in a date or a time. */
  readonly #inDate: Uint8Array;
  /** Whether most dates lack their year, as in a bank statement. */
  readonly #omitsYears: boolean;

  constructor(text: string) {
    const found = findValues(text);
    this.#proven = provenConventions(found);
    const dates = found.filter(({ type }) => type === "date");
    this.#omitsYears = 2 * dates.filter((date) => lacksYear(date.keys[0]) && isLong(date)).length > dates.length;
    this.#inDate = new Uint8Array(text.length);
    for (const value of found) {
      const { type, keys, start, end } = value;
      if (type === "time" || (type === "date" && !lacksYear(keys[0]) && /\D/.test(text.slice(start, end))))
        this.#inDate.fill(1, start, end);
      for (const key of keys) if (!this.#byKey.get(key)?.push(value)) this.#byKey.set(key, [value]);
    }
  }

  /** The places that surely mean what the cell does, with those that are `written` as it is; or else those that may. */
  find(cell: string, type: ValueType, written: readonly Stretch[]): Stretch[] {
    const withKeys = (keys: readonly string[]): FoundValue[] => keys.flatMap((key) => this.#byKey.get(key) ?? []);
    const places = (values: readonly FoundValue[]): Stretch[] =>
      values.map((value) => (/^[-\d]/.test(cell) ? value.bare : value)).map(({ start, end }) => ({ start, end }));
    const keys = valueKeys(cell, type);
    const own = likelyMeanings(readValue(cell, type), new Set());
    const isSure = ({ readings }: FoundValue): boolean =>
      type === "time" ||
      type === "duration" ||
      [...likelyMeanings(readings, this.#proven)].some(([convention, meaning]) =>
        // Two dates in digits, either of which can be read in two ways, are the same only if both are read the same way.
        type === "date" && own.size > 1 && readings.size > 1
          ? own.get(convention) === meaning
          : [...own.values()].includes(meaning),
      );
    const withoutYear = type === "date" ? withKeys(keys.map((key) => `-${key.slice(4)}`)) : [];
    const sure = [...withKeys(keys).filter(isSure), ...(this.#omitsYears ? withoutYear.filter(isLong) : [])];
    const apart = type === "money" ? written.filter(({ start }) => !this.#inDate[start]) : written;
    // A ledger may give a debit a sign that the statement shows by its column, or the other way round.
    const otherSign = type === "money" ? withKeys(keys.map((key) => String(-Number(key)))) : [];
    const tiers = [union(apart, places(sure)), written, ...[withKeys(keys), withoutYear, otherSign].map(places)];
    return union([], tiers.find((tier) => tier.length > 0) ?? []);
  }
}

/** Characters that OCR takes for each other. */
const LOOKALIKES = ["0oqdc", "1li|!", "5s", "8b", "2z", "6g", ".,", "ec", "uv", "mn"];
const LOOKALIKE_COST = 0.4;

export interface SearchedText {
  readonly letters: string;
  /** Whether a match may start, or end, at this offset. */
  isEdge(at: number, side: "start" | "end"): boolean;
}

/**
 * The stretches of a text that are fewest edits from `wanted`, if that is at most `most`. With `keepsDigits`, a digit may
 * only be replaced by a letter that looks like it. By Sellers's algorithm, with i letters of `wanted` and j of the text:
 *
 *     D[i][j] = min(D[i−1][j−1] + replace(i, j), D[i−1][j] + omit(i), D[i][j−1] + omit(j));  D[0][j] = 0 at an edge
 */
export function nearestMatches(wanted: string, text: SearchedText, most: number, keepsDigits: boolean): Stretch[] {
  const omit = (letter: string): number => (keepsDigits && letter >= "0" && letter <= "9" ? Infinity : 1);
  const replace = (a: string, b: string): number =>
    a === b
      ? 0
      : LOOKALIKES.some((set) => set.includes(a) && set.includes(b))
        ? LOOKALIKE_COST
        : Math.max(omit(a), omit(b));
  const own = wanted.split("");
  const omissions = own.map(omit);
  const replacements = new Map<string, number[]>();
  // One column of D, and where the match behind each of its entries starts.
  const costs = new Float64Array(own.length + 1).fill(Infinity);
  const starts = new Int32Array(own.length + 1);
  const found: (Stretch & { cost: number })[] = [];
  for (let at = 0; at < text.letters.length; at++) {
    if (text.isEdge(at, "start")) {
      for (let i = 0, cost = 0; i <= own.length && cost <= most; cost += omissions[i++]!)
        if (cost <= costs[i]!) [costs[i], starts[i]] = [cost, at];
    }
    const letter = text.letters[at]!;
    if (!replacements.has(letter))
      replacements.set(
        letter,
        own.map((each) => replace(each, letter)),
      );
    const [swaps, skip] = [replacements.get(letter)!, omit(letter)];
    let [diagonal, diagonalStart] = [costs[0]!, starts[0]!];
    costs[0]! += skip;
    for (let i = 1; i <= own.length; i++) {
      const replaced = diagonal + swaps[i - 1]!;
      const omitted = costs[i - 1]! + omissions[i - 1]!;
      const cost = Math.min(replaced, omitted, costs[i]! + skip);
      const start = cost === replaced ? diagonalStart : cost === omitted ? starts[i - 1]! : starts[i]!;
      diagonal = costs[i]!;
      diagonalStart = starts[i]!;
      costs[i] = cost;
      starts[i] = start;
    }
    const cost = costs[own.length]!;
    if (cost <= most && text.isEdge(at + 1, "end")) found.push({ start: starts[own.length]!, end: at + 1, cost });
  }
  const least = found.reduce((best, { cost }) => Math.min(best, cost), most);
  const nearest = found.filter(({ cost }) => cost < least + 0.01);
  // Of two that tie, the longer has a misread letter where the shorter has none.
  return union(
    [],
    nearest.sort((a, b) => b.end - a.end),
  );
}
