// The columns such as `rent_money`, which our own output puts after `rent`. They are never examples.

import { VALUE_SEPARATOR } from "../../fields/cells.js";
import { FIELD_TYPES, type FieldType } from "../names.js";
import { columnLetters } from "../tables/columns.js";
import type { Table } from "../tables/read.js";
import { readerFor } from "../types/reader.js";
import { type ExampleOptions, warnAt } from "./example.js";

export function typeOfColumn(columns: readonly string[], index: number): FieldType | undefined {
  return FIELD_TYPES.find((type) => columns[index] === `${columns[index - 1]}_${type}`);
}

/** Someone who corrects a number is apt to do so in the typed column. Which of two cells was changed can't be told. */
export function warnOfTypedChanges({ columns, rows }: Table, file: string, options: ExampleOptions): void {
  for (const [index, name] of columns.entries()) {
    const type = typeOfColumn(columns, index);
    if (!type) continue;
    const read = readerFor(type, undefined, true);
    const meaningsIn = (cell = ""): unknown[] =>
      cell.split(VALUE_SEPARATOR.trim()).flatMap((value) => [...read(value.trim()).values()]);
    for (const { cells, line } of rows) {
      if (!cells[index]?.trim()) continue;
      const own = meaningsIn(cells[index - 1]);
      // A value that only a locale can read, such as a month's French name, is not doubted.
      if (own.length === 0 && cells[index - 1]?.trim()) continue;
      if (meaningsIn(cells[index]).some((meaning) => own.includes(meaning))) continue;
      const cell = `Cell ${columnLetters(index)}${line} (${name})`;
      const field = columns[index - 1];
      warnAt(
        options,
        { file, line },
        `${cell} is not read, and ${field} differs. If it is right, write it under ${field}.`,
      );
    }
  }
}
