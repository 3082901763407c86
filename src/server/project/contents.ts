/** What a project's files hold, and how each is read and written. */
import * as z from "zod/mini";
import { parseJsonRecords } from "../../formats/documents/json.js";
import type { Warn } from "../../formats/documents/source.js";
import { type Carried, carryExamples } from "../../formats/examples/current-text.js";
import { formatTaggedLine, parseTaggedLines } from "../../formats/index.js";
import { EMPTY_MANIFEST, formatManifest, type Manifest, parseManifest } from "../../formats/project/manifest.js";
import { compareText, type Document, type TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { setAside } from "./collection.js";

const topicSeed = z.object({ id: z.string(), text: z.string(), labels: z.array(z.string().check(z.minLength(1))) });
export type TopicSeed = z.infer<typeof topicSeed>;

export interface Contents {
  readonly manifest: Manifest;
  readonly tags: readonly TaggedDocument[];
  readonly seeds: readonly TopicSeed[];
  /** As text, mistakes and all, so that the page can open and be used to correct them. */
  readonly rules: string;
}

export type PartName = keyof Contents;

export const EMPTY_CONTENTS: Contents = { manifest: EMPTY_MANIFEST, tags: [], seeds: [], rules: "" };

interface Codec<Value> {
  readonly parse: (text: string, file: string) => Value;
  readonly format: (value: Value) => string;
}

/** A line for each document, in order of id: a change touches one line, and two people's work merges in git. */
function formatLines<Record extends Document>(format: (record: Record) => string): Codec<readonly Record[]>["format"] {
  return (records) =>
    records
      .toSorted((a, b) => compareText(a.id, b.id))
      .map(format)
      .join("");
}

function parseSeeds(text: string, file: string): TopicSeed[] {
  return parseJsonRecords(text, file).map(({ record, line }) => {
    const seed = topicSeed.safeParse(record);
    if (seed.success) return seed.data;
    const fix = 'Write it as {"id": "…", "text": "…", "labels": ["topic"]}.';
    throw new InputError("bad-json", { file, line, problem: "This record is not a topic seed.", fix });
  });
}

export const CODECS: { readonly [Part in PartName]: Codec<Contents[Part]> } = {
  manifest: { parse: parseManifest, format: formatManifest },
  tags: { parse: parseTaggedLines, format: formatLines(formatTaggedLine) },
  seeds: {
    parse: parseSeeds,
    format: formatLines(({ id, text, labels }) => `${JSON.stringify({ id, text, labels })}\n`),
  },
  rules: { parse: (text) => text, format: (text) => text },
};

/**
 * Moves tags and seeds onto their documents' text as it reads now. A record that loses a tag is also kept as it was.
 * Until all the documents have been read, a record goes only to one with its own id, since a namesake may yet come.
 */
export function withCurrentText(
  { tags, seeds }: Contents,
  { documents, areAll }: { documents: readonly Document[]; areAll: boolean },
  onWarning: Warn,
): Partial<Contents> {
  const ids = new Set(documents.map(({ id }) => id));
  const carried = (records: readonly TaggedDocument[], warn?: Warn): Carried[] | undefined => {
    const moved = carryExamples(records, documents, areAll ? warn : undefined).map((own, at) =>
      areAll || (ids.has(records[at]!.id) && !own.lostSome) ? own : { example: records[at]!, lostSome: false },
    );
    return moved.some(({ example }, at) => example.text !== records[at]!.text) ? moved : undefined;
  };
  const movedSeeds = carried(seeds.map(({ id, text }) => ({ id, text, spans: [] })));
  return {
    tags: carried(tags, onWarning)?.flatMap(({ example, lostSome }, at) =>
      lostSome ? [example, setAside(tags[at]!)] : [example],
    ),
    seeds: movedSeeds && seeds.map((seed, at) => ({ ...seed, text: movedSeeds[at]!.example.text })),
  };
}
