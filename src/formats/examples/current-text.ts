// Stored tags hold a PDF's, Word file's or page's text as it was read then. This moves them onto the text as read now.

import { posix } from "node:path";
import { carryTags, lettersKey } from "../../text/alignment.js";
import type { Document, TaggedDocument } from "../../text/document.js";
import { openFiles } from "../documents/batches.js";
import { DOCUMENT_FORMATS, formatByEnding } from "../documents/formats.js";
import type { ReadOptions, Warn } from "../documents/source.js";
import type { InputFile } from "../files/bytes.js";
import { statOrNothing } from "../files/list.js";
import { fieldsOf } from "./gather.js";

/** A document's id, without the page or line that it may name. */
function fileOf(id: string): string {
  return id.replace(/(?:#page=|:)\d+$/, "");
}

/** Whether the text is a reader's work, and not simply what the file holds. */
function isConverted({ id }: Document): boolean {
  const format = formatByEnding(fileOf(id)) ?? "text";
  return format !== "text" && DOCUMENT_FORMATS.get(format)!.decode !== undefined;
}

/** One that was just read from its file has its boxes. */
function mayBeStale(example: Document): boolean {
  return !example.boxes && isConverted(example);
}

function grouped(documents: readonly Document[], keyOf: (document: Document) => string): Map<string, Document[]> {
  const groups = new Map<string, Document[]>();
  for (const document of documents) {
    const key = keyOf(document);
    if (!groups.get(key)?.push(document)) groups.set(key, [document]);
  }
  return groups;
}

export interface Carried {
  readonly example: TaggedDocument;
  /** Some of its tags could not be placed. */
  readonly lostSome: boolean;
}

/**
 * Each example as its document now reads, with that document's pages and boxes; or the example itself, if it has none
 * among `documents`. Under another path or name, a document counts only if it has a place for every tag.
 */
export function carryExamples(
  examples: readonly TaggedDocument[],
  documents: readonly Document[],
  onWarning?: Warn,
): Carried[] {
  const converted = examples.some(mayBeStale) ? documents.filter((each) => isConverted(each) && each.text !== "") : [];
  const byName = grouped(converted, ({ id }) => posix.basename(id));
  const byText = grouped(converted, ({ text }) => text);
  let byLetters: Map<string, Document[]> | undefined;
  const fields = fieldsOf(examples);
  const isTagged = new Set(examples.map(({ text }) => text));

  function carry(example: TaggedDocument): Carried | undefined {
    const namesakes = byName.get(posix.basename(example.id)) ?? [];
    const same = byText.get(example.text)?.[0];
    if (same) return { example: { ...carryTags(example, same, fields)!.document, id: example.id }, lostSome: false };
    // Tags that were made on the new text stand.
    const isFree = ({ text }: Document): boolean => !isTagged.has(text);
    const own = namesakes.find((document) => document.id === example.id && isFree(document));
    const carried = own && carryTags(example, own, fields);
    for (const { label, start, end } of carried?.lost ?? []) {
      const value = JSON.stringify(example.text.slice(start, end));
      onWarning?.(
        `${example.id}: Its text now reads differently, and the ${label} tag ${value} can't be placed. Tag it again.`,
      );
    }
    if (carried) return { example: carried.document, lostSome: carried.lost.length > 0 };
    byLetters ??= grouped(converted, ({ text }) => lettersKey(text));
    const others = [...(byLetters.get(lettersKey(example.text)) ?? []), ...(namesakes.length === 1 ? namesakes : [])];
    for (const other of others.filter(isFree)) {
      const moved = carryTags(example, other, fields);
      if (moved?.lost.length === 0) return { example: { ...moved.document, id: example.id }, lostSome: false };
    }
    if (own)
      onWarning?.(`${example.id}: It has changed since it was tagged, so its tags are not its answers. Tag it again.`);
    return undefined;
  }

  return examples.map((example) => (mayBeStale(example) ? carry(example) : undefined) ?? { example, lostSome: false });
}

/** The same, reading only those of `files` that have an example's name, or else the file that its id names. */
export async function withCurrentText(
  examples: readonly TaggedDocument[],
  listFiles: () => Promise<readonly InputFile[]> | readonly InputFile[],
  options: ReadOptions & { readonly onWarning?: Warn | undefined },
): Promise<TaggedDocument[]> {
  const paths = new Set(examples.filter(mayBeStale).map(({ id }) => fileOf(id)));
  if (paths.size === 0) return [...examples];
  const names = new Set([...paths].map((path) => posix.basename(path)));
  const files = (await listFiles()).filter(({ path }) => names.has(posix.basename(path)));
  const listed = new Set(files.map(({ path }) => posix.basename(path)));
  for (const path of paths) {
    if (!listed.has(posix.basename(path)) && statOrNothing(path)?.isFile()) files.push({ path, size: 0, found: true });
  }
  const documents: Document[] = [];
  for await (const batch of openFiles(files, options)) documents.push(...batch);
  return carryExamples(examples, documents, options.onWarning).map(({ example }) => example);
}
