// Copies of the examples with made-up values and captions. From one to three examples, a learner can't tell whether
// `Total: 12.50` shows where totals stand or what they look like. People mean the first, and the copies say so.
import type { Random } from "../../../numeric/random.js";
import { isComplete, overlap, type Span, type Stretch, type TaggedDocument } from "../../../text/document.js";
import { LINE_GAP, NO_GAP, SYMBOL, type Tokens, tokenise, WIDE_GAP } from "../../../text/tokens.js";
import { fold } from "../../../text/vocabulary.js";
import { valuesOf } from "../training-set.js";
import { SETTINGS } from "./settings.js";

const LETTERS = "aeioubdgklmnprstv";
const JOINERS = [" ", " ", "-", ",", "."];
/** Digits, letters that have a case, and letters that have none. */
const RUNS = /\d+|[\p{LC}][\p{LC}\p{M}]*|\p{L}[\p{Lo}\p{Lm}\p{M}]*/gu;

/** Makes up text in the scripts of the examples. */
class Inventor {
  /** The examples' letters that have no case. */
  readonly #caseless: readonly string[];

  constructor(
    examples: readonly TaggedDocument[],
    readonly random: Random,
  ) {
    this.#caseless = examples.flatMap(({ text }) => text.match(/[\p{Lo}\p{Lm}]/gu) ?? []);
  }

  pick<T>(items: ArrayLike<T>): T {
    return items[Math.floor(this.random() * items.length)]!;
  }

