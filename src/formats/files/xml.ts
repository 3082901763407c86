// The XML inside Word and Excel files. Names lose their prefixes, since each program chooses its own.
import { posix } from "node:path";
import { Parser } from "htmlparser2";
import { decodeText } from "./decode.js";

export type Attributes = Readonly<Record<string, string>>;

export interface XmlEvents {
  open(name: string, attributes: Attributes): void;
  text?(text: string): void;
  close?(name: string): void;
}

function localName(name: string): string {
  return name.slice(name.indexOf(":") + 1);
}

/** Reads XML of any length without building a tree. */
export function scanXml(bytes: Uint8Array | undefined, events: XmlEvents): void {
  if (bytes === undefined) return;
  let depth = 0;
  let attributes: Record<string, string> = {};
  const parser = new Parser(
    {
      onopentagname: () => {
        depth++;
        attributes = {};
      },
      onattribute: (name, value) => {
        attributes[localName(name)] = value;
      },
      onopentag: (name) => events.open(localName(name), attributes),
      ontext: (text) => events.text?.(text),
      onclosetag: (name) => {
        depth--;
        events.close?.(localName(name));
      },
    },
    { xmlMode: true },
  );
  parser.write(decodeText(bytes));
  if (depth > 0) throw new Error("its XML is cut short");
  parser.end();
}

export class XmlElement {
  readonly children: XmlElement[] = [];
  /** Its own text, without its children's. */
  text = "";

  constructor(
    readonly name: string,
    readonly attributes: Attributes,
  ) {}

  /** The first element down this path of names. */
  child(...path: readonly string[]): XmlElement | undefined {
    const [name, ...rest] = path;
    return name === undefined ? this : this.children.find((child) => child.name === name)?.child(...rest);
  }

  all(name: string): XmlElement[] {
    return this.children.filter((child) => child.name === name);
  }

  /** The `val` of the element down this path, which is where Office keeps a setting. */
  value(...path: readonly string[]): string | undefined {
    return this.child(...path)?.attributes.val;
  }
}

/** The root element. A part that is absent has an empty one. `check` sees each element, and may refuse a tree that grows too large or deep. */
export function parseXml(bytes: Uint8Array | undefined, check?: (depth: number) => void): XmlElement {
  const open = [new XmlElement("", {})];
  scanXml(bytes, {
    open(name, attributes) {
      check?.(open.length);
      const element = new XmlElement(name, attributes);
      open.at(-1)!.children.push(element);
      open.push(element);
    },
    text(text) {
      open.at(-1)!.text += text;
    },
    close: () => open.pop(),
  });
  return open[0]!.children[0] ?? open[0]!;
}

/** XML has two spellings for each truth value, and Word adds a third. */
export function isTrue(value: string | undefined): boolean {
  return value === "1" || value === "true" || value === "on";
}

export interface Relation {
  readonly id: string;
  /** The last word of its type, such as `worksheet` or `footer`. */
  readonly kind: string;
  readonly part: string;
}

/** The parts of an Office file that `part` refers to. The file's own are those of `""`. */
export function relationsOf(parts: ReadonlyMap<string, Uint8Array>, part: string): Relation[] {
  const folder = posix.dirname(part);
  const relations: Relation[] = [];
  scanXml(parts.get(posix.join(folder, "_rels", `${posix.basename(part)}.rels`)), {
    open(_, { Id: id = "", Type: type = "", Target: target }) {
      if (target) relations.push({ id, kind: posix.basename(type), part: posix.resolve("/", folder, target).slice(1) });
    },
  });
  return relations;
}

/** The name of the part that holds the document or the workbook itself. */
export function mainPart(parts: ReadonlyMap<string, Uint8Array>, usual: string): string {
  const part = relationsOf(parts, "").find(({ kind }) => kind === "officeDocument")?.part ?? usual;
  if (!parts.has(part) || posix.dirname(part) !== posix.dirname(usual)) throw new Error(`it has no ${usual}`);
  return part;
}
