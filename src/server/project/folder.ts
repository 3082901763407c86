import { existsSync, mkdirSync, readdirSync, watch } from "node:fs";
import { join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { lock } from "proper-lockfile";
import { readTextFile } from "../../formats/files/decode.js";
import { explainSystemError, onFile } from "../../formats/files/errors.js";
import { saveFile } from "../../formats/files/output.js";
import { isProject, MANIFEST_NAME, PROJECT_FILES } from "../../formats/project/index.js";
import { InputError, option } from "../../text/input-error.js";
import { CODECS, type Contents, EMPTY_CONTENTS, type PartName } from "./contents.js";

/** The manifest is written last: names that only the other files have yet are still fields and topics. */
const PARTS: readonly PartName[] = ["tags", "seeds", "rules", "manifest"];

/**
 * A project's files. The disk is the truth: each change starts from what is there at that moment, under a lock,
 * so another server, an editor or `git pull` is never overwritten.
 */
export class ProjectFolder {
  /** Each part keeps its identity until it changes. */
  contents: Contents = EMPTY_CONTENTS;
  /** Why the files cannot be read now. `contents` is then what they last held. */
  problem: string | undefined;
  onChange: () => void = () => {};
  readonly #texts = new Map<PartName, string>();
  #lastWork: Promise<unknown> = Promise.resolve();

  private constructor(readonly path: string) {}

  /** Opens a project, and starts one if the folder is missing or empty. */
  static async open(path: string): Promise<ProjectFolder> {
    const folder = new ProjectFolder(path);
    if (!isProject(path)) await folder.#create();
    await folder.#read();
    const missing = PARTS.filter((part) => !existsSync(folder.file(part)));
    await folder.change((contents) => Object.fromEntries(missing.map((part) => [part, contents[part]])));
    return folder;
  }

  file(part: PartName): string {
    return join(this.path, PROJECT_FILES[part]);
  }

  /** Saves the parts that `update` gives. They are on disk when this resolves. */
  change(update: (contents: Contents) => Partial<Contents>): Promise<void> {
    return this.#inTurn(() =>
      whileLocked(this.path, async () => {
        await this.#read();
        const changed = update(this.contents);
        for (const part of PARTS) await this.#write(part, changed[part]);
      }),
    );
  }

  /** Takes in what others have saved. */
  refresh(): Promise<void> {
    return this.#inTurn(() => this.#read());
  }

  /** Follows changes made by others, for as long as the process runs. */
  watch(): void {
    // A failure is kept in `problem`.
    const refresh = (): void => void this.refresh().catch(() => {});
    const names: readonly unknown[] = Object.values(PROJECT_FILES);
    watch(this.path, { persistent: false }, (_, name) => names.includes(name) && refresh()).on("error", refresh);
  }

  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#lastWork.then(work).finally(() => this.onChange());
    this.#lastWork = done.catch(() => {});
    return done;
  }

  async #create(): Promise<void> {
    const names = await onFile(this.path, () => {
      mkdirSync(this.path, { recursive: true });
      return readdirSync(this.path);
    });
    if (names.some((name) => !name.startsWith(".") && !name.startsWith(MANIFEST_NAME)) && !isProject(this.path)) {
      throw new InputError("not-a-project", {
        file: this.path,
        problem: `This folder holds other files, and no ${MANIFEST_NAME}.`,
        fix: `Give ${option("project")} a project, or a new or empty folder.`,
      });
    }
    await whileLocked(this.path, async () => {
      // Another server may have been quicker.
      if (!isProject(this.path)) await this.#write("manifest", EMPTY_CONTENTS.manifest);
    });
  }

  async #read(): Promise<void> {
    try {
      // The manifest comes first, since its version says whether the rest can be understood.
      for (const part of PARTS.toReversed()) {
        const file = this.file(part);
        const text = part === "manifest" || existsSync(file) ? await readTextFile(file) : undefined;
        if (text === this.#texts.get(part)) continue;
        this.#keep(part, text === undefined ? EMPTY_CONTENTS[part] : CODECS[part].parse(text, file), text);
      }
      this.problem = undefined;
    } catch (error) {
      this.problem = (error as Error).message;
      throw error;
    }
  }

  async #write<Part extends PartName>(part: Part, value: Contents[Part] | undefined): Promise<void> {
    if (value === undefined) return;
    const text = CODECS[part].format(value);
    if (text === this.#texts.get(part)) return;
    // Reading it back first lets nothing be saved that would not open, and keeps just what any other reader will see.
    const saved = CODECS[part].parse(text, this.file(part));
    await saveFile(this.file(part), text);
    this.#keep(part, saved, text);
  }

  #keep<Part extends PartName>(part: Part, value: Contents[Part], text: string | undefined): void {
    this.contents = { ...this.contents, [part]: value };
    if (text === undefined) this.#texts.delete(part);
    else this.#texts.set(part, text);
  }
}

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
