import { existsSync, readFileSync, rmSync } from "node:fs";
import manifest from "../../package.json" with { type: "json" };
import { asOnlyWriter, isStagedFile, PARTIAL_ENDING } from "../formats/files/output.js";
import { companionOf, LOG_ENDING } from "../formats/files/ownership.js";
import { type Sink, saveFile } from "../formats/index.js";
import { InputError, option } from "../text/input-error.js";
import { EMPTY_HASH, hashUnit } from "../text/vocabulary.js";
import { counted, quote } from "../text/wording.js";
import type { AppendOptions } from "./append.js";
import type { ChunkOf, Plan, SetupOf, TaskName } from "./batch-work.js";
import { type Corpus, digestOf, type Inputs, openCorpus, withCollections } from "./corpus.js";
import { type RunOptions, runTask } from "./run-task.js";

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
        fix: `Name the documents' files, and give ${option("output")}.`,
      });
    }
    if (!existsSync(file)) return undefined;
    // The first line vouches for the second, and for the run that wrote it.
    const [seal, place = ""] = readFileSync(file, "utf8").split("\n");
    if (seal !== (await this.#seal(place))) {
      throw new InputError("cannot-resume", {
        file,
        problem: "This is from a run with other documents, options, model or version of Gleanery, or is damaged.",
        fix: `Repeat that run exactly, or leave out ${option("resume")} to start again.`,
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
    this.#identity ??= digestOf([
      manifest.version,
      this.#plan,
      this.#corpus.files.map(({ path, version }) => [path, version]),
    ]);
    return JSON.stringify(await digestOf([await this.#identity, place]));
  }
}

export interface WriteTaskOptions extends AppendOptions {
  /** Works only on the documents that `output` lacks, or that have changed since it was written. */
  readonly append?: boolean | undefined;
  /** Goes on from where an interrupted run into the same `output` stopped. */
  readonly resume?: boolean | undefined;
  /** Called whenever the run could be resumed if it stopped now. */
  readonly onCheckpoint?: (() => void) | undefined;
}

/** Slots for hashes of ids. When half are taken, later ids are only compared, so that memory stays flat. */
const ID_SLOTS = 2 ** 20;

/** Notices rows that share an id, as those of two exports that each count from 1 do. */
class RepeatedIds {
  #hashes: Float64Array | undefined;
  #stored = 0;
  #repeats = 0;
  #first = "";

  add(ids: readonly string[]): void {
    for (const id of ids) {
      this.#hashes ??= new Float64Array(ID_SLOTS);
      let [high, low] = [EMPTY_HASH, id.length];
      for (let at = 0; at < id.length; at++) {
        high = hashUnit(high, id.charCodeAt(at));
        low = Math.imul(low ^ id.charCodeAt(at), 0x9e3779b1) ^ (low >>> 15);
      }
      const hash = 1 + (high >>> 0) * 2 ** 20 + (low >>> 12);
      let slot = (high ^ (low >>> 12)) & (ID_SLOTS - 1);
      while (this.#hashes[slot] !== 0 && this.#hashes[slot] !== hash) slot = (slot + 1) % ID_SLOTS;
      if (this.#hashes[slot] !== hash) {
        if (this.#stored++ < ID_SLOTS / 2) this.#hashes[slot] = hash;
      } else if (this.#repeats++ === 0) this.#first = id;
    }
  }

  report(onWarning: RunOptions["onWarning"]): void {
    if (this.#repeats === 0) return;
    const problem = `The id of an earlier document comes again in ${counted(this.#repeats, "document")}, first ${quote(this.#first)}.`;
    onWarning?.(
      `${problem} Each keeps its row. To tell them apart, name a column of distinct ids with ${option("idColumn")}.`,
    );
  }
}

const CHECKPOINT_EVERY_MS = 1000;

/** An output that has outgrown its format would only do so again. */
export function mayResumeAfter(error: unknown): boolean {
  return !(error instanceof InputError && error.code === "too-large");
}

/** Notes as it goes how far it has safely got. */
async function writeResumably<Name extends TaskName, Mark>(
  task: Name,
  setup: SetupOf<Name>,
  inputs: Inputs,
  options: WriteTaskOptions,
  openSink: (resumeFrom: Mark | undefined) => Promise<Sink<ChunkOf<Name>, Mark>>,
): Promise<Summary> {
  const corpus = await openCorpus(inputs, options);
  const plan = { task, setup, reading: corpus.reading };
  const { output, append } = options;
  const bookmark = new Bookmark<Mark>({ ...plan, setup: options.derived ?? setup }, corpus, output);
  if (append && !bookmark.usable) {
    const fix = `Name the documents' files, and give ${option("output")}.`;
    throw new InputError("cannot-append", { problem: "Only a run from files into a file can append.", fix });
  }
  const earlier = options.resume && !append ? await bookmark.read() : undefined;
  if (!earlier) bookmark.remove();
  const summary = earlier?.summary ?? { batches: 0, documents: 0, unreadable: 0, incomplete: 0, counts: new Map() };
  // Appending keeps each result as it comes, and so needs no checkpoints.
  const results = append
    ? (await import("./append.js")).appendedResults(plan, corpus, output!, options)
    : runTask(task, setup, corpus, options, summary.batches);
  const sink = await openSink(earlier?.mark);
  const repeats = new RepeatedIds();
  let resumable = earlier !== undefined;
  let checkpointAt = performance.now() + CHECKPOINT_EVERY_MS;
  try {
    for await (const { chunk, counts, documents, problems, ids } of results) {
      await sink.write(chunk as ChunkOf<Name>);
      repeats.add(ids);
      summary.batches++;
      summary.documents += documents;
      for (const { unreadable } of problems) summary[unreadable ? "unreadable" : "incomplete"]++;
      for (const [name, count] of counts ?? []) summary.counts.set(name, (summary.counts.get(name) ?? 0) + count);
      if (append || !bookmark.usable || performance.now() < checkpointAt) continue;
      await bookmark.write({ mark: await sink.checkpoint(), summary });
      resumable = true;
      options.onCheckpoint?.();
      checkpointAt = performance.now() + CHECKPOINT_EVERY_MS;
    }
    await sink.finish();
  } catch (error) {
    const keep = resumable && mayResumeAfter(error);
    await sink.abandon({ keep });
    if (!keep) bookmark.remove();
    throw error;
  }
  bookmark.remove();
  if (!append && isStagedFile(output)) rmSync(companionOf(output, LOG_ENDING), { force: true });
  repeats.report(options.onWarning);
  return summary;
}

/** Streams documents through a task into a sink, as the only writer of its file. */
export const writeTask: typeof writeResumably = (task, setup, inputs, options, openSink) =>
  asOnlyWriter(options.output, () => writeResumably(task, setup, inputs, options, openSink));
