import { byField, foldMentions } from "../../fields/cells.js";
import type { Value } from "../../text/document.js";
import { lacksYear } from "../../values/dates.js";
import { readValue } from "../../values/index.js";
import { type Convention, conventionsOf, type Readings } from "../../values/readings.js";
import type { Warn } from "../documents/source.js";
import type { FieldType } from "../names.js";
import type { Results } from "../results/format.js";
import type { ResultLayout } from "../results/layout.js";
import type { Normalise } from "../results/rows.js";

/** The values of one kind that were left empty. */
interface Tally {
  count: number;
  readonly example: string;
}

/** One typed field. A value with several readings takes that of the stated locale, or else that of the whole column. */
class TypedColumn {
  readonly #read: (text: string) => Readings;
  readonly #stated: readonly Convention[];
  /** The conventions that some value could only have been written in. */
  readonly #proven = new Set<Convention>();
  readonly #empty = new Map<"ambiguous" | "unreadable", Tally>();

  constructor(
    readonly field: string,
    readonly type: FieldType,
    locale: string | undefined,
  ) {
    this.#stated = locale === undefined ? [] : conventionsOf(locale);
    this.#read = (text) =>
      new Map(
        [...readValue(text, type, locale)].filter(
          ([convention, meaning]) =>
            !lacksYear(meaning) && (convention !== "year first" || this.#stated.includes(convention)),
        ),
      );
  }

  observe(text: string): void {
    const [only, other] = this.#read(text).keys();
    if (only !== undefined && only !== "any" && other === undefined) this.#proven.add(only);
  }

  normalise(text: string): string | number | null {
    const readings = this.#read(text);
    const meanings = new Set(readings.values());
    if (meanings.size <= 1) return [...meanings][0] ?? null;
    // Beside "4 PM", a bare "3:30" is not taken for the small hours, whatever the locale's own clock.
    if (this.#proven.has("12 hours")) return null;
    const stated = this.#stated.find((convention) => readings.has(convention));
    const settled = stated ?? (this.#proven.size === 1 ? [...this.#proven][0] : undefined);
    return settled === undefined ? null : (readings.get(settled) ?? null);
  }

  noteIfEmpty(text: string, id: string): void {
    if (this.normalise(text) !== null) return;
    const kind = this.#read(text).size > 0 ? "ambiguous" : "unreadable";
    const tally = this.#empty.get(kind) ?? { count: 0, example: `${JSON.stringify(text)} in ${id}` };
    tally.count++;
    this.#empty.set(kind, tally);
  }

  warnings(): string[] {
    const ambiguous =
      this.type === "time"
        ? "could be morning or afternoon. For a clock of 24 hours, pass a --locale that uses one, such as en-GB."
        : "can be read in two ways, and the rest of the column does not say which. Pass --locale, such as en-US or de-DE.";
    const unreadable = `can't be read as ${this.type === "date" ? "a day, month and year" : `one ${this.type === "money" ? "amount" : this.type}`}.`;
    return [...this.#empty].map(([kind, { count, example }]) => {
      const values = count === 1 ? `${example}, which` : `${count} values such as ${example}, which`;
      return `${this.field}_${this.type} is left empty for ${values} ${kind === "ambiguous" ? ambiguous : unreadable}`;
    });
  }
}

/** Reads the results to settle how each typed column is written, and says which values it has to leave empty. */
export async function settleTypes(results: Results, { types, locale }: ResultLayout, warn?: Warn): Promise<Normalise> {
  const columns = new Map(types.map(([field, type]) => [field, new TypedColumn(field, type, locale)]));
  for await (const [, values] of results()) for (const { label, text } of values) columns.get(label)?.observe(text);
  if (warn) {
    for await (const [{ id }, values] of results()) {
      for (const [field, mentions] of byField(values.filter(({ label }) => columns.has(label)))) {
        for (const { fullest } of foldMentions(mentions)) columns.get(field)!.noteIfEmpty(fullest.text, id);
      }
    }
    for (const column of columns.values()) for (const warning of column.warnings()) warn(warning);
  }
  return ({ label, text }: Value) => columns.get(label)?.normalise(text) ?? null;
}
