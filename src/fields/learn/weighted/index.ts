import { sum } from "../../../numeric/arrays.js";
import { seededRandom, shuffled } from "../../../numeric/random.js";
import type { WordGroup } from "../../../text/classes/token-class.js";
import type { Document, TaggedDocument } from "../../../text/document.js";
import type { WeightedModel } from "../../model.js";
import type { HeldOutFold, LearnOptions, ModelOutline, TrainingSet } from "../learner.js";
import { augment } from "./augmentation.js";
import { Progress, type TrainingContext } from "./context.js";
import { distil } from "./distil.js";
import { matchExpectations } from "./expectation-matching.js";
import { modelOf, narrowBeam, prune } from "./export.js";
import { FeatureSpace, type Matches } from "./features.js";
import { calibrate, fitFolds } from "./folds.js";
import { firstDocuments, type Instance, instanceOf, withAugmented } from "./instance.js";
import { selfTrain, settleAlternatives, sortSample } from "./self-training.js";
import type { Ablations } from "./settings.js";
import { chooseTemplates } from "./templates.js";
import { answers, Trainer } from "./trainer.js";
import { clusterWords } from "./word-clusters.js";

/** How much of the untagged text is scored and learned from, in tokens. */
const SAMPLE_TOKENS = 40_000;
/** Only this many characters of an untagged document are used, so that one long one does not fill the sample. */
const OPENING = 50_000;
/** Fitting stops short of its epochs once it has seen about this many tokens. */
const MOST_TRAINING_TOKENS = 3_000_000;
/** Each field makes a token cost more, so past this many the tokens are fewer, down to a quarter. */
const USUAL_FIELDS = 25;
/** Guesses about fewer untagged documents than this teach nothing, and can mislead. */
const FEWEST_TO_TEACH = 8;
/** The share of the epochs, and of the sample, that a quick fit gets. */
const QUICK = 0.35;

/** Each field goes into the first layer that holds none that it overlaps. */
function layersOf({ fields, overlaps }: ModelOutline): number[] {
  const layers: number[] = [];
  for (const field of fields) {
    const partners = overlaps.filter((pair) => pair.includes(field)).flat();
    const taken = new Set(partners.map((partner) => layers[fields.indexOf(partner)]));
    let layer = 0;
    while (taken.has(layer)) layer++;
    layers.push(layer);
  }
  return layers;
}

function tokensIn(documents: readonly Matches[]): number {
  return sum(documents.map(({ tokenCount }) => tokenCount));
}

/** 80 for ten documents, and half as many for four times the documents. */
function epochsFor(instances: readonly Instance[], { layers }: TrainingContext): number {
  const wanted = 80 * Math.sqrt(10 / instances.length);
  const share = Math.min(1, Math.max(1 / 4, USUAL_FIELDS / layers.length));
  return Math.max(3, Math.min(wanted, (share * MOST_TRAINING_TOKENS) / tokensIn(instances)));
}

function fit(context: TrainingContext, instances: readonly Instance[], effort: number): Trainer {
  const all = withAugmented(instances);
  const trainer = new Trainer(context, all);
  trainer.train(all, {
    epochs: Math.ceil(effort * epochsFor(all, context)),
    rate: 0.05,
    keep: 0.25,
  });
  return trainer;
}

function readSample(space: FeatureSpace, documents: readonly Document[], tokens: number): Matches[] {
  const sample: Matches[] = [];
  for (let total = 0; sample.length < documents.length && total < tokens; total += sample.at(-1)!.tokenCount) {
    sample.push(space.read(documents[sample.length]!));
  }
  return sample;
}

/** The default learner. docs/how-it-works.md walks through these steps, and says what each gives. */
export function learnWeighted(
  { outline, examples, untagged }: TrainingSet,
  options: LearnOptions,
  uses: Ablations = () => true,
): { model: WeightedModel; folds: (() => HeldOutFold[]) | undefined } {
  const { fields } = outline;
  const { knowledge, maxPatterns, quick } = options;
  const random = seededRandom(options.seed ?? 0);
  const progress = new Progress(options.onProgress);
  const openings = shuffled(untagged, random).map((document) => ({
    ...document,
    text: document.text.slice(0, OPENING),
  }));
  const wordGroups: WordGroup[] = uses("usage")
    ? clusterWords(
        [...examples, ...openings].map(({ text }) => text),
        random,
        () => progress.work(0),
      )
    : [];
  const sources = { ...outline, wordGroups, knowledge };
  const space = new FeatureSpace(chooseTemplates(examples, sources, uses), sources);
  const context: TrainingContext = { space, layers: layersOf(outline), uses, random, onWork: progress.work };
  const fitQuickly = (some: readonly Instance[]): Trainer => fit(context, some, QUICK);
  const effort = quick ? QUICK : 1;

  const read = (example: TaggedDocument): Instance => instanceOf(example, fields, context.layers, space);
  const augmented = uses("augmentation") ? augment(examples, random) : [];
  const given = examples.map(
    (example, n): Instance => ({ ...read(example), augmented: augmented[n]?.map(read) ?? [] }),
  );
  progress.stage(50, (quick ? QUICK : 2) * epochsFor(given, context) * tokensIn(given));
  const instances = settleAlternatives(given, context.layers, fitQuickly);
  const full = fit(context, instances, effort);
  const folds = quick ? [] : fitFolds(instances, fitQuickly);

  const sample = sortSample(full, instances.length, folds, readSample(space, openings, effort * SAMPLE_TOKENS));
  progress.stage(99, (maxPatterns ? 30 : 14) * effort * tokensIn(sample.relevant));
  const rates = matchExpectations(full, instances, sample.relevant);
  if (!quick && uses("self-training") && sample.relevant.length >= FEWEST_TO_TEACH) {
    selfTrain(full, instances, sample);
    matchExpectations(full, instances, sample.relevant);
    selfTrain(full, instances, sample);
  }
  prune(full.weights, space);
  matchExpectations(full, instances, sample.relevant);
  const final = maxPatterns === undefined ? full : distil(full, instances, sample.relevant, maxPatterns);
  if (final !== full) matchExpectations(final, instances, sample.relevant);
  // Where most documents have no values, one that seems to have none is not to be doubted.
  if (sample.empty.length > 0) final.allowNoValues();

  if (!quick) narrowBeam(final, firstDocuments([...sample.relevant, ...instances], 12_000));
  const found = answers(final, firstDocuments(sample.relevant, 5000)).flat();
  const calibration = calibrate(
    folds,
    rates,
    instances,
    found.map(({ probability }) => probability),
  );
  options.onProgress?.(100, 100);
  const heldOutFolds = (): HeldOutFold[] =>
    folds.map(({ trainer, heldOut }) => {
      prune(trainer.weights, space);
      return {
        model: modelOf(trainer, { ...outline, wordGroups }, calibration),
        heldOut: heldOut.map((instance) => examples[instances.indexOf(instance)]!),
      };
    });
  return { model: modelOf(final, { ...outline, wordGroups }, calibration), folds: quick ? undefined : heldOutFolds };
}
