import { existsSync, readFileSync, rmSync, statSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { isStagedFile, PARTIAL_ENDING } from "../formats/files/output.js";
import { saveFile } from "../formats/index.js";
import { InputError } from "../text/input-error.js";
import type { Plan } from "./batch-work.js";
import type { Corpus } from "./corpus.js";

/** The totals of a run, with those of any runs that it resumed. */
export interface Summary {
  batches: number;
  documents: number;
  unreadable: number;
  /** Documents of which only a part could be read. */
  incomplete: number;
  counts: Map<string, number>;
}

/** How far a run has got: what its output says of itself, and its totals. */
export interface Place<Mark> {
  readonly mark: Mark;
  readonly summary: Summary;
}

function withCollections(key: string, value: unknown): unknown {
  // A model's patterns are plain data, and so many that it pays to write them without calling this for each part.
  if (key === "patterns") return JSON.stringify(value);
  return value instanceof Map || value instanceof Set ? [...value] : value;
}

async function digest(value: unknown): Promise<string> {
  const { createHash } = await import("node:crypto");
  return createHash("sha256").update(JSON.stringify(value, withCollections)).digest("hex");
}

/** The file, beside a partial output, from which an interrupted run is resumed. */
export class Bookmark<Mark> {
  readonly #plan: Plan;
  readonly #corpus: Corpus;
  readonly #file: string | undefined;
  #identity: Promise<string> | undefined;

  constructor(plan: Plan, corpus: Corpus, output: string | undefined) {
    this.#plan = plan;
    this.#corpus = corpus;
    this.#file = isStagedFile(output) ? `${output}${PARTIAL_ENDING}.json` : undefined;
  }

  /** What has gone down a pipe can't be taken back, and what came from one can't be known to come again. */
  get usable(): boolean {
    return this.#file !== undefined && !this.#corpus.piped;
  }

  /** Nothing if no run was interrupted, or none got as far as a checkpoint. */
  async read(): Promise<Place<Mark> | undefined> {
    const file = this.#file;
    if (file === undefined || !this.usable) {
      throw new InputError("cannot-resume", {
        problem: "Only a run from files into a file can be resumed.",
        fix: "Name the documents' files, and give -o.",
      });
    }
    if (!existsSync(file)) return undefined;
    // The first line vouches for the second, and for the run that wrote it.
    const [seal, place = ""] = readFileSync(file, "utf8").split("\n");
    if (seal !== (await this.#seal(place))) {
      throw new InputError("cannot-resume", {
        file,
        problem: "This is from a run with other documents, options, model or version of Gleanery, or is damaged.",
        fix: "Repeat that run exactly, or leave out --resume to start again.",
      });
    }
    const { mark, summary } = JSON.parse(place);
    return { mark, summary: { ...summary, counts: new Map(summary.counts) } };
  }

  async write(place: Place<Mark>): Promise<void> {
    const line = JSON.stringify(place, withCollections);
    await saveFile(this.#file!, `${await this.#seal(line)}\n${line}\n`);
  }

  remove(): void {
    if (this.#file !== undefined) rmSync(this.#file, { force: true });
  }

  async #seal(place: string): Promise<string> {
    this.#identity ??= digest([
      manifest.version,
      this.#plan,
      this.#corpus.files.map(({ path, size }) => [
        path,
        size,
        size && statSync(path, { throwIfNoEntry: false })?.mtimeMs,
      ]),
    ]);
    return JSON.stringify(await digest([await this.#identity, place]));
  }
}
