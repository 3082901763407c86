import type { Random } from "../../../numeric/random.js";
import { isComplete, overlap, type Span, type Stretch, type TaggedDocument } from "../../../text/document.js";
import { tokenise } from "../../../text/tokens.js";
import { fold } from "../../../text/vocabulary.js";
import { valuesOf } from "../training-set.js";
import { SETTINGS } from "./settings.js";

const LETTERS = "aeioubdgklmnprstv";
const JOINERS = [" ", " ", "-", ",", "."];

function pick<T>(items: ArrayLike<T>, random: Random): T {
  return items[Math.floor(random() * items.length)]!;
}

/** Other digits and other cased words with the same capitals and marks, whose lengths differ by at most `leeway`. */
function disguised(value: string, random: Random, leeway = 1): string {
  return value.replace(/\d+|\p{LC}+/gu, (span) => {
    const length = Math.max(1, span.length + Math.floor((2 * leeway + 1) * random()) - leeway);
    if (/\d/.test(span)) return Array.from({ length }, () => pick("0123456789", random)).join("");
    const word = Array.from({ length }, () => pick(LETTERS, random)).join("");
    if (span === span.toUpperCase()) return word.toUpperCase();
    return span[0] === span[0]!.toUpperCase() ? word[0]!.toUpperCase() + word.slice(1) : word;
  });
}

/** A made-up value: one of its field's, disguised, and often cut short or lengthened by another. */
function madeUpValue(known: readonly string[], random: Random): string {
  const value = disguised(pick(known, random), random);
  const choice = random();
  if (choice < 0.4) return value;
  const pieces = [...value.matchAll(/\p{LC}+|\d+|\p{L}/gu)];
  if (pieces.length === 0) return value;
  const { 0: piece, index } = pick(pieces, random);
  if (choice < 0.6) return value.slice(0, index + piece.length);
  const joiners = [...value.matchAll(/[^\p{L}\p{N}]+(?=[\p{L}\p{N}])/gu)].map(([joiner]) => joiner);
  const isSpaced = /\s/.test(known.join(""));
  const joiner = pick(joiners.length > 0 && random() < 0.5 ? joiners : JOINERS.slice(isSpaced ? 0 : 2), random);
  if (!/[\p{LC}\d]/u.test(piece)) return value + value;
  return choice < 0.7 && /\p{L}$/u.test(value)
    ? value + pick("0123456789", random)
    : value + joiner + disguised(piece, random);
}

function copyOf(
  example: TaggedDocument,
  known: ReadonlyMap<string, readonly string[]>,
  random: Random,
): TaggedDocument {
  const { text, spans } = example;
  const moved: Span[] = [];
  let [made, copied] = ["", 0];
  for (const span of spans) {
    const shift = made.length - copied;
    if (
      !known.has(span.label) ||
      random() < SETTINGS.augmentation.unchanged ||
      spans.some((other) => other !== span && overlap(other, span))
    ) {
      moved.push({ ...span, start: span.start + shift, end: span.end + shift });
      continue;
    }
    made += text.slice(copied, span.start) + madeUpValue(known.get(span.label)!, random);
    copied = span.end;
    moved.push({ ...span, start: span.start + shift, end: made.length });
  }
  const { id, partial = false, completeFields = [] } = example;
  return { id, text: made + text.slice(copied), spans: moved, partial, completeFields };
}

/** The token beside a value, unless that is part of another. */
function neighbours({ text, spans }: TaggedDocument): [before: string | undefined, after: string | undefined][] {
  const tokens = tokenise(text);
  const wordAt = (token: number): string | undefined => {
    if (token < 0 || token >= tokens.count) return "";
    return spans.some((span) => overlap(span, tokens.stretch(token, token + 1))) ? undefined : fold(tokens.word(token));
  };
  return spans.map((span) => {
    const [first, after] = tokens.covering(span);
    return [wordAt(first - 1), wordAt(after)];
  });
}

