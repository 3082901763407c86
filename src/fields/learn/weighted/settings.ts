import type { Beam } from "../../model.js";

/** The parts of the default learner. All are on, except when `bench/ablation.ts` measures what one of them gives. */
export const PARTS = [
  "dropout",
  "shared patterns",
  "augmentation",
  "layout",
  "mentions",
  "kinds",
  "similar words",
  "word vectors",
  "names",
  "usage",
  "expectation matching",
  "self-training",
  "counts",
  "label consistency",
] as const;

export type Part = (typeof PARTS)[number];

/** Whether a part is used. */
export type Ablations = (part: Part) => boolean;

/** A model of a few large weights needs this one. */
const wide: Beam = { open: 12, close: 8, rival: 12 };
/** For a model of many small weights, this loses under 0.1 of F1 to the wide one. */
const usual: Beam = { open: 6, close: 5, rival: 5.5 };

/**
 * The default learner's settings, stage by stage. Each group says what it was tuned on: "the corpora" are the eleven
 * of docs/figures.md, by mean F1 from ten examples. A budget bounds time or memory, and is not tuned.
 */
export const SETTINGS = {
  /** Budgets. */
  sample: {
    /** How much of the untagged text is scored and learned from, in tokens. */
    tokens: 40_000,
    /** Only this many characters of an untagged document are used, so that one long one does not fill the sample. */
    opening: 50_000,
  },
  /** Tuned on made-up forms in ten scripts, and on the corpora from one and two examples. */
  augmentation: {
    /** How many copies each example gets, if there are one, two, three or four. */
    copies: [24, 6, 2, 1],
    /** The same where a field has a caption, since negative examples then take a part of them. */
    copiesWithCaptions: [28, 14, 3, 1],
    /** This share of a copy's values stay as they are, since their look does say something. */
    unchanged: 0.4,
    /** Every so many copies, one also gets a negative example. */
    negativeEvery: 4,
    /** This share of the copies get a line that is like a value's, but for its caption. */
    decoyShare: 0.85,
    /** And this share get a second line under the same caption. */
    twinShare: 0.3,
    /** This share of the made-up letters without case are of any script that the examples have. */
    otherScript: 0.5,
    /** A budget. Longer examples show enough values of their own. */
    longest: 10_000,
  },
  /** Tuned on the corpora. */
  fit: {
    /** For ten documents, and half as many for four times the documents. */
    epochs: 80,
    rate: 0.05,
    keep: 0.25,
    /** Keeps AdaGrad's first steps in proportion to the gradient, so that a faint error makes no large weight. */
    damping: 0.1,
    /** Smaller gradients are skipped, which spares most of the work and most of the rows. */
    leastGradient: 0.01,
    /** A step on many more tokens than this would be too long a stride. */
    pieceTokens: 1500,
    /** The share of the epochs, and of the sample, that a quick fit gets. */
    quick: 0.35,
    /** A budget: fitting stops short of its epochs once it has seen about this many tokens. */
    mostTokens: 3_000_000,
    /** Each field makes a token cost more, so past this many the budget shrinks, down to a quarter. */
    usualFields: 25,
  },
  /** Tuned on the corpora, with their examples given as spreadsheets. */
  alternatives: {
    rounds: 2,
    /** A place stays a value if it is at least this likely, relative to its group's best. */
    nearlyBest: 0.5,
  },
  /** A budget. */
  folds: 4,
  /** Tuned on the corpora, each mixed with another. */
  sorting: {
    /** A relevant share over this is taken for chance: the whole pile is like the examples. */
    nearlyAll: 0.7,
    /** Fewer documents than this can't show that a pile is mostly about something else. */
    fewestDocuments: 10,
    /** Folds of fewer examples than this show little. */
    fewestExamples: 5,
    /** Budgets, for each fold. */
    tokens: 4000,
    documents: 100,
  },
  /** Tuned on the corpora. */
  expectations: {
    /** The mean and variance of the shifts that fields turn out to need. */
    usualShift: 0.5,
    shiftVariance: 0.5,
    /** People and `suggest` don't pick examples at random, which adds this to the variance of every rate. */
    choiceVariance: 0.15,
    steps: 2,
    /** Budgets. The sample's scores are held in memory, and more of them would hardly change the result. */
    tokens: 20_000,
    documents: 400,
    mostScores: 1_500_000,
  },
  /** Tuned on the corpora. */
  selfTraining: {
    epochs: 2,
    rate: 0.03,
    keep: 0.15,
    /** The examples are repeated until there are about this many for each guessed document. */
    exampleShare: 0.3,
    /** Guesses about fewer untagged documents than this teach nothing, and can mislead. */
    fewestDocuments: 8,
  },
  /** Tuned on parts of six of the corpora. */
  fixedVectors: {
    dimensions: 96,
    rate: 20,
    contextShare: 0.4,
    keep: 0.5,
    /** The score that a word like a field's name has for being in its values, before any learning. */
    nameWeight: 4,
    /** They are used if this share of the values start with an English word, and no example has made-up copies. */
    wordShare: 0.6,
    /** A budget: each field costs every word five products of vectors. */
    mostFields: 50,
  },
  /** Tuned on parts of six of the corpora; see docs/meaning.md. */
  meaning: {
    dimensions: 96,
    rate: 50,
    contextShare: 0.4,
    keep: 1,
    /** Where this share of the text is in long documents, the patterns choose which passages to encode. */
    longShare: 0.4,
    /** They then learn without the vectors in some steps, or they would see no values. Elsewhere that costs F1. */
    selective: { rate: 40, keep: 0.75 },
    /** How patterns alone learn from the guesses of both views, for a model that needs no encoder. */
    distillation: { epochs: 6, rate: 0.05, keep: 0.4 },
    /** A budget: the principal components are those of about this many tokens. */
    projectionTokens: 5000,
  },
  /** Tuned on the corpora. A pattern that matched n times is kept if its weight is at least this over √n. */
  leastWeight: 0.2,
  /** Tuned on the corpora. */
  distillation: {
    /** Patterns are added in at most this many rounds, a few for each field at a time. */
    rounds: 12,
    /** For each field of a verifiable model. Not tuned: about what a person will read and sign. */
    verifiablePatterns: 25,
    /** A few patterns must each carry much weight, so steps are long. */
    rate: 0.3,
    /** A budget. */
    tokens: 25_000,
  },
  /** Tuned on the corpora, for speed at the same F1. */
  beams: {
    wide,
    usual,
    /** Dropout makes scores noisy. */
    training: { open: 9, close: 7, rival: 9 } as Beam,
    /** From the fastest to the safest. */
    narrower: [{ open: 3.5, close: 3.5, rival: 3 }, { open: 4.5, close: 4, rival: 4 }, usual] as Beam[],
    /** A beam may change at most this share of the answers. */
    tolerance: 0.01,
    /** The wide beam halves the speed, so it takes more than a chance few changes to call for it. */
    usualTolerance: 0.03,
    /** Fewer answers than this can't show that a narrower beam is safe. */
    fewestAnswers: 60,
    /** Budgets. */
    tokens: 12_000,
    documents: 250,
  },
  /** Tuned on the corpora. The best threshold for F1 is about half the F1 that is reached. */
  threshold: 0.3,
  /** Tuned on the corpora, by calibration error. */
  calibration: {
    /** Dropout leaves the model's log odds about twice too great. */
    slope: 0.55,
    /** The folds' verdict counts as much as this many documents that agree with the usual intercept of 0. */
    usualDocuments: 5,
    /** Budgets. */
    tokens: 5000,
    documents: 250,
  },
} as const;
