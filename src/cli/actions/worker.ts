import { shownAddress } from "../../run/queue/connection.js";
import { startWorker, type WorkerOptions } from "../../run/queue/worker.js";
import { counted } from "../../text/wording.js";
import { note, stopOnSignal, warn } from "../report.js";

export async function worker({ queue, jobs }: WorkerOptions & { readonly queue: string }): Promise<void> {
  const running = await startWorker(queue, { jobs, onWarning: warn });
  stopOnSignal("Finishing the batches in hand.", running.close);
  note(`Working for ${shownAddress(queue)} on ${counted(running.threads, "thread")}. Stop with Ctrl-C.`);
}
