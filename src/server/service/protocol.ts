// What the service takes and gives: its limits, the parameters of a request, and its OpenAPI description.

import manifest from "../../../package.json" with { type: "json" };
import type { ReadOptions } from "../../formats/index.js";
import type { Plan } from "../../run/batch-work.js";
import { InputError } from "../../text/input-error.js";
import { quote } from "../../text/wording.js";

export interface ServiceLimits {
  /** Of one request's body, in megabytes. */
  readonly maxBody: number;
  /** How many requests may be under way at once, whether arriving, waiting or being worked on. */
  readonly backlog: number;
  /** How many seconds a thread may spend on one request. */
  readonly timeout: number;
}

/** What every thread is started with. */
export interface ServicePlan extends Plan {
  /** Of a task that gives rows, and not text. */
  readonly columns?: readonly string[];
}

/** A request, as a thread gets it. */
export interface Job {
  /** Stands for a file's path: it is the document's id, and its ending picks the format. */
  readonly name: string;
  readonly body: Uint8Array;
  readonly reading: ReadOptions;
}

export interface Answer {
  readonly status: number;
  readonly body: Uint8Array | string;
  /** Whether the body is JSON Lines, and not one object. */
  readonly isLines?: boolean;
  /** What the command would have said of the body, though it could be read. */
  readonly warning?: string;
  /** For the log, where the fault is ours. */
  readonly trace?: string;
}

export function refusal(status: number, code: string, message: string): Answer {
  return { status, body: `${JSON.stringify({ error: { code, message } })}\n` };
}

/** A message may quote a document, so only the kind of the error and its stack go to the log. */
export function ownFault(error: unknown): Answer {
  const { name = "Error", message = "", stack = "", code = "" } = error as NodeJS.ErrnoException;
  const frames = stack.slice(stack.indexOf(message) + message.length).match(/^ +at .*/gm) ?? [];
  const answer = refusal(
    500,
    "internal",
    "Gleanery failed on this request, through a fault of its own or for lack of memory.",
  );
  return { ...answer, trace: [`${name} ${code}`.trim(), ...frames].join("\n") };
}

const FORMAT_OF_TYPE = new Map([
  ["application/json", "json"],
  ["application/x-ndjson", "jsonl"],
  ["application/jsonl", "jsonl"],
  ["text/plain", "text"],
  ["text/csv", "csv"],
  ["text/tab-separated-values", "tsv"],
  ["text/html", "html"],
  ["message/rfc822", "eml"],
  ["application/mbox", "mbox"],
  ["application/pdf", "pdf"],
]);

/** All but `name` are the library's reading options. */
const PARAMETERS = {
  name: "The file's name. It is the document's id, and its ending picks the format.",
  from: "The format, whatever the name and the Content-Type.",
  encoding: "Of text that is not UTF-8, UTF-16 or Windows-1252.",
  textColumn: "The column or key that holds a record's text.",
  idColumn: "The column or key that holds a record's id.",
  sheet: "The sheet to read, in a workbook of several.",
  lines: "`true` makes each line a document.",
  split: "Cuts the file into documents at `blank` lines, at `pages`, or at a line with this text.",
};

/** What a request's query and Content-Type say of its body. `typed` is the format if the name gives none. */
export function describeBody(query: string, contentType = ""): { name?: string; typed?: string; reading: ReadOptions } {
  const typed = FORMAT_OF_TYPE.get(contentType.split(";")[0]!.trim().toLowerCase());
  const charset = /;\s*charset="?([\w-]+)/i.exec(contentType)?.[1];
  const given: Record<string, string | boolean> = charset ? { encoding: charset } : {};
  for (const [key, value] of query ? new URLSearchParams(query) : []) {
    if (!Object.hasOwn(PARAMETERS, key)) {
      const fix = `Use only ${Object.keys(PARAMETERS).join(", ")}.`;
      throw new InputError("unknown-parameter", { problem: `There is no parameter called ${quote(key)}.`, fix });
    }
    given[key] = key === "lines" ? !/^(?:false|0)$/i.test(value) : value;
  }
  const { name, ...reading } = given;
  return { name: name ? String(name) : undefined, typed, reading };
}

