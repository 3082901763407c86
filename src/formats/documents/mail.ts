import { isUtf8 } from "node:buffer";
import { buffer } from "node:stream/consumers";
import { type MimeNode, Splitter, type SplitterChunk } from "@zone-eu/mailsplit";
import libmime from "libmime";
import { sum } from "../../numeric/arrays.js";
import { InputError } from "../../text/input-error.js";
import { decodeText, loadEncoding } from "../files/decode.js";
import { parseAs } from "../files/errors.js";
import { documentTooLarge, FILE_LIMITS } from "../files/limits.js";
import { endingOf } from "../files/list.js";
import { type Decoder, type ReadOptions, type SourceDocument, unreadable } from "./source.js";
import { decodePlainText, notText } from "./text.js";

const HEADERS = ["From", "To", "Cc", "Date", "Subject"];
const FORMAT_OF_TYPE = new Map([
  ["application/pdf", "pdf"],
  ["message/rfc822", "eml"],
  ["text/html", "html"],
]);
const SIGNATURE = /^application\/(?:(?:x-)?pkcs7|pgp)-signature$|^application\/applefile$/;
const SEALED = /^application\/(?:x-)?pkcs7-mime$|^multipart\/encrypted$/;

/** A plain version shorter than this may be only a footer, and a note that the mail is best seen as HTML. */
const SHORT_PLAIN_TEXT = 3000;
const WORDS_IN_SENTENCE = 8;

/** A file's format, by its first bytes or its name, or else the `stated` one; and its reader, if it holds one document. */
export type Identify = (
  name: string,
  head: Buffer,
  stated: string | undefined,
) => { readonly format: string | undefined; readonly decode: (() => Promise<Decoder>) | undefined };

interface Reading {
  readonly identify: Identify;
  readonly options: ReadOptions;
  /** How many mails this one lies within. */
  readonly depth: number;
  /** Only HTML can show a picture within the body. */
  readonly hasHtml?: boolean;
}

interface MailPart {
  readonly node: InstanceType<typeof MimeNode>;
  readonly children: MailPart[];
  readonly chunks: Buffer[];
}

/** What a part of a mail gave: text of the body, or an attachment, whose id is its name. */
interface Section extends SourceDocument {
  readonly isBody?: boolean;
}

/** Mail states its own character sets. One with a byte order mark, only carriage returns or an empty first line was saved by an editor. */
function rawMessage(bytes: Uint8Array): Buffer {
  const raw = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.length);
  const message = raw[0]! < 0x80 && raw.includes("\n") ? raw : Buffer.from(decodeText(raw).replace(/\r(?!\n)/g, "\n"));
  return message.subarray(
    Math.max(
      message.findIndex((byte) => byte > 0x20),
      0,
    ),
  );
}

/** The tree of a message's parts. A message within it stays one part, and is read as a mail of its own. */
async function splitMail(bytes: Uint8Array): Promise<MailPart | undefined> {
  const parts = new Map<unknown, MailPart>();
  for await (const chunk of new Splitter({ ignoreEmbedded: true }).end(
    rawMessage(bytes),
  ) as AsyncIterable<SplitterChunk>) {
    if (chunk.type !== "node") {
      // What a multipart holds outside its parts is its body only if it turns out to have none.
      if (chunk.type === "body" || chunk.node.multipart) parts.get(chunk.node)?.chunks.push(chunk.value);
      continue;
    }
    const part = { node: chunk as MailPart["node"], children: [], chunks: [] };
    parts.set(chunk, part);
    parts.get(chunk.parentNode)?.children.push(part);
  }
  return parts.values().next().value;
}

