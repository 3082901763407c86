// The names that users see and type. This file imports nothing, so that `--help` can list them at no cost.

export const OUTPUT_FORMATS = ["table", "csv", "tsv", "xlsx", "jsonl"] as const;
export type OutputFormat = (typeof OUTPUT_FORMATS)[number];

export const ROW_KINDS = ["documents", "values", "records"] as const;
export type RowKind = (typeof ROW_KINDS)[number];

export const FIELD_TYPES = ["number", "money", "date", "time", "duration"] as const;
export type FieldType = (typeof FIELD_TYPES)[number];

export const OFFSET_UNITS = ["code-points", "utf-16", "graphemes"] as const;
export type OffsetUnit = (typeof OFFSET_UNITS)[number];

export const ANNOTATION_FORMATS = ["jsonl", "inline", "doccano", "label-studio", "brat", "conll"] as const;
export type AnnotationFormat = (typeof ANNOTATION_FORMATS)[number];

export const CONTEXT_SHEET = "Values in context";
/** The sheets of a workbook with line items. */
export const DOCUMENTS_SHEET = "Documents";
export const ITEMS_SHEET = "Items";

export const PARSE_FORMATS = ["jsonl", "conllu"] as const;
export type ParseFormat = (typeof PARSE_FORMATS)[number];
