import { isStandardOutput, saveFile } from "../formats/files/output.js";
import type { Row } from "../formats/tables/cell.js";
import { alignedTable } from "../formats/tables/terminal.js";
import { withFlags } from "../text/input-error.js";
import { printable } from "../text/wording.js";

function isTerminal(output: string | undefined): boolean {
  return isStandardOutput(output) && process.stdout.isTTY;
}

/** The lines of a table, indented, and cut to fit if they go to a terminal. */
export function tableLines(columns: readonly string[], rows: readonly Row[], output: string | undefined): string[] {
  const { header, format } = alignedTable(columns, rows, isTerminal(output) ? process.stdout.columns - 2 : undefined);
  return (header + format(rows))
    .trimEnd()
    .split("\n")
    .map((line) => `  ${line}`);
}

/** Writes lines for a person to read. On a terminal, what stands «between guillemets» is bold. */
export function printLines(lines: readonly string[], output: string | undefined): Promise<void> {
  const text = lines.map((line) => `${printable(withFlags(line))}\n`).join("");
  const isStyled = isTerminal(output) && process.stdout.hasColors();
  return saveFile(output ?? "-", isStyled ? text.replace(/«[^«»\n]*»/g, "\u001b[1m$&\u001b[22m") : text);
}

export function printJsonLines(records: readonly object[], output: string | undefined): Promise<void> {
  return saveFile(output ?? "-", records.map((record) => `${JSON.stringify(record)}\n`).join(""));
}
