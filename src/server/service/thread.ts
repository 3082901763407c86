// The entry of each thread of the service: a request's body in, the bytes that `extract` would write out.

import { parentPort, workerData } from "node:worker_threads";
import { type ResultChunk, type Row, readBatches } from "../../formats/index.js";
import { chunkBytes } from "../../formats/results/whole.js";
import { textFormat } from "../../formats/tables/write.js";
import { batchWork, joinResults, type PartResult, resultOf } from "../../run/batch-work.js";
import { countNativeCallsIn } from "../../run/native-calls.js";
import type { ExtractSetup } from "../../run/tasks/extract.js";
import { InputError } from "../../text/input-error.js";
import { type Answer, type Job, ownFault, refusal, type ServicePlan } from "./protocol.js";

countNativeCallsIn(workerData.nativeCalls);
const plan: ServicePlan = workerData.plan;
const work = batchWork(plan);
const rowFormat = plan.columns && (await textFormat("jsonl", plan.columns));

async function bytesOf(chunk: unknown): Promise<Uint8Array> {
  if (rowFormat) return Buffer.from(rowFormat.format(chunk as Row[]));
  return chunkBytes(chunk as ResultChunk, (plan.setup as ExtractSetup).layout);
}

async function answer({ name, body, reading: asked }: Job): Promise<Answer> {
  const reading = { ...plan.reading, ...asked };
  const file = { path: name, size: 0, content: Buffer.from(body.buffer, body.byteOffset, body.length) };
  const results: PartResult[] = [];
  for await (const batch of readBatches([file], reading)) results.push(resultOf(await work(batch, reading)));
  if (results.length === 0) return { status: 200, body: "", isLines: true };
  const { chunk, documents, problems, warnings } = results.length === 1 ? results[0]! : joinResults(results);
  // A topic's row has no place for a problem, so there any one refuses the request.
  const unread = problems.filter(({ unreadable }) => unreadable);
  if (unread.length > 0 && (unread.length === documents || rowFormat))
    return refusal(422, "unreadable", `${unread[0]!.id === "-" ? "" : `${unread[0]!.id}: `}${unread[0]!.message}`);
  const bytes = await bytesOf(chunk);
  const warning = [...warnings, ...(rowFormat ? problems.map(({ id, message }) => `${id}: ${message}`) : [])].join(" ");
  return { status: 200, warning, body: bytes, isLines: bytes.length === 0 || bytes.indexOf(0x0a) < bytes.length - 1 };
}

function failure(error: unknown): Answer {
  return error instanceof InputError ? refusal(400, error.code, error.message) : ownFault(error);
}

// The first answer says whether the thread is ready: it has compiled the model, and loaded what that needs.
const reply = async (job: Job): Promise<void> => parentPort!.postMessage(await answer(job).catch(failure));
await reply({ name: "-", body: Buffer.from("Ready to start."), reading: { from: "text" } });
parentPort!.on("message", reply);
