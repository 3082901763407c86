import { accessSync, constants, existsSync, fstatSync, realpathSync, type Stats } from "node:fs";
import { basename, dirname, join, resolve, sep } from "node:path";
import { InputError, option } from "../../text/input-error.js";
import { type InputFile, readChunks, STANDARD_INPUT } from "../files/bytes.js";
import { onFile } from "../files/errors.js";
import { endingOf, listFiles, statOrNothing } from "../files/list.js";
import { isStandardOutput } from "../files/output.js";
import { isAsWritten, keepChecksumOf } from "../files/ownership.js";
import type { ReadOptions } from "./source.js";

/** Whether a listed file is this one, under whatever name. Sizes are compared first, to spare a call for each file. */
function isSameFile(file: InputFile, stats: Stats): boolean {
  if (!stats.isFile() || file.size !== stats.size) return false;
  const own = statOrNothing(file.path);
  return own?.ino === stats.ino && own.dev === stats.dev;
}

/** brat's tags lie beside their texts, with its settings. */
export function isBratSetting(path: string): boolean {
  return /(?:^|\/)(?:annotation|visual|tools|kb_shortcuts)\.conf$/.test(path);
}

/** A model, or another of our stored files, says so in its first key. */
async function statesOurFormat(file: InputFile): Promise<boolean> {
  for await (const head of readChunks(file))
    return /^\s*\{\s*"format"\s*:\s*"gleanery-/.test(head.toString("utf8", 0, 99));
  return false;
}

/** Whether a file is certainly ours. Its content is never guessed at, since a file taken for ours would vanish. */
async function isOwnOutput(file: InputFile, hasChecksum: boolean): Promise<boolean> {
  try {
    if (hasChecksum && (await isAsWritten(file.path))) return true;
    return endingOf(file.path) === "json" && (await statesOurFormat(file));
  } catch (error) {
    // It is for the reader to report a file that can't be read.
    if (error instanceof InputError) return false;
    throw error;
  }
}

/** The files that hold the documents of some files, folders, globs or `-`. What the user named is always among them. */
export async function listInputs(inputs: readonly string[], options: ReadOptions = {}): Promise<InputFile[]> {
  const paths = [options.output, ...(options.exclude ?? [])];
  const ours = [fstatSync(1), ...paths.flatMap((path) => (path === undefined ? [] : (statOrNothing(path) ?? [])))];
  const documents: InputFile[] = [];
  for (const file of await listFiles(inputs)) {
    const { path, found, hasChecksum = false } = file;
    const ending = endingOf(path);
    const isLeftOut =
      found &&
      (ours.some((stats) => isSameFile(file, stats)) ||
        ending === "ann" ||
        isBratSetting(path) ||
        ((hasChecksum || ending === "json") && (await isOwnOutput(file, hasChecksum))));
    if (!isLeftOut) documents.push(file);
  }
  return documents;
}

function replacesInput(file: string): InputError {
  return new InputError("output-is-input", {
    file,
    problem: "The output would replace what is also an input.",
    fix: `Give ${option("output")} another name, or delete the file if it is only an old result.`,
  });
}

/** Whether a file at this path would be found among the inputs. For a glob, its fixed folders decide. */
function liesAmong(path: string, inputs: readonly string[]): boolean {
  const real = (name: string): string =>
    existsSync(name) ? realpathSync(name) : join(real(dirname(resolve(name))), basename(name));
  const place = real(dirname(path)) + sep;
  return inputs.some((input) => {
    const stats = statOrNothing(input);
    if (stats ? !stats.isDirectory() : input === STANDARD_INPUT) return false;
    return place.startsWith(join(real(stats ? input : input.replace(/[^/\\]*[*?[{(].*/s, "") || "."), sep));
  });
}

/** Refuses, before any work is done, an output that can't be written or that would replace one of the inputs. */
export async function checkOutput(
  path: string | undefined,
  inputs: readonly string[],
  mayBeFolder = false,
): Promise<void> {
  if (isStandardOutput(path)) return;
  const old = statOrNothing(path);
  if (old) await onFile(path, () => accessSync(path, constants.W_OK));
  if (old?.isDirectory()) {
    if (!mayBeFolder)
      throw new InputError("output-is-folder", {
        file: path,
        problem: "This is a folder.",
        fix: `Give ${option("output")} a file's name.`,
      });
    const folders = new Set(
      (await listFiles(inputs)).filter((file) => endingOf(file.path) === "txt").map((file) => dirname(file.path)),
    );
    if ([...folders].some((folder) => realpathSync(folder) === realpathSync(path))) throw replacesInput(path);
  }
  if (old && !old.isFile()) return;
  let folder = dirname(resolve(path));
  while (!existsSync(folder)) folder = dirname(folder);
  await onFile(path, () => accessSync(folder, constants.W_OK));
  if (liesAmong(path, inputs)) keepChecksumOf(path);
  if (!old?.size) return;
  // A folder of any size need not be listed for the sake of a file that is known to be ours.
  const suspects = (await isAsWritten(path)) ? inputs.filter((input) => statOrNothing(input)?.isFile()) : inputs;
  const same = (await listFiles(suspects)).find((file) => isSameFile(file, old));
  // An earlier run's output may lie in a folder of documents, and is there to be replaced.
  if (same && !(same.found && (await isOwnOutput(same, true)))) throw replacesInput(path);
  if (inputs.includes(STANDARD_INPUT) && isSameFile({ path, size: old.size }, fstatSync(0))) throw replacesInput(path);
}
