// The columns that our own output adds beside the fields, such as `check`, or `rent_money` after `rent`. They are no
// examples. A name alone never shows that a column is one of them: a ledger may well have a `problem` or an `order_number`.

import { VALUE_SEPARATOR } from "../../fields/cells.js";
import { overlap } from "../../text/document.js";
import { readValue } from "../../values/index.js";
import { FIELD_TYPES, type FieldType } from "../names.js";
import { columnLetters } from "../tables/columns.js";
import type { Table } from "../tables/read.js";
import { type ExampleOptions, warnAt } from "./example.js";
import type { LocatedCell, LocatedRows } from "./locate-cells.js";

const REMARKS = ["check", "problem"];

function typeOfColumn(columns: readonly string[], index: number): FieldType | undefined {
  return FIELD_TYPES.find((type) => columns[index] === `${columns[index - 1]}_${type}`);
}

function meaningsIn(cell: string, type: FieldType): unknown[] {
  return cell.split(VALUE_SEPARATOR.trim()).flatMap((value) => [...readValue(value, type).values()]);
}

/** Whether a column has one of our names, and either repeats its neighbour or mostly holds what the documents don't. */
export function isAddedColumn(columns: readonly string[], index: number, located: readonly LocatedRows[]): boolean {
  const name = columns[index]!.replace(/_2$/, "");
  const type = typeOfColumn(columns, index);
  if (name === `${columns[index - 2]}_currency` && typeOfColumn(columns, index - 1))
    return isAddedColumn(columns, index - 1, located);
  if (!type && name !== "page" && !REMARKS.includes(name)) return false;
  const repeats = (cell: LocatedCell, beside: LocatedCell): boolean =>
    meaningsIn(cell.value, type!).some((meaning) => meaningsIn(beside.value, type!).includes(meaning)) ||
    cell.places.some(([place]) => beside.places.some(([other]) => overlap(place!, other!)));
  const verdicts = located.flatMap(({ document: { pages, firstPage = 1 }, rows }) =>
    rows.flatMap((cells) =>
      cells
        .filter(({ column }) => column === index)
        .map((cell) => {
          const beside = type ? cells.filter(({ column }) => column === index - 1) : [];
          const isAdded = name === "page" ? Number(cell.value) - firstPage in (pages ?? []) : cell.places.length === 0;
          return { isAdded, isRepeat: beside.some((other) => repeats(cell, other)) };
        }),
    ),
  );
  // The user may have corrected most of a typed column, so one cell that repeats its neighbour is enough.
  if (verdicts.some(({ isRepeat }) => isRepeat)) return true;
  return 2 * verdicts.filter(({ isAdded }) => isAdded).length >= verdicts.length;
}

/** Someone who corrects a number is apt to do so in the typed column. Which of two cells was changed can't be told. */
export function warnOfTypedChanges(
  { columns, rows }: Table,
  index: number,
  file: string,
  options: ExampleOptions,
): void {
  const type = typeOfColumn(columns, index);
  if (!type) return;
  for (const { cells, line } of rows) {
    if (!cells[index]?.trim()) continue;
    const own = meaningsIn(cells[index - 1] ?? "", type);
    // A value that only a locale can read, such as a month's French name, is not doubted.
    if (own.length === 0 && cells[index - 1]?.trim()) continue;
    if (meaningsIn(cells[index], type).some((meaning) => own.includes(meaning))) continue;
    const cell = `Cell ${columnLetters(index)}${line} (${columns[index]})`;
    const field = columns[index - 1];
    warnAt(
      options,
      { file, line },
      `${cell} is not read, and ${field} differs. If it is right, write it under ${field}.`,
    );
  }
}
