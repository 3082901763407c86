import stringWidth from "string-width";
import { sum } from "../../numeric/arrays.js";
import { printable } from "../../text/wording.js";
import { plainCell, type Row } from "./cell.js";

const GAP = "  ";
const NARROWEST = 8;

function shown(cell: Row[number]): string {
  return printable(String(plainCell(cell) ?? "").replace(/\s+/g, " "));
}

/** Narrows the widest columns first, until the table fits. */
function fitWidths(natural: readonly number[], room: number): number[] {
  const total = (cap: number): number => sum(natural.map((width) => Math.min(width, cap) + GAP.length));
  let cap = Math.min(Math.max(...natural), room);
  while (cap > NARROWEST && total(cap) - GAP.length > room) cap--;
  return natural.map((width) => Math.min(width, cap));
}

/** Paths differ at their ends, so the first column loses its start; any other loses its end. */
function shorten(text: string, width: number, keepEnd: boolean): string {
  if (stringWidth(text) <= width) return text;
  const characters = keepEnd ? [...text.slice(-2 * width)].reverse() : [...text.slice(0, 2 * width)];
  while (stringWidth(characters.join("")) >= width) characters.pop();
  return keepEnd ? `…${characters.reverse().join("")}` : `${characters.join("")}…`;
}

/** Aligned columns, whose widths are set by the first rows. Cells are cut short only to fit a terminal `room` wide. */
export function alignedTable(
  columns: readonly string[],
  firstRows: readonly Row[],
  room: number | undefined,
): { header: string; format: (rows: readonly Row[]) => string } {
  const natural = columns.map((name, column) =>
    firstRows.reduce((widest, row) => Math.max(widest, stringWidth(shown(row[column]))), stringWidth(shown(name))),
  );
  const widths = room ? fitWidths(natural, room) : natural;
  const line = (row: Row): string => {
    const cells = widths.map((width, column) => {
      const text = room ? shorten(shown(row[column]), width, column === 0 && columns[0] === "id") : shown(row[column]);
      const padding = " ".repeat(Math.max(0, width - stringWidth(text)));
      return typeof plainCell(row[column]) === "number" ? padding + text : text + padding;
    });
    return `${cells.join(GAP).trimEnd()}\n`;
  };
  return {
    header: line(columns) + line(widths.map((width) => "─".repeat(width))),
    format: (rows) => rows.map(line).join(""),
  };
}
