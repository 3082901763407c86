import { InputError } from "../../text/input-error.js";
import { parseAs } from "../files/errors.js";
import { checkMarkupSize, FILE_LIMITS } from "../files/limits.js";
import { isTrue, mainPart, parseXml, relationsOf, type XmlElement } from "../files/xml.js";
import { unzip } from "../files/zip.js";
import { lowered, raised, rowText, TICKED, UNTICKED } from "./markup.js";
import type { Decoder, SourceDocument } from "./source.js";
import { Numbering } from "./word-numbering.js";

const FORMAT = "a Word document";

/** Parts that hold none of the text. */
const WITHOUT_TEXT =
  /^(?:\[|docProps|customXml|word\/(?:stylesWith|settings|webSettings|fontTable|theme|comments|charts|diagrams|glossary))/;

/** Elements that a reader of the page does not see: settings, deletions, a drawing's second copy, phonetic guides. */
const UNSEEN = new Set(["pPr", "rPr", "sdtPr", "sectPr", "del", "moveFrom", "Fallback", "rt"]);
const CHARACTERS = new Map(Object.entries({ tab: "\t", ptab: "\t", br: "\n", cr: "\n", noBreakHyphen: "-" }));
const UNREAD = new Map(
  Object.entries({
    altChunk: "an inserted file",
    OLEObject: "an embedded file",
    chart: "a chart",
    relIds: "a SmartArt diagram",
  }),
);

/** The boxes and ticks of the symbol fonts, by font and the last byte of their code. */
const SYMBOLS = new Map<string, string>([
  ...[
    "Wingdings 6F",
    "Wingdings 70",
    "Wingdings 71",
    "Wingdings 72",
    "Wingdings A8",
    "Wingdings 2 A3",
    "Wingdings 2 2A",
  ].map((key) => [key, UNTICKED] as const),
  ...[
    "Wingdings 78",
    "Wingdings FD",
    "Wingdings FE",
    "Wingdings 2 51",
    "Wingdings 2 52",
    "Wingdings 2 53",
    "Wingdings 2 54",
  ].map((key) => [key, TICKED] as const),
  ...Object.entries({
    "Wingdings FC": "✓",
    "Wingdings 2 50": "✓",
    "Wingdings FB": "✗",
    "Symbol 2D": "-",
    "Symbol B0": "°",
    "Symbol B1": "±",
    "Symbol B4": "×",
    "Symbol 6D": "µ",
    "Symbol A3": "≤",
    "Symbol B3": "≥",
  }),
]);

/** A symbol font's characters lie in the private range. One that we don't know stays there, and so still parts its neighbours. */
function symbolText(font: string | undefined, code: number): string {
  return SYMBOLS.get(`${font} ${(code & 0xff).toString(16).toUpperCase()}`) ?? String.fromCharCode(code);
}

/** In half points. Less only evens out a line. */
const LEAST_RAISE = 6;

/** Marks both ends of struck text until its paragraph is whole. XML can't hold this character. */
const STRUCK = "\uffff";

/** An old price that is struck out must not join the new one. */
function partStruck(text: string): string {
  return text
    .replaceAll(STRUCK + STRUCK, "")
    .replace(/(?<=\d)\uffff(?=\d)/g, " ")
    .replaceAll(STRUCK, "");
}

/** A switch is on when it is there, unless it says otherwise. */
function isOn(element: XmlElement | undefined): boolean {
  return element !== undefined && isTrue(element.attributes.val ?? "on");
}

/** What an old-style form field shows, unless that is typed text. */
function formFieldText(field: XmlElement | undefined): string | undefined {
  const box = field?.child("checkBox");
  if (box) return isOn(box.child("checked") ?? box.child("default")) ? TICKED : UNTICKED;
  const list = field?.child("ddList");
  return list?.all("listEntry")[Number(list.value("result") ?? list.value("default") ?? 0)]?.attributes.val;
}

/** The elements of one name below `parent`, through the content controls and the like that may wrap them. */
function wrapped(parent: XmlElement, name: string): XmlElement[] {
  return parent.children.flatMap((child) =>
    child.name === name ? child : UNSEEN.has(child.name) ? [] : wrapped(child, name),
  );
}

/** Turns the parts of one document into text. It keeps count of clauses and notes, so parts are given in reading order. */
class WordText {
  /** The kinds of content that were passed over. */
  readonly unread = new Set<string>();
  /** The footnotes and endnotes that the text has referred to. */
  readonly notes: XmlElement[] = [];
  hasPictures = false;
  readonly #read: (kind: string) => XmlElement;
  #styles: ReadonlyMap<string | undefined, XmlElement> | undefined;
  #numbering: Numbering | undefined;
  #paragraphStyle: string | undefined;
  /** Text boxes, which follow the paragraph that they are anchored in. */
  #floating: XmlElement[] = [];
  /** For each open field, whether its text is shown: its instruction is not, and its result is. */
  readonly #fields: { shown: boolean; readonly isForm: boolean }[] = [];

  constructor(read: (kind: string) => XmlElement) {
    this.#read = read;
  }

  /** Each paragraph, and each row of a table, ends its line. */
  inside(parent: XmlElement | undefined): string {
    return parent?.children.map((child) => this.#textOf(child)).join("") ?? "";
  }

  #textOf(element: XmlElement): string {
    const { name, attributes } = element;
    if (UNSEEN.has(name)) return "";
    if (UNREAD.has(name)) this.unread.add(UNREAD.get(name)!);
    switch (name) {
      case "p":
        return this.#paragraph(element);
      case "r":
        return this.#run(element);
      case "t":
        return element.text.replace(/[\r\n\u00a0]/g, " ");
      case "tr":
        return this.#row(element);
      case "sdt":
        return this.#control(element);
      case "sym":
        return symbolText(attributes.font, Number.parseInt(attributes.char ?? "20", 16));
      case "footnoteReference":
      case "endnoteReference":
        return this.#noteMark(name.replace("Reference", ""), attributes.id);
      case "txbxContent":
        this.#floating.push(element);
        return "";
      case "blip":
      case "imagedata":
        this.hasPictures = true;
        return "";
      // The parts of an equation.
      case "sup":
        return raised(this.inside(element));
      case "sub":
        return lowered(this.inside(element));
      case "f":
        return ` ${this.inside(element.child("num"))}/${this.inside(element.child("den"))}`;
      default:
        return CHARACTERS.get(name) ?? this.inside(element);
    }
  }

  /** A setting of a style, or of the one that it is based on. The styles can be far longer than the text, so they are read late. */
  #ofStyle(id: string | undefined, ...path: readonly string[]): XmlElement | undefined {
    if (id === undefined) return undefined;
    this.#styles ??= new Map(
      this.#read("styles")
        .all("style")
        .map((style) => [style.attributes.styleId, style]),
    );
    const seen = new Set<XmlElement>();
    for (
      let style = this.#styles.get(id);
      style && !seen.has(style);
      style = this.#styles.get(style.value("basedOn") ?? "")
    ) {
      const setting = style.child(...path);
      if (setting) return setting;
      seen.add(style);
    }
    return undefined;
  }

  #ofRun(settings: XmlElement | undefined, name: string): XmlElement | undefined {
    return (
      settings?.child(name) ??
      this.#ofStyle(settings?.value("rStyle"), "rPr", name) ??
      this.#ofStyle(this.#paragraphStyle, "rPr", name)
    );
  }

  #label(settings: XmlElement | undefined, style: string | undefined): string {
    const [list, level] = ["numId", "ilvl"].map(
      (name) => (settings?.child("numPr", name) ?? this.#ofStyle(style, "pPr", "numPr", name))?.attributes.val,
    );
    if (list === undefined) return "";
    this.#numbering ??= new Numbering(this.#read("numbering"));
    return this.#numbering.next(list, level, style);
  }

  #paragraph(paragraph: XmlElement): string {
    const settings = paragraph.child("pPr");
    const style = settings?.value("pStyle");
    this.#paragraphStyle = style;
    const text = partStruck(this.inside(paragraph));
    // The settings of the paragraph's own mark. Where that is deleted or hidden, the next paragraph runs on.
    const mark = settings?.child("rPr");
    const runsOn = mark?.child("del") ?? mark?.child("moveFrom") ?? isOn(this.#ofRun(mark, "vanish"));
    const label = runsOn && text === "" ? "" : this.#label(settings, style);
    const boxes = this.#floating;
    this.#floating = [];
    return `${label && `${label} `}${text}${runsOn ? "" : "\n"}${boxes.map((box) => this.inside(box)).join("")}`;
  }

  #run(run: XmlElement): string {
    const settings = run.child("rPr");
    const isHidden = isOn(this.#ofRun(settings, "vanish"));
    let text = "";
    for (const child of run.children) {
      if (child.name === "fldChar") text += this.#fieldMark(child);
      else if (!isHidden && this.#fields.every(({ shown }) => shown)) text += this.#textOf(child);
    }
    if (isHidden) return "";
    if (run.child("footnoteReference") ?? run.child("endnoteReference")) return text;
    const font = settings?.child("rFonts")?.attributes.ascii;
    if (font?.startsWith("Wingdings") && run.child("t"))
      return text.replace(/\S/g, (sign) => symbolText(font, sign.charCodeAt(0)));
    const shift = this.#ofRun(settings, "vertAlign")?.attributes.val;
    const height = /^\d\d?$/.test(text) ? Number(settings?.value("position")) : 0;
    if (shift === "superscript" || height >= LEAST_RAISE) return raised(text);
    if (shift === "subscript") return lowered(text);
    return isOn(settings?.child("strike") ?? settings?.child("dstrike")) ? `${STRUCK}${text}${STRUCK}` : text;
  }

  #fieldMark(mark: XmlElement): string {
    const kind = mark.attributes.fldCharType;
    const field = this.#fields.at(-1);
    if (kind === "end") this.#fields.pop();
    if (kind === "separate" && field) field.shown = !field.isForm;
    if (kind !== "begin") return "";
    const text = formFieldText(mark.child("ffData"));
    this.#fields.push({ shown: false, isForm: text !== undefined });
    return text ?? "";
  }

  /** A content control. One that is not filled in shows a prompt, which is no value. */
  #control(control: XmlElement): string {
    const text = this.inside(control.child("sdtContent"));
    const box = control.child("sdtPr", "checkbox");
    if (box) return text.replace(/^\S?/u, isOn(box.child("checked")) ? TICKED : UNTICKED);
    return isOn(control.child("sdtPr", "showingPlcHdr")) ? text.replace(/[^\t\n]/g, "") : text;
  }

  #row(row: XmlElement): string {
    if (row.child("trPr", "del")) return "";
    const empty = (count: number): string[] => Array(Math.min(Math.max(count || 0, 0), FILE_LIMITS.cellSpan)).fill("");
    const cells = wrapped(row, "tc");
    const texts = cells.flatMap((cell) => [this.inside(cell), ...empty(Number(cell.value("tcPr", "gridSpan")) - 1)]);
    const text = rowText(
      [...empty(Number(row.value("trPr", "gridBefore"))), ...texts],
      cells.some((cell) => cell.child("tbl")),
    );
    return text && `${text}\n`;
  }

  #noteMark(kind: string, id: string | undefined): string {
    const note = this.#read(`${kind}s`).children.find(({ attributes }) => attributes.id === id);
    if (note === undefined) return "";
    if (!this.notes.includes(note)) this.notes.push(note);
    return `[${this.notes.indexOf(note) + 1}]`;
  }
}

