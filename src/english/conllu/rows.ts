import { InputError } from "../../text/input-error.js";

/** One line of a sentence. A column that holds only `_` is kept so. */
export interface Row {
  readonly form: string;
  readonly lemma: string;
  readonly pos: string;
  readonly finePos: string;
  readonly features: string;
  /** Counted from 1 within the sentence; 0 for the root. */
  readonly head: number;
  readonly relation: string;
  readonly misc: string;
  readonly line: number;
}

/** Several words written as one, such as `du` for `de le`. */
export interface Contraction {
  readonly form: string;
  readonly words: number;
  readonly misc: string;
}

export interface RowSentence {
  /** Without their `#`. */
  readonly comments: string[];
  readonly rows: Row[];
  /** By the index of their first row. */
  readonly contractions: Map<number, Contraction>;
}

/** The sentences of a CoNLL-U file, each checked to be a tree or several. */
export function readSentences(source: string, file: string): RowSentence[] {
  const sentences: RowSentence[] = [];
  let open: RowSentence = { comments: [], rows: [], contractions: new Map() };
  for (const [index, line] of [...source.replace(/^\ufeff/, "").split(/\r\n?|\n/), ""].entries()) {
    const isComment = line.startsWith("#");
    if (!isComment && line.trim() !== "") {
      addLine(open, line.split("\t"), file, index + 1);
      continue;
    }
    if (open.rows.length > 0) {
      checkHeads(open.rows, file);
      sentences.push(open);
      open = { comments: [], rows: [], contractions: new Map() };
    }
    if (isComment) open.comments.push(line.slice(1).trim());
  }
  return sentences;
}

function addLine({ rows, contractions }: RowSentence, columns: string[], file: string, line: number): void {
  if (columns.length < 10 || columns.slice(10).some((extra) => extra.trim() !== "")) {
    throw fault(file, line, `This line has ${columns.length} columns.`, "Give each word ten, with tabs between them.");
  }
  const [id = "", form = "", lemma = "", pos = "", finePos = "", features = "", head = "", relation = ""] = columns;
  const misc = columns[9]!.trim();
  // Empty nodes, such as 8.1, belong only to the enhanced graph.
  if (/^\d+\.\d+$/.test(id)) return;
  const [, first, last] = /^(\d+)(?:-(\d+))?$/.exec(id) ?? [];
  if (Number(first) !== rows.length + 1) {
    const fix = "Number each sentence's words from 1, and leave an empty line between sentences.";
    throw fault(
      file,
      line,
      `Word ${rows.length + 1} should be here, but the line starts with "${id.slice(0, 20)}".`,
      fix,
    );
  }
  if (form === "") throw fault(file, line, "This word is empty.", "Write the word in the second column.");
  if (last !== undefined) {
    contractions.set(rows.length, { form, words: Math.max(1, Number(last) - rows.length), misc });
  } else if (/^\d+$/.test(head)) {
    rows.push({ form, lemma, pos, finePos, features, head: Number(head), relation, misc, line });
  } else {
    throw fault(file, line, "This word has no head.", "Run a dependency parser, which fills the seventh column.");
  }
}

function checkHeads(rows: readonly Row[], file: string): void {
  const fix = "Give each word a head in its own sentence, so that all lead to 0.";
  /** For each word, the first word whose walk to the root passed it. */
  const walkedFrom = new Int32Array(rows.length + 1);
  for (let origin = 1; origin <= rows.length; origin++) {
    for (let word = origin; word !== 0 && walkedFrom[word] === 0; word = rows[word - 1]!.head) {
      const { head, line } = rows[word - 1]!;
      walkedFrom[word] = origin;
      if (head > rows.length)
        throw fault(file, line, `The head is ${head}, in a sentence of ${rows.length} words.`, fix);
      if (walkedFrom[head] === origin) throw fault(file, line, "The heads go round in a circle.", fix);
    }
  }
}

function fault(file: string, line: number, problem: string, fix: string): InputError {
  return new InputError("bad-conllu", { file, line, problem, fix });
}

/** White space in the MISC column, escaped as UDPipe does it. */
const ESCAPES = new Map([
  [" ", "\\s"],
  ["\t", "\\t"],
  ["\r", "\\r"],
  ["\n", "\\n"],
]);
const MEANINGS = new Map([...ESCAPES].map(([space, escaped]) => [escaped, space]));

export function escapeSpaces(spaces: string): string {
  return spaces.replace(
    /./gs,
    (space) => ESCAPES.get(space) ?? `\\u${space.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

export function unescapeSpaces(escaped: string): string {
  return escaped.replace(
    /\\(?:u([0-9a-f]{4})|.)/gi,
    (whole, code: string | undefined) => MEANINGS.get(whole) ?? (code ? String.fromCharCode(parseInt(code, 16)) : " "),
  );
}
