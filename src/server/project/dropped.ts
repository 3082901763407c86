/** Files that were dropped on the page. Each is stored under a digest of its bytes: its name is data, and never a path. */
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { DOCUMENT_FORMATS } from "../../formats/documents/formats.js";
import { onFile } from "../../formats/files/errors.js";
import { endingOf } from "../../formats/files/list.js";
import { readTable, saveFile } from "../../formats/index.js";
import type { DroppedFile } from "../../formats/project/manifest.js";
import { TABLE_ENDINGS } from "../../formats/tables/read.js";
import { InputError } from "../../text/input-error.js";
import { counted } from "../../text/wording.js";
import type { IntakeFile } from "../intake.js";
import type { Contents } from "./contents.js";

const FOLDER = "documents";
const MOST_FILES = 20_000;

export function droppedPath(project: string, file: string): string {
  return join(project, FOLDER, file).replaceAll("\\", "/");
}

/** Gives the name under which the bytes are kept. Of their own name it takes only an ending that a reader knows. */
export async function storeFile(project: string, name: string, bytes: Uint8Array): Promise<string> {
  const ending = [...DOCUMENT_FORMATS.values()]
    .flatMap(({ endings }) => endings)
    .find((known) => known === endingOf(name));
  const file = `${createHash("sha256").update(bytes).digest("hex").slice(0, 24)}${ending ? `.${ending}` : ""}`;
  const path = droppedPath(project, file);
  await onFile(path, () => mkdirSync(join(project, FOLDER), { recursive: true }));
  if (!existsSync(path)) await saveFile(path, bytes);
  return file;
}

export function intakeFile(project: string, { name, file }: DroppedFile): IntakeFile {
  const path = droppedPath(project, file);
  return { path, name, size: statSync(path, { throwIfNoEntry: false })?.size ?? 0, found: true };
}

/** A file that is there already is not added again. Another of the same name becomes `name (2).pdf`. */
export function withDropped({ manifest }: Contents, files: readonly DroppedFile[]): Partial<Contents> {
  const byName = new Map(manifest.documents?.map(({ name, file }) => [name, file]));
  for (const { name, file } of files) {
    let free = name;
    for (let copy = 2; (byName.get(free) ?? file) !== file; copy++) free = name.replace(/(\.[^./]*)?$/, ` (${copy})$1`);
    byName.set(free, file);
  }
  if (byName.size > MOST_FILES) {
    throw new InputError("too-much-for-the-page", {
      problem: `A project keeps up to ${counted(MOST_FILES, "dropped file")}.`,
      fix: "Name the folder when you run `gleanery tag`, and its files need not be copied.",
    });
  }
  return { manifest: { ...manifest, documents: Array.from(byName, ([name, file]) => ({ name, file })) } };
}

/** Whether a file is a table about other files: one of its columns mostly names them. */
export async function isLedger(path: string, others: () => readonly string[]): Promise<boolean> {
  if (!Object.values(TABLE_ENDINGS).flat().includes(endingOf(path))) return false;
  const stem = (name: string): string =>
    name
      .trim()
      .toLowerCase()
      .replace(/^.*[\\/]|\.[a-z]\w*$/gs, "");
  const stems = new Set(others().map(stem));
  // One that cannot be read is listed among the documents, with the reason.
  const { columns, rows } = await readTable(path).catch(() => ({ columns: [], rows: [] }));
  return columns.some((_, column) => {
    const filled = rows.map(({ cells }) => cells[column]!).filter((cell) => cell.trim() !== "");
    return 2 * filled.filter((cell) => stems.has(stem(cell))).length > filled.length;
  });
}
