/** What the server tells the page. Offsets count UTF-16 units, and a document is named by its place in the list. */
import type { Scope } from "../fields/overruling.js";
import type { Span, TaggedDocument, Value } from "../text/document.js";
import type { Excerpt } from "../text/wording.js";

/** What the user has said about one document. */
export type Tags = Omit<TaggedDocument, "id" | "text">;

/** The parts of a session that change apart from each other. Each has a counter, so the page asks only for news. */
export type Part = "tags" | "rules" | "model" | "table" | "seeds" | "manifest" | "quality" | "topics";

export interface Status {
  readonly project: string;
  readonly documents: number;
  readonly fields: readonly string[];
  readonly finished: number;
  readonly partlyTagged: number;
  /** What is going on in the background, such as "Learning". */
  readonly activity: string | undefined;
  /** What went wrong in the background. */
  readonly problem: string | undefined;
  /** False while the proposals are being learned again. */
  readonly proposalsAreCurrent: boolean;
  readonly changes: Readonly<Record<Part, number>>;
}

export interface DocumentView {
  readonly index: number;
  readonly id: string;
  readonly text: string;
  /** Why some or all of the file could not be read. */
  readonly problem: string | undefined;
  /** Whether the project holds tags for an earlier text of this document. */
  readonly changed: boolean;
  readonly tags: Tags;
  /** Names the tags as they were read. Saving over any other revision is refused. */
  readonly revision: string;
  /** What the patterns and rules find, whatever the tags say. */
  readonly found: readonly Value[];
  /** False while the proposals are being learned again. */
  readonly foundIsCurrent: boolean;
  /** What it takes to lay tags over `found`. */
  readonly scope: Scope;
}

export interface TaggedEntry {
  readonly index: number;
  readonly id: string;
  readonly state: "finished" | "partly tagged" | "changed";
}

export interface CellView {
  readonly text: string;
  /** That of the least sure value. For an empty cell, the share of tagged documents that lack the field too. */
  readonly confidence: number;
  readonly doubtful: boolean;
  /** Whether the user has settled the whole cell. */
  readonly checked: boolean;
}

export interface RowView {
  readonly index: number;
  readonly id: string;
  /** Why there are no cells. */
  readonly remark: string | undefined;
  readonly cells: readonly CellView[];
}

/** A span of a document, with the words around it. */
export interface Passage extends Excerpt, Span {
  readonly index: number;
  readonly id: string;
}

export interface Refusal {
  readonly code: string;
  readonly message: string;
}
