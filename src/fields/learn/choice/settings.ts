export interface Schedule {
  readonly epochs: number;
  /** The share of the kinds of evidence that a step sees. */
  readonly keep: number;
  /** From the first epoch to the last. At 0 all of a value's places are learned alike; at 1 its likeliest takes over. */
  readonly powers: readonly [number, number];
}

/** Tuned on the five ledger corpora of docs/figures.md, on other draws of examples than those reported there. */
export const SETTINGS = {
  /** A field is chosen among candidates if no example has more different values of it than this, */
  mostValues: 12,
  /** and those that have it have no more than this on average. */
  usualValues: 3.5,
  rate: 0.09,
  /** How much faster than evidence the scores for none are learned. */
  noneRate: 10,
  /** For the examples; `keep` is the share of the kinds of evidence that a step sees. */
  fitting: { epochs: 70, keep: 0.6, powers: [0.4, 1] },
  selfTraining: { epochs: 5, keep: 0.6, powers: [1, 1] },
  /** How far the number of values in the untagged documents is drawn to that in the examples. */
  matching: 0.8,
  /** Fewer untagged documents than this teach nothing. */
  fewestUntagged: 8,
  /** In log odds. */
  mostShift: 6,
  /** A value that the weights give less than this chance is more likely a slip in the examples than not. */
  slips: 0.03,
  /** An untagged document teaches that it has no further value if those left have less than this chance. */
  mostDoubt: 0.4,
  rounds: 3,
  /** For a short model. Its few weights must grow large, so they learn `rate` times as fast. */
  distillation: { rounds: 12, rate: 4, schedule: { epochs: 6, keep: 1, powers: [1, 1] } },
  /** An untagged document teaches its value if that is at least this likely. */
  leastToTeach: 0.8,
  /** What all the untagged documents weigh together, in examples. */
  untaggedWeight: 30,
  /** How many of a document's candidates are kept once the weights can tell which have a chance. */
  keptOfExample: 300,
  keptOfUntagged: 60,
  /** The most untagged documents, and characters of them, to learn from. */
  mostUntagged: 200,
  mostCharacters: 2_500_000,
  /** The share of those that a quick fit gets. */
  quick: 0.25,
  /** What the scores for none start from. */
  firstNone: 3,
  /** Values of more words and marks than this are left to the patterns, which are better at the edges of free text. */
  longestValue: 50,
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
