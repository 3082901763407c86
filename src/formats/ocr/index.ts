// Gets a file's pages read by OCR: from the cache, or on as many cores as are free.

import { createHash } from "node:crypto";
import { createRequire } from "node:module";
import { availableParallelism } from "node:os";
import { BroadcastChannel } from "node:worker_threads";
import type { Piscina } from "piscina";
import { packageFile } from "../../package-file.js";
import { InputError } from "../../text/input-error.js";
import { OCR_PROGRESS, type ReadOptions } from "../documents/source.js";
import { ResultCache } from "../files/cache.js";
import { FILE_LIMITS, tooSlow } from "../files/limits.js";
import type { OcrJob, OcrPage, OcrReply } from "./recognise.js";
import { languageFiles } from "./tesseract.js";

/** Raised with any change to what OCR gives, so that older results are not used. */
const VERSION = 2;
const CACHE_MEGABYTES = 200;
/** A thread holds some 150 MB, and takes a third of a second to start again. */
const IDLE_MS = 3000;

export function ocrCacheLimit(): number {
  const stated = Number.parseFloat(process.env.GLEANERY_OCR_CACHE_MB ?? "");
  return 1024 * 1024 * (stated >= 0 ? stated : CACHE_MEGABYTES);
}

let cache: ResultCache<OcrPage> | undefined;
let pool: Piscina<OcrJob, OcrReply> | undefined;
/** The pages that this thread is having read, and those that wait for a core. */
let running = 0;
const waiting: (() => boolean)[] = [];
const OWN_LOAD = new Int32Array(1);

function announce(change: { found?: number; done?: number }): void {
  const channel = new BroadcastChannel(OCR_PROGRESS);
  channel.postMessage(change);
  channel.close();
}

/** Every thread that reads documents may have one page read at a time, and more while the run has cores to spare. */
async function onFreeCore<T>(options: ReadOptions, work: () => Promise<T>): Promise<T> {
  const { jobs = availableParallelism(), ocrLoad = OWN_LOAD } = options;
  const startWaiting = (): void => {
    while (waiting[0]?.()) waiting.shift();
  };
  announce({ found: 1 });
  await new Promise<void>((start) => {
    waiting.push(() => {
      if (running > 0 && Atomics.load(ocrLoad, 0) >= jobs) return false;
      running++;
      Atomics.add(ocrLoad, 0, 1);
      start();
      return true;
    });
    startWaiting();
  });
  try {
    return await work();
  } finally {
    running--;
    Atomics.sub(ocrLoad, 0, 1);
    announce({ done: 1 });
    startWaiting();
  }
}

async function inThread(job: OcrJob): Promise<OcrPage> {
  const library: typeof import("piscina") = createRequire(import.meta.url)("piscina");
  const filename = packageFile("dist/ocr-thread.js");
  // `onFreeCore` bounds the threads.
  pool ??= new library.Piscina({
    filename,
    minThreads: 0,
    maxThreads: 1024,
    idleTimeout: IDLE_MS,
    recordTiming: false,
  });
  const signal = AbortSignal.timeout(1000 * FILE_LIMITS.ocrSeconds);
  const reply = await pool.run(job, { signal }).catch((error: unknown) => {
    if (!signal.aborted) throw error;
    throw tooSlow("OCR", FILE_LIMITS.ocrSeconds, job.id, "Scan it again, or leave that page out.");
  });
  if ("fault" in reply) throw new InputError(reply.code, reply.fault);
  return reply;
}

/**
 * Gives a function that reads a page, counted from 0, of a PDF or a picture.
 *
 * @param password That of a locked PDF, whose text is never written to the cache.
 */
export function ocrReader(
  bytes: Uint8Array,
  id: string,
  options: ReadOptions,
  password?: string,
): (index: number) => Promise<OcrPage> {
  const { ocrLanguage: languages = "eng" } = options;
  languageFiles(languages);
  const content = createHash("sha256").update(bytes).digest("hex");
  cache ??= new ResultCache("ocr", ocrCacheLimit());
  const store = password === undefined ? cache : undefined;
  return async (index) => {
    const key = [VERSION, languages, content, index].join(" ");
    const known = store?.get(key);
    if (known) return known;
    const page = await onFreeCore(options, () => inThread({ id, bytes, index, password, languages }));
    store?.set(key, page);
    return page;
  };
}