const text = { type: "string" };
const textOrNull = { type: ["string", "null"] };
const share = { type: "number", minimum: 0, maximum: 1 };

function object(properties: object, required: readonly string[] = Object.keys(properties)): object {
  return { type: "object", properties, required };
}

function spansSchema(fields: readonly string[]): object {
  const offset = { type: "integer", description: "In Unicode code points, from 0." };
  const span = { start: offset, end: offset, label: { type: "string", enum: fields }, text, confidence: share };
  const edge = { type: "number" };
  const box = object({ left: edge, top: edge, right: edge, bottom: edge });
  const item = { type: "integer", description: "The line item, from 0." };
  const check = { type: "array", items: object({ field: text, item, reason: text }, ["field", "reason"]) };
  const more = { page: { type: "integer" }, box, item, normalised: {}, currency: text };
  const spans = { type: "array", items: object({ ...span, ...more }, Object.keys(span)) };
  return object({ id: text, spans, check, text, problem: text }, ["id", "spans"]);
}

/** @param shape The fields of spans, or the keys of rows. */
export function openApi(
  shape: { fields: readonly string[] } | { columns: readonly string[] },
  limits: ServiceLimits,
): object {
  const known: Record<string, object> = {
    id: text,
    topic: textOrNull,
    topics: { type: "array", items: text },
    rule: textOrNull,
  };
  const result =
    "fields" in shape
      ? spansSchema(shape.fields)
      : object(Object.fromEntries(shape.columns.map((column) => [column, known[column] ?? {}])), ["id"]);
  const named = (name: string): object => ({ $ref: `#/components/schemas/${name}` });
  const json = (description: string, schema: object, more: object = {}): object => ({
    description,
    content: { "application/json": { schema }, ...more },
  });
  const refused = (description: string): object => json(description, named("Refusal"));
  const file = { type: "string", contentMediaType: "application/octet-stream" };
  const record = object({ text, id: text }, ["text"]);
  return {
    openapi: "3.1.0",
    info: { title: "Gleanery", description: manifest.description, version: manifest.version },
    security: [{ token: [] }],
    paths: {
      "/extract": {
        post: {
          operationId: "extract",
          summary: "Apply the model to a file or to some texts.",
          parameters: Object.entries(PARAMETERS).map(([name, description]) => ({
            name,
            in: "query",
            description,
            schema: text,
          })),
          requestBody: {
            required: true,
            content: {
              "application/json": { schema: { oneOf: [record, { type: "array", items: record }] } },
              "multipart/form-data": { schema: object({ file }) },
              "*/*": { schema: file },
            },
          },
          responses: {
            200: json("One object, or a line for each of several.", named("Result"), {
              "application/x-ndjson": { schema: named("Result") },
            }),
            400: refused("The request is not understood."),
            401: refused("The token is missing or wrong."),
            413: refused(`The body is larger than ${limits.maxBody} MB.`),
            422: refused("Nothing in the body could be read."),
            500: refused("A fault of the service's own."),
            503: refused(`The backlog of ${limits.backlog} requests is full. Try again after Retry-After.`),
            504: refused(`The work took longer than ${limits.timeout} seconds, and was given up.`),
          },
        },
      },
      "/health": {
        get: {
          operationId: "health",
          summary: "Whether the service is up.",
          security: [],
          responses: { 200: json("It is.", object({ status: { const: "ok" } })) },
        },
      },
    },
    components: {
      securitySchemes: { token: { type: "http", scheme: "bearer" } },
      schemas: { Result: result, Refusal: object({ error: object({ code: text, message: text }) }) },
    },
  };
}
