// The formats that examples come in. Most have no ending of their own, so each is asked in turn whether a file is its.

import { compareText } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { readFiles } from "../documents/batches.js";
import { formatByEnding } from "../documents/formats.js";
import { startsAsJsonArray, startsAsJsonLines } from "../documents/json.js";
import type { SourceDocument } from "../documents/source.js";
import { separatorOf, splitText } from "../documents/split.js";
import { checkIsText, withoutColours } from "../documents/text.js";
import { type InputFile, readBytes } from "../files/bytes.js";
import { decodeText } from "../files/decode.js";
import { FILE_LIMITS } from "../files/limits.js";
import { endingOf, isClutter, statOrNothing } from "../files/list.js";
import { isTableFormat } from "../tables/read.js";
import { parseBrat } from "./brat.js";
import { looksLikeConll, parseConll } from "./conll.js";
import { type Example, type ExampleOptions, type Place, warnAt } from "./example.js";
import { parseJsonExamples } from "./json.js";

/** A text that may hold inline tags. Which names are tags is known only when all the texts have been read. */
export interface InlineSource {
  readonly id: string;
  readonly source: string;
  readonly place: Place;
}

export type Found = readonly (Example | InlineSource)[];

/** Gives nothing if the text is not in its format. */
type TextReader = (
  source: string,
  path: string,
  options: ExampleOptions,
) => Promise<Found | undefined> | Found | undefined;

const CONLL_ENDINGS = /^(?:conll\d*|bio|iob[12]?|bioes|iobes|bilou|biluo|bmes)$/;

async function readText(path: string, { encoding }: ExampleOptions): Promise<string> {
  return decodeText(await readBytes(path, FILE_LIMITS.treeBytes), encoding);
}

/** The other file of a pair of brat's, if it is there. */
export function siblingOf(path: string, ending: "txt" | "ann"): string | undefined {
  return [ending, ending.toUpperCase()]
    .map((spelt) => path.replace(/[^.]+$/, spelt))
    .find((other) => statOrNothing(other));
}

const brat: TextReader = async (source, path, options) => {
  const annotations = endingOf(path) === "txt" ? siblingOf(path, "ann") : undefined;
  return annotations === undefined
    ? undefined
    : parseBrat(path, source, await readText(annotations, options), annotations, options);
};

/** A log of JSON lines may be tagged inline, so the keys of some tool's tags must be there too. */
const json: TextReader = (source, path, options) => {
  const isJson = /^jsonl?$/.test(formatByEnding(path) ?? "");
  const hasTags =
    (startsAsJsonLines(source) || startsAsJsonArray(source)) &&
    /"(?:spans|labels?|entities|annotations)"\s*:\s*\[/.test(source);
  return isJson || hasTags ? parseJsonExamples(source, path, options) : undefined;
};

const conll: TextReader = (source, path) =>
  CONLL_ENDINGS.test(endingOf(path)) || looksLikeConll(source) ? parseConll(source, path) : undefined;

const parserator: TextReader = async (source, path) => {
  const isXml = endingOf(path) === "xml" || /^\s*<(?:\?xml|\w*Collection)\b/.test(source);
  return isXml ? (await import("./parserator.js")).parseParserator(source, path) : undefined;
};

const inline: TextReader = (written, file, options) => {
  const source = withoutColours(written);
  const separator = separatorOf(options);
  if (separator === undefined) return [{ id: file, source, place: { file } }];
  return splitText(source, file, separator).map(({ id, text }) => ({
    id,
    source: text,
    place: { file, line: Number(id.slice(file.length + 1)) },
  }));
};

const TEXT_READERS = [brat, json, conll, parserator, inline];

async function readZip(path: string, options: ExampleOptions): Promise<Found> {
  const { unzip } = await import("../files/zip.js");
  const isExport = (name: string): boolean => /\.jsonl?$/i.test(name) && !name.split("/").some(isClutter);
  const entries = [...(await unzip(await readBytes(path), path, "a zip", isExport))];
  if (entries.length === 0)
    warnAt(options, { file: path }, "The zip holds no JSON export. Unpack it, and name the folder.");
  entries.sort(([a], [b]) => compareText(a, b));
  return entries.flatMap(([name, bytes]) =>
    parseJsonExamples(decodeText(bytes, options.encoding), `${path}/${name}`, options),
  );
}

/** An example must be read, since going on without it would learn something else than was asked. */
export function requireReadable(document: SourceDocument, options: ExampleOptions): SourceDocument {
  const { id: file, problem, unreadable } = document;
  if (unreadable)
    throw new InputError("unreadable-example", { file, problem: problem!, fix: "Or leave it out of the examples." });
  if (problem) warnAt(options, { file }, problem);
  return document;
}

/** Word files, PDFs and mail may have tags typed into their text. */
async function readAsDocuments(file: InputFile, options: ExampleOptions): Promise<Found> {
  const documents = (await readFiles([file], options)).map((document) => requireReadable(document, options));
  return documents.map(({ id, text }) => ({ id, source: text, place: { file: id } }));
}

/** CoNLL is often saved as .tsv, and has no header. */
async function readSheet(path: string, options: ExampleOptions): Promise<Found> {
  const source = formatByEnding(path) === "tsv" ? await readText(path, options) : "";
  if (looksLikeConll(source)) return parseConll(source, path);
  return (await import("./sheet.js")).readSheetExamples(path, options);
}

export async function readExampleFile(file: InputFile, given: ExampleOptions): Promise<Found> {
  const { path } = file;
  // `from` speaks of the documents.
  const options = { ...given, from: undefined };
  const format = formatByEnding(path) ?? "text";
  if (endingOf(path) === "zip") return readZip(path, options);
  if (isTableFormat(format)) return readSheet(path, options);
  const isPlain =
    ["text", "json", "jsonl"].includes(format) || (given.from === "text" && ["eml", "html"].includes(format));
  if (!isPlain) return readAsDocuments(file, options);
  const source = await readText(path, options);
  checkIsText(source, path);
  for (const read of TEXT_READERS) {
    const found = await read(source, path, options);
    if (found) return found;
  }
  return [];
}
