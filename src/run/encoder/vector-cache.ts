import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { VectorCache } from "../../encoder/encoder.js";
import { cacheFolder } from "../../formats/files/cache.js";

const MEGABYTE = 1024 * 1024;
const USUAL_MEGABYTES = 1000;
/** No file takes less of a disk than this. */
const BLOCK_BYTES = 4096;

/** Removes the oldest files until the rest take at most `room` bytes. */
function prune(folder: string, room: number): void {
  const files = readdirSync(folder).flatMap((name) => {
    const stats = statSync(join(folder, name), { throwIfNoEntry: false });
    return stats ? { name, bytes: stats.size + BLOCK_BYTES, time: stats.mtimeMs } : [];
  });
  let taken = 0;
  for (const { name, bytes } of files.sort((a, b) => b.time - a.time)) {
    taken += bytes;
    if (taken > room) rmSync(join(folder, name), { force: true });
  }
}

/**
 * One encoder's vectors, a file for each passage, named by a digest of its text, in a folder that only the user can read.
 * An encoder adds at most a quarter of the cache's size, so a large pile passes through without churning it. A disk that
 * can't be used only makes the next run slower.
 */
export function diskCache(encoderDigest: string): VectorCache | undefined {
  const limit = Number(process.env.GLEANERY_VECTOR_CACHE_MB || USUAL_MEGABYTES) * MEGABYTE;
  if (!(limit > 0)) return undefined;
  const folder = join(cacheFolder(), "vectors");
  const fileOf = (key: string): string =>
    join(folder, createHash("sha256").update(`${encoderDigest}\n${key}`).digest("hex").slice(0, 40));
  let written = 0;
  return {
    get(key) {
      try {
        const { buffer, byteOffset, length } = readFileSync(fileOf(key));
        return length > 0 ? new Int8Array(buffer, byteOffset, length) : undefined;
      } catch {
        return undefined;
      }
    },
    set(key, packed) {
      if (written > limit / 4) return;
      try {
        if (written === 0) {
          mkdirSync(folder, { recursive: true, mode: 0o700 });
          prune(folder, (3 * limit) / 4);
        }
        written += packed.length + BLOCK_BYTES;
        const partial = join(folder, randomUUID());
        writeFileSync(partial, packed);
        renameSync(partial, fileOf(key));
      } catch {
        written = Number.POSITIVE_INFINITY;
      }
    },
  };
}