function readWord(parts: ReadonlyMap<string, Buffer>, id: string): SourceDocument {
  const main = mainPart(parts, "word/document.xml");
  const relations = relationsOf(parts, main);
  const trees = new Map<string, XmlElement>();
  let elements = 0;
  const treeOf = (part: string): XmlElement => {
    if (!trees.has(part))
      trees.set(
        part,
        parseXml(parts.get(part), (depth) => checkMarkupSize(++elements, depth, id)),
      );
    return trees.get(part)!;
  };
  const reader = new WordText((kind) =>
    treeOf(relations.find((other) => other.kind === kind)?.part ?? `word/${kind}.xml`),
  );
  // A letterhead often holds the values. First, odd and even pages may each have one, and mostly they say the same.
  const margin = (kind: string): string => {
    const names = [...parts.keys()].filter((name) => name.startsWith(`word/${kind}`)).sort();
    const lines = names.flatMap((name) => reader.inside(treeOf(name)).split("\n"));
    return Array.from(new Set(lines.map((line) => line.trim())), (line) => line && `${line}\n`).join("");
  };
  let text = margin("header") + reader.inside(treeOf(main));
  for (const [index, note] of reader.notes.entries()) text += `[${index + 1}] ${reader.inside(note).trim()}\n`;
  text = `${(text + margin("footer")).replace(/^\n+/, "").trimEnd()}\n`;
  const fix = "Save it as PDF, and read that.";
  if (text.trim() === "" && reader.hasPictures)
    throw new InputError("needs-ocr", { file: id, problem: "The document has pictures and no text.", fix });
  if (reader.unread.size === 0) return { id, text };
  return { id, text, problem: `Not read: ${[...reader.unread].join(", ")}. ${fix}` };
}

export const decodeWord: Decoder = async (bytes, id) => {
  const holdsText = (name: string): boolean => /\.(?:xml|rels)$/.test(name) && !WITHOUT_TEXT.test(name);
  const parts = await unzip(bytes, id, FORMAT, holdsText, FILE_LIMITS.markupBytes);
  return parseAs(FORMAT, id, () => readWord(parts, id));
};
