import { InputError, option } from "../../text/input-error.js";
import { withCommas } from "../../text/wording.js";

const MEGABYTE = 1024 * 1024;

/** Each is above what people really bring, and low enough that a heap of 512 MB lives to refuse what is past it. */
export const FILE_LIMITS = {
  /** Of one document's text: a text file, a line, a record or a mail. */
  documentBytes: 64 * MEGABYTE,
  /** Of one document in CoNLL-U, which has an object for each word. */
  parseBytes: 32 * MEGABYTE,
  /** Of one run of letters or of digits. Base64 and hexadecimal mix the two, so their tokens are short. */
  tokenCharacters: 10_000_000,
  /** Of a file that has to be held whole, such as a PDF or a workbook. */
  wholeFileBytes: 256 * MEGABYTE,
  /** Of a file of JSON or of examples, which takes several times its size once parsed. */
  treeBytes: 64 * MEGABYTE,
  /** Of the examples in one file, each of which becomes several objects. */
  examples: 200_000,
  /** Of an HTML page or a Word file's XML, pictures aside, which takes tens of times its size. */
  markupBytes: 16 * MEGABYTE,
  /** Of the same, in elements. */
  markupElements: 300_000,
  /** Of the XML of a workbook that we read. */
  workbookBytes: 100 * MEGABYTE,
  /** Of the sheets of a workbook that we read, in filled rows up to each one's last filled column. */
  sheetCells: 20_000_000,
  /** Of the columns or rows that one cell of a table in HTML or Word spans. */
  cellSpan: 100,
  /** Of a Parquet row group, which is held packed and outside the heap. */
  rowGroupBytes: 2048 * MEGABYTE,
  /** Of one page of a Parquet column, which is unpacked whole. Writers aim at 1 MB, or at most 100 MB. */
  parquetPageBytes: 128 * MEGABYTE,
  /** Of the lists and other nested columns of a row group. */
  parquetListBytes: 64 * MEGABYTE,
  /** Of the PDF engine, with the file and one page of it in memory. */
  pdfMemoryBytes: 512 * MEGABYTE,
  /** Of a picture, or of one page of a TIFF. A phone's largest photographs have 108 million. */
  picturePixels: 150_000_000,
  /** Of one that is unpacked whole before it can be scaled down, as a progressive JPEG is. */
  wholePicturePixels: 50_000_000,
  /** Of a page as we draw it. A larger one is scaled down. */
  drawnPixels: 20_000_000,
  /** Of reading a PDF's own text, and as much again for each of its megabytes. */
  pdfSeconds: 60,
  /** Of one page's OCR. */
  ocrSeconds: 300,
  /** Of one page of a PDF. */
  pageCharacters: 1_000_000,
  /** What a compressed file may always unpack to. */
  unpackedBytes: 256 * MEGABYTE,
  /** Gzip is read a piece at a time, so it may unpack to more, up to this many times its own size. */
  unpackRatio: 200,
  /** Of a workbook that we write, which is built in memory. */
  workbookCells: 1_000_000,
  /** Of inline tags, and of HTML's elements. */
  nesting: 500,
  /** Of mail attached to mail. */
  mailNesting: 10,
} as const;

export function tooLarge(what: string, limit: number, file: string, fix: string, line?: number): InputError {
  return new InputError("too-large", {
    file,
    line,
    problem: `${what} is larger than the limit of ${Math.round(limit / MEGABYTE)} MB.`,
    fix,
  });
}

export function tooMany(
  subject: string,
  limit: number,
  things: string,
  file: string | undefined,
  fix: string,
): InputError {
  const problem = `${subject} more than the limit of ${withCommas(limit)} ${things}.`;
  return new InputError("too-large", { file, problem, fix });
}

export function tooSlow(what: string, seconds: number, file: string, fix: string): InputError {
  return new InputError("too-slow", {
    file,
    problem: `${what} took longer than the limit of ${seconds} seconds.`,
    fix,
  });
}

export const SPLIT_FIX = `If it holds many records, read it with ${option("lines")} or ${option("split")}; otherwise cut it into parts.`;

export function documentTooLarge(file: string, line?: number): InputError {
  return tooLarge("The document", FILE_LIMITS.documentBytes, file, SPLIT_FIX, line);
}

export function checkExampleCount(count: number, file: string): void {
  if (count > FILE_LIMITS.examples)
    throw tooMany("The file has", FILE_LIMITS.examples, "examples", file, "Keep only a part of them.");
}

/** The limit for a file that is unpacked a piece at a time. */
export function mayUnpackTo(packedBytes: number): number {
  return Math.max(FILE_LIMITS.unpackedBytes, FILE_LIMITS.unpackRatio * packedBytes);
}

export function unpacksTooLarge(limit: number, file: string, fix: string): InputError {
  return tooLarge("What this unpacks to", limit, file, fix);
}

/** Unpacks with a method of `node:zlib`, which stops at the limit. Nothing if there is more than that. */
export function unpackWithin(
  limit: number,
  method: (packed: Uint8Array, options: { maxOutputLength: number }) => Buffer,
  packed: Uint8Array,
): Buffer | undefined {
  try {
    return method(packed, { maxOutputLength: Math.max(limit, 1) });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_BUFFER_TOO_LARGE") return undefined;
    throw error;
  }
}

/** Refuses HTML or XML whose tree would not fit in memory, or on the stack. */
export function checkMarkupSize(elements: number, depth: number, file: string): void {
  const fix = "Save it as text, or cut it into parts.";
  if (elements > FILE_LIMITS.markupElements)
    throw tooMany("The document has", FILE_LIMITS.markupElements, "elements", file, fix);
  if (depth > FILE_LIMITS.nesting)
    throw new InputError("too-deep", {
      file,
      problem: `Elements are nested more than ${FILE_LIMITS.nesting} deep.`,
      fix,
    });
}
