import { countEach, sum } from "../../numeric/arrays.js";
import { seededRandom, shuffled } from "../../numeric/random.js";
import { compareText } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { type Digest, rulesMatching, wordsOf } from "../../topics/learn/digest.js";
import { TopicLearner, type TopicLearnOptions } from "../../topics/learn/learn.js";
import { decides, type TopicModel } from "../../topics/model.js";
import { RuleIndex } from "../../topics/rules.js";
import { TopicScorer } from "../../topics/scorer.js";
import { makeFolds } from "../folds.js";

/** A document with all its true topics. */
export interface LabelledDigest extends Digest {
  /** "train" or "test", where the corpus has a standard split. */
  readonly split?: string | undefined;
}

export type Learner = Pick<TopicLearnOptions, "method" | "criterion">;

export interface IndirectOptions {
  readonly learners: readonly Learner[];
  /** How many training documents keep their labels: so many for each topic, or a share of them all. */
  readonly seeds: { readonly each: number } | { readonly share: number };
  /** Leaves out the documents that have no topic, and tells the learners so. */
  readonly closed?: boolean | undefined;
  readonly seed?: number | undefined;
  readonly onProgress?: ((done: number, total: number) => void) | undefined;
}

/** Micro averages: right answers over all answers, and over all true labels. */
export interface Scores {
  readonly precision: number;
  readonly recall: number;
  readonly f1: number;
}

export interface LearnerResult extends Learner {
  /** The scores of the list's first rules, for a rising number of them. The last point is the whole list. */
  readonly curve: readonly (Scores & { readonly rules: number })[];
  /** The scores of the word weights, where the method has them. */
  readonly words: Scores | undefined;
}

export interface IndirectResult {
  /** 1 for a standard split. */
  readonly folds: number;
  readonly tested: number;
  readonly learners: readonly LearnerResult[];
}

interface Split {
  readonly training: readonly Digest[];
  readonly heldOut: readonly Digest[];
}

/** How a model labelled its unseen documents. */
interface Trial {
  readonly rules: number;
  /** For each document that a rule matches, the first rule's place and whether it was right. */
  readonly byRules: readonly { readonly place: number; readonly right: boolean }[];
  /** For each document that the words give a topic, whether it was right. */
  readonly byWords: readonly boolean[] | undefined;
}

const FOLDS = 5;

/**
 * The paper's indirect evaluation: the first matching rule labels each unseen document. All learners get the same seeds
 * and share each fold's tables, and the folds' counts are pooled.
 */
export function evaluateTopics(all: readonly LabelledDigest[], options: IndirectOptions): IndirectResult {
  const { learners, closed = false, seed = 0 } = options;
  const splits = splitUp(closed ? all.filter(({ labels }) => labels.length > 0) : all, seed);
  const trials = learners.map((): Trial[] => []);
  splits.forEach(({ training, heldOut }, fold) => {
    const pile = keepSeedLabels(training, options.seeds);
    let learned: TopicLearner | undefined;
    learners.forEach((learner, at) => {
      learned = new TopicLearner(pile, { ...learner, closed, seed }, learned);
      trials[at]!.push(test(learned.model, heldOut));
      options.onProgress?.(fold * learners.length + at + 1, splits.length * learners.length);
    });
  });
  const tested = splits.flatMap(({ heldOut }) => heldOut);
  const wanted = sum(tested.map(({ labels }) => labels.length));
  const results = learners.map((learner, at) => ({ ...learner, ...summarise(trials[at]!, wanted) }));
  return { folds: splits.length, tested: tested.length, learners: results };
}

function splitUp(documents: readonly LabelledDigest[], seed: number): Split[] {
  const [training, heldOut] = ["train", "test"].map((name) => documents.filter(({ split }) => split === name));
  if (training!.length > 0 && heldOut!.length > 0) {
    const ordered = training!.sort((a, b) => compareText(a.fingerprint, b.fingerprint) || compareText(a.id, b.id));
    return [{ training: shuffled(ordered, seededRandom(seed)), heldOut: heldOut! }];
  }
  if (documents.length >= 2 * FOLDS) {
    return makeFolds(
      documents.map((document) => ({ ...document, text: document.fingerprint })),
      FOLDS,
      seed,
    );
  }
  const problem = `Five folds need at least ${2 * FOLDS} documents with topics, and there are ${documents.length}.`;
  throw new InputError("too-few-documents", { problem, fix: "Give more labelled documents." });
}

/** Hides the labels of all but the first documents. A seed keeps one topic: the rarest that it has. */
function keepSeedLabels(training: readonly Digest[], seeds: IndirectOptions["seeds"]): Digest[] {
  const sizes = countEach(training.flatMap(({ labels }) => labels));
  const taken = new Map<string, number>();
  return training.map((document, at) => {
    const [topic] = document.labels.toSorted((a, b) => sizes.get(a)! - sizes.get(b)! || compareText(a, b));
    if (topic === undefined) return { ...document, none: false };
    taken.set(topic, (taken.get(topic) ?? 0) + 1);
    const isSeed = "each" in seeds ? taken.get(topic)! <= seeds.each : at < seeds.share * training.length;
    return { ...document, labels: isSeed || taken.get(topic) === 1 ? [topic] : [] };
  });
}

function test(model: TopicModel, documents: readonly Digest[]): Trial {
  const index = new RuleIndex(model.rules);
  const byRules = documents.flatMap(({ sentences, labels }) => {
    const places = rulesMatching(sentences, index).filter((place) => decides(model.rules[place]!));
    const place = places.reduce((a, b) => Math.min(a, b), Infinity);
    return places.length > 0 ? { place, right: labels.includes(model.rules[place]!.topic) } : [];
  });
  const scorer = new TopicScorer(model);
  const byWords = documents.flatMap((document) => {
    const [topic] = scorer.decide(wordsOf(document, model.stemmed), document.vector).topics;
    return topic === undefined ? [] : document.labels.includes(topic);
  });
  return { rules: model.rules.length, byRules, byWords: model.words.length > 0 ? byWords : undefined };
}

function summarise(trials: readonly Trial[], wanted: number): Pick<LearnerResult, "curve" | "words"> {
  const score = (answers: readonly boolean[]): Scores => {
    const right = answers.filter(Boolean).length;
    const [given, both] = [answers.length || 1, answers.length + wanted || 1];
    return { precision: right / given, recall: right / (wanted || 1), f1: (2 * right) / both };
  };
  const byRules = trials.flatMap((trial) => trial.byRules);
  const curve = listLengths(Math.max(...trials.map(({ rules }) => rules))).map((rules) => ({
    rules,
    ...score(byRules.filter(({ place }) => place < rules).map(({ right }) => right)),
  }));
  return { curve, words: trials[0]!.byWords && score(trials.flatMap(({ byWords }) => byWords ?? [])) };
}

/** 10, 20, 50, 100, 200 … and then the whole. */
function listLengths(whole: number): number[] {
  const lengths: number[] = [];
  for (let power = 10; power < whole; power *= 10) lengths.push(power, 2 * power, 5 * power);
  return [...lengths.filter((length) => length < whole), whole];
}
