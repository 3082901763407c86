import { type Carried, carryExamples } from "../formats/examples/current-text.js";
import {
  type ExampleOptions,
  type ReadOptions,
  readDocuments,
  readExamples,
  type SourceDocument,
} from "../formats/index.js";
import type { Document, TaggedDocument } from "../text/document.js";
import { InputError } from "../text/input-error.js";
import { counted } from "../text/wording.js";
import { setAside } from "./project/collection.js";
import type { Contents } from "./project/contents.js";
import { ProjectFolder } from "./project/folder.js";
import { fieldsOf, finishedOnlyFor, taggedFields, withFields } from "./project/names.js";
import { Session } from "./session.js";

/** The page keeps every document in memory, and browsers cannot scroll through many more rows. */
const LIMITS = { documents: 400_000, characters: 200_000_000 } as const;

export interface SessionOptions extends ExampleOptions {
  /** The project's folder. */
  readonly project: string;
  /** Tagged documents to add to the project. */
  readonly examples?: readonly string[] | undefined;
  readonly onReading?: (documents: number) => void;
}

/** Reads the documents and opens the project. Nothing is created until the documents have been read. */
export async function openSession(inputs: readonly string[], options: SessionOptions): Promise<Session> {
  const imported = options.examples && (await readExamples(options.examples, { ...options, documents: inputs }));
  const documents = await readWithinLimits(inputs, { ...options, removeTags: imported?.tagNames });
  const folder = await ProjectFolder.open(options.project);
  await folder.change((contents) => withCurrentText(contents, documents, options.onWarning));
  await folder.change((contents) => withExamples(contents, imported?.documents ?? [], options.fields ?? []));
  return new Session(folder, documents);
}

/** Moves tags and seeds onto their documents' text as it reads now. A record that loses a tag is also kept as it was. */
function withCurrentText(
  { tags, seeds }: Contents,
  documents: readonly SourceDocument[],
  onWarning: SessionOptions["onWarning"],
): Partial<Contents> {
  const movedTags = carryExamples(tags, documents, onWarning);
  const movedSeeds = carryExamples(
    seeds.map(({ id, text }) => ({ id, text, spans: [] })),
    documents,
  );
  const haveMoved = (records: readonly Document[], moved: readonly Carried[]): boolean =>
    records.some(({ text }, at) => text !== moved[at]!.example.text);
  return {
    ...(haveMoved(tags, movedTags) && {
      tags: movedTags.flatMap(({ example, lostSome }, at) => (lostSome ? [example, setAside(tags[at]!)] : [example])),
    }),
    ...(haveMoved(seeds, movedSeeds) && {
      seeds: seeds.map((seed, at) => ({ ...seed, text: movedSeeds[at]!.example.text })),
    }),
  };
}

/** What the project already says of a text stands, so the same command can be run again. */
function withExamples(
  contents: Contents,
  examples: readonly TaggedDocument[],
  fields: readonly string[],
): Partial<Contents> {
  const [ids, texts] = [new Set(contents.tags.map(({ id }) => id)), new Set(contents.tags.map(({ text }) => text))];
  const fresh = examples.filter(({ text }) => !texts.has(text));
  if (fresh.length === 0) return withFields(contents, fields);
  // Whoever tagged the examples did not look for the project's other fields.
  const theirs = taggedFields(examples);
  const hasOthers = fieldsOf(contents).some((field) => !theirs.includes(field));
  const added = fresh
    .map((example) => (hasOthers ? finishedOnlyFor(theirs, example) : example))
    .map((example) => (ids.has(example.id) ? setAside(example) : example));
  const { manifest, tags = contents.tags } = withFields(contents, [...fields, ...taggedFields(fresh)]);
  return { manifest, tags: [...tags, ...added] };
}

async function readWithinLimits(
  inputs: readonly string[],
  options: ReadOptions & Pick<SessionOptions, "onReading">,
): Promise<SourceDocument[]> {
  const documents: SourceDocument[] = [];
  let characters = 0;
  for await (const batch of readDocuments(inputs, options)) {
    for (const document of batch) {
      documents.push(document);
      characters += document.text.length;
    }
    options.onReading?.(documents.length);
    if (documents.length > LIMITS.documents || characters > LIMITS.characters) {
      throw new InputError("too-much-for-the-page", {
        problem: `The page takes up to ${counted(LIMITS.documents, "document")} and ${counted(LIMITS.characters, "character")}.`,
        fix: `Tag a part of them, then run \`gleanery extract\` on all, with the project as --examples.`,
      });
    }
  }
  if (documents.some(({ text }) => text.trim() !== "")) return documents;
  throw new InputError("no-documents", {
    file: documents[0]?.id,
    problem: documents[0]?.problem ?? "There is no text to tag.",
    fix: "Name files or folders that hold documents.",
  });
}
