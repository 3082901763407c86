// Two readings of one document differ in their spaces, in the order of their parts, and in a few letters.

import { compareSpans, type Document, isComplete, type Span, type Stretch, type TaggedDocument } from "./document.js";
import { firstIndex } from "./offsets.js";

/** A text without its spaces and accents, and where each of the remaining letters starts and ends in it. */
interface Letters {
  readonly text: string;
  readonly starts: readonly number[];
  readonly ends: readonly number[];
}

const UNSEEN = /[\s\p{M}\p{Sk}\p{Cc}\p{Cf}ˆˇ]/gu;
/** The lengths of the runs of letters that are paired, in turn. Shorter ones would pair by chance. */
const RUN_LENGTHS = [32, 12, 5];

function lettersOf(source: string): Letters {
  const [starts, ends]: [number[], number[]] = [[], []];
  let text = "";
  for (const { 0: character, index } of source.matchAll(/\S\p{M}*/gu)) {
    const plain = character.normalize("NFKD").replace(UNSEEN, "").replace("ı", "i");
    for (let count = 0; count < plain.length; count++) {
      starts.push(index);
      ends.push(index + character.length);
    }
    text += plain;
  }
  return { text, starts, ends };
}

/** Where each run of this many letters stands, among the letters that are not yet paired. */
function freeRuns(text: string, partners: Int32Array, length: number): Map<string, number[]> {
  const runs = new Map<string, number[]>();
  for (let end = 1, free = 0; end <= text.length; end++) {
    free = partners[end - 1]! < 0 ? free + 1 : 0;
    if (free < length) continue;
    const run = text.slice(end - length, end);
    if (!runs.get(run)?.push(end - length)) runs.set(run, [end - length]);
  }
  return runs;
}

/**
 * Pairs the letters of two texts, after Heckel (1978): a run that stands once in each is the same run, wherever it has
 * moved, and so are its neighbours for as long as they agree. Runs that stand equally often are then paired in order.
 */
export class Alignment {
  /** How many letters of the old text are not in the new, and how many of the new are not in the old. */
  readonly removed: number;
  readonly added: number;
  readonly #texts: readonly [string, string];
  readonly #old: Letters;
  readonly #new: Letters;
  /** For each old letter, its new one, or -1. */
  readonly #forward: Int32Array;

