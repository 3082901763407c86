import type { InputError } from "../../text/input-error.js";

export type PlainCell = string | number | boolean | null | undefined;

/** A cell to write. Only a workbook shows the marks, and only JSON has `list` in the place of `value`. */
export type Cell =
  | PlainCell
  | {
      readonly value: PlainCell;
      readonly doubtful?: boolean;
      readonly isDate?: boolean;
      readonly format?: string | undefined;
      readonly list?: readonly string[];
    };

export type Row = readonly Cell[];

export function plainCell(cell: Cell): PlainCell {
  return typeof cell === "object" && cell !== null ? cell.value : cell;
}

/** Any value that a file's library gives, as text. */
export function cellText(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (value instanceof Date) return value.toJSON()?.replace(/(?:T00:00:00)?\.000Z$/, "") ?? "";
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (_, inner: unknown) => (typeof inner === "bigint" ? String(inner) : inner));
}

/** A row as it was read, before it is known which row is the header. */
export interface GridRow {
  readonly cells: readonly string[];
  /** Its line in a text file, or its number in a sheet. */
  readonly line: number;
  readonly fault?: InputError;
  /** What stood between its cells, in a text file. */
  readonly delimiter?: string;
  /** Why one of its cells could not be read, and what to do. */
  readonly problem?: string;
}
