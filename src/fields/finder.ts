// What applies a model: the finder of its method, and then the steps of its optional parts.

import type { Knowledge } from "../text/classes/token-class.js";
import type { Document, Span, Value } from "../text/document.js";
import type { Candidate, NamedEvidence, WeighedCandidate } from "./model.js";
import type { Scorer } from "./scorer.js";

/** Applies the patterns of one model. Each method has its own. */
export interface Finder {
  /** Holds the tokens and matches of the last document. */
  readonly scorer: Scorer;
  /** The least `probability` of a value. */
  readonly threshold: number;
  /** The method's answer, in reading order. */
  find(document: Document): Candidate[];
  /** Every span that had a chance. Right after `find` on the same document, this may reuse its work. */
  weigh(document: Document): WeighedCandidate[];
  /** What it weighed for a span besides its patterns. The scorer must hold the document. */
  evidenceFor?(document: Document, span: Span): NamedEvidence | undefined;
  /** Goes through the same spans, making no objects, if the work of `find` on this document is still at hand. */
  revisit?(document: Document, visit: SpanVisitor): void;
}

/** `field` is an index into the model's fields. */
export type SpanVisitor = (field: number, start: number, end: number, probability: number) => void;

/** What is unsure about a line item besides its cells' values. */
export interface ItemDoubts {
  /** By column, the chance that an empty cell is rightly so. */
  readonly emptiness: ReadonlyMap<string, number>;
  /** The chance that a row beside it is an item that was left out. */
  readonly missed: number;
}

/** Applies one optional part of a model. */
export interface Step {
  /** Gives the document's values, in reading order, from those found so far. */
  apply(document: Document, values: Value[]): Value[];
  /** The values that had a chance, for the fields that it decides. For those, they replace the finder's. */
  weigh?(document: Document): WeighedCandidate[];
  /** Right after `apply`: the doubts about the item that has this cell, if it found one. */
  doubtsAbout?(cell: Span): ItemDoubts | undefined;
  /** What it weighed for a span; undefined if it had no say there. */
  evidenceFor?(document: Document, span: Span): readonly NamedEvidence[] | undefined;
}

/** What a step may draw on besides its model. */
export interface StepContext {
  readonly finder: Finder;
  readonly knowledge: Knowledge | undefined;
  /** The steps that run before it. */
  readonly earlier: readonly Step[];
}
