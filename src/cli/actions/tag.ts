import { servePage } from "../../server/app.js";
import { openSession, type SessionOptions } from "../../server/open-session.js";
import { counted } from "../../text/wording.js";
import { note, progress, warn } from "../report.js";

export interface TagCall extends SessionOptions {
  readonly port?: number;
}

export async function tag(inputs: readonly string[], call: TagCall): Promise<void> {
  const session = await openSession(inputs, { ...call, onWarning: warn, onReading: progress("Reading") });
  const address = await servePage(session, call.port);
  const { documents } = session.collection;
  const unread = documents.filter(({ problem }) => problem !== undefined).length;
  if (unread > 0) warn(`${counted(unread, "document")} could not be read in full. The Table view says which, and why.`);
  note(`Open this address to tag ${counted(documents.length, "document")}:`);
  process.stdout.write(`${address}\n`);
  note(`Your work is saved in ${call.project} as you go. Ctrl-C stops the server.`);
}
