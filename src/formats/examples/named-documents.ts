// Finds the documents that a spreadsheet's rows name.

import { dirname, isAbsolute, posix } from "node:path";
import { openFiles } from "../documents/batches.js";
import { listInputs } from "../documents/inputs.js";
import type { SourceDocument } from "../documents/source.js";
import { type InputFile, keepStandardInput, STANDARD_INPUT } from "../files/bytes.js";
import { statOrNothing, withSlashes } from "../files/list.js";
import type { ExampleOptions } from "./example.js";

function tidyName(name: string): string {
  return posix.normalize(name.trim().replaceAll("\\", "/")).normalize("NFC").toLowerCase();
}

/** What a person may call a document: its path, any tail of that, or such a tail without the ending. */
function namesOf(id: string): string[] {
  const parts = tidyName(id).split("/");
  const tails = parts.map((_, index) => parts.slice(index).join("/"));
  return [...new Set([...tails, ...tails.map((tail) => tail.replace(/\.[^./:]+$/, ""))])];
}

/** A spreadsheet drops the zeros from the front of an id such as 00417. */
function withoutZeros(name: string): string {
  return name.replace(/^0+(?=\d+$)/, "");
}

/**
 * For each name, the documents that it may mean: the one with that id, or else all that it is a name of.
 * They are sought among `options.documents`, and then on the disk, from here and from the folder of the sheet.
 */
export async function findNamedDocuments(
  names: readonly string[],
  sheet: string,
  options: ExampleOptions,
): Promise<Map<string, SourceDocument[]>> {
  const exact = new Map<string, SourceDocument[]>(names.map((name) => [name, []]));
  const loose = new Map<string, SourceDocument[]>(names.map((name) => [withoutZeros(tidyName(name)), []]));
  const matches = (name: string): SourceDocument[] =>
    exact.get(name)!.length > 0 ? exact.get(name)! : loose.get(withoutZeros(tidyName(name)))!;
  const missing = (): string[] => names.filter((name) => matches(name).length === 0);
  const looseMatches = (id: string): SourceDocument[][] =>
    [...new Set(namesOf(id).map((name) => loose.get(withoutZeros(name))))].filter((list) => list !== undefined);

  const found = (): Map<string, SourceDocument[]> => new Map(names.map((name) => [name, matches(name)]));

  function note(document: SourceDocument): void {
    exact.get(document.id)?.push(document);
    for (const list of looseMatches(document.id)) list.push(document);
  }

  async function search(files: readonly InputFile[]): Promise<void> {
    if (files.some(({ path }) => path === STANDARD_INPUT)) await keepStandardInput();
    for await (const documents of openFiles(files, options)) {
      documents.forEach(note);
      if (names.every((name) => exact.get(name)!.length > 0)) return;
    }
  }

  if (options.among) {
    options.among.forEach(note);
    return found();
  }
  // Files with the right names come first, which spares opening a whole folder of PDFs for the sake of ten.
  const files = (await listInputs(options.documents ?? [], options)).filter(({ path }) => path !== sheet);
  await search(files.filter(({ path }) => looseMatches(path).length > 0));
  if (missing().length > 0) await search(files.filter(({ path }) => looseMatches(path).length === 0));
  for (const name of new Set(missing())) {
    if (matches(name).length > 0) continue;
    const given = name.trim().replaceAll("\\", "/");
    const paths = isAbsolute(given) ? [given] : [given, posix.join(withSlashes(dirname(sheet)), given)];
    const path = paths.find((candidate) => statOrNothing(candidate)?.isFile());
    if (path !== undefined) await search([{ path, size: 0, found: true }]);
  }
  return found();
}
