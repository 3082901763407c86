import * as z from "zod/mini";
import { formatStored, type StoredFormat, StoredJson } from "../../text/stored-json.js";
import { FIELD_TYPES } from "../names.js";

const PROJECT: StoredFormat = {
  format: "gleanery-project",
  version: 2,
  noun: "tagging project",
  madeBy: "gleanery tag",
};

const names = z.array(z.string().check(z.minLength(1)));
const topicRules = z.array(z.strictObject({ topic: z.string(), pattern: z.string() }));

export const fieldSettings = z.strictObject({
  type: z.optional(z.enum(FIELD_TYPES)),
  /** A document has at most one value of it. */
  single: z.optional(z.boolean()),
  /** It is a column of the line items. */
  item: z.optional(z.boolean()),
});
export type FieldSettings = z.infer<typeof fieldSettings>;

/** A file that was dropped on the page: what the user calls it, and what the project's `documents` folder does. */
export const droppedFile = z.strictObject({
  name: z.string().check(z.minLength(1), z.maxLength(2000)),
  file: z.string().check(z.regex(/^[0-9a-f]{24}(?:\.[a-z]+)?$/)),
});
export type DroppedFile = z.infer<typeof droppedFile>;

/** A random sample of the cells that passed, with the user's verdicts. `digest` is of all of those cells. */
const spotCheck = z.strictObject({
  day: z.string(),
  digest: z.string(),
  passed: z.int(),
  cells: z.array(
    z.strictObject({
      id: z.string(),
      label: z.string(),
      item: z.optional(z.int()),
      text: z.string(),
      isRight: z.optional(z.boolean()),
    }),
  ),
});
export type SpotCheck = z.infer<typeof spotCheck>;

/** Version 2 added the keys that are optional. */
const manifest = z.strictObject({
  /** In the order of their keys and columns. */
  fields: names,
  topics: names,
  /** Whether every document has one of the topics. */
  closed: z.boolean(),
  accepted: topicRules,
  rejected: topicRules,
  settings: z.optional(z.array(z.extend(fieldSettings, { field: z.string() }))),
  /** Whether fields and topics are learned with a pretrained encoder too. */
  meaning: z.optional(z.boolean()),
  spotCheck: z.optional(spotCheck),
  documents: z.optional(z.array(droppedFile)),
});

export type Manifest = z.infer<typeof manifest>;

export const EMPTY_MANIFEST: Manifest = { fields: [], topics: [], closed: false, accepted: [], rejected: [] };

export function parseManifest(json: string, file: string): Manifest {
  return new StoredJson(json, file, PROJECT).read(manifest);
}

export function formatManifest(contents: Manifest): string {
  return formatStored(PROJECT, contents);
}
