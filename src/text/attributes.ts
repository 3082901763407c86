import { withRoom } from "../numeric/arrays.js";
import { createClass } from "./classes/index.js";
import type { ClassSources, TokenClass, TokenTest, WordClass } from "./classes/token-class.js";
import type { Document } from "./document.js";
import { Tokens } from "./tokens.js";
import { EDGE_WORD, Vocabulary } from "./vocabulary.js";

/** How many tokens a pattern may reach to either side of its position. */
export const MAX_REACH = 8;

/** Past this many distinct words the reader forgets them all, so that memory does not grow with a corpus. */
const MAX_WORDS = 1 << 16;

/**
 * Turns a document into a table of numbers, with a row for each token and a column for each class. A cell holds a
 * attribute: the number of one value of one class, such as `<shape:Xx>`, or 0 for none. `MAX_REACH` rows before and after
 * the tokens stand for the document's edges. The table holds only until the next one is read.
 */
export class TokenAttributes {
  readonly tokens: Tokens;
  /** The last that was read. */
  document: Document = { id: "", text: "" };
  /** The name of each column's class. */
  readonly columns: readonly string[];
  /** What each attribute stands for. */
  readonly tests: TokenTest[] = [{ name: "", value: "" }];
  /** The columns whose attributes follow from the token's own word. */
  readonly wordColumns: number[] = [];
  cells: Int32Array = new Int32Array(0);
  /** A row for each word of the vocabulary. Outside `wordColumns`, -1 marks an attribute that is not yet worked out. */
  wordCells: Int32Array = new Int32Array(0);

  readonly #classes: readonly TokenClass[];
  readonly #attributes: readonly Map<string, number>[];
  readonly #isOpen: boolean;
  /** The columns that need more than the token's own word. */
  readonly #otherColumns: number[] = [];
  /** For each column of a place class, the attribute of each mark, from -1 up. */
  readonly #placeAttributes: readonly Int32Array[];
  #edges = new Int32Array(0);
  #knownWords = 0;
  #marks = new Int32Array(0);

  /** A table for matching: it knows the attributes of these tests, and reads any other value as none. */
  static forTests(tests: Iterable<TokenTest>, sources: ClassSources): TokenAttributes {
    const known = [...tests];
    return new TokenAttributes([...new Set(known.map((test) => test.name))], sources, known);
  }

