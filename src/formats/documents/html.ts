import { isUtf8 } from "node:buffer";
import { normalizeEncoding } from "@exodus/bytes/encoding-lite.js";
import { type Handler, Parser } from "htmlparser2";
import { decodeText, loadEncoding } from "../files/decode.js";
import { checkMarkupSize, FILE_LIMITS, tooLarge } from "../files/limits.js";
import { type Attributes, XmlElement } from "../files/xml.js";
import { columnLetters } from "../tables/columns.js";
import { lowered, raised, romanNumeral, rowText, TICKED, UNTICKED } from "./markup.js";
import type { Decoder, SourceDocument } from "./source.js";

const setOf = (names: string): ReadonlySet<string> => new Set(names.split(" "));

/** `head` is not among these: its end tag may be left out, and then the page stands inside it. */
const UNSEEN = setOf("title script style desc defs metadata annotation template noscript iframe datalist rt rp xml");
const HIDDEN_STYLE = /(?:^|;)\s*(?:display\s*:\s*none|visibility\s*:\s*hidden)/i;
const PARAGRAPHS = setOf("p blockquote ul ol table hr h1 h2 h3 h4 h5 h6");
const LINES = setOf(
  "div li dl dt dd caption address figure figcaption pre form fieldset legend center details summary article aside footer header main nav section td th text",
);
/** These stand apart from their neighbours even with no space between, as an old price does from the new. */
const APART = setOf("del s strike ins button input select textarea mn");
const BLOCK_STYLE = /(?:^|;)\s*display\s*:\s*(?:block|flex|grid|table-row|list-item)/i;
const CELL_STYLE = /(?:^|;)\s*display\s*:\s*table-cell/i;
const UNSHOWN_INPUTS = setOf("hidden password file image submit reset button");

const LIST_NUMERALS = new Map<string | undefined, (number: number) => string>([
  ["a", (number) => columnLetters(number - 1).toLowerCase()],
  ["A", (number) => columnLetters(number - 1)],
  ["i", romanNumeral],
  ["I", (number) => romanNumeral(number).toUpperCase()],
]);

/** Mail puts these invisible signs into numbers and addresses, so that phones make no links of them. */
const BREAK_HINT = /(?<=[!-~])[\u200b-\u200d\u2060\ufeff]+(?=[!-~])/g;

/** Text as a browser sets it: runs of white space are one space, and the gaps between blocks collapse. */
class Flow {
  text = "";
  #lineEnds = 0;
  #space = false;

  gap(lineEnds: number): void {
    this.#lineEnds = Math.max(this.#lineEnds, lineEnds);
  }

  breakLine(): void {
    this.#lineEnds++;
  }

  verbatim(text: string): void {
    if (text === "") return;
    if (this.text !== "") this.text += this.#lineEnds > 0 ? "\n".repeat(this.#lineEnds) : this.#space ? " " : "";
    this.text += text;
    this.#lineEnds = 0;
    this.#space = false;
  }

  words(text: string): void {
    const spaced = text.replace(BREAK_HINT, "").replace(/[ \t\r\n\f\u200b]+/g, " ");
    this.#space ||= spaced.startsWith(" ");
    this.verbatim(spaced.replace(/^ | $/g, ""));
    this.#space ||= spaced.endsWith(" ");
  }
}

function isSeen({ name, attributes }: XmlElement): boolean {
  // A page hides all of itself only until its script has run.
  if (name === "html" || name === "body") return true;
  return !UNSEEN.has(name) && attributes.hidden === undefined && !HIDDEN_STYLE.test(attributes.style ?? "");
}

/** The elements with one of these names below `parent`, and not those within them. */
function below(parent: XmlElement, ...names: readonly string[]): XmlElement[] {
  return parent.children
    .filter(isSeen)
    .flatMap((child) => (names.includes(child.name) ? child : below(child, ...names)));
}

function controlText(control: XmlElement): string {
  const { type = "", value = "", checked, multiple } = control.attributes;
  if (control.name === "select") {
    const options = below(control, "option");
    const chosen = options.filter(({ attributes }) => attributes.selected !== undefined);
    return (chosen.length > 0 || multiple !== undefined ? chosen : options.slice(0, 1)).map(textInside).join(", ");
  }
  if (/^(?:checkbox|radio)$/i.test(type)) return checked === undefined ? UNTICKED : TICKED;
  return UNSHOWN_INPUTS.has(type.toLowerCase()) ? "" : value;
}

