/** Tuned on the five ledger corpora of docs/figures.md, on other draws of examples than those reported there. */
export const SETTINGS = {
  /** A field is chosen among candidates if no example has more different values of it than this. */
  mostValues: 6,
  rate: 0.05,
  /** How much faster than evidence the scores for none are learned. */
  noneRate: 10,
  /** For the examples; `keep` is the share of the kinds of evidence that a step sees. */
  fitting: { epochs: 30, keep: 0.6 },
  selfTraining: { epochs: 5, keep: 0.4 },
  rounds: 2,
  /** An untagged document teaches its value if that is at least this likely. */
  leastToTeach: 0.55,
  /** What all the untagged documents weigh together, in examples. */
  untaggedWeight: 30,
  /** How many of a document's candidates are kept once the weights can tell which have a chance. */
  keptOfExample: 300,
  keptOfUntagged: 60,
  /** The most untagged documents, and characters of them, to learn from. */
  mostUntagged: 200,
  mostCharacters: 2_500_000,
  /** How strongly what is generally known of a field counts. */
  prior: 1,
  folds: 5,
  /** Fainter weights are dropped. */
  leastWeight: 0.015,
} as const;

/** How fast each kind of evidence is learned, where that is not 1. Long lists of words would drown the rest. */
export const RATES: Readonly<Record<string, number>> = {
  "letters-left": 0.3,
  "near-before": 0.5,
  "near-after": 0.5,
  "far-before": 0.4,
  "word-further-up": 0.5,
  "line-before": 0.5,
  "line-after": 0.5,
  holds: 0.5,
};
