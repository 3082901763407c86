import { existsSync, readdirSync, realpathSync, type Stats, statSync } from "node:fs";
import { isAbsolute, resolve, sep } from "node:path";
import { compareText } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { MANIFEST_NAME } from "../project/index.js";
import { type InputFile, STANDARD_INPUT } from "./bytes.js";
import { explainSystemError } from "./errors.js";
import { PARTIAL_ENDING } from "./output.js";
import { CHECKSUM_ENDING, companionOf } from "./ownership.js";

/** Hidden files, Office's locks, editors' backups, and what Windows, macOS and Spark leave in folders. */
const CLUTTER = /^(?:\.|~\$|#.*#$|(?:thumbs\.db|desktop\.ini|__MACOSX|_SUCCESS)$)|~$/i;

export function isClutter(name: string): boolean {
  return CLUTTER.test(name) || name.endsWith(PARTIAL_ENDING) || name.endsWith(`${PARTIAL_ENDING}.json`);
}

/** Nothing where the path leads nowhere or may not be looked at; reading it will say which. */
export function statOrNothing(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch {
    return undefined;
  }
}

export function withSlashes(path: string): string {
  return path.replaceAll(sep, "/");
}

/** A file's ending in lower case, without the dot or a closing `.gz`. */
export function endingOf(path: string): string {
  return /\.([^./]+?)(?:\.gz)?$/.exec(path.toLowerCase())?.[1] ?? "";
}

function listed(path: string, stats: Stats | undefined, found: boolean, hasChecksum = false): InputFile {
  const version = stats && `${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
  return stats?.isFile() ? { path, size: stats.size, found, version, hasChecksum } : { path, size: 0, found };
}

function* filesAt(path: string, visited: Set<string>, hasChecksum: boolean): Generator<InputFile> {
  const stats = statOrNothing(path);
  if (!stats?.isDirectory()) {
    if (stats === undefined || stats.isFile()) yield listed(path, stats, true, hasChecksum);
    return;
  }
  // Links can lead in a circle.
  const real = realpathSync(path);
  if (visited.has(real)) return;
  visited.add(real);
  let names: string[];
  try {
    names = readdirSync(path).sort(compareText);
  } catch {
    // Listed as it is, a folder that we may not open is reported with the unreadable files.
    yield { path, size: 0, found: true };
    return;
  }
  // A tagging project may lie among its documents.
  if (names.includes(MANIFEST_NAME) && visited.size > 1) return;
  const hidden = new Set(names.filter((name) => name.startsWith(".")));
  const folder = path.replace(/\/$/, "");
  for (const name of names) {
    const hasOne = hidden.size > 0 && hidden.has(`.${name}.${CHECKSUM_ENDING}`);
    if (!isClutter(name)) yield* filesAt(`${folder}/${name}`, visited, hasOne);
  }
}

async function expand(input: string): Promise<InputFile[]> {
  if (input === STANDARD_INPUT) return [{ path: input, size: 0 }];
  const path = withSlashes(input);
  const stats = statOrNothing(path);
  if (stats?.isDirectory()) return [...filesAt(path, new Set(), false)];
  if (stats) return [listed(path, stats, false)];
  const { glob, isDynamicPattern } = await import("tinyglobby");
  if (!isDynamicPattern(path)) {
    try {
      statSync(path);
    } catch (error) {
      throw explainSystemError(error, path);
    }
  }
  const matches = await glob(path, { absolute: isAbsolute(path), onlyFiles: false, expandDirectories: false });
  if (matches.length === 0) {
    throw new InputError("no-match", { file: path, problem: "No file matches this pattern.", fix: "Check the path." });
  }
  const lead = path.startsWith("./") ? "./" : "";
  const visited = new Set<string>();
  return matches
    .filter((match) => !isClutter(match.split("/").findLast(Boolean)!))
    .sort(compareText)
    .flatMap((match) => [...filesAt(lead + match, visited, existsSync(companionOf(match, CHECKSUM_ENDING)))]);
}

/** The files that some files, folders, globs or `-` stand for, each once, in an order that is the same everywhere. */
export async function listFiles(inputs: readonly string[]): Promise<InputFile[]> {
  if (inputs.length === 1 && statOrNothing(inputs[0]!)) return expand(inputs[0]!);
  const files = new Map<string, InputFile>();
  for (const input of inputs) {
    for (const file of await expand(input)) {
      const key = resolve(file.path);
      const earlier = files.get(key);
      files.set(key, earlier ? { ...earlier, found: (earlier.found && file.found) ?? false } : file);
    }
  }
  return [...files.values()];
}
