// Finds where a spreadsheet's cell stands in its document, however the two spell it.

import { wordBoxes } from "../../text/boxes.js";
import type { Document, Stretch } from "../../text/document.js";
import { looseText } from "../../values/index.js";
import { nearestMatches, soughtType, TypedValues, union } from "../../values/search.js";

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
function withoutCase(character: string): string {
  return character
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/[‘’]/g, "'")
    .replace(/[“”]/g, '"')
    .replace(/[‐-―−]/g, "-")
    .replace(/\s/g, "");
}

function withoutSigns(character: string): string {
  return character === "&" ? "and" : looseText(character);
}

/** A text with each of its characters respelled, and the way back. */
class Respelled {
  readonly letters: string;
  /** Where the character behind each unit of `letters` starts and ends in the text. */
  readonly #starts: number[] = [];
  readonly #ends: number[] = [];

  constructor(
    readonly text: string,
    readonly respell: (character: string) => string,
  ) {
    const known = new Map<string, string>();
    const pieces: string[] = [];
    let at = 0;
    for (const character of text) {
      if (!known.has(character)) known.set(character, respell(character));
      const piece = known.get(character)!;
      pieces.push(piece);
      for (let unit = 0; unit < piece.length; unit++) {
        this.#starts.push(at);
        this.#ends.push(at + character.length);
      }
      at += character.length;
    }
    this.letters = pieces.join("");
  }

  spell(value: string): string {
    return [...value].map(this.respell).join("");
  }

  /** Whether the text can be cut before this letter, or after the one before it, without cutting a word or a number. */
  isEdge(at: number, side: "start" | "end"): boolean {
    const offset = side === "start" ? this.#starts[at] : this.#ends[at - 1];
    return offset !== undefined && this.#starts[at - 1] !== this.#starts[at] && !isInside(this.text, offset);
  }

  inText({ start, end }: Stretch): Stretch {
    return { start: this.#starts[start]!, end: this.#ends[end - 1]! };
  }

  find(value: string): Stretch[] {
    return placesOf(this.spell(value), this.letters)
      .filter(({ start, end }) => this.isEdge(start, "start") && this.isEdge(end, "end"))
      .map((place) => this.inText(place));
  }
}

function placesOf(wanted: string, text: string): Stretch[] {
  const found: Stretch[] = [];
  for (let at = text.indexOf(wanted); wanted !== "" && at >= 0; at = text.indexOf(wanted, at + 1))
    found.push({ start: at, end: at + wanted.length });
  return found;
}

/** The usual short forms of the words in firms' names and addresses. */
const SHORT_FORMS = `inc incorporated,corp corporation,co company,ltd limited,bhd berhad,intl international,
  st street,rd road,ave avenue,str strasse`
  .split(",")
  .map((pair) => pair.trim().split(" "));

/** The value with each such word in its other form, in turn. */
function otherForms(value: string): string[] {
  return [...value.matchAll(/\p{L}+/gu)].flatMap(({ 0: word, index }) => {
    const loose = looseText(word);
    const others = SHORT_FORMS.find((pair) => pair.includes(loose))?.filter((form) => form !== loose) ?? [];
    return others.map((form) => value.slice(0, index) + form + value.slice(index + word.length));
  });
}

/** With fewer letters than this, signs make the difference, as in C++ and A-. */
const FEWEST_LOOSE_LETTERS = 4;
/** The share of a value's letters that may be wrong, in a scan and in other text. Tuned on scanned receipts. */
const SLIPS_IN_SCANS = 0.25;
const SLIPS_IN_TEXT = 0.1;
/** The steps that all searches for near matches may take in one document: about a second. */
const MOST_STEPS = 3e8;

/** Looks values up in one document. */
export class ValueFinder {
  readonly #text: string;
  readonly #isScan: boolean;
  readonly #caseless: Respelled;
  #loose: Respelled | undefined;
  #typed: TypedValues | undefined;
  #steps = 0;

  constructor({ text, boxes }: Document) {
    this.#text = text;
    this.#isScan = boxes !== undefined && wordBoxes(boxes).some(({ legibility }) => legibility < 1);
    this.#caseless = new Respelled(text, withoutCase);
  }

  /**
   * Every place where the value stands whole, and not as a part of a longer word or number: as it is written, with other
   * punctuation, or as the same amount, date, time or duration. Failing those, its nearest misspellings.
   */
  find(value: string): Stretch[] {
    const written = this.#findAsWritten(value);
    const type = soughtType(value);
    if (type) {
      this.#typed ??= new TypedValues(this.#text);
      const found = this.#typed.find(value, type, written);
      return found.length > 0 || !this.#isScan ? found : this.#findMisspelled(value, true);
    }
    this.#loose ??= new Respelled(this.#text, withoutSigns);
    if (looseText(value).length < FEWEST_LOOSE_LETTERS) return written;
    const loose = [value, ...otherForms(value)].flatMap((form) => this.#loose!.find(form));
    const found = union(
      written,
      loose.map((place) => this.#withSigns(place, value)),
    );
    return found.length > 0 ? found : this.#findMisspelled(value, false);
  }

  /** Every place that has exactly these characters, even within a word or a number. */
  findAnywhere(value: string): Stretch[] {
    return placesOf(value, this.#text);
  }

  #findAsWritten(value: string): Stretch[] {
    const found = this.#caseless.find(value);
    // Without its spaces, "1 2" is also 12: such a match counts only where none has the cell's own words.
    const words = (text: string): number => text.trim().split(/\s+/).length;
    const alike = found.filter(({ start, end }) => words(this.#text.slice(start, end)) === words(value));
    return alike.length > 0 ? alike : found;
  }

  /** Takes in the point of "Inc." and the like, if the cell has it too. */
  #withSigns({ start, end }: Stretch, value: string): Stretch {
    const isShared = (own: string, at: number): boolean => own === this.#text[at] && looseText(own) === "";
    return { start: start - Number(isShared(value[0]!, start - 1)), end: end + Number(isShared(value.at(-1)!, end)) };
  }

  #findMisspelled(value: string, isTyped: boolean): Stretch[] {
    this.#loose ??= new Respelled(this.#text, withoutSigns);
    const text = isTyped ? this.#caseless : this.#loose;
    const wanted = text.spell(value);
    this.#steps += wanted.length * text.letters.length;
    if (wanted.length < FEWEST_LOOSE_LETTERS || this.#steps > MOST_STEPS) return [];
    const slips = wanted.length * (this.#isScan ? SLIPS_IN_SCANS : SLIPS_IN_TEXT);
    // One other digit makes another amount, date or number; among the words of a scanned address it is a slip.
    const keepsDigits = isTyped || !this.#isScan || !/\p{L}{3}/u.test(value);
    return nearestMatches(wanted, text, slips, keepsDigits).map((place) => this.#withSigns(text.inText(place), value));
  }
}
