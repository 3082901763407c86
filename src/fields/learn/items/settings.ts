/** Tuned, as the priors are, on draws from 3 up of ten receipts (CORD) and ten invoices (ZUGFeRD), by the F1 of whole items. */
export const SETTINGS = {
  /** How hard the weights are drawn to their priors. */
  penalty: { rows: 2, cells: 2, wraps: 1 },
  /** A word is common if this share of the documents have it. */
  commonShare: 0.06,
  /** Self-training: how sure a reading must be to be learned from, and what it counts for beside a tag. */
  sure: 0.8,
  guessWeight: 0.2,
  /** The most rows of one untagged document, and of all, that are read. */
  mostRows: { each: 300, all: 8000 },
  /** The most tagged items that are learned from. */
  mostItems: 600,
  /** An identity must hold in this share of its uses in the examples, of which at most so many are read. */
  holdingShare: 0.5,
  mostExamples: 50,
};
