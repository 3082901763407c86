import { readdirSync } from "node:fs";
import { posix } from "node:path";
import { InputError } from "../../text/input-error.js";
import { readFiles } from "../documents/batches.js";
import { formatByEnding } from "../documents/formats.js";
import { listInputs } from "../documents/inputs.js";
import { ALL_COLUMNS } from "../documents/records.js";
import type { SourceDocument } from "../documents/source.js";
import { type InputFile, STANDARD_INPUT } from "../files/bytes.js";
import { isClutter, statOrNothing, withSlashes } from "../files/list.js";
import { projectFile, readManifest } from "../project/index.js";
import { findColumn, findColumnIndex } from "../tables/columns.js";
import { isTableFormat, readTable } from "../tables/read.js";
import type { ExampleOptions } from "./example.js";
import { requireReadable } from "./formats.js";
import { rowDocuments } from "./row-documents.js";

/** A document and the topics that it is about. */
export interface Seed extends Pick<SourceDocument, "id" | "text" | "parse"> {
  readonly labels: readonly string[];
  /** Its record's `split`, such as `train` or `test`. */
  readonly split?: string;
}

export interface SeedOptions extends ExampleOptions {
  /** Keeps the records that state no topic. By default, only those with an empty list of them are kept. */
  readonly unlabelled?: boolean | undefined;
}

const SEED_COLUMN = /^(id|text|file|path|document|split|cluster|documents|so far)$/i;
const FILES_SNIFFED = 20;
const TOPIC_NAMES = ["labels", "topics", "topic", "label", "category", "categories", "class"];

/** The topics in a cell: a JSON list, or names with `|`, `;` or `,` between them. `[]` and `-` say none. */
function topicsIn(cell: string): string[] {
  if (cell === "-") return [];
  const names = cell.startsWith("[")
    ? Array.from(cell.matchAll(/"((?:[^"\\]|\\.)*)"|'([^']*)'|(-?\d+)/g), listItem)
    : cell.split(/[|;,]/);
  return [...new Set(names.map((name) => name.trim()).filter(Boolean))];
}

function listItem([whole, , singleQuoted]: RegExpMatchArray): string {
  if (singleQuoted !== undefined) return singleQuoted;
  try {
    return String(JSON.parse(whole));
  } catch {
    return whole.slice(1, -1);
  }
}

function seedOf(
  { id, text, parse, columns = [] }: SourceDocument,
  folder: string | undefined,
  options: SeedOptions,
): Seed[] {
  const cells = new Map(columns);
  const cell = (...names: string[]): string => cells.get(findColumn([...cells.keys()], ...names) ?? "")?.trim() ?? "";
  const stated = cell(...TOPIC_NAMES);
  if (stated === "" && folder === undefined && !options.unlabelled) return [];
  const labels = stated === "" && folder !== undefined ? [folder] : topicsIn(stated);
  const split = cell("split").toLowerCase();
  return [{ id, text, labels, ...(parse !== undefined && { parse }), ...(split !== "" && { split }) }];
}

/** The folders from the input down to a file. */
function foldersBelow(input: string, { path }: InputFile): string[] {
  const root = `${withSlashes(input).replace(/\/$/, "")}/`;
  return path.startsWith(root) ? path.slice(root.length).split("/").slice(0, -1) : [];
}

/** The topic that each file has from its folder: the first below the input or, if there are none, the one it lies in. */
function folderTopics(files: readonly InputFile[], input: string): (string | undefined)[] {
  const below = files.map((file) => foldersBelow(input, file)[0]);
  // Beside the folders of the topics, a loose file such as a README has none.
  if (below.some((folder) => folder !== undefined)) return below;
  return files.map(({ path }) => {
    const format = formatByEnding(path);
    const holdsRecords = path === STANDARD_INPUT || format === "json" || format === "jsonl" || isTableFormat(format);
    const folder = posix.basename(posix.dirname(path));
    return holdsRecords || folder === "." || folder === ".." ? undefined : folder;
  });
}

