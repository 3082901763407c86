// From the characters that a PDF's page draws to its words. Here y grows up the page, as in the file.

import { FILE_LIMITS, tooMany } from "../files/limits.js";
import { CONVERT_FIX, type PdfPage } from "./pdfium.js";

export interface DrawnWord {
  text: string;
  /** Where its baseline starts. */
  readonly x: number;
  readonly y: number;
  /** The direction of its writing. */
  readonly cos: number;
  readonly sin: number;
  readonly size: number;
  /** How far it reaches along its baseline, from `x` and `y`. */
  from: number;
  to: number;
  /** A space is drawn before it, and not only left. */
  followsSpace: boolean;
}

// In sizes of the font.
/** Letters this far apart are of two words, where PDFium too sees a gap; and wherever they are `WIDE_GAP` apart. */
const WORD_GAP = 0.1;
/** On a page that draws its spaces, a smaller gap than this is only loose type. */
const SPACED_WORD_GAP = 0.18;
const WIDE_GAP = 0.5;
/** More than kerning ever takes back: the next cell starts under the end of this one. */
const OVERLAP = 0.25;
/** How far off the baseline a raised or lowered mark stands, at least and at most. */
const RAISED = 0.12;
const NEXT_LINE = 0.6;

/** Accents that TeX and others draw apart from their letters, and their combining forms. */
const ACCENTS: ReadonlyMap<string, string> = new Map(
  Array.from("`´ˆ˜¯˘˙¨˚˝ˇ¸˛", (accent, index) => [
    accent,
    "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327\u0328"[index]!,
  ]),
);

/** Empty and ticked boxes, by their codes in the symbol fonts that Word and others draw them with. */
const SYMBOL_BOXES: readonly (readonly [font: RegExp, empty: string, ticked: string])[] = [
  [/wingdings.?2/i, "\u00a3\u002a\u0035", "\u0051\u0052\u0053\u0054"],
  [/wingdings/i, "\u00a8\u006f\u0070\u0071\u0072", "\u00fd\u00fe\u0078"],
];

function accented(letter: string, accent: string): string {
  return ((letter === "ı" ? "i" : letter) + ACCENTS.get(accent)!).normalize();
}

function isSpace(code: number): boolean {
  return code <= 32 ? code === 32 || (code >= 9 && code <= 13) : code >= 0xa0 && /\s/.test(String.fromCharCode(code));
}

type Point = Pick<DrawnWord, "x" | "y">;

/** How far a point lies along a word's baseline. */
function along({ x, y, cos, sin }: DrawnWord, point: Point): number {
  return (point.x - x) * cos + (point.y - y) * sin;
}

function above({ x, y, cos, sin }: DrawnWord, point: Point): number {
  return (point.y - y) * cos - (point.x - x) * sin;
}

/** The characters of a page, one at a time. */
class Characters {
  x = 0;
  y = 0;
  /** The sides of its box, which takes in the room that the font gives it. */
  width = 0;
  height = 0;
  left = 0;
  bottom = 0;
  readonly #page: PdfPage;
  readonly #text: number;

  constructor(page: PdfPage, text: number) {
    this.#page = page;
    this.#text = text;
  }

