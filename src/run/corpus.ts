import { statSync } from "node:fs";
import { STANDARD_INPUT } from "../formats/files/bytes.js";
import { type Batch, type InputFile, listInputs, type ReadOptions, readBatches } from "../formats/index.js";
import { sum } from "../numeric/arrays.js";

/** The documents of a run, not yet read. */
export interface Corpus {
  readonly files: readonly InputFile[];
  readonly reading: ReadOptions;
  /** Whether some of it can be read only once. */
  readonly piped: boolean;
  /** About how much the batches hold in all, if that is known. */
  readonly bytes: number | undefined;
  batches(): AsyncIterable<Batch>;
}

/** Files, folders, globs or `-`; or a corpus that is already open. */
export type Inputs = readonly string[] | Corpus;

/** Callers pass all their options in one object. Only these go on to threads and workers. */
export function readingPart(options: ReadOptions): ReadOptions {
  const { from, encoding, textColumn, idColumn, keepColumns, sheet, lines, split, removeTags, namesFlags } = options;
  const { password, ocrLanguage } = options;
  return {
    password,
    ocrLanguage,
    from,
    encoding,
    textColumn,
    idColumn,
    keepColumns,
    sheet,
    lines,
    split,
    removeTags,
    namesFlags,
  };
}

/** Standard input, or what a shell makes of `<(command)`. */
function isPipe({ path, size, found }: InputFile): boolean {
  return size === 0 && !found && (path === STANDARD_INPUT || !statSync(path).isFile());
}

export async function openCorpus(inputs: Inputs, options: ReadOptions): Promise<Corpus> {
  if ("batches" in inputs) return inputs;
  const files = await listInputs(inputs, options);
  const reading = readingPart(options);
  const piped = files.some(isPipe);
  const bytes = piped ? undefined : sum(files.map(({ size }) => size));
  return { files, reading, piped, bytes, batches: () => readBatches(files, reading) };
}

export function withCollections(key: string, value: unknown): unknown {
  // A model's patterns are plain data, and so many that it pays to write them without calling this for each part.
  if (key === "patterns") return JSON.stringify(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

/** Of a plan, or of other plain data, by which a later run knows that it is the same. */
export async function digestOf(value: unknown): Promise<string> {
  const { createHash } = await import("node:crypto");
  return createHash("sha256").update(JSON.stringify(value, withCollections)).digest("hex");
}
