import { rm } from "node:fs/promises";
import * as z from "zod/mini";
import { readExamples } from "../../formats/index.js";
import { type DroppedFile, droppedFile } from "../../formats/project/manifest.js";
import { InputError, withFlags } from "../../text/input-error.js";
import { droppedPath, isLedger, withDropped } from "../project/dropped.js";
import { withExamples } from "../project/names.js";
import type { Session } from "../session.js";
import { action } from "./action.js";

export interface ImportReport {
  readonly name: string;
  readonly added: number;
  /** Those of documents that the project had tags for already, which stand. */
  readonly known: number;
  readonly warnings: readonly string[];
}

/** Adds files to the documents. Gives back those that are ledgers of them, to be added as examples. */
async function addDocuments(
  { files }: { files: DroppedFile[] },
  { folder, collection }: Session,
): Promise<DroppedFile[]> {
  const ledgers: DroppedFile[] = [];
  for (const dropped of files) {
    const others = [...files, ...(folder.contents.manifest.documents ?? [])].filter(
      ({ file }) => file !== dropped.file,
    );
    const names = (): string[] => [...others.map(({ name }) => name), ...collection.documents.map(({ id }) => id)];
    if (await isLedger(droppedPath(folder.path, dropped.file), names)) ledgers.push(dropped);
  }
  await folder.change((contents) =>
    withDropped(
      contents,
      files.filter((file) => !ledgers.includes(file)),
    ),
  );
  return ledgers;
}

/** A dropped ledger may name only the page's documents, and so waits until they have been read. */
async function addExamples({ name, file }: DroppedFile, session: Session): Promise<ImportReport> {
  const { folder, intake } = session;
  const path = droppedPath(folder.path, file);
  const named = (message: string): string => withFlags(message.replaceAll(path, () => name));
  const warnings: string[] = [];
  try {
    await session.until(() => false);
    const options = { among: intake.documents, onWarning: (warning: string) => warnings.push(named(warning)) };
    const read = await readExamples([path], options);
    const examples = read.documents.map((example) => ({ ...example, id: example.id.replace(path, () => name) }));
    let added = 0;
    await folder.change((contents) => {
      const changed = withExamples(contents, examples, []);
      added = (changed.tags ?? contents.tags).length - contents.tags.length;
      return changed;
    });
    void session.catchUp();
    return { name, added, known: examples.length - added, warnings };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(error.code, { ...error.fault, file: error.fault.file && named(error.fault.file) });
  } finally {
    if (!folder.contents.manifest.documents?.some((kept) => kept.file === file)) await rm(path, { force: true });
  }
}

export const FILES = {
  addDocuments: action(z.object({ files: z.array(droppedFile) }), addDocuments),
  addExamples: action(droppedFile, addExamples),
};
