import { createReadStream, fstatSync, mkdirSync, rmSync, statSync } from "node:fs";
import { type FileHandle, open } from "node:fs/promises";
import { dirname } from "node:path";
import { InputError } from "../../text/input-error.js";
import { scratchFile } from "./bytes.js";
import { readBlocks } from "./decode.js";
import { onFile } from "./errors.js";
import { followLinks, putInPlace, withLock } from "./ownership.js";

/** An output has this ending until it is whole, so that a stopped run neither looks finished nor harms an older output. */
export const PARTIAL_ENDING = ".partial";

export interface Sink<Data, Checkpoint = number> {
  /** Resolves when the reader has taken the data, so that a slow one slows us down. */
  write(data: Data): Promise<void>;
  /** Puts all that was written on the disk, and gives plain data from which a later run can go on. */
  checkpoint(): Promise<Checkpoint>;
  finish(): Promise<void>;
  /** Stops without touching any older output. With `keep`, the partial file stays, to be resumed. */
  abandon(options?: { readonly keep?: boolean }): Promise<void>;
}

export type Output = Sink<string | Uint8Array>;

export function isStandardOutput(path: string | undefined): path is undefined | "-" {
  return path === undefined || path === "-";
}

/** Whether the output is a file that we put in place at the end, and so may read back and rewrite until then. */
export function isStagedFile(path: string | undefined): path is string {
  return !isStandardOutput(path) && (statSync(path, { throwIfNoEntry: false })?.isFile() ?? true);
}

/** Whether the output starts a file on disk, which may later be opened with a double click. */
export function startsFile(path: string | undefined): boolean {
  if (!isStandardOutput(path)) return isStagedFile(path);
  const stats = fstatSync(1);
  return stats.isFile() && stats.size === 0;
}

function standardOutput(): Output {
  const nothing = async (): Promise<void> => {};
  // A failed write reaches its caller through the callback. Unheard, the same error as an event would end the process.
  if (process.stdout.listenerCount("error") === 0) process.stdout.on("error", nothing);
  const send = (data: string | Uint8Array): Promise<void> =>
    new Promise((resolve, reject) => {
      process.stdout.write(data, (error) => (error ? reject(error) : resolve()));
    });
  return {
    write: (data) => onFile("standard output", () => send(data)),
    checkpoint: async () => 0,
    finish: nothing,
    abandon: nothing,
  };
}

async function cutBack(handle: FileHandle, length: number, file: string): Promise<void> {
  if ((await handle.stat()).size >= length) return handle.truncate(length);
  await handle.close();
  throw new InputError("cannot-resume", {
    file,
    problem: "The partial output is shorter than when the run stopped.",
    fix: "Run again from the start.",
  });
}

/** Files to remove if the process ends now, as on Ctrl-C: those unfinished and with no checkpoint to resume from. */
const disposable = new Set<string>();

function removeDisposable(): void {
  for (const path of disposable) rmSync(path, { force: true });
}

/** Writes to the unfinished file `path`, after its first `length` bytes. Errors name `shown`. */
export async function openPartial(path: string, shown: string, length = 0, mode?: number): Promise<Output> {
  const handle = await onFile(shown, () => {
    mkdirSync(dirname(path), { recursive: true });
    return open(path, length > 0 ? "a" : "w", mode);
  });
  if (!process.listeners("exit").includes(removeDisposable)) process.once("exit", removeDisposable);
  if (length > 0) await cutBack(handle, length, path);
  else disposable.add(path);
  return {
    write: (data) => onFile(shown, () => handle.writeFile(data)),
    checkpoint: () =>
      onFile(shown, async () => {
        await handle.sync();
        disposable.delete(path);
        return (await handle.stat()).size;
      }),
    finish: () => onFile(shown, () => handle.close()),
    async abandon({ keep } = {}): Promise<void> {
      await handle.close();
      disposable.delete(path);
      if (!keep) rmSync(path, { force: true });
    },
  };
}

/** A device or a named pipe is written to, and never replaced or removed. */
async function openDevice(path: string): Promise<Output> {
  const handle = await onFile(path, () => open(path, "w"));
  const close = (): Promise<void> => handle.close();
  return {
    write: (data) => onFile(path, () => handle.writeFile(data)),
    checkpoint: async () => 0,
    finish: close,
    abandon: close,
  };
}

/** Opens a file that takes its name only when it is finished, or else standard output. */
export async function openOutput(path?: string, resumeFrom = 0, ending: string = PARTIAL_ENDING): Promise<Output> {
  if (isStandardOutput(path)) return standardOutput();
  const old = await onFile(path, () => statSync(path, { throwIfNoEntry: false }));
  if (old && !old.isFile()) return openDevice(path);
  const target = followLinks(path);
  const partial = await openPartial(target + ending, path, resumeFrom, old?.mode);
  return {
    ...partial,
    async finish(): Promise<void> {
      await partial.checkpoint();
      await partial.finish();
      await onFile(path, () => putInPlace(target + ending, path));
    },
  };
}

/** Does the work of writing an output, unless another run is writing the same file. */
export function asOnlyWriter<T>(path: string | undefined, work: () => Promise<T>): Promise<T> {
  return isStagedFile(path) ? withLock(path, work) : work();
}

/** Finishes an output if `fill` succeeds, and abandons it otherwise. */
export async function fillOutput<O extends Pick<Output, "finish" | "abandon">>(
  output: O,
  fill: (output: O) => Promise<void>,
): Promise<void> {
  try {
    await fill(output);
    await output.finish();
  } catch (error) {
    await output.abandon();
    throw error;
  }
}

let saves = 0;

/** Saves a file whole or not at all, making its folder if need be. `-` is standard output. */
export async function saveFile(path: string, content: string | Uint8Array): Promise<void> {
  // A name of its own, so that two saves at once can't mix their bytes.
  const ending = `.${process.pid}-${saves++}${PARTIAL_ENDING}`;
  await fillOutput(await openOutput(path, 0, ending), (output) => output.write(content));
}

/** Holds on disk, as lines of JSON, what can only be written once all of it is known. */
export interface Spool extends Output {
  read<Item>(): AsyncGenerator<Item>;
}

/** It lies beside the output, so that a stopped run can be resumed. */
export async function openSpool(output: string | undefined, resumeFrom = 0): Promise<Spool> {
  const beside = isStagedFile(output);
  const path = beside ? `${output}.rows${PARTIAL_ENDING}` : scratchFile();
  return {
    ...(await openPartial(path, beside ? output : path, resumeFrom, 0o600)),
    async *read<Item>(): AsyncGenerator<Item> {
      for await (const { text } of readBlocks(createReadStream(path), path, "utf-8", Number.POSITIVE_INFINITY)) {
        for (const line of text.split("\n")) if (line !== "") yield JSON.parse(line) as Item;
      }
    },
  };
}
