import Papa from "papaparse";
import { InputError } from "../../text/input-error.js";
import { countLineEnds, type TextBlock } from "../files/decode.js";
import { documentTooLarge, FILE_LIMITS } from "../files/limits.js";
import { type Cell, type GridRow, plainCell } from "./cell.js";

/** What a spreadsheet would run as a formula. A plain signed number is safe, and is left alone. */
const FORMULA = /^(?![-+]?\d[\d,]*(?:\.\d+)?$|-$)'*[\t\r=+\-@]/;

/** Rows as CSV or TSV. A cell that looks like a formula gets an apostrophe before it, which keeps it text. */
export function formatDelimited(rows: readonly (readonly Cell[])[], delimiter: string): string {
  if (rows.length === 0) return "";
  const cells = rows.map((row) => row.map(plainCell));
  return `${Papa.unparse(cells, { delimiter, newline: "\n", escapeFormulae: FORMULA })}\n`;
}

export function unescapeFormula(cell: string): string {
  return cell.startsWith("'") && FORMULA.test(cell.slice(1)) ? cell.slice(1) : cell;
}

function lineEndOf(text: string): "\n" | "\r" {
  return /\r(?!\r*\n)/.test(text.slice(0, text.search(/[\r\n]/) + 3)) ? "\r" : "\n";
}

/**
 * The separator that gives most rows the same number of cells, with `usual` winning a tie.
 * The library's own guess is misled by a title above the header.
 */
function guessDelimiter(text: string, usual: string): string {
  const scores = [usual, ",", ";", "\t", "|"].map((delimiter) => {
    const options = { delimiter, newline: lineEndOf(text), preview: 50, skipEmptyLines: true };
    const { data, errors } = Papa.parse<string[]>(text, options);
    const widths = data.map((row) => row.length);
    const agreeing = widths.map((width) => (width > 1 ? widths.filter((other) => other === width).length : 0));
    return {
      delimiter,
      score: Math.max(0, ...agreeing) - errors.filter(({ code }) => code === "InvalidQuotes").length,
    };
  });
  return scores.reduce((best, other) => (other.score > best.score ? other : best)).delimiter;
}

function badQuotes(file: string, line: number): InputError {
  return new InputError("bad-quotes", {
    file,
    line,
    problem: "A cell opens with a quotation mark that is not closed where the cell ends.",
    fix: 'Put quotation marks around the whole cell, and double those inside it ("").',
  });
}

/** The rows of CSV or TSV. Unless `exact`, `delimiter` is only what is tried first. */
export async function* parseDelimited(
  blocks: AsyncIterable<TextBlock> | Iterable<TextBlock>,
  file: string,
  delimiter: string,
  exact = false,
): AsyncGenerator<GridRow[]> {
  let dialect: { delimiter: string; newline: "\n" | "\r" } | undefined;
  let pending = "";
  let line = 1;

  /** Takes the whole rows off `pending`. A row whose quotes are still open waits for more, unless this is the end. */
  function take(isEnd: boolean): GridRow[] {
    const rows: GridRow[] = [];
    let taken = 0;
    Papa.parse<string[]>(pending, {
      ...dialect,
      step({ data: cells, errors, meta: { cursor } }, parser): void {
        if (errors.length === 0) {
          cells.push(cells.pop()!.replace(/\r$/, ""));
          rows.push({ cells, line });
        } else if (errors[0]!.code === "MissingQuotes" && !isEnd) {
          parser.abort();
          return;
        } else {
          rows.push({ cells: [], line, fault: badQuotes(file, line) });
        }
        line += countLineEnds(pending, taken, cursor);
        taken = cursor;
      },
    });
    pending = pending.slice(taken);
    return rows;
  }

  let waiting = 0;
  for await (const { text } of blocks) {
    pending += text;
    if (dialect === undefined) {
      // Excel's way of stating the separator.
      const [statement = "", stated] = /^"?sep=(.)"?\r*\n?/i.exec(text) ?? [];
      pending = pending.slice(statement.length);
      line += countLineEnds(statement);
      dialect = {
        delimiter: stated ?? (exact ? delimiter : guessDelimiter(text, delimiter)),
        newline: lineEndOf(text),
      };
    }
    // An open row is parsed again only when it has doubled, which keeps the time linear.
    if (pending.length < Math.min(2 * waiting, FILE_LIMITS.documentBytes)) continue;
    yield take(false);
    waiting = pending.length;
    if (waiting > FILE_LIMITS.documentBytes) throw documentTooLarge(file, line);
  }
  if (pending !== "") yield take(true);
}
