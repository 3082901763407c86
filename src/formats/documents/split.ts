import { sliceDocument } from "../../text/boxes.js";
import { countLineEnds } from "../files/decode.js";
import { documentTooLarge, FILE_LIMITS } from "../files/limits.js";
import type { ReadOptions, SourceDocument } from "./source.js";

const LINE_END = String.raw`(?:\r\n|\n|\r(?!\n))`;

function escapeRegExp(text: string): string {
  return text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&");
}

/** What stands between two documents of one file, if the user asked for a file to be cut up. */
export function separatorOf({ lines, split }: ReadOptions): RegExp | undefined {
  if (lines) return new RegExp(LINE_END, "g");
  if (split === undefined) return undefined;
  if (split === "pages") return /\f/g;
  const content = split === "blank" ? "" : String.raw`${escapeRegExp(split.trim())}[ \t]*`;
  return new RegExp(String.raw`(?<=^|\n|\r(?!\n))[ \t\f]*${content}(?:${LINE_END}|$)`, "g");
}

export interface Piece extends SourceDocument {
  /** Where it starts in the text that was cut. */
  readonly start: number;
}

/** Cuts a text, which may come in blocks of whole lines, into documents named for the line on which each starts. */
export class Splitter {
  readonly #file: string;
  readonly #separator: RegExp;
  #pending = "";
  #line = 1;
  #offset = 0;

  constructor(file: string, separator: RegExp) {
    this.#file = file;
    this.#separator = separator;
  }

  push(block: string): Piece[] {
    const pieces: Piece[] = [];
    let from = 0;
    for (const { index, 0: separator } of block.matchAll(this.#separator)) {
      // The end of a block looks like an empty line, and is none.
      if (separator === "") continue;
      this.#pending += block.slice(from, index);
      this.#close(separator, pieces);
      from = index + separator.length;
    }
    this.#pending += block.slice(from);
    if (this.#pending.length > FILE_LIMITS.documentBytes) throw documentTooLarge(this.#file, this.#line);
    return pieces;
  }

  end(): Piece[] {
    const pieces: Piece[] = [];
    this.#close("", pieces);
    return pieces;
  }

  #close(separator: string, pieces: Piece[]): void {
    const whole = this.#pending;
    const first = whole.search(/\S/);
    if (first >= 0) {
      // Empty lines around a document go; the indent of its first line stays.
      const start = Math.max(whole.lastIndexOf("\n", first), whole.lastIndexOf("\r", first)) + 1;
      const id = `${this.#file}:${this.#line + countLineEnds(whole, 0, start)}`;
      pieces.push({ id, text: whole.slice(start).trimEnd(), start: this.#offset + start });
    }
    this.#line += countLineEnds(whole) + countLineEnds(separator);
    this.#offset += whole.length + separator.length;
    this.#pending = "";
  }
}

export function splitText(text: string, file: string, separator: RegExp): Piece[] {
  const splitter = new Splitter(file, separator);
  return splitter.push(text).concat(splitter.end());
}

/** Cuts up a document that had to be read whole, such as a PDF. Its first piece carries any problem that it had. */
export function splitDocument(document: SourceDocument, options: ReadOptions): SourceDocument[] {
  const separator = separatorOf(options);
  if (separator === undefined) return [document];
  const { id, text, pages, problem } = document;
  const pieces: Piece[] =
    pages && options.split === "pages"
      ? pages.map((start, page) => ({
          id: `${id}#page=${page + 1}`,
          start,
          text: text.slice(start, pages[page + 1]).trimEnd(),
        }))
      : splitText(text, id, separator);
  if (pieces.length === 0 && problem !== undefined) return [document];
  return pieces.map(({ id, start, text }, index) => ({
    ...sliceDocument(document, { start, end: start + text.length }),
    id,
    ...(index === 0 && problem !== undefined && { problem }),
  }));
}
