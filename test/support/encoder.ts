import { createRequire } from "node:module";
import { ENCODERS } from "../../src/encoder/catalogue.js";
import { fetchOnce } from "../../src/run/encoder/hub.js";
import { InputError } from "../../src/text/input-error.js";

function isInstalled(name: string) {
  try {
    return Boolean(createRequire(import.meta.url).resolve(name));
  } catch {
    return false;
  }
}

export const HAS_RUNTIME = isInstalled("onnxruntime-node");
export const SMALL_ENCODER = "all-MiniLM-L6-v2";

/** The folder of the smallest real encoder; nothing where it can't be run, or the hub can't be reached. */
export async function realEncoder() {
  if (!HAS_RUNTIME) return undefined;
  return fetchOnce(ENCODERS.get(SMALL_ENCODER)!).catch((error) => {
    if (error instanceof InputError && !error.message.includes("digest")) return undefined;
    throw error;
  });
}