/** How the text inside an element is set. */
interface Setting {
  readonly keepsSpaces?: boolean;
  readonly shift?: (text: string) => string;
}

function settingIn({ name, attributes: { style = "" } }: XmlElement, outer: Setting): Setting {
  if (name === "sup" || /vertical-align\s*:\s*super/i.test(style)) return { ...outer, shift: raised };
  if (name === "sub" || /vertical-align\s*:\s*sub/i.test(style)) return { ...outer, shift: lowered };
  const keepsSpaces = name === "pre" || name === "textarea" || /white-space\s*:\s*pre/i.test(style);
  return keepsSpaces ? { ...outer, keepsSpaces } : outer;
}

function gapAround({ name, attributes }: XmlElement, parent: XmlElement): number {
  // Word processors and Outlook write each line as a paragraph without margins.
  const isLine =
    /^t[dh]$/.test(parent.name) ||
    /\bMsoNormal\b/.test(attributes.class ?? "") ||
    /margin-bottom:\s*0/.test(attributes.style ?? "");
  if (LINES.has(name) || (name === "p" && isLine)) return 1;
  return PARAGRAPHS.has(name) ? 2 : BLOCK_STYLE.test(attributes.style ?? "") ? 1 : 0;
}

function lookOf({ name, attributes }: XmlElement): string {
  const sizeAndHeight = attributes.style?.match(/(?:font-size|vertical-align|top)\s*:[^;]*/gi) ?? [];
  return `${name === "small"} ${attributes.class ?? ""} ${sizeAndHeight}`;
}

/** Two digits that touch a number, and are set unlike it. Shops raise cents in a style sheet, which we don't have. */
function isCents(element: XmlElement, previous: XmlElement): boolean {
  const [only, other] = element.children;
  if (other || !/^\d\d$/.test(only?.text ?? "") || element.name === "sub") return false;
  let last = previous;
  while (last.children.length > 0) last = last.children.at(-1)!;
  return /\d/.test(last.text.slice(-1)) && lookOf(element) !== lookOf(previous);
}

/** What strays into a row, outside any cell, is still shown. */
function cellsOf(parent: XmlElement): { text: string; attributes: Attributes }[] {
  return parent.children.filter(isSeen).flatMap((child) => {
    if (/^t[dh]$/.test(child.name)) return { text: textInside(child), attributes: child.attributes };
    if (child.name !== "table" && below(child, "td", "th").length > 0) return cellsOf(child);
    const cell = new XmlElement("td", {});
    cell.children.push(child);
    const text = textInside(cell);
    return text === "" ? [] : { text, attributes: {} };
  });
}

/** A cell that spans several columns or rows leaves empty cells there, so that the others keep their columns. */
function writeRow(row: XmlElement, rowsTaken: number[], flow: Flow): void {
  const span = (stated: string | undefined): number =>
    Math.min(Number.parseInt(stated ?? "", 10) || 1, FILE_LIMITS.cellSpan);
  const cells: string[] = [];
  for (const { text, attributes } of cellsOf(row)) {
    while (rowsTaken[cells.length]! > 0) cells.push("");
    for (let column = 0; column < Math.max(span(attributes.colspan), 1); column++) {
      rowsTaken[cells.length] = span(attributes.rowspan);
      cells.push(column === 0 ? text : "");
    }
  }
  for (const [column, rows] of rowsTaken.entries()) rowsTaken[column] = rows - 1;
  flow.gap(1);
  flow.verbatim(rowText(cells, below(row, "table").length > 0));
  flow.gap(1);
}

