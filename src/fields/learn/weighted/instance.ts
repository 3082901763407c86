import { isComplete, type Span, type TaggedDocument } from "../../../text/document.js";
import type { FeatureSpace, Matches } from "./features.js";
import { SETTINGS } from "./settings.js";

/** A value as a run of tokens. */
export interface TokenSpan {
  readonly field: number;
  readonly first: number;
  readonly after: number;
  /** 1 for a tag; less for a guess. */
  readonly probability: number;
}

/** One document as the trainer sees it. */
export interface Instance extends Matches {
  readonly values: readonly TokenSpan[];
  /** Whether `values` is one whole reading, in reading order, which can teach the order of fields. */
  readonly isWhole: boolean;
  /** For each field, whether it may have values besides `values`. Absent if none may. */
  readonly isOpen?: readonly boolean[];
  readonly rejected?: readonly TokenSpan[];
  /** Copies with made-up values, to learn from beside it. */
  readonly augmented?: readonly Instance[];
  /** At least one span of each group is a value. */
  readonly alternatives?: readonly (readonly TokenSpan[])[];
}

export function tokensOverlap(a: TokenSpan, b: TokenSpan): boolean {
  return a.first < b.after && b.first < a.after;
}

export function sameTokenSpan(a: TokenSpan, b: TokenSpan): boolean {
  return a.field === b.field && a.first === b.first && a.after === b.after;
}

export function withAugmented(instances: readonly Instance[]): Instance[] {
  return instances.flatMap((instance) => [instance, ...(instance.augmented ?? [])]);
}

/** The first documents that together reach a number of tokens, or else a number of documents. */
export function firstDocuments<M extends Matches>(
  all: readonly M[],
  { tokens, documents }: { tokens: number; documents?: number },
): M[] {
  let total = 0;
  return all.slice(0, documents).filter(({ tokenCount }) => {
    total += tokenCount;
    return total - tokenCount < tokens;
  });
}

/** A long instance cut, between its values, into several. */
export function inPieces(instance: Instance): Instance[] {
  const { tokenCount, features, words, vectors, fixedVectors, values, rejected = [] } = instance;
  if (tokenCount < 2 * SETTINGS.fit.pieceTokens) return [instance];
  const perPosition = features.length / (tokenCount + 1);
  const isInside = new Uint8Array(tokenCount + 1);
  for (const { first, after } of [...values, ...rejected]) isInside.fill(1, first + 1, after);
  const pieces: Instance[] = [];
  for (let from = 0, to = 0; from < tokenCount; from = to) {
    to = isInside.indexOf(0, Math.min(tokenCount, from + SETTINGS.fit.pieceTokens));
    const within = (spans: readonly TokenSpan[]): TokenSpan[] =>
      spans
        .filter(({ first }) => first >= from && first < to)
        .map((span) => ({ ...span, first: span.first - from, after: span.after - from }));
    pieces.push({
      ...instance,
      tokenCount: to - from,
      features: features.subarray(from * perPosition, (to + 1) * perPosition),
      words: words.subarray(from, to),
      fixedVectors: fixedVectors && { ...fixedVectors, rows: fixedVectors.rows.subarray(from, to) },
      vectors: vectors && { ...vectors, rows: vectors.rows.subarray(from, to) },
      values: within(values),
      rejected: within(rejected),
    });
  }
  return pieces;
}

/** The spans in reading order. Of two that collide in a layer, as when a field is nested in itself, the outer stays. */
export function oneReading(spans: readonly TokenSpan[], layers: readonly number[]): TokenSpan[] {
  const reach = layers.map(() => 0);
  return spans
    .toSorted((a, b) => a.first - b.first || b.after - a.after)
    .filter(({ field, first, after }) => {
      if (first < reach[layers[field]!]!) return false;
      reach[layers[field]!] = after;
      return true;
    });
}

/** A tag that cuts through a token, where the model does not, is learned as the whole token. */
export function instanceOf(
  example: TaggedDocument,
  fields: readonly string[],
  layers: readonly number[],
  space: FeatureSpace,
): Instance {
  const matches = space.read(example);
  const spansOf = (spans: readonly Span[] = []): TokenSpan[] =>
    spans.flatMap((span) => {
      const [first, after] = space.table.tokens.covering(span);
      const field = fields.indexOf(span.label);
      return first < after && field >= 0 ? [{ field, first, after, probability: 1 }] : [];
    });
  const isOpen = fields.map((field) => !isComplete(example, field));
  return {
    ...matches,
    values: oneReading(spansOf(example.spans), layers),
    isWhole: !isOpen.includes(true),
    ...(isOpen.includes(true) && { isOpen, rejected: spansOf(example.rejected) }),
    alternatives: (example.alternatives ?? []).map(spansOf).filter((group) => group.length > 0),
  };
}
