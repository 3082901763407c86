// What is kept from one run to the next. It can hold users' text, so only its owner may read it.

import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";

export function cacheFolder(): string {
  const { GLEANERY_CACHE, XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  return GLEANERY_CACHE || join(XDG_CACHE_HOME || LOCALAPPDATA || join(homedir(), ".cache"), "gleanery");
}

export interface CachedFile {
  readonly path: string;
  readonly bytes: number;
  readonly lastUsed: number;
}

/** Every file under a folder. Another run may be removing them meanwhile. */
export function cachedFiles(folder: string): CachedFile[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory()) return [];
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).flatMap((name) => {
    const path = join(folder, name);
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [{ path, bytes: stats.size, lastUsed: stats.mtimeMs }] : [];
  });
}

/** Results as JSON, a file each. A cache that can't be read or written only costs time, so it never throws. */
export class ResultCache<T> {
  readonly folder: string;
  readonly #limit: number;
  /** The bytes that may be added before the folder is measured again. */
  #room = 0;

  /** @param limit In bytes. Past it, what was used longest ago goes. */
  constructor(name: string, limit: number) {
    this.folder = join(cacheFolder(), name);
    this.#limit = limit;
  }

  get(key: string): T | undefined {
    if (this.#limit === 0) return undefined;
    try {
      const path = this.#pathOf(key);
      const result = JSON.parse(gunzipSync(readFileSync(path)).toString());
      utimesSync(path, new Date(), new Date());
      return result;
    } catch {
      return undefined;
    }
  }

  set(key: string, result: T): void {
    if (this.#limit === 0) return;
    try {
      const bytes = gzipSync(JSON.stringify(result));
      const draft = join(this.folder, randomUUID());
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      writeFileSync(draft, bytes, { mode: 0o600 });
      renameSync(draft, this.#pathOf(key));
      this.#room -= bytes.length;
      if (this.#room < 0) this.#trim();
    } catch {
      // The result is worked out again next time.
    }
  }

  #pathOf(key: string): string {
    return join(this.folder, `${createHash("sha256").update(key).digest("hex")}.json.gz`);
  }

  #trim(): void {
    let kept = 0;
    for (const { path, bytes } of cachedFiles(this.folder).sort((a, b) => b.lastUsed - a.lastUsed)) {
      kept += bytes;
      if (kept > 0.98 * this.#limit) rmSync(path, { force: true });
    }
    this.#room = 0.02 * this.#limit;
  }
}
