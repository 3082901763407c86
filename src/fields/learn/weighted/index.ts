import { sum } from "../../../numeric/arrays.js";
import { seededRandom, shuffled } from "../../../numeric/random.js";
import type { WordGroup } from "../../../text/classes/token-class.js";
import type { Document, TaggedDocument } from "../../../text/document.js";
import type { WeightedModel } from "../../model.js";
import type { Groundwork } from "../groundwork.js";
import type { LearnOptions } from "../options.js";
import { settleAlternatives } from "./alternatives.js";
import type { Course } from "./course.js";
import { modelOf, prune } from "./export.js";
import { FeatureSpace, type Matches } from "./features.js";
import { calibrate, fitFolds } from "./folds.js";
import { answers } from "./guesses.js";
import { firstDocuments, type Lesson, lessonOf, withStandIns } from "./lesson.js";
import { narrowBeam } from "./narrow-beam.js";
import { Progress } from "./progress.js";
import { matchRates } from "./rates.js";
import type { Recipe } from "./recipe.js";
import { selfTrain, sortSample } from "./self-training.js";
import { shortList } from "./short-list.js";
import { standInsFor } from "./stand-ins.js";
import { chooseTemplates } from "./templates.js";
import { Trainer } from "./trainer.js";
import { usageGroups } from "./usage/index.js";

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
function layersOf({ fields, overlaps }: Groundwork): number[] {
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
function epochsFor(lessons: readonly Lesson[], { layers }: Course): number {
  const wanted = 80 * Math.sqrt(10 / lessons.length);
  const share = Math.min(1, Math.max(1 / 4, USUAL_FIELDS / layers.length));
  return Math.max(3, Math.min(wanted, (share * MOST_TRAINING_TOKENS) / tokensIn(lessons)));
}

function fit(course: Course, lessons: readonly Lesson[], effort: number): Trainer {
  const all = withStandIns(lessons);
  const trainer = new Trainer(course, all);
  trainer.train(all, {
    epochs: Math.ceil(effort * epochsFor(all, course)),
    rate: 0.05,
    keep: 0.25,
  });
  return trainer;
}

function readSample(space: FeatureSpace, texts: readonly string[], tokens: number): Matches[] {
  const sample: Matches[] = [];
  for (let total = 0; sample.length < texts.length && total < tokens; total += sample.at(-1)!.tokenCount) {
    sample.push(space.read(texts[sample.length]!));
  }
  return sample;
}

/** The default learner. docs/how-it-works.md walks through these steps, and says what each gives. */
export function learnWeighted(
  groundwork: Groundwork,
  untagged: readonly Document[],
  options: LearnOptions,
  uses: Recipe = () => true,
): WeightedModel {
  const { fields, examples } = groundwork;
  const { knowledge, maxPatterns, quick } = options;
  const random = seededRandom(options.seed ?? 0);
  const progress = new Progress(options.onProgress);
  const texts = shuffled(untagged, random).map(({ text }) => text.slice(0, OPENING));
  const wordGroups: WordGroup[] = uses("usage")
    ? usageGroups([...examples.map(({ text }) => text), ...texts], random, () => progress.work(0))
    : [];
  const sources = { ...groundwork, wordGroups, knowledge };
  const space = new FeatureSpace(chooseTemplates(examples, sources, uses), sources);
  const course: Course = { space, layers: layersOf(groundwork), uses, random, onWork: progress.work };
  const fitQuickly = (some: readonly Lesson[]): Trainer => fit(course, some, QUICK);
  const effort = quick ? QUICK : 1;

  const read = (example: TaggedDocument): Lesson => lessonOf(example, fields, course.layers, space);
  const standIns = uses("stand-ins") ? standInsFor(examples, random) : [];
  const given = examples.map((example, n): Lesson => ({ ...read(example), standIns: standIns[n]?.map(read) ?? [] }));
  progress.stage(50, (quick ? QUICK : 2) * epochsFor(given, course) * tokensIn(given));
  const lessons = settleAlternatives(given, course.layers, fitQuickly);
  const full = fit(course, lessons, effort);
  const folds = quick ? [] : fitFolds(lessons, fitQuickly);

  const sample = sortSample(full, lessons.length, folds, readSample(space, texts, effort * SAMPLE_TOKENS));
  progress.stage(99, (maxPatterns ? 30 : 14) * effort * tokensIn(sample.relevant));
  const rates = matchRates(full, lessons, sample.relevant);
  if (!quick && uses("self-training") && sample.relevant.length >= FEWEST_TO_TEACH) {
    selfTrain(full, lessons, sample);
    matchRates(full, lessons, sample.relevant);
    selfTrain(full, lessons, sample);
  }
  prune(full.weights, space);
  matchRates(full, lessons, sample.relevant);
  const final = maxPatterns === undefined ? full : shortList(full, lessons, sample.relevant, maxPatterns);
  if (final !== full) matchRates(final, lessons, sample.relevant);
  // Where most documents have no values, one that seems to have none is not to be doubted.
  if (sample.empty.length > 0) final.allowNoValues();

  if (!quick) narrowBeam(final, firstDocuments([...sample.relevant, ...lessons], 12_000));
  const found = answers(final, firstDocuments(sample.relevant, 5000)).flat();
  const calibration = calibrate(
    folds,
    rates,
    lessons,
    found.map(({ probability }) => probability),
  );
  options.onProgress?.(100, 100);
  return modelOf(final, { ...groundwork, wordGroups }, calibration);
}
