import { shownAddress } from "../../run/queue/connection.js";
import { startWorker, type WorkerOptions } from "../../run/queue/worker.js";
import { counted } from "../../text/wording.js";
import { note, stopOnSignal } from "../report.js";

export async function worker({ queue, jobs }: WorkerOptions & { readonly queue: string }): Promise<void> {
  // Not through `warn`, which says each thing once: a worker runs for days, and each failure counts.
  const running = await startWorker(queue, { jobs, onWarning: (message) => note(`warning: ${message}`) });
  stopOnSignal("Finishing the batches in hand.", running.close);
  note(`Working for ${shownAddress(queue)} on ${counted(running.threads, "thread")}. Stop with Ctrl-C.`);
}
