import { servePage } from "../../server/app.js";
import { openSession, type SessionOptions } from "../../server/open-session.js";
import { counted } from "../../text/wording.js";
import { note, progress, warn } from "../report.js";

export interface TagCall extends SessionOptions {
  readonly port?: number;
  readonly open: boolean;
}

export async function tag(inputs: readonly string[], call: TagCall): Promise<void> {
  const session = await openSession(inputs, { ...call, onWarning: warn, onReading: progress("Reading") });
  const { address, once } = await servePage(session, call.port);
  const { documents, progress: reading } = session.intake;
  const count = reading ? counted(reading.total, "file") : counted(documents.length, "document");
  note(
    reading || documents.length > 0
      ? `Open this address to tag ${count}:`
      : "Open this address, and drop your documents on the page:",
  );
  process.stdout.write(`${address}\n`);
  note(`Your work is saved in ${call.project} as you go. Ctrl-C stops the server.`);
  // Where no browser starts, the address above is all that is needed.
  if (inputs.length === 0 && call.open) await (await import("open")).default(once).catch(() => {});
  await session.intake.idle();
  const unread = documents.filter(({ problem }) => problem !== undefined).length;
  if (unread > 0) warn(`${counted(unread, "document")} could not be read in full. The Table view says which, and why.`);
}