  constructor(oldText: string, newText: string) {
    this.#texts = [oldText, newText];
    this.#old = lettersOf(oldText);
    this.#new = lettersOf(newText);
    const [a, b] = [this.#old.text, this.#new.text];
    const [forward, backward] = [new Int32Array(a.length).fill(-1), new Int32Array(b.length).fill(-1)];
    let paired = 0;
    const extend = (from: number, to: number, step: number): void => {
      for (; forward[from] === -1 && backward[to] === -1 && a[from] === b[to]; from += step, to += step, paired++) {
        forward[from] = to;
        backward[to] = from;
      }
    };
    if (a === b) extend(0, 0, 1);
    for (const onlyUnique of [true, false]) {
      for (const length of RUN_LENGTHS) {
        const others = freeRuns(b, backward, length);
        for (const [run, places] of freeRuns(a, forward, length)) {
          const partners = others.get(run);
          if (partners?.length !== places.length || (onlyUnique && places.length > 1)) continue;
          places.forEach((place, rank) => {
            if (forward[place] !== -1 || backward[partners[rank]!] !== -1) return;
            extend(place, partners[rank]!, 1);
            extend(place - 1, partners[rank]! - 1, -1);
          });
        }
      }
    }
    this.#forward = forward;
    this.removed = a.length - paired;
    this.added = b.length - paired;
  }

  get oldLength(): number {
    return this.#old.text.length;
  }

  /** Where a stretch of the old text stands in the new. Nothing unless all its letters are there, together. */
  place({ start, end }: Stretch): Stretch | undefined {
    const { starts, text } = this.#old;
    const first = firstIndex(starts.length, (letter) => starts[letter]! >= start);
    const after = firstIndex(starts.length, (letter) => starts[letter]! >= end);
    const letters = text.slice(first, after);
    // Each paired letter votes for a place. A cell that moved by itself has none, and is known by standing only once.
    const votes = new Map<number, number>();
    for (let letter = first; letter < after; letter++) {
      const place = this.#forward[letter]! - (letter - first);
      if (this.#forward[letter]! >= 0 && place >= 0) votes.set(place, (votes.get(place) ?? 0) + 1);
    }
    const places = [...votes].sort((a, b) => b[1] - a[1]).map(([place]) => place);
    if (isOnce(text, letters) && isOnce(this.#new.text, letters)) places.push(this.#new.text.indexOf(letters));
    const [oldText, newText] = this.#texts;
    for (const place of letters === "" ? [] : places) {
      if (!this.#new.text.startsWith(letters, place)) continue;
      const found = { start: this.#new.starts[place]!, end: this.#new.ends[place + letters.length - 1]! };
      // 125 is not found in 1250.
      const isCut = (old: number, now: number): boolean => isInWord(newText, now) && !isInWord(oldText, old);
      if (!isCut(start, found.start) && !isCut(end, found.end)) return found;
    }
    return undefined;
  }
}

function isOnce(text: string, part: string): boolean {
  return text.includes(part) && text.indexOf(part) === text.lastIndexOf(part);
}

function isInWord(text: string, offset: number): boolean {
  return offset > 0 && /^(?:\p{N}{2}|[\p{Lu}\p{Ll}]{2})$/u.test(text.slice(offset - 1, offset + 1));
}

/** A new reader drops little. With more gone than this share and these few letters, the document itself has changed. */
const MOST_REMOVED = { share: 0.1, letters: 8 };
/** More new letters than this, such as a page that only OCR reads, may hold values that nobody has looked for. */
const MOST_ADDED = 40;

export interface CarriedTags {
  readonly document: TaggedDocument;
  /** The tags that could not be placed, by their offsets in the old text. */
  readonly lost: readonly Span[];
}

/**
 * A document with the tags that an earlier reading of it had. A field that loses a tag is no longer complete.
 * Nothing if the two are not the same document.
 */
export function carryTags(
  example: TaggedDocument,
  document: Document,
  fields: readonly string[],
): CarriedTags | undefined {
  const { id, text, pages, firstPage, boxes } = document;
  const { pages: _, firstPage: __, boxes: ___, partial: ____, completeFields: _____, ...own } = example;
  const read = { id, text, ...(pages && { pages }), ...(firstPage && { firstPage }), ...(boxes && { boxes }) };
  if (text === example.text) return { document: { ...example, ...read }, lost: [] };
  const alignment = new Alignment(example.text, text);
  const { removed, added, oldLength } = alignment;
  if (removed > Math.min(MOST_REMOVED.share * oldLength + MOST_REMOVED.letters, oldLength / 2)) return undefined;
  const lost: Span[] = [];
  const moved = (list: readonly Span[], missing: Span[] = []): Span[] =>
    list
      .flatMap((span) => {
        const place = alignment.place(span);
        if (!place) missing.push(span);
        return place ? [{ ...span, ...place }] : [];
      })
      .sort(compareSpans);
  const spans = moved(example.spans, lost);
  const alternatives = example.alternatives?.flatMap((group) => {
    const kept = moved(group);
    if (kept.length === 0) lost.push(...group.slice(0, 1));
    return kept.length > 0 ? [kept] : [];
  });
  const isWhole = (field: string): boolean => added <= MOST_ADDED && !lost.some(({ label }) => label === field);
  const completeFields = (example.completeFields ?? fields).filter(
    (field) => isComplete(example, field) && isWhole(field),
  );
  const partial = example.partial || added > MOST_ADDED || lost.length > 0;
  const carried: TaggedDocument = {
    ...own,
    ...read,
    spans,
    ...(partial && { partial }),
    ...(partial && completeFields.length > 0 && { completeFields }),
    ...(alternatives && { alternatives }),
    ...(example.rejected && { rejected: moved(example.rejected) }),
    ...(example.overrides && {
      overrides: example.overrides.map((typed) => ({ ...typed, ...(alignment.place(typed) ?? { start: 0, end: 0 }) })),
    }),
  };
  return { document: carried, lost };
}

/** Equal for two texts that have the same letters in the same order. */
export function lettersKey(text: string): string {
  return text.normalize("NFKD").replace(UNSEEN, "");
}
