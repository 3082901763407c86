// PDF.js has no setting that bounds what a stream unpacks to, and none that lists a picture without decoding it.
// So we load a copy of our own, and change those few methods. They are internal, which is why its version is pinned.

import { readFileSync } from "node:fs";
import { brotliDecompressSync, inflateSync } from "node:zlib";
import type * as PdfJs from "unpdf/pdfjs";
import type { InputError } from "../../text/input-error.js";
import { FILE_LIMITS, mayUnpackTo, tooLarge, unpacksTooLarge, unpackWithin } from "../files/limits.js";

export type Pdf = Awaited<ReturnType<typeof PdfJs.getDocument>["promise"]>;

interface Stream {
  readonly stream: Stream;
  buffer: Uint8Array;
  bufferLength: number;
  eof: boolean;
  reset(): void;
  getBytes(): Uint8Array;
  readBlock(): void;
  ensureBuffer(size: number): Uint8Array;
  asyncGetBytesFromDecompressionStream(method: string): Promise<{ decompressed?: Uint8Array; compressed: Uint8Array }>;
}

interface Steps {
  readonly totalLength: number;
  addOp(step: number, values: unknown[]): void;
}

interface Insides {
  DecodeStream: Stream;
  BrotliStream: Stream;
  OperatorList: Steps;
  PartialEvaluator: { buildPaintImageXObject(call: { operatorList: Steps }): Promise<void> };
}

/** More steps of a page's drawing than this tell us nothing new, and would fill the memory. */
const STEPS_LISTED = 10_000;
const STREAM_LIMIT = FILE_LIMITS.pdfStreamBytes;
export const CONVERT_FIX = 'Print it to a new PDF, or convert it with a command such as "pdftotext -layout IN.pdf".';

async function loadCopy(): Promise<typeof PdfJs & { insides: Insides }> {
  const url = import.meta.resolve("unpdf/pdfjs");
  const source = readFileSync(new URL(url), "utf8");
  const classes = source.matchAll(
    /class (\w+)(?: extends \w+)?\{static\{\w+\(this,"(DecodeStream|BrotliStream|OperatorList|PartialEvaluator)"/g,
  );
  const insides = Array.from(classes, ([, minified, name]) => `${name}: ${minified}.prototype`);
  const copy = `${source}\nexport const insides = {${insides}};\n//# sourceURL=${url}`;
  return import(`data:text/javascript;base64,${Buffer.from(copy).toString("base64")}`);
}

const { getDocument, OPS, insides } = await loadCopy();

export { OPS };

/** What the streams of one PDF have unpacked to. */
class Unpacking {
  /** Kept, since the library goes on after an error in a stream. */
  refusal: InputError | undefined;
  readonly #file: string;
  readonly #limit: number;
  #total = 0;

  constructor(file: string, fileSize: number) {
    this.#file = file;
    this.#limit = mayUnpackTo(fileSize);
  }

  /** Counts `added` bytes of a stream that then holds `size`. */
  count(added: number, size: number): void {
    this.#total += added;
    if (size > STREAM_LIMIT)
      this.refusal ??= tooLarge("What a stream in it unpacks to", STREAM_LIMIT, this.#file, CONVERT_FIX);
    if (this.#total > this.#limit) this.refusal ??= unpacksTooLarge(this.#limit, this.#file, CONVERT_FIX);
    if (this.refusal) throw this.refusal;
  }

  unpack(method: typeof inflateSync, packed: Uint8Array): Uint8Array {
    if (this.refusal) throw this.refusal;
    const bytes = unpackWithin(STREAM_LIMIT, method, packed);
    const size = bytes?.length ?? Number.POSITIVE_INFINITY;
    this.count(size, size);
    // The library expects a plain array, with memory of its own.
    return new Uint8Array(bytes!);
  }
}

let unpacking = new Unpacking("", 0);

const { ensureBuffer } = insides.DecodeStream;
// Every filter that is written in JavaScript asks for its room here.
insides.DecodeStream.ensureBuffer = function (size) {
  if (size > this.buffer.length) unpacking.count(size - this.buffer.length, size);
  return ensureBuffer.call(this, size);
};

insides.DecodeStream.asyncGetBytesFromDecompressionStream = async function (method) {
  this.stream.reset();
  const compressed = this.stream.getBytes();
  try {
    return {
      compressed,
      decompressed: unpacking.unpack(method === "brotli" ? brotliDecompressSync : inflateSync, compressed),
    };
  } catch {
    // The library then tries its own decoder, which forgives some damage.
    return { compressed };
  }
};

insides.BrotliStream.readBlock = function () {
  this.buffer = unpacking.unpack(brotliDecompressSync, this.stream.getBytes());
  this.bufferLength = this.buffer.length;
  this.eof = true;
};

insides.PartialEvaluator.buildPaintImageXObject = async ({ operatorList }) =>
  operatorList.addOp(OPS.paintImageXObject, []);

const { addOp } = insides.OperatorList;
insides.OperatorList.addOp = function (step, values) {
  if (this.totalLength < STEPS_LISTED) addOp.call(this, step, values);
};

/** @param lacksTable Tells whether a font has so far asked for a table of characters that is not in the file. */
type PdfReader<T> = (pdf: Pdf, lacksTable: () => boolean) => Promise<T>;

async function readAlone<T>(bytes: Uint8Array, id: string, read: PdfReader<T>): Promise<T> {
  unpacking = new Unpacking(id, bytes.length);
  let lacksTable = false;
  // The library asks this for whatever is not in the file, and goes on in silence without it.
  class NoOutsideData {
    async fetch({ kind }: { kind: string }): Promise<never> {
      lacksTable ||= kind === "cMapUrl";
      throw new Error(`There is no ${kind}.`);
    }
  }
  // The library takes the bytes over, so it gets a copy.
  const task = getDocument({
    data: new Uint8Array(bytes),
    verbosity: 0,
    useSystemFonts: true,
    BinaryDataFactory: NoOutsideData,
  });
  const [outcome] = await Promise.allSettled([task.promise.then((pdf) => read(pdf, () => lacksTable))]);
  await task.destroy();
  if (unpacking.refusal) throw unpacking.refusal;
  if (outcome.status === "rejected") throw outcome.reason;
  return outcome.value;
}

let lastTurn: Promise<unknown> = Promise.resolve();

/** Opens a PDF for `read`. PDFs take turns, so that what is unpacked is counted against the right one. */
export function readPdf<T>(bytes: Uint8Array, id: string, read: PdfReader<T>): Promise<T> {
  const turn = lastTurn.then(() => readAlone(bytes, id, read));
  lastTurn = turn.catch(() => {});
  return turn;
}
