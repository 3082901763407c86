// Settles what each value of a typed column means, where it can be read in two ways.

import type { Document, Value } from "../text/document.js";
import { option } from "../text/input-error.js";
import { currencyOf } from "./amounts.js";
import { lacksYear } from "./dates.js";
import { type FoundValue, findValues, provenConventions, readValue, TYPE_NOUNS } from "./index.js";
import { type Convention, conventionsOf, type Readings, type ValueType } from "./readings.js";

export interface TypedValue {
  /** A number, or a date, time or duration as ISO 8601 writes it. Null if there is a `doubt`. */
  readonly meaning: string | number | null;
  readonly currency?: string | undefined;
  readonly doubt?: string | undefined;
}

/** Small words and captions of the continent's main languages, none of which English has. */
const CONTINENTAL =
  /\b(?:und|der|für|vom|het|een|voor|datum|les|une|pour|avec|los|las|fecha|della|não|rechnung|factuur\w*|facture|factura|fattura|fatura|faktura)\b/i;
/** A date without its year is looked for within this many days of the document's other dates. */
const NEAR_DAYS = 100;

/** What a document shows of how it writes values. Each is worked out only if a value needs it. */
class Habits {
  #found: readonly FoundValue[] | undefined;
  #proven: ReadonlySet<Convention> | undefined;
  #days: readonly string[] | undefined;
  #origin: readonly [isContinental: boolean, currency: string] | undefined;
  readonly #years = new Map<string, string | undefined>();

  constructor(readonly text: string) {}

  get found(): readonly FoundValue[] {
    this.#found ??= findValues(this.text);
    return this.#found;
  }

  /** Of numbers, only amounts with their cents count: "Section 2.1" is written so in every language. */
  get proven(): ReadonlySet<Convention> {
    const isTelling = ({ type, keys, bare }: FoundValue): boolean =>
      type === "date" ? !lacksYear(keys[0]) : /[.,]\d\d(?!\.)\D?$/.test(this.text.slice(bare.start, bare.end + 1));
    this.#proven ??= provenConventions(this.found.filter(isTelling));
    return this.#proven;
  }

  /** The dates that can be read in only one way, or in one that the document has shown. */
  get days(): readonly string[] {
    const meanings = ({ readings }: FoundValue): unknown[] =>
      [...readings].flatMap(([convention, day]) =>
        convention !== "year first" && (readings.size === 1 || this.proven.has(convention) || !this.#hasOrder())
          ? [day]
          : [],
      );
    this.#days ??= [...new Set(this.found.filter(({ type }) => type === "date").flatMap(meanings) as string[])];
    return this.#days;
  }

  #hasOrder(): boolean {
    return this.proven.has("day first") || this.proven.has("month first");
  }

  /** Signs of the country that it is from. */
  get origin(): readonly [isContinental: boolean, currency: string] {
    this.#origin ??= [CONTINENTAL.test(this.text.slice(0, 5000)), /[$£€]/.exec(this.text)?.[0] ?? ""];
    return this.#origin;
  }

  /** A date such as `--01-06` with the only year that puts it near the document's other dates. */
  withYear(date: string): string | undefined {
    if (!this.#years.has(date)) {
      const near = this.days
        .filter((day) => !lacksYear(day))
        .flatMap((day) =>
          [-1, 0, 1]
            .map((shift) => `${Number(day.slice(0, 4)) + shift}${date.slice(1)}`)
            .filter((full) => Math.abs(Date.parse(full) - Date.parse(day)) <= NEAR_DAYS * 86_400_000),
        );
      const [only, other] = new Set(near);
      this.#years.set(date, other === undefined && only && readValue(only, "date").size > 0 ? only : undefined);
    }
    return this.#years.get(date);
  }
}

/**
 * One typed field. Show it every value with `observe`, and then ask what each means with `read`. A value with several
 * readings takes that of its own document's other values, or of the stated locale, or of the column's values that are
 * written alike in documents that seem to be from the same country.
 */
export class TypedColumn {
  readonly #stated: readonly Convention[];
  /** For each way of writing and each origin, the conventions that some value could only have been written in. */
  readonly #proofs = new Map<string, Set<Convention>>();
  readonly #left = new Map<string, { count: number; readonly example: string }>();
  #habits: Habits | undefined;

  constructor(
    readonly field: string,
    readonly type: ValueType,
    readonly locale?: string,
  ) {
    this.#stated = locale === undefined ? [] : conventionsOf(locale);
  }

