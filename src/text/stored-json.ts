import { findNodeAtLocation, type ParseError, parseTree } from "jsonc-parser";
import { InputError } from "./input-error.js";

/** One kind of JSON file that Gleanery saves. Each such file starts with its `format` and `version`. */
export interface StoredFormat {
  readonly format: string;
  /** The version that this release writes, and the newest that it reads. */
  readonly version: number;
  /** What messages call it: "field model". */
  readonly noun: string;
  /** The command that makes one. */
  readonly madeBy: string;
}

/** The keys and indices that lead to an item. */
export type JsonPath = (string | number)[];

/** As much of a zod schema as is needed here. */
interface Schema<Body> {
  safeParse(data: unknown): { success: true; data: Body } | { success: false; error: { issues: readonly Issue[] } };
}

interface Issue {
  readonly path: readonly PropertyKey[];
  readonly expected?: string;
  readonly keys?: readonly string[];
}

/** JSON with a line for each property, and for each item of a list of records, so that it diffs well. */
export function formatStored({ format, version }: StoredFormat, body: object): string {
  const properties = Object.entries({ format, version, ...body }).flatMap(([key, value]: [string, unknown]) => {
    if (value === undefined) return [];
    const isRecords = Array.isArray(value) && typeof value[0] === "object";
    const json = isRecords
      ? `[\n${value.map((item) => `    ${JSON.stringify(item)}`).join(",\n")}\n  ]`
      : JSON.stringify(value);
    return `  "${key}": ${json}`;
  });
  return `{\n${properties.join(",\n")}\n}\n`;
}

/** The format that a text says it has, even if it is damaged further on. */
export function storedFormatOf(json: string): string | undefined {
  return /"format"\s*:\s*"(gleanery-[\w-]+)"/.exec(json)?.[1];
}

/**
 * A saved file whose format and version are ones that we read. Foreign, too new and damaged files throw an
 * `InputError` with the code "foreign-file", "too-new-file" or "damaged-file".
 */
export class StoredJson {
  readonly version: number;
  readonly #body: object;

  constructor(
    private readonly json: string,
    private readonly file: string | undefined,
    private readonly kind: StoredFormat,
  ) {
    const { format, version, ...body } = this.#parse() ?? {};
    if (format !== kind.format) throw this.#foreign();
    if (typeof version !== "number" || !Number.isInteger(version) || version < 1) {
      throw this.damaged(["version"], "is not a version number");
    }
    if (version > kind.version) {
      throw new InputError("too-new-file", {
        file,
        problem: `This ${kind.noun} has version ${version}, and this Gleanery reads only up to ${kind.version}.`,
        fix: "Update Gleanery.",
      });
    }
    this.version = version;
    this.#body = body;
  }

  /** All but the format and version, checked against a zod schema. */
  read<Body>(schema: Schema<Body>): Body {
    const result = schema.safeParse(this.#body);
    if (result.success) return result.data;
    const { path, expected, keys } = result.error.issues[0]!;
    if (keys) throw this.damaged([...path, ...keys.slice(0, 1)] as JsonPath, "is unknown");
    throw this.damaged(path as JsonPath, expected ? `is not a valid ${expected}` : "has a value that it cannot have");
  }

  /** @example throw stored.damaged(["patterns", 7], "names an unknown field"); */
  damaged(path: JsonPath, complaint: string): InputError {
    const name = path.map((step) => (typeof step === "number" ? `[${step}]` : `.${step}`)).join("");
    return this.#damagedAt(this.lineOf(path), `${name.slice(1)} ${complaint}`);
  }

  /** The line of the item at a path, or of the nearest that holds it. This parses the file again: keep it for errors. */
  lineOf(path: JsonPath): number | undefined {
    const tree = this.#tree([]);
    for (let length = path.length; tree && length > 0; length--) {
      const node = findNodeAtLocation(tree, path.slice(0, length));
      if (node) return this.#lineAt(node.offset);
    }
    return undefined;
  }

  #parse(): Record<string, unknown> | null {
    try {
      // Some editors add a byte order mark.
      return JSON.parse(this.json.trimStart());
    } catch {
      if (storedFormatOf(this.json) !== this.kind.format) throw this.#foreign();
      const errors: ParseError[] = [];
      this.#tree(errors);
      throw this.#damagedAt(errors[0] && this.#lineAt(errors[0].offset), "it is cut short, or is not valid JSON");
    }
  }

  #tree(errors: ParseError[]): ReturnType<typeof parseTree> {
    try {
      return parseTree(this.json.replace(/^\ufeff/, " "), errors, { disallowComments: true });
    } catch {
      // Nesting too deep for the stack costs the message no more than its line.
      return undefined;
    }
  }

  #lineAt(offset: number): number {
    return this.json.slice(0, offset).split("\n").length;
  }

  #foreign(): InputError {
    const { file, kind } = this;
    const other = storedFormatOf(this.json);
    return new InputError("foreign-file", {
      file,
      problem: `This is not a ${kind.noun}${other && other !== kind.format ? `: its format is ${other}` : ""}.`,
      fix: `Give a file made by \`${kind.madeBy}\`.`,
    });
  }

  #damagedAt(line: number | undefined, cause: string): InputError {
    return new InputError("damaged-file", {
      file: this.file,
      line,
      problem: `This ${this.kind.noun} is damaged: ${cause}.`,
      fix: `Correct it, or make it again with \`${this.kind.madeBy}\`.`,
    });
  }
}
