/** Searching as people expect: all the words, in any order, whatever their letter case and accents. */
import type { Stretch } from "../text/document.js";

/** Letters whose stroke is no accent to Unicode. */
const STROKED: Readonly<Record<string, string>> = { ø: "o", ł: "l", đ: "d", ħ: "h", ı: "i" };

function bare(text: string): string {
  const letters = text
    .toLowerCase()
    .normalize("NFD")
    .replace(/[\u0300-\u036f]/g, "");
  return letters.replace(/[øłđħı]/g, (letter) => STROKED[letter]!).normalize("NFC");
}

let accented: Map<string, string> | undefined;

/** The Latin, Greek and Cyrillic letters that are this one with accents. */
function accentedForms(letter: string): string {
  if (!accented) {
    accented = new Map();
    for (let code = 0xc0; code < 0x2000; code++) {
      const form = String.fromCharCode(code);
      if (bare(form) !== form.toLowerCase()) accented.set(bare(form), (accented.get(bare(form)) ?? "") + form);
    }
  }
  return accented.get(letter) ?? "";
}

/** Each word becomes an expression that matches the text as it is, since folding every document would be slow. */
export class Search {
  readonly #words: readonly RegExp[];

  constructor(query: string) {
    const source = (letter: string): string =>
      `[\\u{${letter.codePointAt(0)!.toString(16)}}${/\p{L}/u.test(letter) ? accentedForms(letter) : ""}][\\u0300-\\u036f]*`;
    const words = bare(query).match(/\S+/g) ?? [];
    this.#words = words.map((word) => new RegExp([...word].map(source).join(""), "giu"));
  }

  /** Whether each word is in one of the texts. */
  test(...texts: readonly string[]): boolean {
    return this.#words.every((word) => texts.some((text) => text.search(word) >= 0));
  }

  /** Where the words are, in order, with those that overlap joined. */
  matches(text: string): Stretch[] {
    const found = this.#words
      .flatMap((word) => [...text.matchAll(word)])
      .map(({ index, 0: match }) => ({ start: index, end: index + match.length }))
      .sort((a, b) => a.start - b.start);
    const joined: typeof found = [];
    for (const stretch of found) {
      const last = joined.at(-1);
      if (last && stretch.start <= last.end) last.end = Math.max(last.end, stretch.end);
      else joined.push(stretch);
    }
    return joined;
  }
}