  /** Other digits and words, with the same capitals and marks, and about as long. */
  disguise(text: string): string {
    return text.replace(RUNS, (run) => {
      // Where each letter is a token, a name is anything from one of them to many.
      const leeway = tokenise(run).count > 1 ? 3 : 1;
      const length = Math.max(1, run.length + Math.floor((2 * leeway + 1) * this.random()) - leeway);
      const madeOf = (next: () => string): string => Array.from({ length }, next).join("");
      if (/\d/.test(run)) return madeOf(() => this.pick("0123456789"));
      if (!/\p{LC}/u.test(run)) return madeOf(() => this.#letterLike(run));
      const word = madeOf(() => this.pick(LETTERS));
      if (run === run.toUpperCase()) return word.toUpperCase();
      return run[0] === run[0]!.toUpperCase() ? word[0]!.toUpperCase() + word.slice(1) : word;
    });
  }

  /** One of a field's values, disguised, and often cut short or lengthened. */
  value(known: readonly string[]): string {
    const value = this.disguise(this.pick(known));
    const choice = this.random();
    const pieces = [...value.matchAll(RUNS)];
    if (choice < 0.4 || pieces.length === 0) return value;
    const { 0: piece, index } = this.pick(pieces);
    if (choice < 0.6) return value.slice(0, index + piece.length);
    // One name may well be followed by another, where a code is not.
    const isSpaced = known.some((each) => /\s|^\p{Lu}\p{Ll}+$/u.test(each));
    if (!isSpaced && tokenise(piece).count > 1) return value;
    const joiners = [...value.matchAll(/[^\p{L}\p{N}]+(?=[\p{L}\p{N}])/gu)].map(([joiner]) => joiner);
    const joiner = this.pick(joiners.length > 0 && this.random() < 0.5 ? joiners : JOINERS.slice(isSpaced ? 0 : 2));
    return value + (choice < 0.7 && /\p{L}$/u.test(value) ? this.pick("0123456789") : joiner + this.disguise(piece));
  }

  /**
   * A letter that Unicode has near one of the run's, and so of its script; or near one of the examples', since a
   * language may mix scripts within a name.
   */
  #letterLike(run: string): string {
    const model = this.pick(this.random() < SETTINGS.augmentation.otherScript ? this.#caseless : run.match(/\p{L}/gu)!);
    const letter = String.fromCodePoint(model.codePointAt(0)! ^ Math.floor(32 * this.random()));
    return /\p{Lo}/u.test(letter) ? letter : model;
  }
}

/** The example with a stretch of its text replaced. A span that is that stretch takes the new text. */
function replaced(example: TaggedDocument, { start, end }: Stretch, text: string): TaggedDocument {
  const shift = text.length - (end - start);
  const moved = (span: Span): Span =>
    span.end <= start ? span : { ...span, start: span.start + (span.start >= end ? shift : 0), end: span.end + shift };
  return {
    ...example,
    text: example.text.slice(0, start) + text + example.text.slice(end),
    spans: example.spans.map(moved),
    rejected: example.rejected?.map(moved) ?? [],
  };
}

function copyOf(
  example: TaggedDocument,
  known: ReadonlyMap<string, readonly string[]>,
  inventor: Inventor,
): TaggedDocument {
  const { id, text, spans, partial = false, completeFields = [] } = example;
  return spans.reduce<TaggedDocument>(
    (copy, span, n) => {
      const isKept = !known.has(span.label) || inventor.random() < SETTINGS.augmentation.unchanged;
      if (isKept || spans.some((other) => other !== span && overlap(other, span))) return copy;
      return replaced(copy, copy.spans[n]!, inventor.value(known.get(span.label)!));
    },
    { id, text, spans, partial, completeFields },
  );
}

/** The fields whose values all get one and the same mark, with that mark. */
function sharedBy(
  examples: readonly TaggedDocument[],
  markOf: (tokens: Tokens, span: Span, example: TaggedDocument) => string | undefined,
): Map<string, string> {
  const shared = new Map<string, string | undefined>();
  for (const example of examples) {
    const tokens = tokenise(example.text);
    for (const span of example.spans) {
      const own = markOf(tokens, span, example);
      shared.set(span.label, shared.has(span.label) && shared.get(span.label) !== own ? undefined : own);
    }
  }
  return new Map([...shared].flatMap(([field, mark]) => (mark === undefined ? [] : [[field, mark]])));
}

/** For each field that is set in fixed text, the token that it always follows and the one that it always precedes. */
function anchorsOf(examples: readonly TaggedDocument[]): Map<string, string> {
  const [before, after] = [0, 1].map((side) =>
    sharedBy(examples, (tokens, span, { spans }) => {
      const token = tokens.covering(span)[side]! - 1 + side;
      if (token < 0 || token >= tokens.count) return undefined;
      return spans.some((other) => overlap(other, tokens.stretch(token, token + 1)))
        ? undefined
        : fold(tokens.word(token));
    }),
  );
  const fields = [...before!.keys(), ...after!.keys()];
  return new Map(fields.map((field) => [field, `${before!.get(field) ?? ""} ${after!.get(field) ?? ""}`]));
}

/** Whether fixed text sets every field apart. A word that several follow sets none apart, unless it is a caption's mark. */
export function areKnownByPlace(examples: readonly TaggedDocument[], fields: readonly string[]): boolean {
  const anchors = [...anchorsOf(examples).values()];
  const words = anchors.filter((anchor) => /^\p{L}/u.test(anchor));
  return anchors.length === fields.length && new Set(words).size === words.length;
}

/** The values of the fields that are set in fixed text. */
function anchoredValues(examples: readonly TaggedDocument[]): Map<string, string[]> {
  const anchored = [...anchorsOf(examples).keys()];
  const valuesOfField = (field: string): string[] =>
    examples.flatMap(({ text, spans }) =>
      spans.filter(({ label }) => label === field).map(({ start, end }) => text.slice(start, end)),
    );
  return new Map(anchored.map((field) => [field, valuesOfField(field)]));
}

/** The words that name a value in a form or a log. */
interface Caption extends Stretch {
  /** Whether the caption, what separates it from the value, and the value are all that their lines hold. */
  readonly isAlone: boolean;
}

/** Marks that set a name beside a value, in any width: colons, dashes, and signs such as =, | and →. */
const SEPARATING = /[:\p{Sm}]|\s\p{Pd}/u;
/** More than this many characters before a value are a sentence. */
const LONGEST_CAPTION = 40;

/**
 * On a line of its own, a value's caption is all the words before it, whatever stands between. Among other text it is
 * the last word, if a separating mark or a wide gap follows that.
 */
function captionOf(tokens: Tokens, value: Span, { text, spans }: TaggedDocument): Caption | undefined {
  const { kinds, gaps, starts, ends } = tokens;
  const [first, after] = tokens.covering(value);
  let last = first - 1;
  while (last >= 0 && kinds[last] === SYMBOL) last--;
  if (last < 0 || first >= after) return undefined;
  let head = last;
  while (gaps[head]! < LINE_GAP) head--;
  const isFree = (from: number): boolean =>
    !spans.some((span) => span !== value && overlap(span, { start: starts[from]!, end: value.end }));
  const between = text.slice(ends[last], value.start);
  const isSeparated = SEPARATING.test(between.normalize("NFKC")) || gaps[last + 1] === WIDE_GAP;
  const words = text.slice(starts[head], ends[last]);
  const isAlone =
    gaps[after]! >= LINE_GAP && words.length <= LONGEST_CAPTION && !SEPARATING.test(words) && isFree(head);
  if (isAlone && (isSeparated || !between.includes("\n"))) return { start: starts[head]!, end: ends[last]!, isAlone };
  let from = last;
  while (gaps[from] === NO_GAP && kinds[from - 1] === kinds[last]) from--;
  return isSeparated && isFree(from) ? { start: starts[from]!, end: ends[last]!, isAlone: false } : undefined;
}

/** Makes negative examples, with made-up captions. Without them, any line of the same form would have a value. */
class Negatives {
  readonly captioned: ReadonlyMap<string, string>;

