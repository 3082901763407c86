import { shownAddress } from "../../run/queue/connection.js";
import { startWorker, type WorkerOptions } from "../../run/queue/worker.js";
import { counted } from "../../text/wording.js";
import { note, warn } from "../report.js";

export async function worker({ queue, jobs }: WorkerOptions & { readonly queue: string }): Promise<void> {
  const running = await startWorker(queue, { jobs, onWarning: warn });
  // The first signal lets the batches in hand finish. With no listener left, a second ends the process.
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.removeAllListeners(signal).once(signal, async () => {
      note("Finishing the batches in hand.");
      await running.close();
      process.exit(0);
    });
  }
  note(`Working for ${shownAddress(queue)} on ${counted(running.threads, "thread")}. Stop with Ctrl-C.`);
}
