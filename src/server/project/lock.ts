import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { explainSystemError } from "../../formats/files/errors.js";
import { InputError } from "../../text/input-error.js";

/** A save holds the lock for milliseconds. One left by a killed server is taken over after this long. */
const STALE_MS = 5000;
const PATIENCE_MS = 2 * STALE_MS;
const PAUSE_MS = 50;

/** The library's own retries would also wait on a full disk or a read-only folder, where waiting does not help. */
async function acquire(folder: string): Promise<() => Promise<void>> {
  const lockfilePath = join(folder, ".lock");
  for (let waited = 0; waited < PATIENCE_MS; waited += PAUSE_MS) {
    try {
      return await lock(folder, { lockfilePath, stale: STALE_MS, onCompromised: () => {} });
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code !== "ELOCKED") throw explainSystemError(error, folder);
    }
    await setTimeout(PAUSE_MS);
  }
  throw new InputError("project-locked", {
    file: lockfilePath,
    problem: "Another server keeps the project locked.",
    fix: "Stop it, or remove this folder if there is none.",
  });
}

/** Does the work while no other server may change the project in this folder. */
export async function whileLocked(folder: string, work: () => Promise<void>): Promise<void> {
  const release = await acquire(folder);
  // A lock that cannot be released goes stale by itself.
  await work().finally(() => release().catch(() => {}));
}
