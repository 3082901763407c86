import { availableParallelism } from "node:os";
import { InputError, option, withFlags } from "../../text/input-error.js";
import { tokenise } from "../../text/tokens.js";
import { withCommas } from "../../text/wording.js";
import { removeTags } from "../examples/inline.js";
import { BLOCK_BYTES, collect, type InputFile, peek, readChunks } from "../files/bytes.js";
import { decodeText, loadEncoding } from "../files/decode.js";
import { FILE_LIMITS } from "../files/limits.js";
import { DOCUMENT_FORMATS, formatByEnding, formatBySignature, unknownFormat } from "./formats.js";
import { listInputs } from "./inputs.js";
import { openJsonLines, startsAsJsonArray, startsAsJsonLines } from "./json.js";
import {
  DOCUMENT_WEIGHT,
  documentsPart,
  type Part,
  type ReadOptions,
  type SourceDocument,
  unreadable,
} from "./source.js";
import { splitDocument } from "./split.js";

/** A share of the input that can be sent to a thread or another machine. The same input always gives the same batches. */
export interface Batch {
  readonly parts: readonly Part[];
  /** About how many bytes of input it holds. */
  readonly size: number;
  /** Whether it holds files, such as PDFs, that take far longer to open than their size suggests. */
  readonly slow: boolean;
  /** Each part is to have a result of its own. */
  readonly byPart?: boolean;
}

/** Few enough that a small folder of PDFs is shared among threads. */
const SLOW_FILES_IN_BATCH = 8;