  constructor(
    examples: readonly TaggedDocument[],
    private readonly inventor: Inventor,
  ) {
    this.captioned = sharedBy(examples, (tokens, span, example) => {
      const caption = captionOf(tokens, span, example);
      return caption && fold(example.text.slice(caption.start, caption.end));
    });
  }

  /** A copy in which one value has another caption, and so is no value. */
  recaptioned(copy: TaggedDocument): TaggedDocument[] {
    const [value, caption] = this.#choose(copy);
    if (!value || !caption || !isComplete(copy, value.label)) return [];
    const without = { ...copy, spans: copy.spans.filter((span) => span !== value) };
    return [replaced(without, caption, this.inventor.disguise(copy.text.slice(caption.start, caption.end)))];
  }

  /**
   * The copy with a line like a value's just before or after that. A twin has the same caption, and so a value: it
   * keeps the decoys, which have another, from teaching that a value never stands below such a line.
   */
  withLine(
    copy: TaggedDocument,
    known: ReadonlyMap<string, readonly string[]>,
    kind: "twin" | "decoy",
  ): TaggedDocument {
    const [value, caption] = this.#choose(copy);
    const others = value && known.get(value.label);
    // Where a value may run over several lines, the next one is not known to be something else.
    if (!value || !caption?.isAlone || !others || others.some((other) => other.includes("\n"))) return copy;
    const { inventor } = this;
    const words = copy.text.slice(caption.start, caption.end);
    const opening = (kind === "twin" ? words : inventor.disguise(words)) + copy.text.slice(caption.end, value.start);
    const other = inventor.value(others);
    const isAfter = inventor.random() < 0.5;
    const at = isAfter ? value.end : caption.start;
    const longer = replaced(copy, { start: at, end: at }, isAfter ? `\n${opening}${other}` : `${opening}${other}\n`);
    const start = at + Number(isAfter) + opening.length;
    const list = kind === "twin" ? "spans" : "rejected";
    return { ...longer, [list]: [...longer[list]!, { start, end: start + other.length, label: value.label }] };
  }

  #choose(copy: TaggedDocument): [value?: Span, caption?: Caption | undefined] {
    const choices = copy.spans.filter(({ label }) => this.captioned.has(label));
    if (choices.length === 0) return [];
    const value = this.inventor.pick(choices);
    return [value, captionOf(tokenise(copy.text), value, copy)];
  }
}

/** For each example, its copies. They grow fewer as real examples take over. */
export function augment(examples: readonly TaggedDocument[], random: Random): TaggedDocument[][] {
  const { copies, copiesWithCaptions, longest, negativeEvery, decoyShare, twinShare } = SETTINGS.augmentation;
  const taggedCount = examples.filter((example) => valuesOf(example).length > 0).length;
  if (taggedCount > copies.length) return examples.map(() => []);
  const tagged = examples.filter(
    ({ spans, alternatives, text }) => spans.length > 0 && !alternatives && text.length <= longest,
  );
  const inventor = new Inventor(tagged, random);
  const known = anchoredValues(tagged);
  const negatives = new Negatives(tagged, inventor);
  const count = (negatives.captioned.size > 0 ? copiesWithCaptions : copies)[taggedCount - 1]!;
  return examples.map((example) => {
    const isFit = tagged.includes(example) && example.spans.some(({ label }) => known.has(label));
    return Array.from({ length: isFit ? count : 0 }, (_, n) => {
      const copy = copyOf(example, known, inventor);
      const longer = random() < twinShare ? negatives.withLine(copy, known, "twin") : copy;
      return [
        random() < decoyShare ? negatives.withLine(longer, known, "decoy") : longer,
        ...(n % negativeEvery === 0 ? negatives.recaptioned(copy) : []),
      ];
    }).flat();
  });
}
