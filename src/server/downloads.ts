import { shortenedFields } from "../fields/checks/profile.js";
import { formatModel } from "../fields/model-file.js";
import { resultBytes, resultLayout } from "../formats/index.js";
import { InputError } from "../text/input-error.js";
import { type EventQuery, eventsFile, topicsFile } from "./actions/topics.js";
import type { Session } from "./session.js";

const FORMATS = ["csv", "xlsx", "jsonl"] as const;
type Format = (typeof FORMATS)[number];

/** Waits for the full model, so that the same tags always give the same file. */
async function whenComplete(session: Session): Promise<void> {
  await session.complete();
  if (!session.problem) return;
  throw new InputError("table-not-right", { problem: "The table is not ready to download.", fix: session.problem });
}

async function tableFile(session: Session, to: Format): Promise<Uint8Array> {
  await whenComplete(session);
  const { collection, table, overlay, folder } = session;
  const rows = collection.documents.map((_, index) => table.row(index, overlay)!);
  const settings = folder.contents.manifest.settings?.filter(({ field }) => overlay.columns.includes(field)) ?? [];
  const { model } = session.learner;
  const options = {
    to,
    rows: to === "csv" && overlay.itemColumns.length > 0 ? ("records" as const) : undefined,
    single: session.single,
    types: settings.flatMap(({ field, type }) => (type ? [[field, type] as const] : [])),
  };
  const layout = await resultLayout(overlay.columns, options, {
    model,
    shortened: shortenedFields(model),
    repeated: model?.repeatedFields,
  });
  return resultBytes(
    collection.documents,
    rows.map(({ values }) => values),
    layout,
    rows.map(({ checks }) => checks),
  );
}

async function modelFile(session: Session): Promise<Uint8Array> {
  await whenComplete(session);
  if (session.learner.model) return Buffer.from(formatModel(session.learner.model));
  throw new InputError("no-tags", { problem: "There is no model yet.", fix: "Tag a few values first." });
}

type Maker = (session: Session, query: EventQuery) => Promise<Uint8Array>;

/** Each file that the page offers, by name. */
export const DOWNLOADS = new Map<string, Maker>([
  ["model.json", modelFile],
  ...FORMATS.flatMap((format): [string, Maker][] => [
    [`table.${format}`, (session) => tableFile(session, format)],
    [`events.${format}`, (session, query) => eventsFile(session, format, query)],
    [`topics.${format}`, (session) => topicsFile(session, format)],
  ]),
]);
