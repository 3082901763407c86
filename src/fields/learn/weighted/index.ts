// The default learner. docs/how-it-works.md walks through its stages, and says what each gives.

import { sum } from "../../../numeric/arrays.js";
import { seededRandom, shuffled } from "../../../numeric/random.js";
import type { Document, Span, TaggedDocument } from "../../../text/document.js";
import { tokenise } from "../../../text/tokens.js";
import type { WeightedModel } from "../../model.js";
import type { HeldOutFold, LearnOptions, ModelOutline, TrainingSet } from "../learner.js";
import { sharedWords } from "../training-set.js";
import { areKnownByPlace, augment } from "./augmentation.js";
import { calibrate, type Fold, fitFolds } from "./calibration.js";
import { Progress, type TrainingContext } from "./context.js";
import { distil } from "./distil.js";
import { type Corrections, matchExpectations } from "./expectation-matching.js";
import { modelOf, narrowBeam, prune } from "./export.js";
import { FeatureSpace, type Matches } from "./features.js";
import { firstDocuments, type Instance, instanceOf, type TokenSpan, withAugmented } from "./instance.js";
import { type Sample, selfTrain, settleAlternatives, sortSample, withoutView } from "./self-training.js";
import { type Ablations, SETTINGS } from "./settings.js";
import { chooseTemplates, suitsFixedVectors } from "./templates.js";
import { answers, Trainer } from "./trainer.js";
import { clusterWords } from "./word-clusters.js";

/** Gives the model, and its folds unless it is `quick`. */
export function learnWeighted(
  set: TrainingSet,
  options: LearnOptions,
  uses: Ablations = () => true,
): { model: WeightedModel; folds: (() => HeldOutFold[]) | undefined } {
  const features = chooseFeatures(set, options, uses);
  const fitted = fitExamples(features, set.examples);
  const taught = learnFromUntagged(fitted);
  return finish(taught, set.examples);
}

interface Features {
  readonly options: LearnOptions;
  readonly progress: Progress;
  readonly context: TrainingContext;
  /** With the groups of words that the features may name. */
  readonly outline: ModelOutline;
  /** The untagged documents' openings, in random order. */
  readonly openings: readonly Document[];
  /** For each example, its augmented copies. */
  readonly copies: readonly (readonly TaggedDocument[])[];
  /** The words that the model may hold. */
  readonly shared: ReadonlySet<string>;
}

interface Fitted extends Features {
  /** One for each example. */
  readonly instances: readonly Instance[];
  readonly trainer: Trainer;
  readonly folds: readonly Fold[];
}

interface Taught extends Fitted {
  readonly sample: Sample;
  /** Those of the model that was fitted to the examples alone, as the folds' models are. */
  readonly corrections: Corrections;
}

/** Clusters the documents' words, augments the examples, and chooses the kinds of evidence that the examples bear out. */
function chooseFeatures(set: TrainingSet, options: LearnOptions, uses: Ablations): Features {
  const random = seededRandom(options.seed ?? 0);
  const progress = new Progress(options.onProgress);
  const openings = shuffled(set.untagged, random).map((document) => ({
    ...document,
    text: document.text.slice(0, SETTINGS.sample.opening),
  }));
  const texts = [...set.examples, ...openings].map(({ text }) => text);
  const shared = sharedWords(set.examples, openings, set.outline.cuts);
  const wordGroups = uses("usage") ? clusterWords(texts, shared, random, () => progress.work(0)) : [];
  const outline = { ...set.outline, wordGroups };
  const sources = { ...outline, knowledge: options.knowledge };
  const copies = uses("augmentation") ? augment(set.examples, random) : [];
  const hasFixed =
    uses("word vectors") &&
    outline.fields.length <= SETTINGS.fixedVectors.mostFields &&
    copies.flat().length === 0 &&
    // Where every field is known by its place, what its words mean would only draw values from other places.
    !areKnownByPlace(set.examples, outline.fields) &&
    suitsFixedVectors(set.examples, sources);
  const fixed = hasFixed ? { source: options.knowledge!.fixedVectors!(), fields: outline.fields } : undefined;
  const space = new FeatureSpace(chooseTemplates(set.examples, copies.flat(), sources, uses), sources, fixed?.source);
  const context = { space, layers: layersOf(outline), uses, view: options.view, fixed, random, onWork: progress.work };
  return { options, progress, context, outline, openings, shared, copies };
}