  /** Without `known`, a table for learning: every value that it meets becomes an attribute. */
  constructor(columns: readonly string[], sources: ClassSources, known?: readonly TokenTest[]) {
    this.tokens = new Tokens(sources.cuts);
    this.columns = columns;
    this.#classes = columns.map((name) => createClass(name, sources));
    this.#attributes = columns.map(() => new Map());
    this.#isOpen = known === undefined;
    for (const { name, value } of known ?? []) this.#number(columns.indexOf(name), value, true);
    this.#placeAttributes = this.#classes.map((tokenClass, column) => {
      ("of" in tokenClass && !tokenClass.locate ? this.wordColumns : this.#otherColumns).push(column);
      const values = "values" in tokenClass ? tokenClass.values : [];
      return Int32Array.of(0, ...values.map((value) => this.#number(column, value)));
    });
  }

  /** The attribute that passes a test, or 0 if the table does not know it. */
  attribute({ name, value }: TokenTest): number {
    return this.#attributes[this.columns.indexOf(name)]?.get(value) ?? 0;
  }

  /** Whether a class depends on nothing but the token's own word. */
  isOfWord(name: string): boolean {
    return this.wordColumns.includes(this.columns.indexOf(name));
  }

  /** Whether a class has one of a few values, by where the token stands. */
  isOfPlace(name: string): boolean {
    return "mark" in this.#classes[this.columns.indexOf(name)]!;
  }

  /** How far from a position's row the cell of a class is, for the token at `offset` from that position. */
  distance(name: string, offset: number): number {
    return offset * this.columns.length + this.columns.indexOf(name);
  }

  /** Where a token's row starts in `cells`. The token may lie up to `MAX_REACH` outside the document. */
  row(token: number): number {
    return (token + MAX_REACH) * this.columns.length;
  }

  /** Whether a token of the last text passes a test. This is the slow, plain way. */
  passes(token: number, test: TokenTest): boolean {
    const attribute = this.attribute(test);
    return attribute !== 0 && this.cells[this.row(token) + this.columns.indexOf(test.name)] === attribute;
  }

  /** Of the `wordColumns`, fills only those given. */
  read(document: Document, wordColumns: readonly number[] = this.wordColumns): this {
    const { tokens } = this;
    this.document = document;
    if (this.#knownWords > MAX_WORDS) {
      tokens.vocabulary = new Vocabulary();
      this.#knownWords = 0;
    }
    const { count, words } = tokens.read(document.text);
    this.#learnNewWords();
    const width = this.columns.length;
    if (this.cells.length === 0) this.#pad(-MAX_REACH);
    this.#pad(count);
    const { cells, wordCells } = this;
    for (const column of wordColumns) {
      for (let token = 0, cell = this.row(0) + column; token < count; token++, cell += width) {
        cells[cell] = wordCells[words[token]! * width + column]!;
      }
    }
    this.#marks = withRoom(this.#marks, count);
    for (const column of this.#otherColumns) this.#fill(column, document);
    return this;
  }

  /** Makes `MAX_REACH` rows, from this token on, stand for the document's edge. */
  #pad(first: number): void {
    if (this.#edges.length === 0) {
      const width = this.columns.length;
      this.#edges = Int32Array.from({ length: MAX_REACH * width }, (_, cell) => this.wordCells[cell % width]!);
    }
    this.cells = withRoom(this.cells, this.row(first + MAX_REACH));
    this.cells.set(this.#edges, this.row(first));
  }

  #learnNewWords(): void {
    const { words } = this.tokens.vocabulary;
    const width = this.columns.length;
    this.wordCells = withRoom(this.wordCells, words.length * width);
    for (; this.#knownWords < words.length; this.#knownWords++) {
      const row = this.#knownWords * width;
      for (const column of this.#otherColumns) this.wordCells[row + column] = this.#knownWords === EDGE_WORD ? 0 : -1;
      for (const column of this.wordColumns)
        this.wordCells[row + column] = this.#attributeOfWord(column, this.#knownWords);
    }
  }

  #fill(column: number, document: Document): void {
    const { tokens, cells } = this;
    const { count, words } = tokens;
    const tokenClass = this.#classes[column]!;
    const width = this.columns.length;
    const marks = this.#marks;
    let cell = this.row(0) + column;
    if ("mark" in tokenClass) {
      const attributes = this.#placeAttributes[column]!;
      tokenClass.mark(tokens, marks, document);
      for (let token = 0; token < count; token++, cell += width) cells[cell] = attributes[marks[token]! + 1]!;
      return;
    }
    const wordCells = this.wordCells;
    tokenClass.locate!(tokens, marks, document);
    for (let token = 0; token < count; token++, cell += width) {
      const word = marks[token]! < 0 ? EDGE_WORD : words[marks[token]!]!;
      if (wordCells[word * width + column]! < 0) wordCells[word * width + column] = this.#attributeOfWord(column, word);
      cells[cell] = wordCells[word * width + column]!;
    }
  }

  #attributeOfWord(column: number, word: number): number {
    const { words, foldedWords } = this.tokens.vocabulary;
    const value = (this.#classes[column] as WordClass).of(words[word]!, foldedWords[word]!);
    return value === undefined ? 0 : this.#number(column, value);
  }

  #number(column: number, value: string, mayAdd: boolean = this.#isOpen): number {
    const attributes = this.#attributes[column]!;
    const known = attributes.get(value);
    if (known !== undefined || !mayAdd) return known ?? 0;
    attributes.set(value, this.tests.length);
    return this.tests.push({ name: this.columns[column]!, value }) - 1;
  }
}
