import { isUtf8 } from "node:buffer";
import { getBOMEncoding, legacyHookDecode, normalizeEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { InputError } from "../../text/input-error.js";
import { BLOCK_BYTES, peek, readBytes } from "./bytes.js";
import { documentTooLarge, FILE_LIMITS } from "./limits.js";

const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

const UTF_8 = new TextDecoder("utf-8");
const WINDOWS_1252 = new TextDecoder("windows-1252");

/** Checks an encoding's name, and loads the tables of the Chinese, Japanese and Korean ones, which are large. */
export async function loadEncoding(encoding: string | undefined): Promise<void> {
  if (encoding === undefined) return;
  if ((normalizeEncoding(encoding) ?? "replacement") === "replacement") {
    throw new InputError("unknown-encoding", {
      problem: `There is no encoding called "${encoding}".`,
      fix: "Use a name such as utf-8, utf-16le, windows-1251, iso-8859-2, macintosh, shift_jis, gbk, big5 or euc-kr.",
    });
  }
  await import("@exodus/bytes/encoding.js");
}

/**
 * A byte order mark wins over `encoding`, which must have been loaded. Without either, a line that is not UTF-8 is
 * Windows-1252, so one stray byte spoils no other line.
 */
export function decodeText(bytes: Uint8Array, encoding?: string): string {
  if (encoding !== undefined || isUtf8(bytes) || getBOMEncoding(bytes)) return legacyHookDecode(bytes, encoding);
  const lineEnd = bytes.includes(LINE_FEED) ? LINE_FEED : CARRIAGE_RETURN;
  let text = "";
  for (let start = 0, end = 0; start < bytes.length; start = end) {
    end = bytes.indexOf(lineEnd, start) + 1 || bytes.length;
    const line = bytes.subarray(start, end);
    text += (isUtf8(line) ? UTF_8 : WINDOWS_1252).decode(line);
  }
  return text;
}

/** Reads a text file, or `-`, in UTF-8, UTF-16 or Windows-1252. */
export async function readTextFile(path: string, encoding?: string): Promise<string> {
  await loadEncoding(encoding);
  return decodeText(await readBytes(path), encoding);
}

/** The line ends in `text`, from `start` up to `end`; CRLF counts once. */
export function countLineEnds(text: string, start = 0, end: number = text.length): number {
  const stretch = text.slice(start, end);
  const mark = stretch.includes("\n") ? "\n" : "\r";
  let count = 0;
  for (let at = stretch.indexOf(mark); at >= 0; at = stretch.indexOf(mark, at + 1)) count++;
  return count;
}

export function splitLines(text: string): string[] {
  return text.includes("\r") ? text.split(text.includes("\n") ? /\r*\n/ : "\r") : text.split("\n");
}

async function* asUtf8(chunks: AsyncIterable<Buffer>, encoding: string): AsyncGenerator<Buffer> {
  const decoder = new TextDecoder(encoding);
  for await (const chunk of chunks) yield Buffer.from(decoder.decode(chunk, { stream: true }));
  yield Buffer.from(decoder.decode());
}

/** Where the block that starts `bytes` ends: after the first line end past its least size. 0 if that is yet to come. */
function blockEnd(bytes: Buffer): number {
  const feed = bytes.indexOf(LINE_FEED, BLOCK_BYTES);
  if (feed >= 0 || bytes.includes(LINE_FEED)) return feed + 1;
  return bytes.subarray(0, -1).indexOf(CARRIAGE_RETURN, BLOCK_BYTES) + 1;
}

export interface TextBlock {
  /** Whole lines, with their line ends. */
  readonly text: string;
  /** The number of the first, counted from 1. */
  readonly line: number;
}

/** Text of any length, a block at a time. The cuts depend on the text alone, and not on how it happened to arrive. */
export async function* readBlocks(
  source: AsyncIterable<Buffer>,
  file: string,
  encoding?: string,
  longestLine: number = FILE_LIMITS.documentBytes,
): AsyncGenerator<TextBlock> {
  const { head, chunks } = await peek(source, 3);
  const stated = getBOMEncoding(head) ?? encoding;
  let line = 1;
  const block = (bytes: Buffer): TextBlock => {
    const read = { text: decodeText(bytes), line };
    line += countLineEnds(read.text);
    return read;
  };
  let pending: Buffer[] = [];
  let size = 0;
  for await (const chunk of stated === undefined || stated === "utf-8" ? chunks : asUtf8(chunks, stated)) {
    pending.push(chunk);
    size += chunk.length;
    if (size > BLOCK_BYTES && (chunk.includes(LINE_FEED) || chunk.includes(CARRIAGE_RETURN))) {
      let bytes = Buffer.concat(pending);
      for (let end = blockEnd(bytes); end > 0; end = blockEnd(bytes)) {
        yield block(bytes.subarray(0, end));
        bytes = bytes.subarray(end);
      }
      pending = [bytes];
      size = bytes.length;
    }
    if (size > longestLine) throw documentTooLarge(file, line);
  }
  if (size > 0) yield block(Buffer.concat(pending));
}
