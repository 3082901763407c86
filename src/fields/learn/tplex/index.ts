import { seededRandom, shuffled } from "../../../numeric/random.js";
import { InputError } from "../../../text/input-error.js";
import { SIDES, type Side, type TplexModel, type WeightedPattern } from "../../model.js";
import { placedTests } from "../../pattern.js";
import { PatternIndex } from "../../pattern-index.js";
import type { LearnOptions, TrainingSet } from "../learner.js";
import { sharedWords } from "../training-set.js";
import { Corpus, Relation } from "./corpus.js";
import { type Detector, generalise, grow, Runs } from "./patterns.js";
import { chooseThreshold, type Network, propagate, sumWeights } from "./scoring.js";
import { plantSeeds } from "./seeds.js";
import { type TplexSettings, tplexSettings } from "./settings.js";

/** Every match is kept in memory, about ten for each token, so a larger corpus is sampled. */
const MAX_UNTAGGED_CHARACTERS = 1_500_000;
/** A table of scores, for every field and every pattern or position, may have this many cells. */
const MAX_SCORES = 50_000_000;
/** A pattern that gives less than this share of its field's threshold is left out of the model. */
const NEGLIGIBLE = 0.02;

interface Learned {
  readonly patterns: WeightedPattern[];
  /** One for each field. */
  readonly thresholds: number[];
}

/** The method of McLernon and Kushmerick (2006). docs/tplex.md says where and why it departs from the paper. */
export function learnTplex({ outline, examples, untagged }: TrainingSet, options: LearnOptions): { model: TplexModel } {
  if (options.maxPatterns !== undefined) {
    throw new InputError("tplex-max-patterns", {
      problem: "TPLEX can't make a short model.",
      fix: "Ask for none, or use the default method.",
    });
  }
  const { fields } = outline;
  const settings = tplexSettings(options.tplex);
  const corpus = new Corpus({ knowledge: options.knowledge, cuts: outline.cuts });
  const seeds = plantSeeds(corpus, examples, fields);
  let room = MAX_UNTAGGED_CHARACTERS;
  const others = shuffled(untagged, seededRandom(options.seed ?? 0));
  const shared = sharedWords(examples, others, outline.cuts);
  for (const { id, text } of others) {
    if (room > 0) corpus.add({ id, text: text.slice(0, room) });
    room -= text.length;
  }
  const runs = new Runs(corpus, settings.window);

  const learnSide = (side: Side, sideNumber: number): Learned => {
    const onStep = (): void => options.onProgress?.(sideNumber, SIDES.length);
    const detectors = generalise(corpus, seeds.positions[side], settings.window);
    const matches = matchAll(corpus, detectors, onStep);
    const grown = grow(corpus, runs, seeds.positions[side], matches, detectors.length);
    const copies = [...detectors.map((detector) => detector.copies), ...grown.map(() => 1)];
    const network = {
      matches,
      copies,
      positionCount: corpus.rowCount,
      tagged: seeds.scores[side],
      shares: seeds.shares,
    };
    const { weights, thresholds } = score(corpus, network, settings, onStep);
    const patterns: WeightedPattern[] = [];
    fields.forEach((label, field) => {
      for (let number = 0; number < copies.length; number++) {
        const weight = weights[number * fields.length + field]!;
        if (weight === 0) continue;
        const pattern = detectors[number]?.pattern ?? grown[number - detectors.length]!();
        if (placedTests(pattern).some(({ name, value }) => name === "word" && !shared.has(value))) continue;
        patterns.push({ label, role: side, pattern, weight: rounded(weight) });
      }
    });
    return { patterns, thresholds };
  };

  const [starts, ends] = SIDES.map(learnSide) as [Learned, Learned];
  options.onProgress?.(SIDES.length, SIDES.length);
  const model: TplexModel = {
    ...outline,
    method: "tplex",
    beam: settings.beam,
    priors: seeds.priors.map((prior, field) => ({
      thresholds: { start: starts.thresholds[field]!, end: ends.thresholds[field]! },
      ...prior,
    })),
    patterns: [...starts.patterns, ...ends.patterns],
  };
  return { model };
}

function rounded(score: number): number {
  return Number(score.toPrecision(3));
}

function matchAll(corpus: Corpus, detectors: readonly Detector[], onStep: () => void): Relation {
  const index = new PatternIndex(
    detectors.map(({ pattern }) => placedTests(pattern)),
    corpus.table,
  );
  const matches = new Relation();
  for (const position of corpus.positions) {
    const count = index.match(corpus.cells, corpus.cellAt(position));
    for (let n = 0; n < count; n++) {
      for (const pattern of index.patternsAt[index.matched[n]!]!) matches.add(pattern, position);
    }
    if (position % 10_000 === 0) onStep();
  }
  return matches;
}

function score(
  corpus: Corpus,
  network: Network,
  settings: TplexSettings,
  onStep: () => void,
): { weights: Float32Array; thresholds: number[] } {
  if (Math.max(network.copies.length, network.positionCount) * network.shares.length > MAX_SCORES) {
    throw new InputError("too-large-for-tplex", {
      problem: `TPLEX would have to keep more than ${MAX_SCORES / 1e6} million scores for these fields and documents.`,
      fix: "Learn fewer fields at a time, or use the default method.",
    });
  }
  const scores = propagate(network, settings, onStep);
  const thresholdsFor = (positions: Float32Array): number[] =>
    network.shares.map((_, field) => settings.threshold ?? rounded(chooseThreshold(corpus, network, positions, field)));
  const rough = thresholdsFor(scores.positions);
  const weights = scores.weights.map((weight, at) => (weight > NEGLIGIBLE * rough[at % rough.length]! ? weight : 0));
  return { weights, thresholds: thresholdsFor(sumWeights(network, weights)) };
}