/** Settles the places of the examples' values, and fits a model to all and one to each fold. */
function fitExamples(features: Features, examples: readonly TaggedDocument[]): Fitted {
  const { context, outline, options, progress, copies } = features;
  const { quick } = SETTINGS.fit;
  const fitQuickly = (some: readonly Instance[]): Trainer => fit(context, some, quick);
  const read = (example: TaggedDocument): Instance =>
    instanceOf(example, outline.fields, context.layers, context.space);
  const real = examples.map(read);
  context.space.endExamples();
  const given = real.map((instance, n): Instance => ({ ...instance, augmented: copies[n]?.map(read) ?? [] }));
  context.space.hideRare(given.flatMap(({ augmented }) => augmented!));
  progress.stage(50, (options.quick ? quick : 2) * epochsFor(given, context) * tokensIn(given));
  const instances = settleAlternatives(given, context.layers, fitQuickly);
  const trainer = fit(context, instances, options.quick ? quick : 1);
  return { ...features, instances, trainer, folds: options.quick ? [] : fitFolds(instances, fitQuickly) };
}

/** Sorts the untagged documents, and then matches expectations and self-trains on them by turns. */
function learnFromUntagged(fitted: Fitted): Taught {
  const { context, options, progress, instances, trainer, folds, openings, shared } = fitted;
  const effort = options.quick ? SETTINGS.fit.quick : 1;
  const read = readSample(
    context.space,
    context.view ? openings.filter(({ vectors }) => vectors) : openings,
    effort * SETTINGS.sample.tokens,
    shared,
  );
  const sample = sortSample(trainer, instances.length, folds, read);
  const { relevant } = sample;
  progress.stage(99, (options.maxPatterns ? 30 : 14) * effort * tokensIn(relevant));
  const corrections = matchExpectations(trainer, instances, relevant);
  if (!options.quick && context.uses("self-training") && relevant.length >= SETTINGS.selfTraining.fewestDocuments) {
    selfTrain(trainer, instances, sample);
    matchExpectations(trainer, instances, relevant);
    selfTrain(trainer, instances, sample);
  }
  return { ...fitted, sample, corrections };
}

/** Prunes the model, distils it if it is to be short, narrows its beam and calibrates it. */
function finish(taught: Taught, examples: readonly TaggedDocument[]): ReturnType<typeof learnWeighted> {
  const { outline, options, instances, trainer: both, folds, sample, corrections } = taught;
  const { relevant } = sample;
  if (options.view && options.distil) matchExpectations(both, instances, relevant);
  const full = options.view && options.distil ? withoutView(both, instances, sample) : both;
  prune(full);
  matchExpectations(full, instances, relevant);
  const final = options.maxPatterns === undefined ? full : distil(full, instances, relevant, options);
  if (final !== full) matchExpectations(final, instances, relevant);
  // Where most documents have no values, one that seems to have none is not to be doubted.
  if (sample.empty.length > 0) final.allowNoValues();
  if (!options.quick) narrowBeam(final, firstDocuments([...relevant, ...instances], SETTINGS.beams));
  const found = answers(final, firstDocuments(relevant, SETTINGS.calibration)).flat();
  const probabilities = found.map(({ probability }) => probability);
  const calibration = calibrate(folds, corrections, instances, probabilities);
  options.onProgress?.(100, 100);
  const heldOutFolds = (): HeldOutFold[] =>
    folds.map(({ trainer, heldOut }) => {
      const own = heldOut.map((instance) => examples[instances.indexOf(instance)]!);
      let model: WeightedModel | undefined;
      return {
        heldOut: own,
        found: () => answers(trainer, heldOut).map((spans, n) => inText(spans, own[n]!, outline)),
        get model() {
          if (!model) prune(trainer);
          model ??= modelOf(trainer, outline, calibration);
          return model;
        },
      };
    });
  return { model: modelOf(final, outline, calibration), folds: options.quick ? undefined : heldOutFolds };
}

function inText(spans: readonly TokenSpan[], { text }: Document, { fields, cuts }: ModelOutline): Span[] {
  const tokens = tokenise(text, cuts);
  return spans.map(({ field, first, after }) => ({ ...tokens.stretch(first, after), label: fields[field]! }));
}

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

function epochsFor(instances: readonly Instance[], { layers }: TrainingContext): number {
  const { epochs, usualFields, mostTokens } = SETTINGS.fit;
  const share = Math.min(1, Math.max(1 / 4, usualFields / layers.length));
  return Math.max(3, Math.min(epochs * Math.sqrt(10 / instances.length), (share * mostTokens) / tokensIn(instances)));
}

function fit(context: TrainingContext, instances: readonly Instance[], effort: number): Trainer {
  const all = withAugmented(instances);
  const trainer = new Trainer(context, all);
  trainer.train(all, { ...SETTINGS.fit, epochs: Math.ceil(effort * epochsFor(all, context)) });
  return trainer;
}

function readSample(
  space: FeatureSpace,
  documents: readonly Document[],
  tokens: number,
  shared: ReadonlySet<string>,
): Matches[] {
  const sample: Matches[] = [];
  for (let total = 0; sample.length < documents.length && total < tokens; total += sample.at(-1)!.tokenCount) {
    sample.push(space.read(documents[sample.length]!));
  }
  space.hideRare(sample, shared);
  return sample;
}
