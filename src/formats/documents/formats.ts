import { InputError } from "../../text/input-error.js";
import { FILE_LIMITS } from "../files/limits.js";
import { endingOf } from "../files/list.js";
import { TABLE_ENDINGS, type TableFormat } from "../tables/read.js";
import { cutJson, cutJsonLines } from "./json.js";
import type { Identify } from "./mail.js";
import { cutTable } from "./records.js";
import { type Cutter, type Decoder, PICTURE_START } from "./source.js";
import { cutText, decodePlainText } from "./text.js";

export interface DocumentFormat {
  readonly endings: readonly string[];
  /** For a file of many documents. Without it, the whole file goes to `decode`. */
  readonly cut?: () => Promise<Cutter>;
  /** The most bytes that such a whole file may have, if fewer than usual. */
  readonly limit?: number;
  /** Its documents have pages and boxes. */
  readonly hasPages?: true;
  /** The costly work on one document, which any thread can do. */
  readonly decode?: () => Promise<Decoder>;
}

function tableFormat(format: TableFormat): DocumentFormat {
  return { endings: TABLE_ENDINGS[format], cut: async () => cutTable(format) };
}

/** Every format that documents come in. Each loads its library when first used. */
export const DOCUMENT_FORMATS: ReadonlyMap<string, DocumentFormat> = new Map<string, DocumentFormat>([
  ["text", { endings: ["txt", "md"], cut: async () => cutText, decode: async () => decodePlainText }],
  ["jsonl", { endings: ["jsonl", "ndjson"], cut: async () => cutJsonLines }],
  ["json", { endings: ["json"], cut: async () => cutJson }],
  ["csv", tableFormat("csv")],
  ["tsv", tableFormat("tsv")],
  ["xlsx", tableFormat("xlsx")],
  ["parquet", tableFormat("parquet")],
  ["pdf", { endings: ["pdf"], hasPages: true, decode: async () => (await import("../pages/pdf.js")).decodePdf }],
  [
    "picture",
    {
      endings: ["jpg", "jpeg", "png", "tif", "tiff", "webp", "gif"],
      hasPages: true,
      decode: async () => (await import("../pages/pdf.js")).decodePicture,
    },
  ],
  ["hocr", { endings: ["hocr"], hasPages: true, decode: async () => (await import("../pages/hocr.js")).decodeHocr }],
  ["docx", { endings: ["docx", "docm", "dotx"], decode: async () => (await import("./word.js")).decodeWord }],
  [
    "html",
    {
      endings: ["html", "htm", "xhtml"],
      limit: FILE_LIMITS.documentBytes,
      decode: async () => (await import("./html.js")).decodeHtml,
    },
  ],
  [
    "eml",
    {
      endings: ["eml", "mht", "mhtml"],
      limit: FILE_LIMITS.documentBytes,
      decode: async () => (await import("./mail.js")).mailDecoder(identify),
    },
  ],
  ["mbox", { endings: ["mbox", "mbx"], cut: async () => (await import("./mbox.js")).cutMbox }],
  ["conllu", { endings: ["conllu"], cut: async () => (await import("./conllu.js")).cutConllu }],
]);

export function formatByEnding(path: string): string | undefined {
  const ending = endingOf(path);
  for (const [name, { endings }] of DOCUMENT_FORMATS) if (endings.includes(ending)) return name;
  return undefined;
}

/** How each binary format starts. An Office file is a zip, whose parts are named in the clear. */
const SIGNATURES: readonly (readonly [format: string, start: RegExp])[] = [
  ["pdf", /^%PDF-/],
  ["picture", PICTURE_START],
  ["parquet", /^PAR1[^\s -\xff]/],
  ["xlsx", /^PK[^\s -\xff].*xl\/work/s],
  ["docx", /^PK[^\s -\xff].*word\/(?:document|_rels)/s],
];

export function formatBySignature(head: Buffer): string | undefined {
  const start = head.toString("latin1");
  return SIGNATURES.find(([, signature]) => signature.test(start))?.[0];
}

const identify: Identify = (name, head, stated) => {
  const format = formatBySignature(head) ?? formatByEnding(name) ?? stated;
  return { format, decode: DOCUMENT_FORMATS.get(format ?? "")?.decode };
};

export function unknownFormat(name: string, option: string, known: Iterable<string>): InputError {
  return new InputError("unknown-format", {
    problem: `There is no format called "${name}" here.`,
    fix: `Give ${option} one of ${[...known].join(", ")}.`,
  });
}