  /** Moves to a character. */
  measure(index: number, view: DataView): void {
    const { direct, results } = this.#page.engine;
    direct.FPDFText_GetLooseCharBox(this.#text, index, results);
    direct.FPDFText_GetCharOrigin(this.#text, index, results + 16, results + 24);
    this.left = view.getFloat32(results, true);
    this.bottom = view.getFloat32(results + 12, true);
    this.width = view.getFloat32(results + 8, true) - this.left;
    this.height = view.getFloat32(results + 4, true) - this.bottom;
    this.x = view.getFloat64(results + 16, true);
    this.y = view.getFloat64(results + 24, true);
  }

  /** How far along a word's baseline it ends. */
  endIn({ x, y, cos, sin, size }: DrawnWord): number {
    const { left, bottom, width, height } = this;
    const corner = (left - x) * cos + (bottom - y) * sin + Math.max(0, width * cos) + Math.max(0, height * sin);
    // The box of a slanted letter reaches this far past it.
    return corner - size * Math.abs(cos * sin);
  }

  newWord(index: number, view: DataView): DrawnWord {
    const { direct, results } = this.#page.engine;
    direct.FPDFText_GetMatrix(this.#text, index, results);
    const stated = direct.FPDFText_GetFontSize(this.#text, index);
    const a = Math.sign(stated || 1) * view.getFloat32(results, true);
    const b = Math.sign(stated || 1) * view.getFloat32(results + 4, true);
    const scale = Math.sqrt(a * a + b * b) || 1;
    const area = a * view.getFloat32(results + 12, true) - b * view.getFloat32(results + 8, true);
    const size = Math.abs((stated * area) / scale);
    const cos = a / scale;
    const sin = b / scale;
    // A font of drawn glyphs may have any scale of its own, so that only the box tells its size.
    const drawn = Math.abs(this.height * cos) + Math.abs(this.width * sin);
    const trusted = drawn > 4 * size || (size > 72 && drawn < size / 20) ? drawn : size;
    return { text: "", x: this.x, y: this.y, cos, sin, size: trusted || 1, from: 0, to: 0, followsSpace: false };
  }

  letter(index: number, code: number): string {
    // PDFium's mark for a hyphen at the end of a line.
    if (code === 2 || code === 0xad) return "-";
    if (code < 32 || code > 0x10ffff || code === 0xfffe || code === 0xffff) return "\ufffd";
    // Ligatures, and the radicals that some fonts give in the place of the same Chinese characters.
    if ((code >= 0xfb00 && code <= 0xfb06) || code >> 8 === 0x2f) return String.fromCharCode(code).normalize("NFKC");
    if (code === 0x2611) return "☒";
    if (code >> 8 !== 0xf0) return String.fromCodePoint(code);
    const { engine } = this.#page;
    const length = engine.api.FPDFText_GetFontInfo(this.#text, index, engine.results, 64, 0);
    const font = Buffer.from(engine.bytes(engine.results, Math.min(64, length))).toString("latin1");
    const [, empty = "", ticked = ""] = SYMBOL_BOXES.find(([name]) => name.test(font)) ?? [];
    const symbol = String.fromCharCode(code & 0xff);
    return empty.includes(symbol) ? "☐" : ticked.includes(symbol) ? "☒" : String.fromCharCode(code);
  }
}

/** Joins letters that are set wide apart, as in a heading. */
function withoutLetterSpacing(words: readonly DrawnWord[]): DrawnWord[] {
  const joined: DrawnWord[] = [];
  let wasLetter = false;
  for (const word of words) {
    const before = joined.at(-1)!;
    const isLetter = word.text.length === 1;
    const start = wasLetter && isLetter && !word.followsSpace ? along(before, word) : undefined;
    wasLetter = isLetter;
    const gap = start === undefined ? -1 : (start - before.to) / word.size;
    if (gap > 0 && gap < WIDE_GAP && Math.abs(above(before, word)) < RAISED * word.size) {
      before.text += word.text;
      before.to = start! + word.to;
    } else joined.push(word);
  }
  return joined;
}

/** The words of a page in the order of their drawing, and how many of their letters have no known meaning. */
export function drawnWords(page: PdfPage): { words: DrawnWord[]; unknown: number } {
  const { api, direct } = page.engine;
  const text = api.FPDFText_LoadPage(page.page);
  const count = api.FPDFText_CountChars(text);
  if (count > FILE_LIMITS.pageCharacters)
    throw tooMany("A page has", FILE_LIMITS.pageCharacters, "characters", page.id, CONVERT_FIX);
  const character = new Characters(page, text);
  const words: DrawnWord[] = [];
  let { view } = page.engine;
  let word: DrawnWord | undefined;
  let [unknown, lastStart, lastEnd, last] = [0, 0, 0, ""];
  let [mayPart, followsSpace, drawsSpaces] = [false, false, false];

  /** The letter as it joins the word, or nothing if it starts another. An accent takes its letter out of the word. */
  function joining(word: DrawnWord, letter: string, index: number): string | undefined {
    const code = letter.charCodeAt(0);
    const start = along(word, character);
    const end = character.endIn(word);
    const rise = above(word, character) / word.size;
    if (Math.abs(rise) > NEXT_LINE) return undefined;
    const shared = Math.min(end, lastEnd) - Math.max(start, lastStart);
    const isAccent = (code === 0x60 || code >= 0xa8) && ACCENTS.has(letter);
    if (shared > Math.min(end - start, lastEnd - lastStart) / 2 && isAccent !== ACCENTS.has(last)) {
      word.text = word.text.slice(0, -last.length);
      return isAccent ? accented(last, letter) : accented(letter, last);
    }
    // The letters of a ligature share one place, and in some scripts the next letter stands to the left.
    const gap =
      (start === lastStart ? 0 : code >= 0x300 && !isAccent ? Math.max(0, -shared) : start - lastEnd) / word.size;
    if (gap > (mayPart ? (drawsSpaces ? SPACED_WORD_GAP : WORD_GAP) : WIDE_GAP)) return undefined;
    if (isAccent) return gap > -1 ? letter : undefined;
    if (gap < -OVERLAP) return undefined;
    if (Math.abs(rise) < RAISED) return letter;
    if (character.newWord(index, view).size > 0.9 * word.size) return Math.abs(rise) < 2 * RAISED ? letter : undefined;
    // Unicode's own small digits join no number.
    return (rise > 0 ? "⁰¹²³⁴⁵⁶⁷⁸⁹" : "₀₁₂₃₄₅₆₇₈₉")[code - 48] ?? letter;
  }

  for (let index = 0; index < count; index++) {
    const code = direct.FPDFText_GetUnicode(text, index);
    if (isSpace(code)) {
      // PDFium adds spaces and line ends of its own, where it sees a gap.
      mayPart = true;
      if (direct.FPDFText_IsGenerated(text, index) !== 1) followsSpace = drawsSpaces = true;
      continue;
    }
    const letter = code > 32 && code < 0xad ? String.fromCharCode(code) : character.letter(index, code);
    if (code >= 0xad) view = page.engine.view;
    if (letter === "\ufffd" || direct.FPDFText_HasUnicodeMapError(text, index) === 1) unknown++;
    character.measure(index, view);
    const joined = word && !followsSpace ? joining(word, letter, index) : undefined;
    if (!word || joined === undefined) {
      word = character.newWord(index, view);
      words.push(word);
      word.followsSpace = followsSpace;
    }
    last = joined ?? letter;
    lastStart = along(word, character);
    lastEnd = character.endIn(word);
    word.text += last;
    word.from = Math.min(word.from, lastStart);
    word.to = Math.max(word.to, lastEnd);
    mayPart = followsSpace = false;
  }
  api.FPDFText_ClosePage(text);
  return { words: drawsSpaces ? withoutLetterSpacing(words) : words, unknown };
}
