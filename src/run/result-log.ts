// The results behind an output that is appended to, kept so that each piece of the input is worked on only once.

import * as fs from "node:fs";
import { deserialize, serialize } from "node:v8";
import { crc32 } from "node:zlib";
import { PARTIAL_ENDING } from "../formats/files/output.js";
import type { PartResult } from "./batch-work.js";

/** A file as it was when it was read, and the keys of its parts, in order. */
export type FileEntry = readonly [path: string, version: string, keys: readonly string[]];

/** Digests of what the results depend on. */
export interface Origin {
  readonly version: string;
  /** The model and the options. */
  readonly asked: string;
  /** Those, and what the documents add to them, such as a column for pages. */
  readonly plan: string;
}

interface Index {
  readonly origin?: Origin;
  readonly isWritten?: boolean;
  readonly files?: readonly FileEntry[];
  readonly keys?: readonly string[];
  /** Of the results in which a document could not be read. */
  readonly failed?: readonly string[];
}

// The log is a series of frames: three 32-bit numbers (the length of an index, the length of its results, a checksum
// of both), the index as JSON, and the results of its keys in V8's serialisation. Frames are only ever added, so a
// kill can tear none but the last, which is dropped. The first holds the origin.
const LEAD_BYTES = 12;
const RESULTS_IN_FRAME = 1 << 20;

interface Frame {
  readonly keys: readonly string[];
  readonly at: number;
  readonly length: number;
}

export class ResultLog {
  origin: Origin | undefined;
  /** Whether the output has been written from this log, so that it holds no row from anywhere else. */
  isWritten = false;
  readonly files = new Map<string, FileEntry>();
  readonly #frames = new Map<string, Frame>();
  readonly #failed = new Set<string>();
  /** Results that were read with their frame, and have not been asked for yet. */
  readonly #waiting = new Map<string, PartResult>();
  readonly #descriptor: number;
  #length = 0;
  #stored = 0;

  /** It holds the users' values, so only they may read it. */
  constructor(readonly path: string) {
    this.#descriptor = fs.openSync(path, "a+", 0o600);
    const { size } = fs.fstatSync(this.#descriptor);
    while (this.#length + LEAD_BYTES <= size) {
      const lead = this.#read(this.#length, LEAD_BYTES);
      const [indexLength, resultsLength] = [lead.readUInt32LE(0), lead.readUInt32LE(4)];
      if (indexLength === 0 || this.#length + LEAD_BYTES + indexLength + resultsLength > size) break;
      const content = this.#read(this.#length + LEAD_BYTES, indexLength + resultsLength);
      if (crc32(content) !== lead.readUInt32LE(8)) break;
      this.#note(JSON.parse(content.toString("utf8", 0, indexLength)), indexLength, resultsLength);
    }
    fs.ftruncateSync(this.#descriptor, this.#length);
  }

  /** What could not be read is tried again, since the cause may have lain outside the file. */
  isDone(key: string): boolean {
    return this.#frames.has(key) && !this.#failed.has(key);
  }

  /** Forgets every result. The files stay known, as ones that have to be read again. */
  restart(origin: Origin): void {
    const files = Array.from(this.files.keys(), (path): FileEntry => [path, "", []]);
    fs.ftruncateSync(this.#descriptor, 0);
    this.#frames.clear();
    this.#length = 0;
    this.#stored = 0;
    this.#append({ origin, files, isWritten: this.isWritten });
  }

  add(files: readonly FileEntry[], results: readonly (readonly [key: string, result: PartResult])[]): void {
    const keys = results.map(([key]) => key);
    const failed = results.flatMap(([key, { problems }]) =>
      problems.some(({ unreadable }) => unreadable) ? [key] : [],
    );
    this.#append({ files, keys, failed }, serialize(results.map(([, result]) => result)));
  }

  result(key: string): PartResult {
    if (!this.#waiting.has(key)) {
      const frame = this.#frames.get(key)!;
      const results: PartResult[] = deserialize(this.#read(frame.at, frame.length));
      frame.keys.forEach((each, at) => {
        if (this.#frames.get(each) === frame) this.#waiting.set(each, results[at]!);
      });
    }
    const result = this.#waiting.get(key)!;
    this.#waiting.delete(key);
    return result;
  }

  /** Also leaves out all but these files, so that nothing stays of a document that has changed or gone. */
  markWritten(files: readonly FileEntry[]): void {
    if (!this.isWritten) this.#append({ isWritten: true });
    const keys = new Set(files.flatMap(([, , own]) => own));
    if (keys.size === this.#stored && files.length === this.files.size) return;
    fs.rmSync(this.path + PARTIAL_ENDING, { force: true });
    const fresh = new ResultLog(this.path + PARTIAL_ENDING);
    fresh.#append({ origin: this.origin, files, isWritten: true });
    let results: [string, PartResult][] = [];
    let size = 0;
    for (const key of keys) {
      results.push([key, this.result(key)]);
      const { length, keys: together } = this.#frames.get(key)!;
      size += length / together.length;
      if (size < RESULTS_IN_FRAME) continue;
      fresh.add([], results);
      [results, size] = [[], 0];
    }
    fresh.add([], results);
    fresh.close();
    fs.renameSync(fresh.path, this.path);
  }

  close(): void {
    fs.closeSync(this.#descriptor);
  }

  #read(at: number, length: number): Buffer {
    const bytes = Buffer.allocUnsafeSlow(length);
    fs.readSync(this.#descriptor, bytes, 0, length, at);
    return bytes;
  }

  #append(index: Index, results: Buffer = Buffer.alloc(0)): void {
    const json = Buffer.from(JSON.stringify(index));
    const lead = Buffer.alloc(LEAD_BYTES);
    lead.writeUInt32LE(json.length, 0);
    lead.writeUInt32LE(results.length, 4);
    lead.writeUInt32LE(crc32(results, crc32(json)), 8);
    fs.appendFileSync(this.#descriptor, Buffer.concat([lead, json, results]));
    this.#note(index, json.length, results.length);
  }

  #note({ origin, isWritten, files = [], keys = [], failed = [] }: Index, indexLength: number, length: number): void {
    const frame = { keys, at: this.#length + LEAD_BYTES + indexLength, length };
    this.isWritten = isWritten ?? this.isWritten;
    this.origin = origin ?? this.origin;
    for (const entry of files) this.files.set(entry[0], entry);
    for (const key of keys) {
      this.#frames.set(key, frame);
      this.#failed.delete(key);
    }
    for (const key of failed) this.#failed.add(key);
    this.#stored += keys.length;
    this.#length = frame.at + length;
  }
}
