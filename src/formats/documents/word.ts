import mammoth from "mammoth";
import { InputError } from "../../text/input-error.js";
import { decodeText } from "../files/decode.js";
import { parseAs } from "../files/errors.js";
import { checkElementCount, FILE_LIMITS } from "../files/limits.js";
import { unzip } from "../files/zip.js";
import { htmlText } from "./html.js";
import type { Decoder } from "./source.js";

const FORMAT = "a Word document";

/** Parts that hold none of the text, and in a short file most of the XML. */
const WITHOUT_TEXT =
  /^(?:\[|docProps|customXml|word\/(?:styles|numbering|settings|webSettings|fontTable|theme|comments|charts|diagrams|glossary))/;

function holdsText(name: string): boolean {
  return /\.(?:xml|rels)$/.test(name) && !WITHOUT_TEXT.test(name);
}

/** What the library would drop, or keep though a reader does not see it, and the plainer markup to put in its place. */
const PLAINER: readonly (readonly [markup: RegExp, plainer: string])[] = [
  [/<w:(?:br|cr)\b[^<>]*\/>/g, "<w:br/>"],
  [/<w:(?:ptab [^<>]*|tab )\/>/g, "<w:tab/>"],
  [/<w:noBreakHyphen ?\/>/g, "<w:t>-</w:t>"],
  [/<\/?w:(?:fldSimple|dir|bdo|softHyphen)\b[^<>]*>/g, ""],
  // A run of hidden text.
  [/(<w:vanish ?\/>(?:<w:[^<>]*\/>){0,30}<\/w:rPr>)<w:t(?: [^<>]*)?>[^<]*<\/w:t>/g, "$1"],
];

function plainer(xml: string): string {
  return PLAINER.reduce((text, [markup, plain]) => text.replace(markup, plain), xml);
}

/** Only the words are wanted, and reading the maps of styles would take a third of a short file's time. */
const OPTIONS = {
  includeDefaultStyleMap: false,
  includeEmbeddedStyleMap: false,
  ignoreEmptyParagraphs: false,
  convertImage: mammoth.images.imgElement(async () => ({ src: "" })),
};

/** The page's headers or footers as HTML. The library leaves them out, and a letterhead often holds the values. */
function marginHtml(parts: ReadonlyMap<string, string>, kind: "header" | "footer"): string {
  const names = [...parts.keys()].filter((name) => name.startsWith(`word/${kind}`)).sort();
  const paragraphs = names.flatMap((name) => parts.get(name)!.split(/<\/w:p>|<w:br\/>/));
  const lines = paragraphs.map((xml) =>
    Array.from(xml.matchAll(/<w:t(?: [^<>]*)?>([^<]*)|<w:tab\/>/g), ([, text]) => text ?? "\t").join(""),
  );
  return [...new Set(lines)].map((line) => line.trim() && `<p>${line.trim()}</p>`).join("");
}

/** The library gets the parts that were measured, and not the zip. Its types leave this kind of input out. */
async function bodyHtml(parts: ReadonlyMap<string, string>, id: string): Promise<string> {
  const file = { exists: (name: string) => parts.has(name), read: async (name: string) => parts.get(name) };
  return (await parseAs(FORMAT, id, () => mammoth.convertToHtml({ file } as never, OPTIONS))).value;
}

export const decodeWord: Decoder = async (bytes, id) => {
  const files = await unzip(bytes, id, FORMAT, holdsText, FILE_LIMITS.markupBytes);
  const parts = new Map(Array.from(files, ([name, xml]) => [name, plainer(decodeText(xml))]));
  checkElementCount([...parts.values()].join(""), id);
  const html = await bodyHtml(parts, id);
  // HTML gives an empty paragraph no room, and in Word it is an empty line.
  const body = html.replaceAll("<p></p>", "<p>&nbsp;</p>");
  const text = await htmlText(marginHtml(parts, "header") + body + marginHtml(parts, "footer"), id, true);
  if (text.trim() !== "" || !html.includes("<img")) return { id, text };
  const fix = 'Save it as PDF, and run OCR on that, such as with "ocrmypdf IN.pdf OUT.pdf".';
  throw new InputError("needs-ocr", { file: id, problem: "The document has pictures and no text.", fix });
};
