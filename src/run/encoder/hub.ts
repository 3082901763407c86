// Fetching a pretrained model: the only thing for which Gleanery reaches a host that the user has not named.
import { createHash, randomUUID } from "node:crypto";
import { createWriteStream, statSync } from "node:fs";
import { mkdir, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { pipeline } from "node:stream/promises";
import type { OnProgress } from "../../encoder/encoder.js";
import { cacheFolder } from "../../formats/files/cache.js";
import { explainSystemError, onFile } from "../../formats/files/errors.js";
import { sum } from "../../numeric/arrays.js";
import { InputError, option } from "../../text/input-error.js";

/** Files of one revision of a repository on the hub, with the size and digest of each. */
export interface Pinned {
  readonly repository: string;
  readonly revision: string;
  readonly files: Readonly<Record<string, readonly [bytes: number, sha256: string]>>;
}

function notFetched(address: string, reason: string): InputError {
  return new InputError("download-failed", {
    problem: `${address} could not be fetched (${reason}).`,
    fix: `Try again; or get the model's files on another machine, and name their folder with ${option("encoder")}.`,
  });
}

/** The file takes its name only once it is whole and right, so one that is there needs no second look. */
async function fetchFile(
  address: string,
  file: string,
  [bytes, sha256]: Pinned["files"][string],
  onBytes: (count: number) => void,
): Promise<void> {
  const partial = `${file}.${randomUUID()}.partial`;
  const hash = createHash("sha256");
  let size = 0;
  async function* counted(chunks: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
    for await (const chunk of chunks) {
      size += chunk.length;
      if (size > bytes) throw notFetched(address, "it is longer than it should be");
      hash.update(chunk);
      onBytes(chunk.length);
      yield chunk;
    }
  }
  try {
    const response = await fetch(address);
    if (!response.ok || !response.body) throw notFetched(address, `the answer was ${response.status}`);
    await pipeline(counted(response.body), createWriteStream(partial));
    if (hash.digest("hex") !== sha256) throw notFetched(address, "its digest is not the one expected");
    await rename(partial, file);
  } catch (error) {
    await rm(partial, { force: true });
    // That is how `fetch` reports every fault of the network.
    if (!(error instanceof TypeError)) throw explainSystemError(error, file);
    throw notFetched(address, (error.cause as Error | undefined)?.message || error.message);
  }
}

/** The folder that holds the files. Those that are not there yet are fetched, by plain requests that carry nothing else. */
export async function fetchOnce({ repository, revision, files }: Pinned, onProgress?: OnProgress): Promise<string> {
  const folder = join(cacheFolder(), "models", repository.replace("/", "--"), revision);
  const missing = Object.entries(files).filter(
    ([name, [bytes]]) => statSync(join(folder, name), { throwIfNoEntry: false })?.size !== bytes,
  );
  const total = sum(missing.map(([, [bytes]]) => bytes));
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  let done = 0;
  for (const [name, expected] of missing) {
    const address = `${hub}/${repository}/resolve/${revision}/${name}`;
    if (/^(?:1|true|yes|on)$/i.test(process.env.HF_HUB_OFFLINE ?? ""))
      throw notFetched(address, "HF_HUB_OFFLINE is set");
    await onFile(folder, () => mkdir(folder, { recursive: true }));
    await fetchFile(address, join(folder, name), expected, (count) => {
      done += count;
      onProgress?.(done, total);
    });
  }
  return folder;
}