function writeChildren(parent: XmlElement, flow: Flow, outer: Setting): void {
  const { type, start, reversed, style = "" } = parent.attributes;
  const isNumbered = parent.name === "ol" && !/list-style(?:-type)?\s*:\s*none/i.test(style);
  const holdsCells = /(?:^|;)\s*display\s*:\s*(?:flex|grid)/i.test(style);
  const children = parent.children.filter(isSeen);
  const step = reversed === undefined ? 1 : -1;
  const first = start ?? (step > 0 ? 1 : children.filter(({ name }) => name === "li").length);
  let number = (Number.parseInt(`${first}`, 10) || 0) - step;
  const rowsTaken: number[] = [];
  for (const [index, child] of children.entries()) {
    const { name } = child;
    if (name === "") {
      const text = outer.shift?.(child.text) ?? child.text;
      if (outer.keepsSpaces) flow.verbatim(text.replace(/\r\n?/g, "\n"));
      else flow.words(text);
    } else if (name === "br") flow.breakLine();
    else if (name === "tr") writeRow(child, rowsTaken, flow);
    else if (name === "li" && isNumbered) {
      number = Number.parseInt(child.attributes.value ?? "", 10) || number + step;
      flow.gap(1);
      flow.verbatim(`${((number > 0 && LIST_NUMERALS.get(type)) || String)(number)}. ${textInside(child)}`);
      flow.gap(1);
    } else {
      const gap = gapAround(child, parent);
      const isApart = APART.has(name) || (gap === 0 && (holdsCells || CELL_STYLE.test(child.attributes.style ?? "")));
      const previous = children[index - 1];
      const follows = gap === 0 && !isApart && previous && !APART.has(previous.name) && !gapAround(previous, parent);
      const setting = follows && isCents(child, previous) ? { ...outer, shift: raised } : outer;
      const edge = (): void => (isApart ? flow.words(" ") : flow.gap(gap));
      edge();
      if (name === "input" || name === "select") flow.words(controlText(child));
      else writeChildren(child, flow, settingIn(child, setting));
      edge();
    }
  }
}

function textInside(element: XmlElement): string {
  const flow = new Flow();
  writeChildren(element, flow, settingIn(element, {}));
  return flow.text;
}

/** Each stretch of text is an element without a name, so that it keeps its place among the others. */
function parseHtml(html: string, file: string): XmlElement {
  const open = [new XmlElement("html", {})];
  let elements = 0;
  const add = (element: XmlElement): XmlElement => {
    open.at(-1)!.children.push(element);
    return element;
  };
  const handler: Partial<Handler> = {
    onopentag(name, attributes) {
      checkMarkupSize(++elements, open.length, file);
      open.push(add(new XmlElement(name, attributes)));
    },
    ontext(text) {
      const last = open.at(-1)!.children.at(-1);
      (last?.name === "" ? last : add(new XmlElement("", {}))).text += text;
    },
    onclosetag: () => open.length > 1 && open.pop(),
  };
  // XHTML has `<script/>` and `<title/>`, which would take in the rest of the page.
  new Parser(handler, { recognizeSelfClosing: true }).end(html);
  return open[0]!;
}

/** The words as a reader sees them: no added marks, capitals or addresses of links, which could be taken for values. */
export function readHtml(html: string, id: string): SourceDocument {
  // Pictures written into the page can be most of its size.
  const markup = html.replace(/;base64,[\w+/=]+/g, "");
  if (markup.length > FILE_LIMITS.markupBytes)
    throw tooLarge("The HTML", FILE_LIMITS.markupBytes, id, "Save it as text.");
  const shown = textInside(parseHtml(markup, id)).replaceAll("\u00a0", " ").replaceAll("\u00ad", "");
  const text = `${shown.replace(/^ $/gm, "").trimEnd()}\n`;
  if (text !== "\n" || !/<(?:img|script|i?frame|embed|object)\b/i.test(markup)) return { id, text };
  return {
    id,
    text,
    problem: "The page has no text of its own, only pictures, frames or scripts. Print it to PDF, and read that.",
  };
}

export const decodeHtml: Decoder = async (bytes, id, options) => {
  const declared = isUtf8(bytes)
    ? undefined
    : /<(?:meta[^>]+charset|\?xml[^>]+encoding)\s*=\s*["']?([\w-]+)/i.exec(decodeText(bytes.subarray(0, 2048)))?.[1];
  const encoding =
    options.encoding ??
    (declared && /^(?!utf|replacement)/.test(normalizeEncoding(declared) ?? "utf") ? declared : undefined);
  await loadEncoding(encoding);
  return readHtml(decodeText(bytes, encoding), id);
};
