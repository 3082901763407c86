import { DIGIT, GAPS, LETTER, LINE_GAP, NO_GAP, type Tokens } from "../tokens.js";
import { DIGITS } from "./spelling.js";
import { type ClassDefinition, type ClassTable, type PlaceClass, type WordClass, YES } from "./token-class.js";

function placed(about: string, values: readonly string[], mark: PlaceClass["mark"]): ClassDefinition {
  const create = (): PlaceClass => ({ values, mark });
  return values[0] === YES ? { about, create } : { about, values, create };
}

/** A class whose value is the word of another token. */
function located(about: string, locate: NonNullable<WordClass["locate"]>): ClassDefinition {
  return { about, values: "any", create: () => ({ of: (_, folded) => (DIGITS.test(folded) ? "9" : folded), locate }) };
}

/** Marks both halves of a `first` run with a `second` run right behind it, since our tokens split `B12` in two. */
function joined(first: number, second: number): PlaceClass["mark"] {
  return (tokens, marks) => {
    marks.fill(-1, 0, tokens.count);
    for (let token = 1; token < tokens.count; token++) {
      if (tokens.gaps[token] === NO_GAP && tokens.kinds[token] === second && tokens.kinds[token - 1] === first) {
        marks[token - 1] = marks[token] = 0;
      }
    }
  };
}

/** Calls `visit` with each line's first token and the one after its last. */
function forEachLine({ count, gaps }: Tokens, visit: (first: number, after: number) => void): void {
  for (let first = 0, after = 1; after <= count; after++) {
    if (gaps[after]! < LINE_GAP) continue;
    visit(first, after);
    first = after;
  }
}

function paint(marks: Int32Array, mark: number, first: number, after: number): void {
  for (let token = first; token < after; token++) marks[token] = mark;
}

const LINES = ["1", "2", "3", "4-5", "6-9", "10-17", "18+"];
const LINE_LENGTHS = ["1", "2", "3-4", "5-8", "9-16", "17+"];

/** 1 → 0, 2 → 1, 3 and 4 → 2, 5 to 8 → 3, and so on. */
export function doubling(count: number): number {
  return 32 - Math.clz32(count - 1);
}

/** The classes that follow from spaces, lines and a token's place in its document. */
export const LAYOUT_CLASSES: ClassTable = {
  alpha_num: placed("part of letters followed by digits, as in B12", [YES], joined(LETTER, DIGIT)),
  num_alpha: placed("part of digits followed by letters, as in 2pm", [YES], joined(DIGIT, LETTER)),
  "line-start": placed("first on its line", [YES], ({ count, gaps }, marks) => {
    for (let token = 0; token < count; token++) marks[token] = gaps[token]! >= LINE_GAP ? 0 : -1;
  }),
  "line-end": placed("last on its line", [YES], ({ count, gaps }, marks) => {
    for (let token = 0; token < count; token++) marks[token] = gaps[token + 1]! >= LINE_GAP ? 0 : -1;
  }),
  "gap-before": placed("the white space before it", GAPS, ({ count, gaps }, marks) => {
    for (let token = 0; token < count; token++) marks[token] = gaps[token]!;
  }),
  "gap-after": placed("the white space after it", GAPS, ({ count, gaps }, marks) => {
    for (let token = 0; token < count; token++) marks[token] = gaps[token + 1]!;
  }),
  line: placed("the number of its line, empty ones aside", LINES, (tokens, marks) => {
    let line = 0;
    forEachLine(tokens, (first, after) => {
      paint(marks, line === 0 ? 0 : Math.min(1 + doubling(line), LINES.length - 1), first, after);
      line++;
    });
  }),
  "line-length": placed("how many tokens its line has", LINE_LENGTHS, (tokens, marks) => {
    forEachLine(tokens, (first, after) => {
      paint(marks, Math.min(doubling(after - first), LINE_LENGTHS.length - 1), first, after);
    });
  }),
  fifth: {
    isOpaque: true,
    ...placed("which fifth of the document it is in", ["1", "2", "3", "4", "5"], ({ count }, marks) => {
      for (let token = 0; token < count; token++) marks[token] = (5 * token) / count;
    }),
  },
  "line-head": located("the first word of its line", (tokens, others) => {
    forEachLine(tokens, (first, after) => paint(others, first, first, after));
  }),
  "head-above": located("the first word of the line above", (tokens, others) => {
    let above = -1;
    forEachLine(tokens, (first, after) => {
      paint(others, above, first, after);
      above = first;
    });
  }),
};
