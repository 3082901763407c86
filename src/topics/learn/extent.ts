import { softmax, sum } from "../../numeric/arrays.js";
import { Matrix, type SparseMatrix } from "../../numeric/matrix.js";
import { ridgeRegression } from "./classifiers.js";
import type { Corpus } from "./corpus.js";
import { spread } from "./graph.js";

/**
 * Tuned on 26 topics of four news corpora, each seeded alone with ten documents, on other draws than those that the
 * manual reports; and, for `rise`, on the example's stories.
 */
export const EXTENT = {
  /** How much a seed speaks for itself, beside its region of the graph. */
  ownShare: 0.7,
  /** How much nearness in the latent space counts, beside the key words. */
  latent: 2,
  /** A topic's surroundings are this many times its size. */
  surroundings: 3,
  /** How far the documents known to lack a topic push its centre away, and how many of them push half as far. */
  push: 0.3,
  halfPush: 5,
  /** Rounds of self-training, its ridge penalty, and how much the first scores count beside its own. */
  rounds: 4,
  penalty: 3,
  firstScores: 0.25,
  /** How much of a self-trained score comes from the neighbours in the graph. */
  reach: 0.2,
  /** In a fit, a document that the user has answered for counts as this many. */
  emphasis: 10,
  /** The share of the documents deep within a topic that lack it all the same. */
  misses: 0.1,
  /** How much a clean cut through the graph counts, and the share of links below which all cuts are about as good. */
  cut: 10,
  cleanCut: 0.2,
  /** What it costs to pass a cut cleaner than `edgeCut`, and the share of the seeds that must lie before it. */
  rise: 40,
  edgeCut: 0.28,
  usual: 0.7,
  /** How unlikely a topic is to fill an open pile. With few seeds, "all but one large cluster" would often win. */
  minority: 6,
};
const MOST_HELD_OUT = 30;
const SIZES_TRIED = 60;

/** How far a topic reaches into a pile. */
export interface Extent {
  /** Each document's place, from 0, when the likeliest to have the topic come first. */
  readonly ranks: Int32Array;
  /** About how many documents have it. */
  readonly size: number;
  /** The links that leave those, as a share of the links that would leave as many taken at random. */
  readonly cut: number;
}

/** How much each document counts in a fit. What the user has said counts for more than what was guessed. */
export function emphasisOf(
  count: number,
  known: Iterable<readonly [document: number, sureness: number]>,
): Float32Array {
  const emphasis = new Float32Array(count).fill(1);
  for (const [document, sureness] of known)
    emphasis[document] = Math.max(emphasis[document]!, EXTENT.emphasis * sureness);
  return emphasis;
}

/**
 * Ranking the documents is easy, and the hard part is where to stop. Seeds are a sample of their topic, so when one is
 * held out, its rank is a sample of the ranks that the topic fills: ten seeds that all come back within the first 400
 * show a topic of about 400.
 */
export function findExtent(corpus: Corpus, seeds: readonly number[], against: ReadonlyMap<number, number>): Extent {
  const { features, graph } = corpus;
  const heldOut = seeds.slice(0, seeds.length > 1 ? MOST_HELD_OUT : 0);
  const sizeOf = (ranks: Int32Array, seedRanks: readonly number[], otherRanks: Int32Array): number =>
    estimateSize(
      seedRanks,
      Array.from(against, ([document, weight]) => [otherRanks[document]!, weight]),
      cutShares(graph.averaging, ranks),
      seeds.length,
    );
  const rankAll = (scoreBy: Scorer): { scores: Float32Array; ranks: Int32Array; seedRanks: number[] } => {
    const scores = scoreBy(seeds);
    const seedRanks = heldOut.map((seed) => {
      const without = scoreBy(seeds.filter((other) => other !== seed));
      return without.reduce((above, score) => above + Number(score > without[seed]!), 0);
    });
    return { scores, ranks: ranksOf(scores), seedRanks };
  };

  // First against the whole pile; then against the topic's own surroundings, which is where its neighbours lie.
  const rough = rankAll(likeness(corpus, new Float32Array(features.rows).fill(1), against));
  let size = sizeOf(rough.ranks, rough.seedRanks, rough.ranks);
  const surroundings = Float32Array.from(rough.ranks, (rank) => Number(rank < EXTENT.surroundings * size));
  const first = rankAll(likeness(corpus, surroundings, against));

  // Self-training finds the topic's further words. The first scores keep their say, so that it cannot drift far.
  const emphasis = emphasisOf(features.rows, [...against, ...seeds.map((seed) => [seed, 1] as const)]);
  let { ranks } = first;
  for (let round = 0; round < EXTENT.rounds; round++) {
    const targets = Float32Array.from(
      ranks,
      (rank, document) => Number(rank < size) * (1 - (against.get(document) ?? 0)),
    );
    for (const seed of seeds) targets[seed] = 1;
    const weights = ridgeRegression(features, Matrix.ofColumn(targets), {
      emphasis,
      penalty: EXTENT.penalty,
      steps: 4,
    });
    const fitted = standardised(spread(graph.averaging, features.times(weights), EXTENT.reach).values);
    ranks = ranksOf(fitted.map((score, document) => score + EXTENT.firstScores * first.scores[document]!));
    size = sizeOf(ranks, first.seedRanks, first.ranks);
  }
  return { ranks, size, cut: cutShares(graph.averaging, ranks)[Math.round(size)]! };
}

type Scorer = (seeds: readonly number[]) => Float32Array;

/**
 * How like some seeds each document is, by two measures: nearness in the latent space, which knows the broad subject;
 * and the words that the seeds use more than their surroundings do, which tell it from the subject next to it.
 */
