import { cellOf, foldMentions, VALUE_SEPARATOR } from "../../fields/cells.js";
import type { CellCheck } from "../../fields/checks/checker.js";
import { shortenedFields } from "../../fields/checks/profile.js";
import { wholeCells } from "../../fields/items/records.js";
import type { FieldModel } from "../../fields/model.js";
import { isSettled } from "../../fields/overruling.js";
import type { Span } from "../../text/document.js";
import type { CellView } from "../protocol.js";
import type { Overlay, Table } from "./table.js";

/** One cell of the table that is downloaded: a document's own, or that of one of its items. */
export interface SingleCell extends Pick<Span, "label" | "item"> {
  readonly text: string;
}

/** The table's rows as the page shows them. */
export class Cells {
  readonly #shortened: readonly string[];

  constructor(
    private readonly table: Table,
    private readonly overlay: Overlay,
    model: FieldModel | undefined,
  ) {
    this.#shortened = shortenedFields(model);
  }

  /** What `check` names in a document, but for the fields that the user has settled there. */
  openChecks(index: number): CellCheck[] {
    const checks = this.table.row(index, this.overlay)?.checks ?? [];
    return checks.filter(({ field }) => this.overlay.columns.includes(field) && !this.#isSettled(index, field));
  }

  /** A document's cells, for some fields or all. A column of items is one cell here. Undefined until it has been reached. */
  of(index: number, fields: readonly string[] = this.overlay.columns): CellView[] | undefined {
    const row = this.table.row(index, this.overlay);
    if (!row) return undefined;
    const [values, open] = [wholeCells(row.values), this.openChecks(index)];
    return fields.map((field) => {
      const mentions = values.filter(({ label }) => label === field);
      const checks = open.filter((check) => check.field === field);
      const isColumn = this.overlay.itemColumns.includes(field);
      const chances =
        checks.length > 0
          ? checks.map(({ chance }) => chance)
          : foldMentions(mentions).map((value) => value.confidence);
      return {
        text: isColumn
          ? mentions.map(({ text }) => text).join(VALUE_SEPARATOR)
          : cellOf(mentions, this.#shortened.includes(field)),
        confidence: chances.reduce((least, chance) => Math.min(least, chance), 1),
        reasons: [...new Set(checks.flatMap(({ reasons }) => reasons))],
        checked: this.#isSettled(index, field),
      };
    });
  }

  /** A document's cells that `check` does not name, and that the user has not filled or settled. */
  passed(index: number): SingleCell[] {
    const { values = [], checks = [] } = this.table.row(index, this.overlay) ?? {};
    const { columns, itemColumns } = this.overlay;
    const whole = wholeCells(values);
    const items = [...new Set(whole.flatMap(({ item }) => item ?? []))];
    const places = columns
      .filter((label) => !this.#isSettled(index, label))
      .flatMap((label): Pick<Span, "label" | "item">[] =>
        itemColumns.includes(label) ? items.map((item) => ({ label, item })) : [{ label }],
      );
    const keyOf = (label: string, item: number | undefined): string => `${item} ${label}`;
    const named = new Set(checks.map(({ field, item }) => keyOf(field, item)));
    const byCell = new Map<string, (typeof whole)[number][]>();
    for (const value of whole)
      if (!byCell.get(keyOf(value.label, value.item))?.push(value)) byCell.set(keyOf(value.label, value.item), [value]);
    return places
      .filter(({ label, item }) => !named.has(keyOf(label, item)))
      .map((place) => ({
        ...place,
        text: cellOf(byCell.get(keyOf(place.label, place.item)) ?? [], this.#shortened.includes(place.label)),
      }));
  }

  #isSettled(index: number, field: string): boolean {
    const record = this.overlay.tagged.get(index);
    return record !== undefined && isSettled(record, field, this.overlay.scope);
  }
}
