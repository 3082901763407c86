import type { Document, Span } from "../document.js";
import type { TokenSplit, Tokens } from "../tokens.js";

/** The value of a class that a token simply has or lacks, such as `<caps>`. */
export const YES = "";

/** A class that follows from one word alone, so it is worked out once for each distinct word. */
export interface WordClass {
  /** The value for a word, given as written and as `fold` gives it, or undefined if it has none. */
  readonly of: (word: string, folded: string) => string | undefined;
  /** Sets, for each token, which token's word to read in place of its own, or -1 for none. */
  readonly locate?: (tokens: Tokens, others: Int32Array, document: Document) => void;
}

/** A class that depends on where the token stands. */
export interface PlaceClass {
  readonly values: readonly string[];
  /** Sets, for each token, an index into `values`, or -1 for none. The document may have pages and boxes. */
  readonly mark: (tokens: Tokens, marks: Int32Array, document: Document) => void;
}

export type TokenClass = WordClass | PlaceClass;

/** One demand on one token: `<shape:Xx>` is `{ name: "shape", value: "Xx" }`, and a literal's name is "word". */
export interface TokenTest {
  readonly name: string;
  readonly value: string;
}

export interface WordVectorSource {
  readonly dimensions: number;
  /** Writes a folded word's vector, of length 1. False if it has none. */
  write(word: string, vector: Float32Array): boolean;
}

/** What ten documents can't teach. Each part is called only when a pattern needs it, so weights load late or never. */
export interface Knowledge {
  readonly censusNames?: () => { isFirstName(word: string): boolean; isLastName(word: string): boolean };
  /** The name of a word's class of similar words, at a level from 0, the coarsest, to 3. */
  readonly similarWords?: () => (word: string, level: number) => string | undefined;
  /** One vector for each English word. */
  readonly fixedVectors?: () => WordVectorSource;
  /** The names in an English text, labelled PER, LOC, ORG or MISC. */
  readonly englishNames?: () => (text: string) => readonly Span[];
}

/** The user's own words and phrases, which patterns call `<list:name>`. */
export interface WordList {
  readonly name: string;
  readonly entries: readonly string[];
}

/** The words that have the class `<name:value>`, as counted in the documents that a model learned from. */
export interface WordGroup extends TokenTest {
  readonly words: readonly string[];
}

/** All that classes draw on besides the text. */
export interface ClassSources {
  readonly cuts?: readonly TokenSplit[] | undefined;
  readonly knowledge?: Knowledge | undefined;
  readonly wordLists?: readonly WordList[] | undefined;
  readonly wordGroups?: readonly WordGroup[] | undefined;
}

/** An entry of the table of classes. */
export interface ClassDefinition {
  /** What it says of a token, for the manual and for messages. */
  readonly about: string;
  /** The values that may follow the colon: a list, or "any". Absent for a class without a value. */
  readonly values?: readonly string[] | "any";
  /** Whether a person can't tell it by looking at the token and its line. */
  readonly isOpaque?: boolean;
  readonly create: (sources: ClassSources) => TokenClass;
}

export type ClassTable = Readonly<Record<string, ClassDefinition>>;
