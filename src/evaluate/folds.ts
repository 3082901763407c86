import { dealFolds, type Fold } from "../numeric/folds.js";
import { seededRandom, shuffled } from "../numeric/random.js";
import { compareDocuments, type Document } from "../text/document.js";

/**
 * Deals the documents into at most `count` folds, the same way whatever their order.
 * A fold's training documents are in random order, so that its first ones are a fair smaller sample.
 */
export function makeFolds<D extends Document>(documents: readonly D[], count: number, seed: number): Fold<D>[] {
  const byText = new Map<string, D[]>();
  for (const document of documents.toSorted(compareDocuments)) {
    const copies = byText.get(document.text);
    if (copies) copies.push(document);
    else byText.set(document.text, [document]);
  }
  const random = seededRandom(seed);
  const order = shuffled(byText.values(), random).flat();
  return dealFolds(order, ({ text }) => text, count).map((fold) => ({
    ...fold,
    training: shuffled(fold.training, random),
  }));
}