/** A table holds its documents' texts, or names them. */
async function tableDocuments(path: string, options: SeedOptions): Promise<SourceDocument[] | undefined> {
  const table = await readTable(path, { ...options, from: undefined });
  const topicAt = findColumnIndex(table.columns, ...TOPIC_NAMES);
  if (topicAt < 0) return undefined;
  const isWanted = ({ cells }: { cells: readonly string[] }): boolean =>
    options.unlabelled || cells[topicAt]!.trim() !== "";
  const { documentOf } = await rowDocuments(table, path, options, isWanted);
  return table.rows.filter(isWanted).flatMap((row) => {
    const document = documentOf(row);
    return document
      ? [{ ...document, columns: table.columns.map((name, index) => [name, row.cells[index]!] as const) }]
      : [];
  });
}

async function fileDocuments(file: InputFile, options: SeedOptions): Promise<SourceDocument[]> {
  const fromTable = isTableFormat(formatByEnding(file.path)) ? await tableDocuments(file.path, options) : undefined;
  if (fromTable) return fromTable;
  return readFiles([file], { ...options, keepColumns: [ALL_COLUMNS] });
}

/** Reads topic seeds: JSON Lines with `labels`, a table with a topic column, or a folder for each topic. */
export async function readSeeds(inputs: readonly string[], options: SeedOptions = {}): Promise<Seed[]> {
  const seeds: Seed[] = [];
  for (const given of inputs) {
    const input = (await projectFile(given, "seeds")) ?? given;
    const files = await listInputs([input], options);
    const topics = folderTopics(files, input);
    if (statOrNothing(input)?.isDirectory()) checkTopicFolders(input, topics);
    for (const [index, file] of files.entries()) {
      for (const document of await fileDocuments(file, options))
        seeds.push(...seedOf(requireReadable(document, options), topics[index], options));
    }
  }
  if (seeds.some(({ labels }) => labels.length > 0)) return seeds;
  throw new InputError("no-seeds", {
    file: inputs.join(", "),
    problem: "No document here has a topic.",
    fix: 'Give each record "labels", give the table a "topic" column, or put the documents in a folder for each topic.',
  });
}

/** Whether examples give whole documents their topics, and are not tagged with fields. */
export async function areTopicSeeds(inputs: readonly string[], options: SeedOptions): Promise<boolean> {
  const [input] = inputs;
  if (input === undefined || input === STANDARD_INPUT) return false;
  const project = await readManifest(input);
  if (project) return project.fields.length === 0 && project.topics.length > 0;
  const files = await listInputs([input], options);
  const [first] = files;
  if (!first || files.some(({ path }) => /\.(ann|xml|conll|bio|iob)$/i.test(path))) return false;
  const format = formatByEnding(first.path);
  if (isTableFormat(format)) {
    const { columns } = await readTable(first.path, { ...options, from: undefined });
    // A sheet of fields may have a column "category" too, but it has others that seeds don't.
    const others = columns.filter((name) => !/^(topics?|labels)$/i.test(name));
    return others.length < columns.length && others.every((name) => SEED_COLUMN.test(name));
  }
  const documents = await readFiles(files.slice(0, FILES_SNIFFED), { ...options, keepColumns: [ALL_COLUMNS] }).catch(
    () => [],
  );
  if (format !== "json" && format !== "jsonl") {
    return (
      foldersBelow(input, first).length > 0 &&
      documents.length > 0 &&
      documents.every(({ text }) => !/<\/[^\s<>]+>/.test(text))
    );
  }
  const cells = documents.flatMap(({ columns = [] }) => columns);
  // Other tools keep their spans under "label" too, as lists or objects.
  const hasSpans = cells.some(
    ([name, cell]) => name === "spans" || (TOPIC_NAMES.includes(name) && /^\[\s*[[{]/.test(cell)),
  );
  return !hasSpans && cells.some(([name, cell]) => TOPIC_NAMES.includes(name) && topicsIn(cell).length > 0);
}

function checkTopicFolders(root: string, topics: readonly (string | undefined)[]): void {
  const empty = readdirSync(root, { withFileTypes: true }).find(
    (entry) => entry.isDirectory() && !isClutter(entry.name) && !topics.includes(entry.name),
  );
  if (empty === undefined) return;
  throw new InputError("no-seeds", {
    file: posix.join(withSlashes(root), empty.name),
    problem: `The topic ${empty.name} has no seeds.`,
    fix: "Put some documents in its folder, or remove the folder.",
  });
}
