import { createReadStream, createWriteStream, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pipeline as connect, Readable } from "node:stream";
import { pipeline } from "node:stream/promises";
import { explainSystemError, onFile } from "./errors.js";
import { FILE_LIMITS, mayUnpackTo, tooLarge, unpacksTooLarge } from "./limits.js";

export const STANDARD_INPUT = "-";

/** About how much is read, and handed on, at a time. */
export const BLOCK_BYTES = 256 * 1024;

export interface InputFile {
  /** As the user gave it, with `/`. */
  readonly path: string;
  /** In bytes; 0 where it is not known, as for a pipe. */
  readonly size: number;
  /** Whether a folder or a glob brought it in, so that the user may not know of it. */
  readonly found?: boolean;
  /** Its bytes, if it came over the network and is on no disk. */
  readonly content?: Buffer;
  /** Differs whenever the file has been written to. */
  readonly version?: string;
  /** Whether a checksum lies beside it, as one does beside an output of ours. */
  readonly hasChecksum?: boolean;
}

let standardInputCopy: string | undefined;

/** Copies standard input to a temporary file, so that `-` can be read more than once. */
export async function keepStandardInput(): Promise<void> {
  if (standardInputCopy !== undefined) return;
  const copy = scratchFile();
  await onFile(copy, () => pipeline(process.stdin, createWriteStream(copy)));
  standardInputCopy = copy;
}

/** Joins the first chunks until they hold `length` bytes. The chunks that come back start with those. */
export async function peek(
  chunks: AsyncIterable<Buffer> | Iterable<Buffer>,
  length: number,
): Promise<{ head: Buffer; chunks: AsyncGenerator<Buffer> }> {
  const rest = (async function* (): AsyncGenerator<Buffer> {
    yield* chunks;
  })();
  const first: Buffer[] = [];
  for (let size = 0; size < length; ) {
    const next = await rest.next();
    if (next.done) break;
    first.push(next.value);
    size += next.value.length;
  }
  const head = first.length === 1 ? first[0]! : Buffer.concat(first);
  async function* all(): AsyncGenerator<Buffer> {
    try {
      yield head;
      yield* rest;
    } finally {
      await rest.return(undefined);
    }
  }
  return { head, chunks: all() };
}

function storedChunks({ path, size, content }: InputFile): AsyncIterable<Buffer> | Iterable<Buffer> {
  if (content) return [content];
  // A stream costs ten times as much as a plain read, which tells in a folder of many small files.
  if (size > 0 && size <= BLOCK_BYTES) return [readFileSync(path)];
  const source = path === STANDARD_INPUT ? standardInputCopy : path;
  return source === undefined ? process.stdin : createReadStream(source, { highWaterMark: BLOCK_BYTES });
}

async function* unpack(packed: AsyncIterable<Buffer>, file: string): AsyncGenerator<Buffer> {
  const { createGunzip } = await import("node:zlib");
  const gunzip = createGunzip({ chunkSize: BLOCK_BYTES });
  let size = 0;
  // The pipeline hands any error to the stream that we read.
  for await (const chunk of connect(Readable.from(packed), gunzip, () => {})) {
    size += chunk.length;
    const limit = mayUnpackTo(gunzip.bytesWritten);
    if (size > limit) throw unpacksTooLarge(limit, file, "If you trust it, unpack it first.");
    yield chunk;
  }
}

/** The bytes of a file or of standard input, unpacked if they are gzip. */
export async function* readChunks(file: InputFile): AsyncGenerator<Buffer> {
  try {
    const { head, chunks } = await peek(storedChunks(file), 2);
    yield* head[0] === 0x1f && head[1] === 0x8b ? unpack(chunks, file.path) : chunks;
  } catch (error) {
    throw explainSystemError(error, file.path);
  }
}

export async function collect(
  chunks: AsyncIterable<Buffer>,
  file: string,
  limit: number = FILE_LIMITS.wholeFileBytes,
  fix = "Cut it into smaller files.",
): Promise<Buffer> {
  const all: Buffer[] = [];
  let size = 0;
  for await (const chunk of chunks) {
    size += chunk.length;
    if (size > limit) throw tooLarge("The file", limit, file, fix);
    all.push(chunk);
  }
  return all.length === 1 ? all[0]! : Buffer.concat(all);
}

export function readBytes(path: string, limit?: number): Promise<Buffer> {
  return collect(readChunks({ path, size: 0 }), path, limit);
}

let folder: string | undefined;
let count = 0;

/** The path for a temporary file that only this user can read, and that goes when the process ends. */
export function scratchFile(): string {
  if (folder === undefined) {
    const made = mkdtempSync(join(tmpdir(), "gleanery-"));
    process.once("exit", () => rmSync(made, { recursive: true, force: true }));
    folder = made;
  }
  return join(folder, String(count++));
}