/** A pipe or a download may have no ending to go by, and JSON and JSON Lines are often saved under each other's. */
async function recognise(
  file: InputFile,
  options: ReadOptions,
): Promise<{ format: string; chunks: AsyncIterable<Buffer> }> {
  const byEnding = formatByEnding(file.path);
  const stated = options.from ?? (byEnding === "json" || byEnding === "jsonl" ? undefined : byEnding);
  if (stated !== undefined) return { format: stated, chunks: readChunks(file) };
  const isPipe = file.size === 0 && byEnding === undefined;
  const { head, chunks } = await peek(readChunks(file), BLOCK_BYTES);
  const binary = formatBySignature(head);
  if (binary !== undefined || (byEnding === undefined && !isPipe)) return { format: binary ?? "text", chunks };
  const start = decodeText(head, options.encoding);
  const firstLineIsCut = head.length >= BLOCK_BYTES && /^\{".*$/.test(start);
  const hasMoreLines = /[\r\n]/.test(start.trim());
  const isArray = startsAsJsonArray(start);
  if (byEnding === "jsonl") return { format: isArray ? "json" : "jsonl", chunks };
  if (!isPipe) return { format: startsAsJsonLines(start) && hasMoreLines ? "jsonl" : "json", chunks };
  if (options.lines) return { format: "text", chunks };
  if (startsAsJsonLines(start) || firstLineIsCut) return { format: "jsonl", chunks };
  return { format: isArray ? "json" : "text", chunks };
}

async function* partsOf(file: InputFile, options: ReadOptions): AsyncGenerator<Part> {
  let hasBegun = false;
  try {
    const { format, chunks } = await recognise(file, options);
    const { cut, limit } = DOCUMENT_FORMATS.get(format)!;
    if (cut === undefined) {
      const bytes = await collect(chunks, file.path, limit);
      return yield { kind: "file", id: file.path, format, bytes, size: bytes.length };
    }
    for await (const part of (await cut())(chunks, file, options)) {
      hasBegun = true;
      yield part;
    }
  } catch (error) {
    // For a file that the user named, a question about its columns is about the call, not about one document of many.
    if (!file.found && error instanceof InputError && error.code === "unknown-column") throw error;
    const failed = unreadable(file.path, error);
    yield documentsPart([
      hasBegun ? { ...failed, problem: `The rest of the file was not read. ${failed.problem}` } : failed,
    ]);
  }
}

export async function* readParts(files: readonly InputFile[], options: ReadOptions): AsyncGenerator<Part> {
  if (options.from !== undefined && !DOCUMENT_FORMATS.has(options.from)) {
    throw unknownFormat(options.from, option("from"), DOCUMENT_FORMATS.keys());
  }
  await loadEncoding(options.encoding);
  for (const file of files) yield* partsOf(file, options);
}

export async function* inBatches(source: AsyncIterable<Part>): AsyncGenerator<Batch> {
  let parts: Part[] = [];
  let size = 0;
  let slowFiles = 0;
  for await (const part of source) {
    parts.push(part);
    size += Math.max(part.size, DOCUMENT_WEIGHT);
    if (part.kind === "file" && part.format !== "text") slowFiles++;
    // Half a block, since a block of text beyond ASCII has fewer characters than bytes.
    if (size < BLOCK_BYTES / 2 && slowFiles < SLOW_FILES_IN_BATCH) continue;
    yield { parts, size, slow: slowFiles > 0 };
    parts = [];
    size = 0;
    slowFiles = 0;
  }
  if (parts.length > 0) yield { parts, size, slow: slowFiles > 0 };
}

/** Reads the files as a stream, leaving the costly work to `openBatch`. */
export function readBatches(files: readonly InputFile[], options: ReadOptions = {}): AsyncGenerator<Batch> {
  return inBatches(readParts(files, options));
}

async function openFile(part: Part & { kind: "file" }, options: ReadOptions): Promise<SourceDocument[]> {
  const decode = await DOCUMENT_FORMATS.get(part.format)!.decode!();
  try {
    const documents = splitDocument(await decode(part.bytes, part.id, options), options);
    // Taking tags out of a PDF would move its text off its pages.
    return documents.map((read) => (read.pages ? read : { ...read, text: removeTags(read.text, options.removeTags) }));
  } catch (error) {
    return [unreadable(part.id, error)];
  }
}

/** Marks a promise as watched: it may fail before its turn to be awaited comes. */
export function watched<T>(promise: Promise<T>): Promise<T> {
  promise.catch(() => {});
  return promise;
}

/** The documents of a batch. It needs none of their files, so any thread or machine can call it. */
export async function openBatch({ parts }: Pick<Batch, "parts">, options: ReadOptions = {}): Promise<SourceDocument[]> {
  await loadEncoding(options.encoding);
  const documents: SourceDocument[] = [];
  // Scans wait for other threads, so they are all begun at once.
  const begun = parts.map((part) =>
    part.kind === "file" && DOCUMENT_FORMATS.get(part.format)!.hasPages ? watched(openFile(part, options)) : undefined,
  );
  for (const [index, part] of parts.entries()) {
    if (part.kind === "json") {
      openJsonLines(part, options, documents);
      continue;
    }
    for (const document of part.kind === "file" ? await (begun[index] ?? openFile(part, options)) : part.documents)
      documents.push(document);
  }
  const checked = documents.map(refuseLongToken);
  if (!options.namesFlags) return checked;
  return checked.map((read) => (read.problem ? { ...read, problem: withFlags(read.problem) } : read));
}

/** The documents of some files, a batch at a time. Slow batches are begun ahead, so that OCR has work for every core. */
export async function* openFiles(files: readonly InputFile[], options: ReadOptions): AsyncGenerator<SourceDocument[]> {
  const begun: Promise<SourceDocument[]>[] = [];
  for await (const batch of readBatches(files, options)) {
    begun.push(watched(openBatch(batch, options)));
    while (begun.length > (batch.slow ? (options.jobs ?? availableParallelism()) : 0)) yield begun.shift()!;
  }
  for (const documents of begun) yield documents;
}

/**
 * Streams the documents of files, folders, globs or `-`, some at a time.
 *
 * @example
 * for await (const documents of readDocuments(["invoices/*.pdf"])) console.log(documents[0]?.text);
 */
export async function* readDocuments(
  inputs: readonly string[],
  options: ReadOptions = {},
): AsyncGenerator<SourceDocument[]> {
  yield* openFiles(await listInputs(inputs, options), options);
}

export async function readFiles(files: readonly InputFile[], options: ReadOptions): Promise<SourceDocument[]> {
  const batches: SourceDocument[][] = [];
  for await (const documents of openFiles(files, options)) batches.push(documents);
  return batches.flat();
}

/** The same as `readDocuments`, all at once. */
export async function readAllDocuments(
  inputs: readonly string[],
  options: ReadOptions = {},
): Promise<SourceDocument[]> {
  return readFiles(await listInputs(inputs, options), options);
}

const LONGEST_TOKEN = FILE_LIMITS.tokenCharacters;
/** A token is measured in whole steps of this many characters, rounded down. */
const STEP = 10_000;

/** Whether one token covers the step that starts at `start`, and the first character of the next. */
function isUnbroken(text: string, start: number): boolean {
  if (start < 0) return false;
  const { count, starts, ends } = tokenise(text.slice(start, start + STEP + 1));
  return count === 1 && ends[0]! - starts[0]! > STEP;
}

/** A token past the limit must cross a multiple of the limit, so only those few places are looked at. */
function hasLongToken(text: string): boolean {
  for (let place = LONGEST_TOKEN; place < text.length; place += LONGEST_TOKEN) {
    let start = place;
    let end = place;
    while (end - start < LONGEST_TOKEN && isUnbroken(text, start - STEP)) start -= STEP;
    while (end - start < LONGEST_TOKEN && isUnbroken(text, end)) end += STEP;
    if (end - start >= LONGEST_TOKEN) return true;
  }
  return false;
}

/** The document, or an unreadable one in its place if it has a token past the limit. */
function refuseLongToken(document: SourceDocument): SourceDocument {
  if (!hasLongToken(document.text)) return document;
  const error = new InputError("too-large", {
    file: document.id,
    problem: `A run of letters or digits is longer than the limit of ${withCommas(LONGEST_TOKEN)} characters.`,
    fix: "It is data rather than text: take it out, or break it into lines.",
  });
  return { ...unreadable(document.id, error), ...(document.columns && { columns: document.columns }) };
}
