import { seededRandom, shuffled } from "../numeric/random.js";
import { compareDocuments, type Document } from "../text/document.js";

export interface Fold<D> {
  /** In random order, so that its first documents are a fair smaller sample. */
  readonly training: readonly D[];
  readonly heldOut: readonly D[];
}

/**
 * Deals the documents into at most `count` folds, the same way whatever their order.
 * Copies of one text stay together: a copy among the training documents would give the answer away.
 */
export function makeFolds<D extends Document>(documents: readonly D[], count: number, seed: number): Fold<D>[] {
  const byText = new Map<string, D[]>();
  for (const document of documents.toSorted(compareDocuments)) {
    const copies = byText.get(document.text);
    if (copies) copies.push(document);
    else byText.set(document.text, [document]);
  }
  const random = seededRandom(seed);
  const texts = shuffled(byText.values(), random);
  const length = Math.min(count, texts.length);
  return Array.from({ length }, (_, fold) => ({
    training: shuffled(texts.filter((_, index) => index % length !== fold).flat(), random),
    heldOut: texts.filter((_, index) => index % length === fold).flat(),
  }));
}
