/** The entry point of a background thread: runs a job, and stops it when the server no longer wants it. */

import type { MessagePort } from "node:worker_threads";
import { workerData } from "piscina";
import type { SourceDocument } from "../../formats/index.js";
import { countNativeCallsIn } from "../../run/native-calls.js";
import { InputError } from "../../text/input-error.js";
import * as jobs from "./jobs.js";

export interface ThreadData {
  readonly round: Int32Array;
  readonly nativeCalls: Int32Array;
}

export interface Order {
  readonly name: keyof typeof jobs;
  readonly input: unknown;
  /** For this job and the later ones, if they are others than before. */
  readonly documents: readonly SourceDocument[] | undefined;
  readonly round: number;
  /** For interim results. */
  readonly port: MessagePort;
}

export interface Outcome {
  readonly result?: unknown;
  /** An error loses its class on the way between threads. */
  readonly refusal?: Pick<InputError, "code" | "fault">;
}

class Unwanted extends Error {}

let documents: readonly SourceDocument[] = [];

export default async function work({ name, input, round, port, ...order }: Order): Promise<Outcome> {
  documents = order.documents ?? documents;
  const data: ThreadData = workerData;
  countNativeCallsIn(data.nativeCalls);
  const checkWanted = (): void => {
    if (Atomics.load(data.round, 0) !== round) throw new Unwanted();
  };
  const sendInterim = (result: unknown): void => port.postMessage(result);
  try {
    checkWanted();
    const job = new Map(Object.entries(jobs)).get(name)!;
    return { result: await job(input as never, { documents, checkWanted, sendInterim }) };
  } catch (error) {
    if (error instanceof Unwanted) return {};
    if (error instanceof InputError) return { refusal: { code: error.code, fault: error.fault } };
    throw error;
  }
}