function likeness(
  { words: { weights: features }, graph }: Corpus,
  surroundings: Float32Array,
  against: ReadonlyMap<number, number>,
): Scorer {
  const meanOf = (weights: Iterable<readonly [number, number]>): Float32Array => {
    const shares = new Float32Array(features.rows);
    for (const [document, weight] of weights) shares[document] = weight;
    const total = sum(shares) || 1;
    return features.transposedTimesVector(shares).map((value) => value / total);
  };
  const pile = meanOf(surroundings.map(() => 1).entries());
  const lacks = sum(against.values());
  const denied = lacks / (lacks + EXTENT.halfPush);
  const lacking = meanOf(against);
  const around = meanOf(surroundings.entries()).map((share, word) => Math.max(share, denied * lacking[word]!));
  const { centred, nearby, regions } = graph.smoothed;
  return (seeds) => {
    const keyWords = meanOf(seeds.map((seed) => [seed, 1])).map(
      (own, word) => Math.max(0, own - around[word]!) * Math.max(0, own - pile[word]!),
    );
    const centre = new Matrix(1, centred.columns);
    for (const seed of seeds) {
      centre.addToRow(0, EXTENT.ownShare, centred, seed);
      centre.addToRow(0, 1 - EXTENT.ownShare, regions, seed);
    }
    for (const [document, weight] of against)
      centre.addToRow(0, (-EXTENT.push * weight * seeds.length) / (lacks + EXTENT.halfPush), centred, document);
    const near = standardised(surroundings.map((_, document) => nearby.dot(document, centre, 0)));
    const byWords = standardised(features.timesVector(keyWords));
    return standardised(byWords.map((score, document) => score + EXTENT.latent * near[document]!));
  };
}

/** With mean 0 and deviation 1. */
function standardised(scores: Float32Array): Float32Array {
  let [total, squares] = [0, 0];
  for (let at = 0; at < scores.length; at++) {
    total += scores[at]!;
    squares += scores[at]! ** 2;
  }
  const mean = total / scores.length;
  const deviation = Math.sqrt(Math.max(0, squares / scores.length - mean ** 2)) || 1;
  return scores.map((score) => (score - mean) / deviation);
}

function ranksOf(scores: Float32Array): Int32Array {
  const ranks = new Int32Array(scores.length);
  const order = [...scores.keys()].sort((a, b) => scores[b]! - scores[a]!);
  for (const [rank, document] of order.entries()) ranks[document] = rank;
  return ranks;
}

/** The share of the documents at a rank that have the topic: nearly all up to its size, and then quickly fewer. */
export function shareAt(rank: number, size: number): number {
  return 1 / (1 + (rank / size) ** 4);
}

/** The mean of the logarithm of the size, over sizes weighted by how well they explain the ranks and cut the graph. */
function estimateSize(
  seedRanks: readonly number[],
  against: readonly (readonly [rank: number, weight: number])[],
  cuts: Float64Array,
  seedCount: number,
): number {
  const most = cuts.length - 1;
  const least = Math.min(seedCount + 1, most);
  const sizes = Float64Array.from(
    { length: SIZES_TRIED },
    (_, step) => least * (most / least) ** (step / (SIZES_TRIED - 1)),
  );
  // A few seeds are unlike their topic, and lie far beyond it; a few documents deep within it lack it.
  const density = (rank: number, size: number): number =>
    (shareAt(rank, size) + 0.01 / (1 + (rank / size) ** 1.5)) / size;
  // Past most of the seeds, a cut that gets worse again has entered another cluster, however clean it is at the far end.
  const usual = Math.max(
    least,
    Math.round(seedRanks.toSorted((a, b) => a - b)[Math.floor(EXTENT.usual * seedRanks.length)] ?? 0),
  );
  const costs = cuts.map((cut) => Math.log(EXTENT.cleanCut + cut));
  let [lowest, rise] = [Infinity, 0];
  const rises = costs.map((cost, size) => {
    if (size >= usual && cuts[size]! < EXTENT.edgeCut) lowest = Math.min(lowest, cost);
    rise = Math.max(rise, cost - lowest);
    return rise;
  });
  const logLikelihood = (size: number): number =>
    sum(seedRanks.map((rank) => Math.log(density(rank, size)))) +
    sum(against.map(([rank, weight]) => weight * Math.log(1 - (1 - EXTENT.misses) * shareAt(rank, size)))) +
    EXTENT.minority * Math.log(1.01 - size / most) -
    EXTENT.cut * costs[Math.round(size)]! -
    EXTENT.rise * rises[Math.round(size)]!;
  const chances = softmax(sizes.map(logLikelihood));
  return Math.exp(sum(sizes.map((size, step) => chances[step]! * Math.log(size))));
}

/** For each n, the links that leave the first n documents, as a share of those that would leave n taken at random. */
function cutShares(links: SparseMatrix, ranks: Int32Array): Float64Array {
  const total = ranks.length;
  const changes = new Float64Array(total + 1);
  for (let document = 0, at = 0; document < total; document++) {
    for (; at < links.starts[document + 1]!; at++) {
      const [own, other] = [ranks[document]!, ranks[links.indices[at]!]!];
      changes[Math.min(own, other) + 1]! += links.values[at]! / 2;
      changes[Math.max(own, other) + 1]! -= links.values[at]! / 2;
    }
  }
  let leaving = 0;
  return changes.map((change, size) => {
    leaving += change;
    return size === 0 || size === total ? 1 : leaving / (size * (1 - size / total));
  });
}
