// Finds where a spreadsheet's cell stands in its document.

import { overlap, type Stretch } from "../../text/document.js";
import { columnType, type FoundValue, findValues, suitsType, valueKeys } from "../../values/index.js";

const SPACED_LETTER = String.raw`(?![\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}])\p{L}`;
/** Matches, sticky, at a place inside a word or a number. A small letter before a capital ends a word. */
const INSIDE = new RegExp(
  String.raw`(?<=${SPACED_LETTER})(?=${SPACED_LETTER})(?!(?<=\p{Ll})\p{Lu})|(?<=\d)(?=[.,]?\d)|(?<=\d[.,])(?=\d)|(?=\p{M})`,
  "uy",
);

function isInside(text: string, at: number): boolean {
  INSIDE.lastIndex = at;
  return INSIDE.test(text);
}

/** Also undoes the curled quotes and long dashes that office programs put in as one types. */
function foldCharacter(character: string): string {
  return character
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/\s/g, "");
}

/** Looks values up in one text, allowing for letter case and spacing. */
export class ValueFinder {
  readonly #text: string;
  /** The text in lower case and without spaces. */
  readonly #folded: string;
  /** Where the character behind each unit of that starts and ends in the text. */
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  #values: FoundValue[] | undefined;

  constructor(text: string) {
    this.#text = text;
    const folds = new Map<string, string>();
    const pieces: string[] = [];
    let at = 0;
    for (const character of text) {
      if (!folds.has(character)) folds.set(character, foldCharacter(character));
      const piece = folds.get(character)!;
      pieces.push(piece);
      for (let unit = 0; unit < piece.length; unit++) {
        this.#starts.push(at);
        this.#ends.push(at + character.length);
      }
      at += character.length;
    }
    this.#folded = pieces.join("");
  }

  /** Every place where the value stands whole, and not as a part of a longer word or number. */
  find(value: string): Stretch[] {
    const exact = this.#findAsWritten(value);
    const type = columnType([value]);
    if (type === "text") return exact;
    const keys = valueKeys(value, type);
    this.#values ??= findValues(this.#text);
    const all = [
      ...exact,
      ...this.#values
        .filter(
          (found) =>
            suitsType(found.type, type) &&
            found.keys.some((key) => keys.includes(key)) &&
            !exact.some((each) => overlap(each, found)),
        )
        .map(({ bare }) => bare),
    ];
    return [...new Map(all.map((stretch) => [stretch.start, stretch])).values()].sort((a, b) => a.start - b.start);
  }

  /** Every place that has exactly these characters, even within a word or a number. */
  findAnywhere(value: string): Stretch[] {
    const found: Stretch[] = [];
    for (let at = this.#text.indexOf(value); value !== "" && at >= 0; at = this.#text.indexOf(value, at + 1))
      found.push({ start: at, end: at + value.length });
    return found;
  }

  #findAsWritten(value: string): Stretch[] {
    const wanted = [...value].map(foldCharacter).join("");
    const found: Stretch[] = [];
    for (let at = this.#folded.indexOf(wanted); wanted !== "" && at >= 0; at = this.#folded.indexOf(wanted, at + 1)) {
      const last = at + wanted.length - 1;
      const start = this.#starts[at]!;
      const end = this.#ends[last]!;
      const cutsCharacter = this.#starts[at - 1] === start || this.#ends[last + 1] === end;
      if (!cutsCharacter && !isInside(this.#text, start) && !isInside(this.#text, end)) found.push({ start, end });
    }
    // Without its spaces, "1 2" is also 12: such a match counts only where none has the cell's own words.
    const words = (text: string): number => text.trim().split(/\s+/).length;
    const alike = found.filter(({ start, end }) => words(this.#text.slice(start, end)) === words(value));
    return alike.length > 0 ? alike : found;
  }
}
