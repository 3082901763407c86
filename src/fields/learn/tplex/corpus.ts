import { withRoom } from "../../../numeric/arrays.js";
import { MAX_REACH, TokenAttributes } from "../../../text/attributes.js";
import type { ClassSources, TokenTest } from "../../../text/classes/token-class.js";
import type { Document, Span } from "../../../text/document.js";

/** The paper's generalisations besides `<*>`. The last two need the Census lists. */
const CLASSES = ["punc", "caps", "num", "alpha_num", "num_alpha"];
const CENSUS_CLASSES = ["fname", "lname"];

/** Where one text lies in the corpus. */
export interface Extent {
  /** The positions before its first token and after its last. */
  readonly first: number;
  readonly last: number;
  /** The positions at which a span of the text starts and ends. This holds only until the next text is added. */
  readonly bounds: (span: Span) => { readonly start: number; readonly end: number };
}

/** The tokens of all the texts in one table, with edges between them. A position is the row of the token after it. */
export class Corpus {
  readonly table: TokenAttributes;
  /** Every position that lies in a text, in order. */
  readonly positions: number[] = [];
  cells: Int32Array = new Int32Array(0);
  rowCount = 0;

  constructor(sources: ClassSources) {
    this.table = new TokenAttributes(
      ["word", ...CLASSES, ...(sources.knowledge?.censusNames ? CENSUS_CLASSES : [])],
      sources,
    );
  }

  add(document: Document): Extent {
    const { tokens, cells } = this.table.read(document);
    const rows = tokens.count + 2 * MAX_REACH;
    this.cells = withRoom(this.cells, this.cellAt(this.rowCount + rows));
    this.cells.set(cells.subarray(0, this.cellAt(rows)), this.cellAt(this.rowCount));
    const first = this.rowCount + MAX_REACH;
    for (let token = 0; tokens.count > 0 && token <= tokens.count; token++) this.positions.push(first + token);
    this.rowCount += rows;
    const bounds: Extent["bounds"] = (span) => {
      const [start, end] = tokens.covering(span);
      return { start: first + start, end: first + end };
    };
    return { first, last: first + tokens.count, bounds };
  }

  cellAt(row: number): number {
    return row * this.table.columns.length;
  }

  /** The attributes of a token: its word first, then its classes. */
  attributesAt(row: number): number[] {
    return [...this.cells.subarray(this.cellAt(row), this.cellAt(row + 1))].filter((attribute) => attribute !== 0);
  }

  wordAt(row: number): number {
    return this.cells[this.cellAt(row)]!;
  }

  testOf(attribute: number): TokenTest {
    return this.table.tests[attribute]!;
  }
}

/** The relation p→r, as pairs of a pattern's number and a position. */
export class Relation {
  count = 0;
  patterns: Int32Array = new Int32Array(0);
  positions: Int32Array = new Int32Array(0);

  add(pattern: number, position: number): void {
    if (this.count === this.patterns.length) {
      this.patterns = withRoom(this.patterns, this.count + 1);
      this.positions = withRoom(this.positions, this.count + 1);
    }
    this.patterns[this.count] = pattern;
    this.positions[this.count++] = position;
  }
}