  observe(document: Document, { text }: Value): void {
    const [only, other] = this.#readings(text).keys();
    if (only === undefined || only === "any" || other !== undefined) return;
    for (const key of this.#proofKeys(document, text, "given")) {
      if (!this.#proofs.get(key)?.add(only)) this.#proofs.set(key, new Set([only]));
    }
  }

  read(document: Document, value: Value): TypedValue {
    const readings = this.#readings(value.text);
    if (readings.size === 0) return { meaning: null, doubt: `not ${TYPE_NOUNS[this.type]}` };
    const meanings = new Set(readings.values());
    const meaning = (meanings.size === 1 ? [...meanings][0] : this.#settle(document, value.text, readings)) ?? null;
    if (meaning === null) return { meaning, doubt: this.type === "time" ? MORNING_OR_NOT : TWO_WAYS };
    if (this.type === "money") return { meaning, currency: currencyOf(value.text) ?? currencyBeside(document, value) };
    if (!lacksYear(meaning)) return { meaning };
    // A lone "May 5" may be of any year, and a lone "03/27" a month and its year. A statement's rows are of its period.
    const habits = this.#habitsOf(document);
    const fewest = /\p{L}/u.test(value.text) ? 3 : value.text.includes("/") ? 2 : 0;
    const isListed = value.item !== undefined || habits.days.filter(lacksYear).length >= fewest;
    const full = isListed ? habits.withYear(meaning as string) : undefined;
    return full ? { meaning: full } : { meaning: null, doubt: NO_YEAR };
  }

  /** Counts a value that is left empty, for `warnings`. */
  noteDoubt(doubt: string, { id }: Document, { text }: Value): void {
    const tally = this.#left.get(doubt) ?? { count: 0, example: `${JSON.stringify(text)} in ${id}` };
    tally.count++;
    this.#left.set(doubt, tally);
  }

  warnings(): string[] {
    const causes: Readonly<Record<string, string>> = {
      [MORNING_OR_NOT]: `could be morning or afternoon. For a clock of 24 hours, pass a ${option("locale")} that uses one, such as en-GB.`,
      [TWO_WAYS]: `can be read in two ways, and neither its document nor the column says which. Pass ${option("locale")}, such as en-US or de-DE.`,
      [NO_YEAR]: "has no year, and its document does not settle one.",
    };
    const unreadable = `can't be read as ${TYPE_NOUNS[this.type]}: it is a range, or has a word or a sign that is not understood.`;
    return [...this.#left].map(([doubt, { count, example }]) => {
      const values = count === 1 ? example : `${count} values such as ${example}`;
      return `${this.field}_${this.type} is left empty for ${values}, which ${causes[doubt] ?? unreadable}`;
    });
  }

  #readings(text: string): Readings {
    const readings = readValue(text, this.type, this.locale);
    if (!readings.has("year first") || this.#stated.includes("year first")) return readings;
    return new Map([...readings].filter(([convention]) => convention !== "year first"));
  }

  #habitsOf({ text }: Document): Habits {
    if (this.#habits?.text !== text) this.#habits = new Habits(text);
    return this.#habits;
  }

  /** A document that names no currency may be from anywhere, so it gives its proof to, and seeks one from, them all. */
  #proofKeys(document: Document, text: string, use: "given" | "sought"): string[] {
    if (this.type === "time") return [""];
    const [isContinental, currency] = this.#habitsOf(document).origin;
    const mark = this.type === "date" ? /\d ?([-/.])/.exec(text)?.[1] : "";
    const currencies = use === "given" ? [currency, "any"] : currency ? [currency, ""] : ["any"];
    return currencies.map((each) => `${mark} ${isContinental} ${each}`);
  }

  #settle(document: Document, text: string, readings: Readings): string | number | null | undefined {
    const inColumn = new Set(
      this.#proofKeys(document, text, "sought").flatMap((key) => [...(this.#proofs.get(key) ?? [])]),
    );
    // Beside "4 PM", a bare "3:30" is not taken for the small hours, whatever the locale's own clock.
    if (inColumn.has("12 hours")) return null;
    const inDocument = this.type === "time" ? [] : [...this.#habitsOf(document).proven];
    // A date such as 25/03 proves the order of its document's others. Other numbers only suggest a decimal mark.
    const own = this.type === "date" ? [...inDocument, ...this.#stated] : [...this.#stated, ...inDocument];
    const yearFirst = this.#stated.filter((convention) => convention === "year first");
    const settled = [...yearFirst, ...own, ...(inColumn.size === 1 ? inColumn : [])].find((each) => readings.has(each));
    return settled && readings.get(settled);
  }
}

const TWO_WAYS = "can be read in two ways";
const MORNING_OR_NOT = "morning or afternoon";
const NO_YEAR = "has no year";

/** The currency that stands right beside an amount that was taken without it. */
function currencyBeside({ text }: Document, { start, end }: Value): string | undefined {
  const from = Math.max(0, start - 12);
  const near = text.slice(from, end + 12);
  const amount = findValues(near).find(
    ({ type, bare }) => type === "money" && from + bare.end > start && from + bare.start < end,
  );
  return amount && currencyOf(near.slice(amount.start, amount.end));
}
