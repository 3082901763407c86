import { type Meaning, USUAL_CAPTIONS } from "./usual-captions.js";

/** No usual caption has more words than this. */
const MOST_WORDS = 5;
/** From this many letters, a caption is still known with one of them wrong, missing or added, as OCR leaves it. */
const LEAST_FOR_A_SLIP = 5;

/** Small letters without accents. */
export function plainWord(word: string): string {
  const small = word.toLowerCase();
  return /^[ -~]*$/.test(small) ? small : small.normalize("NFKD").replace(/\p{M}/gu, "").replace(/ł/g, "l");
}

function expanded(caption: string): string[] {
  const choice = /\(([^()]*)\)/.exec(caption);
  if (!choice) return [caption];
  return choice[1]!.split("|").flatMap((each) => expanded(caption.replace(choice[0], each)));
}

function withoutOneLetter(word: string): string[] {
  return Array.from(word, (_, at) => word.slice(0, at) + word.slice(at + 1));
}

interface Lexicon {
  readonly exact: Map<string, Meaning>;
  /** By each caption with a letter left out. */
  readonly slipped: Map<string, Meaning>;
}

let lexicon: Lexicon | undefined;

function buildLexicon(): Lexicon {
  const exact = new Map<string, Meaning>();
  const slipped = new Map<string, Meaning>();
  for (const [meaning, captions] of Object.entries(USUAL_CAPTIONS) as [Meaning, string][]) {
    for (const caption of new Set(captions.split(",").flatMap(expanded))) {
      const joined = caption.replace(/\s/g, "");
      exact.set(joined, meaning);
      if (joined.length < LEAST_FOR_A_SLIP || /\S\s+\S/.test(caption)) continue;
      for (const shorter of withoutOneLetter(joined)) slipped.set(shorter, meaning);
    }
  }
  return { exact, slipped };
}

function meaningDespiteSlip(word: string, { exact, slipped }: Lexicon): Meaning | undefined {
  if (word.length < LEAST_FOR_A_SLIP) return undefined;
  for (const shorter of [word, ...withoutOneLetter(word)]) {
    const meaning = slipped.get(shorter) ?? (shorter.length >= LEAST_FOR_A_SLIP ? exact.get(shorter) : undefined);
    if (meaning) return meaning;
  }
  return undefined;
}

export interface KnownCaption {
  readonly meaning: Meaning;
  /** It is the words from `first` up to `after`. */
  readonly first: number;
  readonly after: number;
}

/**
 * The usual captions among plain words, the longest first. With `slips`, one letter of a word may be wrong.
 *
 * @example
 * findCaptions(["total", "excl", "vat"]) // [{ meaning: "subtotal", first: 0, after: 3 }]
 */
export function findCaptions(words: readonly string[], slips: boolean = false): KnownCaption[] {
  lexicon ??= buildLexicon();
  const found: KnownCaption[] = [];
  for (let first = 0; first < words.length; ) {
    let longest: KnownCaption | undefined;
    let joined = "";
    for (let after = first + 1; after <= Math.min(words.length, first + MOST_WORDS); after++) {
      joined += words[after - 1];
      const meaning = lexicon.exact.get(joined);
      if (meaning) longest = { meaning, first, after };
    }
    const meaning = !longest && slips ? meaningDespiteSlip(words[first]!, lexicon) : undefined;
    if (meaning) longest = { meaning, first, after: first + 1 };
    if (longest) found.push(longest);
    first = longest?.after ?? first + 1;
  }
  return found;
}

/** The words of a field's name, however they are joined: `dueDate`, `due_date`. */
export function wordsOfName(field: string): string[] {
  return plainWord(field.replace(/(?<=\p{Ll})(?=\p{Lu})/gu, " ")).match(/\p{L}+|#/gu) ?? [];
}
