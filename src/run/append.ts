// Brings an output up to date: works on what is new in the documents, then writes the whole from the log of results.

import { createHash } from "node:crypto";
import { existsSync } from "node:fs";
import { resolve } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { inBatches, readAllDocuments, readParts } from "../formats/documents/batches.js";
import type { Part } from "../formats/documents/source.js";
import { onFile } from "../formats/files/errors.js";
import { listFiles, statOrNothing } from "../formats/files/list.js";
import { companionOf, isAsWritten, keepChecksumOf, LOG_ENDING } from "../formats/files/ownership.js";
import type { InputFile, TableOptions } from "../formats/index.js";
import { sum } from "../numeric/arrays.js";
import { InputError, option } from "../text/input-error.js";
import { counted, quote } from "../text/wording.js";
import { joinResults, type PartResult, type Plan, type TaskName } from "./batch-work.js";
import { type Corpus, digestOf } from "./corpus.js";
import { type FileEntry, type Origin, ResultLog } from "./result-log.js";
import { type RunOptions, report, runTask } from "./run-task.js";

/** What decides a task's results, in two halves. The rest of its setup, such as the number of threads, may change. */
export interface Derived {
  /** What the user chose. A change in it is refused. */
  readonly asked: unknown;
  /** What follows from the documents. A change in it has them all worked on again. */
  readonly added: unknown;
}

export interface AppendOptions extends RunOptions, TableOptions {
  /** @internal */
  readonly derived?: Derived | undefined;
  /** Told how many of the documents had to be worked on. */
  readonly onAppended?: ((documents: number) => void) | undefined;
}

/** How many documents' results go to the output in one write. */
const DOCUMENTS_IN_WRITE = 500;

function cannotAppend(file: string, problem: string, fix: string): InputError {
  return new InputError("cannot-append", { file, problem, fix });
}

function keyOf(part: Part): string {
  const hash = createHash("sha256");
  if (part.kind === "file") hash.update(JSON.stringify([part.id, part.format])).update(part.bytes);
  else hash.update(JSON.stringify(part));
  return hash.digest("base64").slice(0, 22);
}

/** The files of earlier runs that were not named this time, but are still there, come first. */
async function withEarlierFiles(known: readonly string[], named: readonly InputFile[]): Promise<InputFile[]> {
  const paths = new Set(named.map(({ path }) => path));
  const others = known.filter((path) => !paths.has(path) && statOrNothing(path)?.isFile());
  if (others.length === 0) return [...named];
  const places = new Set(named.map(({ path }) => resolve(path)));
  const earlier = await listFiles(others.filter((path) => !places.has(resolve(path))));
  return [...earlier.map((file) => ({ ...file, found: true })), ...named];
}

/** Works on the parts that the log lacks, and adds each batch's results to it. Gives the number of documents. */
async function workOnNew(
  plan: Plan,
  files: readonly InputFile[],
  log: ResultLog,
  options: RunOptions,
): Promise<number> {
  const changed = files.filter(({ path, version }) => {
    const [, known, keys] = log.files.get(path) ?? [];
    return !version || known !== version || !keys!.every((key) => log.isDone(key));
  });
  const underWay: string[] = [];
  const entries: FileEntry[] = [];
  async function* newParts(): AsyncGenerator<Part> {
    for (const file of changed) {
      const keys: string[] = [];
      for await (const part of readParts([file], plan.reading)) {
        keys.push(keyOf(part));
        if (log.isDone(keys.at(-1)!)) continue;
        underWay.push(keys.at(-1)!);
        yield part;
      }
      entries.push([file.path, file.version ?? "", keys]);
    }
  }
  const corpus: Corpus = {
    files: changed,
    reading: plan.reading,
    piped: false,
    bytes: sum(changed.map(({ size }) => size)),
    async *batches() {
      for await (const batch of inBatches(newParts())) yield { ...batch, byPart: true };
    },
  };
  let documents = 0;
  for await (const { parts = [] } of runTask<TaskName>(plan.task, plan.setup as never, corpus, options)) {
    const keys = underWay.splice(0, parts.length);
    log.add(
      entries.splice(0),
      parts.map((result, at) => [keys[at]!, result]),
    );
    documents += sum(parts.map((result) => result.documents));
  }
  if (entries.length > 0) log.add(entries, []);
  return documents;
}

