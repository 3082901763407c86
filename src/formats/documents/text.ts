import { stripVTControlCharacters } from "node:util";
import { InputError, option } from "../../text/input-error.js";
import { removeTags } from "../examples/inline.js";
import { collect } from "../files/bytes.js";
import { decodeText, readBlocks } from "../files/decode.js";
import { FILE_LIMITS, SPLIT_FIX } from "../files/limits.js";
import { endingOf } from "../files/list.js";
import { type Cutter, type Decoder, documentsPart, type Part, type ReadOptions } from "./source.js";
import { type Piece, Splitter, separatorOf } from "./split.js";

const FIXES: readonly (readonly [endings: RegExp, fix: string])[] = [
  [/^(?:bmp|hei[cf]|avif|jp2)$/, "Save it as JPEG or PNG."],
  [/^(?:doc|odt|pages|rtf)$/, 'Save it as .docx, such as with "soffice --headless --convert-to docx FILE".'],
  [/^(?:xls|ods|numbers)$/, 'Save it as .xlsx, such as with "soffice --headless --convert-to xlsx FILE".'],
  [/^(?:pptx?|odp)$/, 'Save it as PDF, such as with "soffice --headless --convert-to pdf FILE".'],
  [/^msg$/, "Save it from the mail program as .eml."],
  [/^(?:zip|tar|tgz|7z|rar|bz2|xz|zst)$/, "Unpack it first."],
];

/** A log may have a few, where a program crashed in mid-line. */
const STRAY_ZEROS = 2;

/** Refuses a picture, a program or the like, whose zero bytes no text has near its start. */
export function checkIsText(text: string, file: string): void {
  if (text.slice(0, 1024).split("\0").length <= STRAY_ZEROS + 1 && !text.startsWith("{\\rtf")) return;
  throw notText(file, `If it is UTF-16 without a byte order mark, pass ${option("encoding", "utf-16le")}.`);
}

export function notText(file: string, otherwise: string): InputError {
  const fix = FIXES.find(([endings]) => endings.test(endingOf(file)))?.[1] ?? otherwise;
  return new InputError("not-text", {
    file,
    problem: "This is not plain text, nor in another format that can be read.",
    fix,
  });
}

/** A log saved from a terminal holds its colour codes, whose digits and letters would be taken for words. */
export function withoutColours(text: string): string {
  return text.includes("\u001b") ? stripVTControlCharacters(text) : text;
}

export const decodePlainText: Decoder = (bytes, id, options) => {
  const text = decodeText(bytes, options.encoding);
  checkIsText(text, id);
  return { id, text: withoutColours(text) };
};

function piecesPart(pieces: readonly Piece[], options: ReadOptions): Part {
  return documentsPart(pieces.map(({ id, text }) => ({ id, text: removeTags(text, options.removeTags) })));
}

export const cutText: Cutter = async function* (chunks, { path }, options) {
  const separator = separatorOf(options);
  if (separator === undefined) {
    const bytes = await collect(chunks, path, FILE_LIMITS.documentBytes, SPLIT_FIX);
    yield { kind: "file", id: path, format: "text", bytes, size: bytes.length };
    return;
  }
  const splitter = new Splitter(path, separator);
  for await (const { text, line } of readBlocks(chunks, path, options.encoding)) {
    if (line === 1) checkIsText(text, path);
    yield piecesPart(splitter.push(withoutColours(text)), options);
  }
  yield piecesPart(splitter.end(), options);
};