/** The values of the fields that are set in fixed text: always after one token, or always before one. */
function anchoredValues(examples: readonly TaggedDocument[]): Map<string, string[]> {
  const mentions = examples.flatMap((example) =>
    neighbours(example).map((sides, n) => {
      const { start, end, label } = example.spans[n]!;
      return { label, sides, value: example.text.slice(start, end) };
    }),
  );
  const anchored = new Map<string, string[]>();
  for (const field of new Set(mentions.map(({ label }) => label))) {
    const own = mentions.filter(({ label }) => label === field);
    const isFixed = (side: number): boolean =>
      own.every(({ sides }) => sides[side] && sides[side] === own[0]!.sides[side]);
    if (isFixed(0) || isFixed(1))
      anchored.set(
        field,
        own.map(({ value }) => value),
      );
  }
  return anchored;
}

/** The word that names a value in a form or a log, as in `Guest: Una` and `disk=sda`. */
function captionOf(text: string, { start }: Span): Stretch | undefined {
  const from = Math.max(0, start - 40);
  const match = /(\p{LC}+)[ \t]*[:=][ \t]*$/u.exec(text.slice(from, start));
  return match ? { start: from + match.index, end: from + match.index + match[1]!.length } : undefined;
}

/** The fields whose values all have one and the same caption. */
function captionedFields(examples: readonly TaggedDocument[]): Set<string> {
  const captions = new Map<string, string | undefined>();
  for (const { text, spans } of examples) {
    for (const span of spans) {
      const place = captionOf(text, span);
      const isFree = place && !spans.some((other) => overlap(other, place));
      const caption = isFree ? fold(text.slice(place.start, place.end)) : undefined;
      captions.set(span.label, captions.has(span.label) && captions.get(span.label) !== caption ? undefined : caption);
    }
  }
  return new Set([...captions.keys()].filter((field) => captions.get(field) !== undefined));
}

/** A copy in which one value has a made-up caption, and so is no value. Otherwise any line with a colon would do. */
function negativeExample(copy: TaggedDocument, captioned: ReadonlySet<string>, random: Random): TaggedDocument[] {
  const { text, spans } = copy;
  const choices = spans.filter(({ label }) => captioned.has(label) && isComplete(copy, label));
  const value = choices.length > 0 ? pick(choices, random) : undefined;
  const place = value && captionOf(text, value);
  if (!place) return [];
  const caption = disguised(text.slice(place.start, place.end), random, 0);
  const changed = text.slice(0, place.start) + caption + text.slice(place.end);
  return [{ ...copy, text: changed, spans: spans.filter((span) => span !== value) }];
}

/**
 * For each example, copies with made-up values in the places of its own. From one to three examples, a learner can't
 * tell whether `Total: 12.50` shows where totals stand or what they look like. People mean the first, and the copies
 * say so. They grow fewer as real examples take over.
 */
export function augment(examples: readonly TaggedDocument[], random: Random): TaggedDocument[][] {
  const tagged = examples.filter(
    ({ spans, alternatives, text }) =>
      spans.length > 0 && !alternatives && text.length <= SETTINGS.augmentation.longest,
  );
  const copies = Math.floor(
    SETTINGS.augmentation.copies / examples.filter((example) => valuesOf(example).length > 0).length ** 2,
  );
  if (copies === 0) return examples.map(() => []);
  const known = anchoredValues(tagged);
  const captioned = captionedFields(tagged);
  return examples.map((example) => {
    const isFit = tagged.includes(example) && example.spans.some(({ label }) => known.has(label));
    const made = Array.from({ length: isFit ? copies : 0 }, () => copyOf(example, known, random));
    return made.flatMap((copy, n) => [
      copy,
      ...(n % SETTINGS.augmentation.negativeEvery === 0 ? negativeExample(copy, captioned, random) : []),
    ]);
  });
}
