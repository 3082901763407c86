import type { Stretch } from "../../text/document.js";
import type { Name, NameClass, ParsedDocument, ParsedToken, Sentence } from "../analysis.js";
import { type Row, type RowSentence, readSentences, unescapeSpaces } from "./rows.js";

/** Our classes, and those of OntoNotes, which most other recognisers use. Any other class is MISC. */
const CLASS_SPELLINGS: Record<Exclude<NameClass, "MISC">, string[]> = {
  PER: ["PER", "PERSON"],
  LOC: ["LOC", "LOCATION", "GPE", "FAC"],
  ORG: ["ORG", "ORGANIZATION"],
  DATE: ["DATE", "TIME"],
  NUM: ["NUM", "CARDINAL", "ORDINAL", "MONEY", "PERCENT", "QUANTITY"],
};
const CLASSES = new Map(
  Object.entries(CLASS_SPELLINGS).flatMap(([label, spellings]) => spellings.map((name) => [name, label as NameClass])),
);

/**
 * The documents of a CoNLL-U file: one for each `# newdoc`, or else one for the file. The text is rebuilt from the
 * words, and names are read from MISC (`NER=B-ORG`).
 */
export function readConllu(source: string, file: string): ParsedDocument[] {
  const documents: DocumentBuilder[] = [];
  for (const sentence of readSentences(source, file)) {
    const opening = sentence.comments.findLast((comment) => /^newdoc\b/.test(comment));
    if (opening !== undefined || documents.length === 0) {
      const place = opening === undefined ? file : `${file}:${sentence.rows[0]!.line}`;
      documents.push(new DocumentBuilder(/=(.*)/s.exec(opening ?? "")?.[1]?.trim() || place));
    }
    documents.at(-1)!.add(sentence);
  }
  return documents.map((document) => document.finish());
}

class DocumentBuilder {
  readonly #id: string;
  readonly #tokens: ParsedToken[] = [];
  readonly #sentences: Sentence[] = [];
  readonly #names: Name[] = [];
  #text = "";
  /** What follows the last word. Where the file doesn't say, it is a space if another word comes. */
  #spaces: string | undefined = "";

  constructor(id: string) {
    this.#id = id;
  }

  add({ comments, rows, contractions }: RowSentence): void {
    if (comments.some((comment) => /^newpar\b/.test(comment))) this.#spaces ??= "\n\n";
    const firstToken = this.#tokens.length;
    for (let next = 0; next < rows.length; ) {
      const contraction = contractions.get(next);
      const words = rows.slice(next, next + (contraction?.words ?? 1));
      const { form, misc } = contraction ?? words[0]!;
      const whole = this.#write(form, misc);
      // The words of "don't" each have their own letters; those of "du" share all of them.
      const divisible = words.map((word) => word.form).join("") === form;
      let start = whole.start;
      for (const word of words) {
        this.#addToken(
          word.form === "_" ? { ...word, form } : word,
          divisible ? { start, end: start + word.form.length } : whole,
          firstToken,
          !divisible && words.length > 1,
        );
        start += word.form.length;
      }
      next += words.length;
    }
    const start = this.#tokens[firstToken]!.start;
    this.#sentences.push({ start, end: this.#text.length, firstToken, endToken: this.#tokens.length });
  }

  finish(): ParsedDocument {
    const text = this.#text + (this.#spaces ?? "");
    return { id: this.#id, text, tokens: this.#tokens, sentences: this.#sentences, names: this.#names };
  }

  #write(form: string, misc: string): Stretch {
    this.#text += (this.#spaces ?? " ") + unescapeSpaces(attribute(misc, "SpacesBefore") ?? "") + form;
    const after = attribute(misc, "SpaceAfter") === "No" ? "" : attribute(misc, "SpacesAfter");
    this.#spaces = after && unescapeSpaces(after);
    return { start: this.#text.length - form.length, end: this.#text.length };
  }

  #addToken(row: Row, { start, end }: Stretch, firstToken: number, isShared: boolean): void {
    const { pos, relation, features } = row;
    const lemma = row.lemma === "_" ? row.form : row.lemma;
    const head = row.head === 0 ? null : firstToken + row.head - 1;
    this.#addName(attribute(row.misc, "NER") ?? attribute(row.misc, "ner") ?? attribute(row.misc, "NE"), start, end);
    this.#tokens.push({
      start,
      end,
      lemma,
      pos,
      head,
      relation,
      ...(features === "_" ? {} : { features }),
      ...(isShared && { form: row.form }),
    });
  }

  #addName(tag: string | undefined, start: number, end: number): void {
    const [, place, spelling] = /^([BIESLU])-(.+)$/.exec(tag ?? "") ?? [];
    if (place === undefined || spelling === undefined) return;
    const label = CLASSES.get(spelling.toUpperCase()) ?? "MISC";
    const last = this.#names.at(-1);
    const continues = "IEL".includes(place) && last?.label === label && last.end === this.#tokens.at(-1)?.end;
    if (last && (continues || last.end > start)) this.#names[this.#names.length - 1] = { ...last, end };
    else this.#names.push({ start, end, label });
  }
}

function attribute(misc: string, key: string): string | undefined {
  if (!misc.includes(key)) return undefined;
  return misc
    .split("|")
    .find((pair) => pair.startsWith(`${key}=`))
    ?.slice(key.length + 1);
}
