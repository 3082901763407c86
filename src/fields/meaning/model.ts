import * as z from "zod/mini";
import type { EncoderId } from "../../encoder/encoder.js";

/** Numbers in steps of 1/500, two bytes each, in Base64. As JSON they would be most of a model's file. */
export type PackedNumbers = string;

/** How an encoder's vector becomes a short one: less `mean`, over `spread`, times `components`, and then of length 1. */
export interface Projection {
  readonly mean: PackedNumbers;
  readonly spread: PackedNumbers;
  /** A row for each of the encoder's dimensions, and a column for each of the view's. */
  readonly components: PackedNumbers;
}

/** One word of a tagged value, which a reason can point to. */
export interface Exemplar {
  readonly label: string;
  readonly word: string;
  /** Counted from 1, in the order in which the examples were given. */
  readonly example: number;
  readonly vector: PackedNumbers;
}

/** An encoder's view of one pile, before anything is learned from it. */
export interface MeaningView {
  readonly encoder: EncoderId;
  readonly dimensions: number;
  /** Whether long documents are encoded only in part. The patterns must then have learned to find values on their own. */
  readonly selective: boolean;
  readonly projection: Projection;
  readonly exemplars: readonly Exemplar[];
}

export interface MeaningModel extends MeaningView {
  /** Those of `VectorScorer`. */
  readonly weights: PackedNumbers;
}

export const packedSchema = z.string().check(
  z.regex(/^[A-Za-z0-9+/]*={0,2}$/),
  z.refine(({ length }) => length % 4 === 0),
);

export const meaningSchema = z.strictObject({
  encoder: z.strictObject({ name: z.string(), digest: z.string() }),
  dimensions: z.int().check(z.gte(1)),
  selective: z.boolean(),
  projection: z.strictObject({ mean: packedSchema, spread: packedSchema, components: packedSchema }),
  exemplars: z.array(z.strictObject({ label: z.string(), word: z.string(), example: z.int(), vector: packedSchema })),
  weights: packedSchema,
});

const STEPS = 500;
const LARGEST = 0x7fff;

export function packNumbers(numbers: ArrayLike<number>): PackedNumbers {
  const pairs = Array.from(numbers, (number) => {
    const steps = Math.max(-LARGEST, Math.min(LARGEST, Math.round(number * STEPS)));
    return String.fromCharCode(steps & 0xff, (steps >> 8) & 0xff);
  });
  return btoa(pairs.join(""));
}

export function unpackNumbers(numbers: PackedNumbers): Float32Array {
  const bytes = atob(numbers);
  return new Float32Array(bytes.length >> 1).map(
    (_, n) => (((bytes.charCodeAt(2 * n) | (bytes.charCodeAt(2 * n + 1) << 8)) << 16) >> 16) / STEPS,
  );
}

/** Whether its numbers are as many as a model of so many fields needs. */
export function meaningFits({ dimensions, projection, exemplars, weights }: MeaningModel, fieldCount: number): boolean {
  const count = (numbers: PackedNumbers): number => atob(numbers).length / 2;
  const width = count(projection.mean);
  return (
    count(projection.spread) === width &&
    count(projection.components) === width * dimensions &&
    count(weights) === 2 * 3 * (fieldCount + 1) * dimensions &&
    exemplars.every(({ vector }) => count(vector) === dimensions)
  );
}
