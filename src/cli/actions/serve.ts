import { randomBytes } from "node:crypto";
import { parseModel } from "../../fields/model-file.js";
import { readTextFile } from "../../formats/index.js";
import { resultColumns } from "../../formats/results/rows.js";
import { readingPart } from "../../run/corpus.js";
import { type ExtractFilesOptions, extractSetup } from "../../run/extract-files.js";
import { loadRules } from "../../run/model-files.js";
import { encoderFor } from "../../run/tasks/topics.js";
import { openApi, type ServicePlan } from "../../server/service/protocol.js";
import { Service, type ServiceOptions } from "../../server/service/service.js";
import { InputError } from "../../text/input-error.js";
import { storedFormatOf } from "../../text/stored-json.js";
import { counted } from "../../text/wording.js";
import { parseTopicModel, TOPIC_MODEL } from "../../topics/model-file.js";
import { DATE_COLUMNS, EVENT_COLUMNS, LABEL_COLUMNS } from "../../topics/tables.js";
import type { ExtractorCall } from "../options.js";
import { encoderReports, note, progress, stopOnSignal, warn } from "../report.js";

export interface ServeCall
  extends ExtractorCall,
    Omit<ExtractFilesOptions, "rules">,
    Omit<ServiceOptions, "token" | "description"> {
  readonly events?: boolean;
}

interface Served {
  readonly plan: ServicePlan;
  readonly shape: Parameters<typeof openApi>[0];
}

function refuseIdle(flags: Record<string, unknown>, kind: string): void {
  const idle = Object.keys(flags).find((flag) => flags[flag] !== undefined);
  if (idle) throw new InputError("idle-option", { problem: `${idle} is for a ${kind} model.`, fix: "Leave it out." });
}

async function servedFields(json: string | undefined, call: ServeCall): Promise<Served> {
  refuseIdle({ "--events": call.events }, "topic");
  const model = json === undefined ? undefined : parseModel(json, call.model);
  const rules = call.rules === undefined ? undefined : await loadRules(call.rules);
  const setup = await extractSetup(model, [], { ...call, rules, ...encoderReports(), to: "jsonl", onWarning: warn });
  // Any request may bring a PDF.
  const layout = { ...setup.layout, hasPages: true };
  const reading = readingPart({ ...call, removeTags: model?.tagNames, namesFlags: false });
  return {
    plan: { task: "extract", setup: { ...setup, layout }, reading },
    shape: layout.rows === "documents" ? { fields: layout.fields } : { columns: resultColumns(layout, true) },
  };
}

async function servedTopics(json: string, call: ServeCall): Promise<Served> {
  const { rules, minConfidence, types, single, withText, events } = call;
  const rows = call.rows === "documents" ? undefined : call.rows;
  refuseIdle(
    {
      "--rules": rules,
      "--min-confidence": minConfidence,
      "--types": types,
      "--single": single,
      "--with-text": withText,
      "--rows": rows,
    },
    "field",
  );
  const model = parseTopicModel(json, call.model);
  const setup = { model, topics: model.topics, encoder: call.encoder };
  // Here, so that an encoder is fetched once, and not by each thread.
  await encoderFor(setup, progress("Fetching the encoder"));
  const columns = events ? EVENT_COLUMNS : LABEL_COLUMNS;
  const reading = readingPart({ ...call, keepColumns: events ? DATE_COLUMNS : undefined, namesFlags: false });
  return {
    plan: { task: events ? "events" : "label", setup, reading, columns },
    shape: { columns },
  };
}

export async function serve(call: ServeCall): Promise<void> {
  const json = call.model === undefined ? undefined : await readTextFile(call.model);
  const isTopics = json !== undefined && storedFormatOf(json) === TOPIC_MODEL.format;
  const { plan, shape } = await (isTopics ? servedTopics(json, call) : servedFields(json, call));
  const given = process.env.GLEANERY_TOKEN?.trim();
  const token = given || randomBytes(24).toString("base64url");
  const service = await Service.start(plan, { ...call, token, description: openApi(shape, call), onWarning: warn });
  stopOnSignal("Finishing the requests under way.", () => service.close());
  if (!given) note(`GLEANERY_TOKEN is not set, so the token for this run is: ${token}`);
  if (!/^http:\/\/(?:127\.|\[::1\])/.test(service.address))
    warn("Other machines can reach this, and HTTP hides neither the token nor the documents. Put TLS in front of it.");
  note(`Serving POST /extract on ${counted(service.threads, "thread")}. Stop with Ctrl-C.`);
  process.stdout.write(`${service.address}\n`);
}