/** The main headers. The date stays as its sender wrote it, so that it doesn't move with our time zone. */
function headerText({ node }: MailPart, id: string): string {
  const lines = node.headers ? node.headers.getList() : [];
  if (!lines.some(({ key }) => /^[\w-]+$/.test(key))) {
    throw new InputError("damaged-file", {
      file: id,
      problem: "This has no mail headers.",
      fix: "If it is plain text, end its name in .txt.",
    });
  }
  const main = HEADERS.map((name) => {
    const values = lines
      .filter(({ key }) => key === name.toLowerCase())
      .map(({ line }) => decodeText(Buffer.from(line.slice(line.indexOf(":") + 1), "latin1")));
    const value = libmime.decodeWords(values.map((text) => text.replace(/\s+/g, " ").trim()).join(", "));
    const plain = name === "Subject" ? value : value.replace(/\\(.)|"/g, "$1").replace(/(^|, ?)\s*<([^<>]*)>/g, "$1$2");
    return plain && `${name}: ${plain}\n`;
  });
  // Where a script left out the empty line, the body's first lines stand among the headers.
  const strays = lines.filter(({ line }) => !/^[!-9;-~]+\s*:/.test(line) && line.trim() !== "");
  return [...main, ...strays.map(({ line }) => `${decodeText(Buffer.from(line, "latin1"))}\n`)].join("");
}

/** The stated character set, if it is one. Bytes beyond ASCII that are valid UTF-8 are never anything else. */
async function encodingOf({ node: { charset } }: MailPart, bytes: Buffer): Promise<string | undefined> {
  if (!charset || /^utf-?8$/i.test(charset) || (isUtf8(bytes) && bytes.some((byte) => byte >= 0x80))) return undefined;
  return loadEncoding(charset).then(
    () => charset,
    () => undefined,
  );
}

/** A file that is attached, or lies in an attached zip. Tables and records are read as the text that they are. */
async function readAttached(
  bytes: Buffer,
  id: string,
  type: string,
  encoding: string | undefined,
  reading: Reading,
): Promise<Section[]> {
  try {
    const { format, decode } = reading.identify(id, bytes.subarray(0, 4096), FORMAT_OF_TYPE.get(type));
    if (format === "eml") return [await readMail(bytes, id, { ...reading, depth: reading.depth + 1 })];
    if (format === "xlsx") return [await (await import("../tables/excel-reader.js")).workbookDocument(bytes, id)];
    if (endingOf(id) === "zip" && type !== "zipped") {
      const files = await (await import("../files/zip.js")).unzip(
        bytes,
        id,
        "a zip",
        (name) => !/(?:^|\/)(?:\.|__MACOSX|$)/.test(name),
      );
      const sections: Section[] = [];
      for (const [name, content] of files)
        sections.push(...(await readAttached(content, `${id}/${name}`, "zipped", undefined, reading)));
      return sections;
    }
    const isText = type.startsWith("text/") || isUtf8(bytes) || (format !== undefined && format !== "parquet");
    if (!decode && !isText) throw notText(id, "Save it, and convert it to a format that can be read.");
    const { text, problem } = await ((await decode?.()) ?? decodePlainText)(bytes, id, {
      ...reading.options,
      encoding,
    });
    return [{ id, text, ...(problem && { problem }) }];
  } catch (error) {
    return [unreadable(id, error)];
  }
}

async function readLeaf(part: MailPart, id: string, reading: Reading): Promise<Section[]> {
  const { contentType, filename, disposition, parentNode, headers, multipart, flowed, delSp } = part.node;
  const isInDigest = parentNode && parentNode.multipart === "digest" && headers && !headers.hasHeader("content-type");
  const type = isInDigest ? "message/rfc822" : multipart ? "text/plain" : contentType || "text/plain";
  // A logo or the like, which the body's HTML shows.
  const isDecoration =
    disposition !== "attachment" &&
    type.startsWith("image/") &&
    reading.hasHtml &&
    headers &&
    (headers.hasHeader("content-id") || (parentNode && parentNode.multipart === "related"));
  if (SIGNATURE.test(type) || isDecoration) return [];
  const bytes = await buffer(part.node.getDecoder().end(Buffer.concat(part.chunks)));
  const encoding = await encodingOf(part, bytes);
  if (disposition === "attachment" || (filename && parentNode) || !/^text\/(?:plain|html)$/.test(type))
    return readAttached(bytes, filename || "without a name", type, encoding, reading);
  if (type === "text/html")
    return [{ ...(await (await import("./html.js")).decodeHtml(bytes, id, { encoding })), isBody: true }];
  const text = decodeText(bytes, encoding).replaceAll("\r\n", "\n");
  return [{ id, text: flowed ? libmime.decodeFlowed(text, delSp) : text, isBody: true }];
}

function bodyLength(sections: readonly Section[]): number {
  return sum(sections.map(({ text, isBody }) => (isBody ? text.trim().length : 0)));
}

function bodyWords(sections: readonly Section[]): string[] {
  const texts = sections.map(({ text, isBody }) => (isBody ? text.toLowerCase().replace(/https?:\S+/g, "") : ""));
  return texts.join(" ").match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** Whether a version has more figures of its own than another, or more words: a sentence's worth, or half of it. */
function saysMore(version: readonly Section[], other: readonly Section[]): boolean {
  const [words, others] = [bodyWords(version), bodyWords(other)];
  const lacking = (some: readonly string[], known: ReadonlySet<string>): string[] =>
    some.filter((word) => !known.has(word));
  const figures = (some: readonly string[]): number => some.filter((word) => /^\d\d/.test(word)).length;
  const [added, lost] = [lacking(words, new Set(others)), lacking(others, new Set(words))];
  const gain = figures(added) - figures(lost);
  const isOtherText = 2 * added.length >= words.length || added.length - lost.length >= WORDS_IN_SENTENCE;
  return (isOtherText && added.length > lost.length) || gain > 0;
}

/** Of several versions of one body, the first, unless a later one says more. Each may have attachments of its own. */
async function readAlternatives(versions: readonly MailPart[], id: string, reading: Reading): Promise<Section[]> {
  let body: Section[] = [];
  const attachments: Section[] = [];
  for (const version of versions) {
    const length = bodyLength(body);
    if (length >= SHORT_PLAIN_TEXT && version.node.contentType === "text/html") continue;
    const sections = await readPart(version, id, reading);
    attachments.push(...sections.filter(({ isBody }) => !isBody));
    if (length === 0 || saysMore(sections, body)) body = sections.filter(({ isBody }) => isBody);
  }
  return [...body, ...attachments];
}

async function readPart(part: MailPart, id: string, reading: Reading): Promise<Section[]> {
  if (SEALED.test(part.node.contentType || "")) {
    const problem =
      "The message is encrypted, or sealed with its signature. Open it in the mail program, and save it as text.";
    return [{ id, text: "", problem, isBody: true }];
  }
  if (part.children.length === 0) return readLeaf(part, id, reading);
  if (part.node.multipart === "alternative") return readAlternatives(part.children, id, reading);
  const sections: Section[] = [];
  for (const child of part.children) {
    sections.push(...(await readPart(child, id, reading)));
    if (sum(sections.map(({ text }) => text.length)) > FILE_LIMITS.documentBytes) throw documentTooLarge(id);
  }
  return sections;
}

function holdsHtml({ node, children }: MailPart): boolean {
  return node.contentType === "text/html" || children.some(holdsHtml);
}

async function readMail(bytes: Uint8Array, id: string, reading: Reading): Promise<SourceDocument> {
  if (reading.depth > FILE_LIMITS.mailNesting) {
    const problem = `Mail is attached to mail more than ${FILE_LIMITS.mailNesting} deep.`;
    throw new InputError("too-deep", { file: id, problem, fix: "Save the inner mail as a file of its own." });
  }
  const root = await parseAs(
    "mail",
    id,
    async () => (await splitMail(bytes)) ?? Promise.reject(new Error("it is empty")),
  );
  const texts = [headerText(root, id)];
  const sections = await readPart(root, id, { ...reading, hasHtml: holdsHtml(root) });
  const problems: string[] = [];
  for (const { id: name, text, problem, isBody } of sections.sort((a, b) => Number(!a.isBody) - Number(!b.isBody))) {
    if (problem) problems.push(isBody ? problem : `Attachment ${name}: ${problem}`);
    if (text.trim()) texts.push(isBody ? text : `Attachment: ${name}\n${text}`);
  }
  const text = `${texts.flatMap((section) => section.trimEnd() || []).join("\n\n")}\n`;
  return { id, text, ...(problems.length > 0 && { problem: problems.join(" ") }) };
}

export function mailDecoder(identify: Identify): Decoder {
  return (bytes, id, options) => readMail(bytes, id, { identify, options, depth: 0 });
}
