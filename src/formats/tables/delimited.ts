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
    const rows = new RowReader("", { delimiter, newline: lineEndOf(text) }, 1, text).take(true, 50).slice(0, 50);
    const widths = rows.map(({ cells }) => cells.length);
    const agreeing = widths.map((width) => (width > 1 ? widths.filter((other) => other === width).length : 0));
    return {
      delimiter,
      score: Math.max(0, ...agreeing) - rows.filter(({ fault }) => fault).length / 2,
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

interface Dialect {
  readonly delimiter: string;
  readonly newline: "\n" | "\r";
  /** We wrote it, so its quotation marks are right. */
  readonly isOurs?: boolean;
}

/** Takes rows off a text that comes in blocks of whole lines. A stray quotation mark costs no line but its own. */
class RowReader {
  /** The most cells that a row has had. */
  #width = 0;

  constructor(
    private readonly file: string,
    private readonly dialect: Dialect,
    public line: number,
    public pending: string,
  ) {}

  /** A row whose quotes are still open waits for more, unless this is the end. */
  take(isEnd: boolean, enough = Infinity): GridRow[] {
    const rows: GridRow[] = [];
    // After a stray mark the library reads on to the end, so it is shown one line, then twice as much each time.
    for (let reach = 0; this.pending !== "" && rows.length < enough; ) {
      const end = this.#endOfLine(reach);
      const hasMore = end < this.pending.length;
      const stop = this.#takeWellQuoted(this.pending.slice(0, end), rows);
      if (stop === undefined || (stop === "open" && hasMore)) reach = 2 * end;
      else if (stop === "open" && !isEnd) break;
      else {
        rows.push(this.#takeAsWritten());
        reach = 0;
      }
    }
    return rows;
  }

  #endOfLine(from: number): number {
    return this.pending.indexOf(this.dialect.newline, from) + 1 || this.pending.length;
  }

  #advance(length: number): void {
    this.line += countLineEnds(this.pending, 0, length);
    this.pending = this.pending.slice(length);
  }

  /** Says why it stopped before the end of `text`, if it did. */
  #takeWellQuoted(text: string, rows: GridRow[]): "open" | "stray" | undefined {
    let stop: "open" | "stray" | undefined;
    let taken = 0;
    Papa.parse<string[]>(text, {
      ...this.dialect,
      step: ({ data: cells, errors, meta: { cursor } }, parser): void => {
        if (errors.length > 0) stop = errors[0]!.code === "MissingQuotes" ? "open" : "stray";
        else if (this.#joinsRows(text.slice(taken, cursor))) stop = "stray";
        if (stop) parser.abort();
        if (stop || cursor === taken) return;
        cells.push(cells.pop()!.replace(/\r$/, ""));
        rows.push({ cells, line: this.line, delimiter: this.dialect.delimiter });
        this.#width = Math.max(this.#width, cells.length);
        this.#advance(cursor - taken);
        taken = cursor;
      },
    });
    if (!stop) this.#advance(text.length - taken);
    return stop;
  }

  /** Most TSV quotes nothing, so `"Nice` in one row and `12"` in a later one are no pair. Each has all its tabs. */
  #joinsRows(written: string): boolean {
    if (this.dialect.isOurs || this.dialect.delimiter !== "\t" || this.#width < 2) return false;
    const lines = written.split(this.dialect.newline).filter((line) => line.trim() !== "");
    return lines.length > 1 && lines.every((line) => line.split("\t").length === this.#width);
  }

  /** One line, in which quotation marks are text. In CSV, an odd one may open a cell of several lines. */
  #takeAsWritten(): GridRow {
    const { line, file, dialect } = this;
    const written = this.pending.slice(0, this.#endOfLine(0));
    this.#advance(written.length);
    const cells = written.replace(/[\r\n]+$/, "").split(dialect.delimiter);
    const isPaired = dialect.delimiter === "\t" || written.split('"').length % 2 === 1;
    if (!isPaired || cells.length !== this.#width) return { cells: [], line, fault: badQuotes(file, line) };
    return { cells: cells.map((cell) => cell.replace(/^"([^"]*)"$/, "$1")), line };
  }
}

/** The rows of CSV or TSV. Unless the text `isOurs`, `delimiter` is only what is tried first. */
export async function* parseDelimited(
  blocks: AsyncIterable<TextBlock> | Iterable<TextBlock>,
  file: string,
  delimiter: string,
  isOurs = false,
): AsyncGenerator<GridRow[]> {
  let reader: RowReader | undefined;
  let waiting = 0;
  for await (const { text } of blocks) {
    if (reader) reader.pending += text;
    else {
      // Excel's way of stating the separator.
      const [statement = "", stated] = /^"?sep=(.)"?\r*\n?/i.exec(text) ?? [];
      const chosen = stated ?? (isOurs ? delimiter : guessDelimiter(text, delimiter));
      const dialect = { delimiter: chosen, newline: lineEndOf(text), isOurs };
      reader = new RowReader(file, dialect, 1 + countLineEnds(statement), text.slice(statement.length));
    }
    // An open row is parsed again only when it has doubled, which keeps the time linear.
    if (reader.pending.length < Math.min(2 * waiting, FILE_LIMITS.documentBytes)) continue;
    yield reader.take(false);
    waiting = reader.pending.length;
    if (waiting > FILE_LIMITS.documentBytes) throw documentTooLarge(file, reader.line);
  }
  if (reader?.pending) yield reader.take(true);
}