/** The ids in an output that has no log, since it was not written by appending. */
async function idsIn(output: string, format: string | undefined): Promise<Set<string>> {
  const rows = await readAllDocuments([output], { from: format, textColumn: "id", idColumn: "id" }).catch(() => {});
  if (rows?.every(({ id, unreadable }) => !unreadable && id !== output)) return new Set(rows.map(({ id }) => id));
  const fix = `Delete it, or leave out ${option("append")} to replace it.`;
  throw cannotAppend(output, "It can't be told which documents this holds.", fix);
}

async function originOf(plan: Plan, derived: Derived | undefined): Promise<Origin> {
  // A password only opens what could not be read before.
  const reading = { ...plan.reading, password: undefined };
  const asked = await digestOf({ ...plan, reading, setup: derived?.asked ?? plan.setup });
  return { version: manifest.version, asked, plan: await digestOf([asked, derived?.added]) };
}

/** Refuses a log whose output is from another model, and empties one that can't be used. */
function checkOrigin(log: ResultLog, origin: Origin, output: string): void {
  const earlier = log.origin;
  const isSameVersion = earlier?.version === origin.version;
  if (isSameVersion && earlier.asked !== origin.asked) {
    if (log.isWritten && existsSync(output)) {
      const fix = `Use the same again, or leave out ${option("append")} to replace it.`;
      throw cannotAppend(output, "This was written with another model, other rules or other options.", fix);
    }
    log.files.clear();
  }
  if (!isSameVersion || earlier.plan !== origin.plan) log.restart(origin);
}

function* inGroups(log: ResultLog, entries: readonly FileEntry[]): Generator<PartResult> {
  let group: PartResult[] = [];
  let documents = 0;
  for (const key of entries.flatMap(([, , keys]) => keys)) {
    group.push(log.result(key));
    documents += group.at(-1)!.documents;
    if (documents < DOCUMENTS_IN_WRITE) continue;
    yield joinResults(group);
    [group, documents] = [[], 0];
  }
  if (group.length > 0) yield joinResults(group);
}

/** The results of all the documents, in order, of which only the new and the changed ones are worked on. */
export async function* appendedResults(
  plan: Plan,
  corpus: Corpus,
  output: string,
  options: AppendOptions,
): AsyncGenerator<PartResult> {
  const exists = existsSync(output);
  if (exists && (await isAsWritten(output)) === false) {
    const problem = "This was changed after it was written, and appending would undo the changes.";
    throw cannotAppend(output, problem, "Move it to another name, and run again: no document is worked on twice.");
  }
  keepChecksumOf(output);
  const log = await onFile(output, () => new ResultLog(companionOf(output, LOG_ENDING)));
  try {
    checkOrigin(log, await originOf(plan, options.derived), output);
    const unseen = exists && !log.isWritten ? await idsIn(output, options.to) : new Set<string>();
    const files = await withEarlierFiles([...unseen, ...log.files.keys()], corpus.files);
    const worked = await workOnNew(plan, files, log, options);
    const entries = files.map(({ path }) => log.files.get(path)!);
    for (const result of inGroups(log, entries)) {
      report(result, options);
      if (unseen.size > 0) for (const id of result.ids) unseen.delete(id);
      yield result;
    }
    if (unseen.size > 0) {
      const problem = `Appending would drop the rows of ${counted(unseen.size, "document")}, such as ${quote([...unseen][0]!)}.`;
      throw cannotAppend(output, problem, `Name their files too, or leave out ${option("append")} to replace it.`);
    }
    const gone = [...log.files.keys()].filter((path) => log.files.size > files.length && !existsSync(path));
    if (gone.length > 0)
      options.onWarning?.(
        `Left out the rows of ${counted(gone.length, "file")} that can no longer be found, such as ${gone[0]}.`,
      );
    log.markWritten(entries);
    options.onAppended?.(worked);
  } finally {
    log.close();
  }
}
