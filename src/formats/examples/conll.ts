import { compareSpans, type Span, type TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { quote } from "../../text/wording.js";
import { splitLines } from "../files/decode.js";
import { checkExampleCount } from "../files/limits.js";
import type { Example } from "./example.js";

const DOCUMENT_START = "-DOCSTART-";
const TAG = /^(?:O|([BIESLUM])[-_](.+))$/;

function columnsOf(line: string): string[] {
  return line.trim().split(/[ \t]+/);
}

function isComment(columns: readonly string[]): boolean {
  return columns[0]!.startsWith("#") && !TAG.test(columns.at(-1)!);
}

/** Whether the first lines are tokens with tags, or nearly all are: a slip among them is better reported than read as prose. */
export function looksLikeConll(source: string): boolean {
  const rows = splitLines(source.slice(0, 4096))
    .slice(0, 100)
    .map(columnsOf)
    .filter((columns) => columns[0] !== "" && !isComment(columns));
  const tagged = rows.filter(
    (columns) => columns[0] === DOCUMENT_START || (columns.length > 1 && TAG.test(columns.at(-1)!)),
  );
  return tagged.length > 1 && tagged.length >= 0.75 * rows.length;
}

/** A document being put together from its tokens. */
class Builder {
  /** Joined at the end: a text that grew by `+=` would keep several objects for each token. */
  readonly #pieces: string[] = [];
  readonly #spans: { start: number; end: number; label: string }[] = [];
  #length = 0;
  #gap = "";
  #openLabel: string | undefined;

  constructor(readonly line: number) {}

  addToken(token: string, prefix: string | undefined, label: string | undefined): void {
    const start = this.#length + this.#gap.length;
    this.#pieces.push(this.#gap, token);
    this.#length = start + token.length;
    this.#gap = " ";
    const goesOn = label === this.#openLabel && "IMEL".includes(prefix!);
    if (label !== undefined && goesOn) this.#spans.at(-1)!.end = this.#length;
    else if (label !== undefined) this.#spans.push({ start, end: this.#length, label });
    this.#openLabel = label !== undefined && "BIM".includes(prefix!) ? label : undefined;
  }

  endSentence(): void {
    this.#gap = "\n";
    this.#openLabel = undefined;
  }

  finish(file: string): Example {
    const { line } = this;
    return { id: `${file}:${line}`, text: this.#pieces.join(""), spans: this.#spans, place: { file, line } };
  }
}

/**
 * Reads BIO, IOB1, BIOES and BILUO. Tokens are joined by spaces and sentences by line ends.
 * Without `-DOCSTART-` lines, each sentence is a document.
 */
export function parseConll(source: string, file: string): Example[] {
  const hasDocuments = source.includes(DOCUMENT_START);
  const documents: Example[] = [];
  let current: Builder | undefined;
  const close = (): void => {
    if (current) checkExampleCount(documents.push(current.finish(file)), file);
    current = undefined;
  };
  let line = 0;
  for (const [, text = ""] of source.matchAll(/([^\r\n]*)(?:\r{0,2}\n|\r|$)/g)) {
    line++;
    const columns = columnsOf(text);
    const [token = ""] = columns;
    if (token === DOCUMENT_START || (token === "" && !hasDocuments)) close();
    else if (token === "") current?.endSentence();
    else if (!isComment(columns)) {
      const [tag, prefix, label] = (columns.length > 1 && TAG.exec(columns.at(-1)!)) || [];
      if (tag === undefined) {
        const fix = "Write the token first and its tag last, such as O, B-name or I-name.";
        throw new InputError("bad-conll", {
          file,
          line,
          problem: `${quote(text)} is not a token with a tag.`,
          fix,
        });
      }
      current ??= new Builder(line);
      current.addToken(token, prefix, label);
    }
  }
  close();
  return documents;
}

/** The spans that a flat row of tags can hold: of two that overlap, the first, or the outer. */
export function flatSpans(spans: readonly Span[]): Span[] {
  const flat: Span[] = [];
  for (const span of [...spans].sort(compareSpans)) if (span.start >= (flat.at(-1)?.end ?? 0)) flat.push(span);
  return flat;
}

/** A character of a script without spaces; or a word or number with its inner punctuation; or any other character. */
const TOKEN =
  /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|(?:(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}])[\p{L}\p{M}\p{N}]|(?<=[\p{L}\p{N}])[-'’.,:/@](?=[a-z\d]))+|\S[\p{M}\p{Emoji_Modifier}]*|\n/giu;

/** A document in BIO. Each line of its text is a sentence, unless a value goes on across the line end. */
export function formatConll({ text, spans }: TaggedDocument): string {
  const lines = [`${DOCUMENT_START} O`, ""];
  const addOutside = (stretch: string): void => {
    for (const [token] of stretch.matchAll(TOKEN)) {
      if (token !== "\n") lines.push(`${token} O`);
      else if (lines.at(-1) !== "") lines.push("");
    }
  };
  let written = 0;
  for (const { start, end, label } of flatSpans(spans)) {
    addOutside(text.slice(written, start));
    const tokens = (text.slice(start, end).match(TOKEN) ?? []).filter((token) => token !== "\n");
    for (const [index, token] of tokens.entries()) lines.push(`${token} ${index === 0 ? "B" : "I"}-${label}`);
    written = end;
  }
  addOutside(`${text.slice(written)}\n`);
  return `${lines.join("\n")}\n`;
}
