// Whose an output is: which run is writing it now, and whether a file is still as an earlier run left it.

import * as fs from "node:fs";
import { hostname } from "node:os";
import { basename, dirname, join, resolve } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { InputError, option } from "../../text/input-error.js";
import { onFile } from "./errors.js";

/** The path of a hidden file that belongs to an output, and lies beside it. */
export function companionOf(output: string, ending: string): string {
  return join(dirname(output), `.${basename(output)}.${ending}`);
}

/** An output that is a link stays one: the file that it leads to is what we replace. */
export function followLinks(path: string): string {
  return fs.existsSync(path) ? fs.realpathSync(path) : path;
}

async function checksumOf(path: string): Promise<string> {
  const hash = (await import("node:crypto")).createHash("sha256");
  for await (const chunk of fs.createReadStream(path)) hash.update(chunk);
  return hash.digest("hex");
}

export const CHECKSUM_ENDING = "gleanery";
/** Of the log of results beside an output that is appended to. */
export const LOG_ENDING = "results";

/** The outputs that a later run must be able to tell from the user's own files. */
const recognisable = new Set<string>();

export function keepChecksumOf(output: string): void {
  recognisable.add(resolve(output));
}

function checksumsFor(output: string): string[] {
  const file = companionOf(output, CHECKSUM_ENDING);
  return fs.existsSync(file) ? fs.readFileSync(file, "utf8").split("\n") : [];
}

/** Renames a finished file to `output`. Until that is done, the older output's checksum stands too. */
export async function putInPlace(finished: string, output: string): Promise<void> {
  const target = followLinks(output);
  const file = companionOf(output, CHECKSUM_ENDING);
  if (!recognisable.delete(resolve(output))) {
    fs.renameSync(finished, target);
    return fs.rmSync(file, { force: true });
  }
  const checksum = await checksumOf(finished);
  fs.appendFileSync(file, `${checksum}\n`);
  fs.renameSync(finished, target);
  if (fs.statSync(file).size > 10 * checksum.length) fs.writeFileSync(file, `${checksum}\n`);
}

/** Whether a file is, byte for byte, what we wrote under its name. Nothing if no checksum of it was kept. */
export async function isAsWritten(output: string): Promise<boolean | undefined> {
  const checksums = checksumsFor(output);
  return checksums.length === 0 ? undefined : checksums.includes(await onFile(output, () => checksumOf(output)));
}

const RENEW_EVERY_MS = 5000;
/** A lock that has not been renewed for this long has lost its holder, even if another process has its number now. */
const STALE_MS = { here: 600_000, elsewhere: 30_000 };
const LOCK_TRIES = 4;

/** This process's own locks. Any other with its number is from before a container was restarted. */
const held = new Set<string>();
let locks = 0;

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}

function isAlive(lock: string): boolean {
  const [pid, , host] = basename(lock).split(" ");
  const age = Date.now() - (fs.statSync(lock, { throwIfNoEntry: false })?.mtimeMs ?? 0);
  if (host !== encodeURIComponent(hostname())) return age < STALE_MS.elsewhere;
  return Number(pid) === process.pid ? held.has(lock) : age < STALE_MS.here && isRunning(Number(pid));
}

function release(lock: string): void {
  held.delete(lock);
  fs.rmSync(lock, { force: true });
  try {
    fs.rmdirSync(dirname(lock));
  } catch {
    // Another run's lock is in it.
  }
}

function releaseAll(): void {
  held.forEach(release);
}

/** Each run adds a file of its own and then looks for others, so two can't both miss each other. */
function tryLock(lock: string): boolean {
  const folder = dirname(lock);
  try {
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(lock, "");
  } catch (error) {
    // A run that has just ended took the folder with it.
    if ((error as NodeJS.ErrnoException).code === "ENOENT") return false;
    throw error;
  }
  held.add(lock);
  const others = fs.readdirSync(folder).flatMap((name) => (name === basename(lock) ? [] : join(folder, name)));
  const isFree = !others.some(isAlive);
  for (const stale of isFree ? others : [lock]) release(stale);
  return isFree;
}

/**
 * Does some work as the only writer of a file. The lock names its process, where proper-lockfile's has only an age,
 * so a run that was killed can be resumed at once.
 */
export async function withLock<T>(output: string, work: () => Promise<T>): Promise<T> {
  const folder = companionOf(resolve(followLinks(output)), "lock");
  const lock = join(folder, `${process.pid} ${locks++} ${encodeURIComponent(hostname())}`);
  if (!process.listeners("exit").includes(releaseAll)) process.once("exit", releaseAll);
  for (let tries = 1; !(await onFile(output, () => tryLock(lock))); tries++) {
    if (tries === LOCK_TRIES) {
      const fix = `Wait until it ends, or give ${option("output")} another name.`;
      throw new InputError("output-in-use", { file: output, problem: "Another run is writing this file.", fix });
    }
    // Two that start together both step back, for different times.
    await sleep(30 * Math.random());
  }
  const renewal = setInterval(() => fs.utimes(lock, new Date(), new Date(), () => {}), RENEW_EVERY_MS).unref();
  try {
    return await work();
  } finally {
    clearInterval(renewal);
    release(lock);
  }
}
