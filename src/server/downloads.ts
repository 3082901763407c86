import { resultBytes, resultLayout } from "../formats/index.js";
import { InputError } from "../text/input-error.js";
import { type EventQuery, eventsFile, topicsFile } from "./actions/topics.js";
import type { Session } from "./session.js";

const FORMATS = ["csv", "xlsx", "jsonl"] as const;
type Format = (typeof FORMATS)[number];

/** Waits for the full model, so that the same tags always give the same file. */
async function tableFile(session: Session, to: Format): Promise<Uint8Array> {
  await session.catchUp();
  if (session.problem) {
    throw new InputError("table-not-right", { problem: "The table is not ready to download.", fix: session.problem });
  }
  await session.table.fill(session.applier.find);
  const { collection, table, overlay } = session;
  const values = collection.documents.map((_, index) => table.values(index, overlay)!);
  return resultBytes(collection.documents, values, await resultLayout(overlay.columns, { to, check: false }));
}

const MAKERS = { table: tableFile, events: eventsFile, topics: topicsFile };

/** Each file that the page offers, by name. */
export const DOWNLOADS = new Map<string, (session: Session, query: EventQuery) => Promise<Uint8Array>>(
  Object.entries(MAKERS).flatMap(([name, make]) =>
    FORMATS.map((format) => [
      `${name}.${format}`,
      // Watching misses changes on a network drive, or in a folder that has been replaced.
      (session: Session, query: EventQuery) => session.folder.refresh().then(() => make(session, format, query)),
    ]),
  ),
);
