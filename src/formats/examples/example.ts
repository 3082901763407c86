import type { TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import type { ReadOptions, SourceDocument, Warn } from "../documents/source.js";
import type { OffsetUnit } from "../names.js";

export interface ExampleOptions extends ReadOptions {
  /** The fields to learn. The tags of any other are removed and ignored. */
  readonly fields?: readonly string[] | undefined;
  /** What is not tagged is unknown, in every example. */
  readonly partial?: boolean | undefined;
  /** A document that another tool exports with no tags has no values. By default, it may just not have been done. */
  readonly complete?: boolean | undefined;
  /** Documents with no tags at all are no fault. */
  readonly untagged?: boolean | undefined;
  /** What the files' offsets count, where that is not to be worked out. */
  readonly offsets?: OffsetUnit | undefined;
  /** The files, folders or globs in which to look for the documents that a spreadsheet names. */
  readonly documents?: readonly string[] | undefined;
  /** Documents that have been read already. A spreadsheet then names only these, and no file is looked for. */
  readonly among?: readonly SourceDocument[] | undefined;
  /** What would be skipped with a warning is an error. */
  readonly strict?: boolean | undefined;
  /** Told of each spreadsheet whose rows name documents, and which so holds none itself. @internal */
  readonly onIndexSheet?: ((file: string) => void) | undefined;
  /** Told of each tag, cell or record that is skipped, and of what had to be assumed. */
  readonly onWarning?: Warn | undefined;
}

export interface Place {
  readonly file: string;
  readonly line?: number | undefined;
}

/** A tagged document as one file gives it, before all the files are put together. */
export interface Example extends TaggedDocument {
  readonly place: Place;
  /** From another tool, whose ids may repeat from export to export, and where no tags may mean "not done yet". */
  readonly imported?: boolean;
  /** The only fields that its source can speak of, such as a spreadsheet's columns. */
  readonly onlyFields?: readonly string[];
  /** Fields with a value that had to be skipped, so that an untagged stretch may yet be one. */
  readonly unsureFields?: readonly string[];
}

export function placeText({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}

export function warnAt({ onWarning, strict }: ExampleOptions, place: Place, message: string): void {
  if (strict)
    throw new InputError("bad-example", { ...place, problem: message, fix: "Correct this line, or remove it." });
  onWarning?.(`${placeText(place)}: ${message}`);
}
