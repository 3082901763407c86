import { createHash } from "node:crypto";
import { existsSync, openSync, readFileSync, readSync } from "node:fs";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { basename, join, resolve } from "node:path";
import { ENCODER_FILES, ENCODERS, type EncoderUse, layersFor } from "../../encoder/catalogue.js";
import { Checkpoint, type ReadBytes } from "../../encoder/checkpoint.js";
import { Encoder, type EncoderId, type OnProgress, type Split } from "../../encoder/encoder.js";
import type { Runtime } from "../../encoder/onnx.js";
import { parseAs } from "../../formats/files/errors.js";
import { InputError, option } from "../../text/input-error.js";
import { callNative } from "../native-calls.js";
import { fetchOnce } from "./hub.js";
import { diskCache } from "./vector-cache.js";

const require = createRequire(import.meta.url);

export interface EncoderOptions {
  /** How many threads it may use. By default, one for each core. */
  readonly jobs?: number | undefined;
  /** Told of the bytes fetched, if the model is not on this machine yet. */
  readonly onDownload?: OnProgress | undefined;
}

/** What we use of `onnxruntime-node`, which is not installed with Gleanery. */
interface OnnxRuntime {
  readonly Tensor: new (type: "float32", values: Float32Array, shape: readonly number[]) => object;
  readonly InferenceSession: {
    create(
      graph: Uint8Array,
      options: object,
    ): Promise<{ run(inputs: object): Promise<{ output: { data: Float32Array } }> }>;
  };
}

function loadRuntime(threads: number): Runtime {
  process.env.ORT_DISABLE_TELEMETRY = "1";
  let library: OnnxRuntime;
  try {
    library = require("onnxruntime-node");
  } catch (error) {
    const isMissing = /find module 'onnxruntime-node'/.test((error as Error).message);
    throw new InputError("no-runtime", {
      problem: `An encoder needs the package onnxruntime-node, which ${isMissing ? "is not installed" : `does not load here (${(error as Error).message.split("\n")[0]})`}.`,
      fix: 'Install it beside Gleanery: "npm install --ignore-scripts onnxruntime-node", with -g if Gleanery was installed so.',
    });
  }
  const settings = {
    intraOpNumThreads: threads,
    interOpNumThreads: 1,
    logSeverityLevel: 3,
    extra: { session: { intra_op: { allow_spinning: "0" } } },
  };
  return async (graph) => {
    const session = await callNative(() => library.InferenceSession.create(graph, settings));
    return async (inputs) => {
      const tensors = Object.entries(inputs).map(([name, { values, shape }]) => [
        name,
        new library.Tensor("float32", values, shape),
      ]);
      return (await callNative(() => session.run(Object.fromEntries(tensors)))).output.data;
    };
  };
}

export function readerOf(file: string): ReadBytes {
  const descriptor = openSync(file, "r");
  return (offset, length) => {
    const bytes = new Uint8Array(length);
    if (readSync(descriptor, bytes, 0, length, offset) === length) return bytes;
    throw new InputError("damaged-file", { file, problem: "The file is cut short.", fix: "Get a whole copy of it." });
  };
}

function splitterOf(file: string): Split {
  const { Tokenizer }: typeof import("@huggingface/tokenizers") = require("@huggingface/tokenizers");
  const tokenizer = new Tokenizer(JSON.parse(readFileSync(file, "utf8")), {});
  return (text, withMarks) => tokenizer.encode(text, { add_special_tokens: withMarks }).ids;
}

function checkFolder(folder: string): string {
  const missing = ENCODER_FILES.filter((name) => !existsSync(join(folder, name)));
  if (missing.length === 0) return folder;
  throw new InputError("unknown-encoder", {
    problem: existsSync(folder)
      ? `The folder ${folder} has no ${missing.join(" and no ")}.`
      : `There is no encoder, and no folder, called "${folder}".`,
    fix: `Give ${option("encoder")} one of ${[...ENCODERS.keys()].join(", ")}; or a folder with ${ENCODER_FILES.join(", ")}.`,
  });
}

/**
 * An encoder of `ENCODERS`, which is fetched if it is not on this machine yet; or the one in a folder.
 *
 * @example
 * const encoder = await loadEncoder("all-MiniLM-L6-v2", "sentences");
 * (await encoder.sentences(["The ferry is late."])).columns // 384
 */
export async function loadEncoder(
  nameOrFolder: string,
  use: EncoderUse,
  { jobs, onDownload }: EncoderOptions = {},
): Promise<Encoder> {
  const published = ENCODERS.get(nameOrFolder);
  // Before a long download, and not after it.
  const runtime = loadRuntime(jobs ?? availableParallelism());
  const folder = published ? await fetchOnce(published, onDownload) : checkFolder(nameOrFolder);
  return parseAs("an encoder", folder, () => {
    const checkpoint = new Checkpoint(
      JSON.parse(readFileSync(join(folder, "config.json"), "utf8")),
      readerOf(join(folder, "model.safetensors")),
    );
    const layers = layersFor(use, checkpoint.layers);
    // Any training changes every weight, so one matrix tells two encoders apart.
    const weights = checkpoint.tensor(`${checkpoint.nameOf(Math.max(...layers) - 1, "attended")}.weight`);
    const digest = createHash("sha256").update(layers.join()).update(weights).digest("hex").slice(0, 16);
    const id = { name: basename(resolve(nameOrFolder)), digest };
    return new Encoder({
      id,
      checkpoint,
      layers,
      runtime,
      split: () => splitterOf(join(folder, "tokenizer.json")),
      cache: diskCache(digest),
    });
  });
}

/** The encoder that a model learned with: by its name, or from the folder that the user gives for it. */
export async function loadEncoderOf(
  id: EncoderId,
  use: EncoderUse,
  folder: string | undefined,
  options: EncoderOptions = {},
): Promise<Encoder> {
  const encoder =
    folder !== undefined || ENCODERS.has(id.name) ? await loadEncoder(folder ?? id.name, use, options) : undefined;
  if (encoder?.id.digest === id.digest) return encoder;
  throw new InputError("other-encoder", {
    problem: `The model learned with the encoder "${id.name}"${encoder ? `, and ${folder ?? "the published one"} has other weights` : ", from a folder"}.`,
    fix: `Name its folder with ${option("encoder")}, or learn the model again.`,
  });
}
