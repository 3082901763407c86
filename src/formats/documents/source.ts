import type { Parse } from "../../english/analysis.js";
import { sum } from "../../numeric/arrays.js";
import type { Document } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import type { InputFile } from "../files/bytes.js";

/** A document as it came from a file. One that could not be read is still there, so that no table loses it. */
export interface SourceDocument extends Document {
  /** Why the document, or a part of it, could not be read, and what to do. */
  readonly problem?: string;
  /** Something to say of the file that it came from, which does not touch the document itself. */
  readonly warning?: string;
  /** Nothing of it could be read, and its text is empty. */
  readonly unreadable?: true;
  /** The other cells of its row, as `keepColumns` asks. */
  readonly columns?: readonly (readonly [name: string, cell: string])[];
  /** Its analysis, if it came already parsed, as CoNLL-U. */
  readonly parse?: Parse;
}

export type Warn = (message: string) => void;

/** Plain data, so that it can be sent to a thread or another machine. */
export interface ReadOptions {
  /** The format of every input, whatever its ending. */
  readonly from?: string | undefined;
  /** For text that is not UTF-8, UTF-16 with a byte order mark, or Windows-1252. */
  readonly encoding?: string | undefined;
  /** Opens locked PDFs. By default, the variable GLEANERY_PASSWORD. */
  readonly password?: string | undefined;
  /** The language of scans, as Tesseract's code, or several such as `deu+eng`. By default, English. */
  readonly ocrLanguage?: string | undefined;
  /** The number of threads. By default, as many cores as the input is large enough to repay. */
  readonly jobs?: number | undefined;
  /** @internal Set by a run for its threads: the number of pages that all of them have in OCR just now. @internal */
  readonly ocrLoad?: Int32Array | undefined;
  readonly textColumn?: string | undefined;
  readonly idColumn?: string | undefined;
  /** Columns to carry into the output; `["all"]` is every one. */
  readonly keepColumns?: readonly string[] | undefined;
  /** A workbook's sheet, by name. */
  readonly sheet?: string | undefined;
  /** Each line is a document. */
  readonly lines?: boolean | undefined;
  /** `blank`, `pages`, or the text of a line that stands between documents. */
  readonly split?: string | undefined;
  /** Inline tags with these names are removed from text, Word and mail files. */
  readonly removeTags?: readonly string[] | undefined;
  /** A document's `problem` names the command's flags, and not the library's options. @internal */
  readonly namesFlags?: boolean | undefined;
  /** The run's own output, which is never taken from a folder as a document. */
  readonly output?: string | undefined;
  /** Other files of the run, such as its model and rules, to leave out likewise. */
  readonly exclude?: readonly string[] | undefined;
}

/** The columns, or keys, that hold a record's text and id. */
export interface RecordShape {
  readonly text: string;
  readonly id: string | undefined;
}

/** A piece of the input, with the costly part of reading it still to do. */
export type Part = { readonly size: number } & (
  | { readonly kind: "documents"; readonly documents: readonly SourceDocument[] }
  | { readonly kind: "file"; readonly id: string; readonly format: string; readonly bytes: Uint8Array }
  | {
      readonly kind: "json";
      readonly file: string;
      readonly line: number;
      readonly text: string;
      readonly shape: RecordShape;
    }
);

/** Cuts a file of many documents into parts, as it streams by. */
export type Cutter = (chunks: AsyncIterable<Buffer>, file: InputFile, options: ReadOptions) => AsyncIterable<Part>;

/** Turns the bytes of one document into its text. */
export type Decoder = (bytes: Uint8Array, id: string, options: ReadOptions) => Promise<SourceDocument> | SourceDocument;

/** The broadcast channel on which any thread tells of each page that is `found` to need OCR, and of each that is `done`. */
export const OCR_PROGRESS = "gleanery-ocr";

/** How JPEG, PNG, TIFF, GIF and WebP start. Nothing else reaches the picture library, which would also open SVG. */
export const PICTURE_START =
  /^(?:\xff\xd8\xff|\x89PNG|II[*+][^\s -\xff]|MM[^\s -\xff][*+]|GIF8[79]a.*[^\s -\xff]|RIFF.{4}WEBP)/s;

export function isPicture(bytes: Uint8Array): boolean {
  return PICTURE_START.test(String.fromCharCode(...bytes.subarray(0, 16)));
}

/** What a document weighs in a batch beyond its text, so that empty ones can't pile up without end. */
export const DOCUMENT_WEIGHT = 16;

export function documentsPart(documents: readonly SourceDocument[]): Part {
  const size = sum(documents.map(({ text, boxes }) => text.length + (boxes?.words.byteLength ?? 0) + DOCUMENT_WEIGHT));
  return { kind: "documents", documents, size };
}

/** The document that stands for one that could not be read. Anything but an `InputError` is our bug, and is thrown on. */
export function unreadable(id: string, error: unknown): SourceDocument {
  if (!(error instanceof InputError)) throw error;
  const { file, line, problem, fix } = error.fault;
  const place = line === undefined || id === `${file}:${line}` ? "" : `Line ${line}: `;
  return { id, text: "", unreadable: true, problem: `${place}${problem} ${fix}` };
}
