import { accessSync, constants, existsSync, fstatSync, realpathSync, type Stats } from "node:fs";
import { dirname, posix, resolve } from "node:path";
import { InputError, option } from "../../text/input-error.js";
import { type InputFile, STANDARD_INPUT } from "../files/bytes.js";
import { onFile } from "../files/errors.js";
import { endingOf, listFiles, statOrNothing } from "../files/list.js";
import { isStandardOutput } from "../files/output.js";
import { isOwnOutput } from "./own-output.js";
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

function namesOf(files: readonly InputFile[]): Set<string> {
  return new Set(files.map(({ path }) => posix.basename(path)));
}

/** The files that hold the documents of some files, folders, globs or `-`. What the user named is always among them. */
export async function listInputs(inputs: readonly string[], options: ReadOptions = {}): Promise<InputFile[]> {
  const paths = [options.output, ...(options.exclude ?? [])];
  const ours = [fstatSync(1), ...paths.flatMap((path) => (path === undefined ? [] : (statOrNothing(path) ?? [])))];
  const files = await listFiles(inputs);
  const neighbours = { names: namesOf(files), fields: options.removeTags ?? [], isTarget: false };
  const isNoDocument = async (file: InputFile): Promise<boolean> =>
    ours.some((stats) => isSameFile(file, stats)) ||
    endingOf(file.path) === "ann" ||
    isBratSetting(file.path) ||
    isOwnOutput(file, neighbours);
  const documents: InputFile[] = [];
  for (const file of files) if (!file.found || !(await isNoDocument(file))) documents.push(file);
  return documents;
}

function replacesInput(file: string): InputError {
  const problem = "The output would replace what is also an input.";
  return new InputError("output-is-input", { file, problem, fix: `Give ${option("output")} another name.` });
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
  if (!old?.size) return;
  const files = await listFiles(inputs);
  const same = files.find((file) => isSameFile(file, old));
  // An earlier run's output may lie in a folder of documents, and is there to be replaced.
  if (same && !(same.found && (await isOwnOutput(same, { names: namesOf(files), fields: [], isTarget: true }))))
    throw replacesInput(path);
  if (inputs.includes(STANDARD_INPUT) && isSameFile({ path, size: old.size }, fstatSync(0))) throw replacesInput(path);
}
