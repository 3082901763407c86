import { isUtf8 } from "node:buffer";
import { normalizeEncoding } from "@exodus/bytes/encoding-lite.js";
import { compile, type FormatCallback, type SelectorDefinition } from "html-to-text";
import { Parser } from "htmlparser2";
import { InputError } from "../../text/input-error.js";
import { decodeText, loadEncoding } from "../files/decode.js";
import { parseAs } from "../files/errors.js";
import { checkElementCount, FILE_LIMITS, tooLarge } from "../files/limits.js";
import type { Decoder } from "./source.js";

const ONE_LINE = { leadingLineBreaks: 1, trailingLineBreaks: 1 };
const APART = { leadingLineBreaks: 2, trailingLineBreaks: 2 };
const HEADINGS = ["h1", "h2", "h3", "h4", "h5", "h6"];

/** A row of short cells is one line, with tabs between them. A row that only lays out the page is its cells, in turn. */
const formatRow: FormatCallback = (row, walk, builder) => {
  const cells: string[] = [];
  const keep = (text: string): string => {
    cells.push(text.trim());
    return "";
  };
  builder.openBlock({ leadingLineBreaks: 1 });
  for (const cell of row.children.filter(({ type }) => type === "tag")) {
    builder.openBlock({ leadingLineBreaks: 0 });
    walk([cell], builder);
    builder.closeBlock({ trailingLineBreaks: 0, blockTransform: keep });
  }
  const text = cells.some((cell) => cell.includes("\n"))
    ? cells.filter(Boolean).join("\n")
    : cells.join("\t").trimEnd();
  builder.closeBlock({ trailingLineBreaks: 1, blockTransform: () => text });
};

/** The words as a reader sees them: no added marks, capitals or addresses of links, which could be taken for values. */
function selectors(paragraph: typeof ONE_LINE): SelectorDefinition[] {
  const as = (format: string, names: readonly string[], options: object = {}): SelectorDefinition[] =>
    names.map((selector) => ({ selector, format, options }));
  return [
    ...as("skip", [
      "head",
      "title",
      "img",
      "svg",
      "template",
      "noscript",
      "[hidden]",
      '[style*="display:none"]',
      '[style*="display: none"]',
    ]),
    ...as("inline", ["a"]),
    ...as("block", ["p", "blockquote", "ul", "ol", "table", "hr", ...HEADINGS], paragraph),
    // Word processors and Outlook write each line as a paragraph without margins.
    ...as(
      "block",
      [
        "li",
        "dt",
        "dd",
        "caption",
        "address",
        "figcaption",
        "td > p",
        "th > p",
        "p.MsoNormal",
        'p[style*="margin-bottom: 0"]',
      ],
      ONE_LINE,
    ),
    ...as("pre", ["pre"], ONE_LINE),
    ...as("row", ["tr"]),
  ];
}

const COMMON = {
  wordwrap: false,
  formatters: { row: formatRow },
  limits: { maxInputLength: Number.POSITIVE_INFINITY },
} as const;
const convertPage = compile({ ...COMMON, selectors: selectors(APART) });
const convertLines = compile({ ...COMMON, selectors: selectors(ONE_LINE), whitespaceCharacters: "\f" });

function checkNesting(html: string, file: string): void {
  let depth = 0;
  const onopentagname = (): void => {
    if (++depth <= FILE_LIMITS.nesting) return;
    const problem = `Elements are nested more than ${FILE_LIMITS.nesting} deep.`;
    throw new InputError("too-deep", { file, problem, fix: "Open it in a browser, and save it as text." });
  };
  new Parser({ onopentagname, onclosetag: () => depth-- }).end(html);
}

/** With `asLines`, each paragraph is one line and its spaces are kept, as in a word processor. */
export function htmlText(html: string, file: string, asLines = false): Promise<string> {
  // Pictures written into the page can be most of its size.
  const markup = html.replace(/;base64,[\w+/=]+/g, "");
  if (markup.length > FILE_LIMITS.markupBytes)
    throw tooLarge("The HTML", FILE_LIMITS.markupBytes, file, "Save it as text.");
  checkElementCount(markup, file);
  checkNesting(markup, file);
  return parseAs("HTML", file, () => {
    const text = (asLines ? convertLines : convertPage)(markup).replaceAll("\u00a0", " ");
    return `${text.replace(/^ $/gm, "").trimEnd()}\n`;
  });
}

export const decodeHtml: Decoder = async (bytes, id, options) => {
  const declared = isUtf8(bytes)
    ? undefined
    : /<meta[^>]+charset=["']?([\w-]+)/i.exec(decodeText(bytes.subarray(0, 2048)))?.[1];
  const encoding =
    options.encoding ??
    (declared && /^(?!utf|replacement)/.test(normalizeEncoding(declared) ?? "utf") ? declared : undefined);
  await loadEncoding(encoding);
  return { id, text: await htmlText(decodeText(bytes, encoding), id) };
};
