import { countEach, softmax, sum } from "../../numeric/arrays.js";
import { clusterVectors } from "../../numeric/k-means.js";
import { Matrix, type SparseMatrix } from "../../numeric/matrix.js";
import { seededRandom } from "../../numeric/random.js";
import { balancedRound, impose } from "./classifiers.js";
import type { Corpus } from "./corpus.js";
import { emphasisOf, findExtent, shareAt } from "./extent.js";
import { spread } from "./graph.js";
import { type Seeds, UNLABELLED } from "./seeds.js";

/** What learning makes of each document of the pile. */
export interface Labelling {
  /** Its first topic, or the number after the last topic for none. */
  readonly labels: Int32Array;
  /** From 0 to 1, how surely it has each topic. */
  readonly targets: Matrix;
  /** How much it counts in the fit of the linear model. By default, 1. */
  readonly emphasis?: Float32Array;
  /** How far out in its topic it lies: 0 for a seed, and 1 at the topic's edge. Topics that fill the pile have no edge. */
  readonly remoteness?: Float64Array;
  /** From 0 to 1, how much there is to gain by asking for its topic. */
  readonly doubts: Float32Array;
}

interface Schedule {
  readonly rounds: number;
  /** How much the words and the start count in each round. */
  readonly words: number;
  readonly prior: number;
  /** A seed counts as this many documents. */
  readonly seed: number;
}

// Tuned on four news corpora.
const CLOSED: Schedule = { rounds: 20, words: 4, prior: 0.6, seed: 10 };
/** The start is already close, and freer EM would let a small topic drift into its neighbours. */
const OPEN: Schedule = { rounds: 3, words: 8, prior: 3, seed: 1 };
/** The start's shares are vague far from the seeds, so the first round takes this power of them. */
const START_POWER = 3;
/** So few documents are mostly smoothing, which flattens their differences. */
const SEED_WORD_SHARPNESS = 60;
/** The start can be overruled: it never gives a class less than this. */
const LEAST_SHARE = 0.01;
/** A document's further topics get a little less than its first. */
const FURTHER_SHARE = 0.9;
/** A document has a further topic if it lies within this share of that one's extent. */
const FURTHER_REACH = 0.7;
/** The share of the pile from which a topic is large, and how much EM may make it grow. */
const LARGE_TOPIC = 0.08;
const MOST_GROWTH = 1.5;
/** EM reads only words, so it overrules ranks that had vectors too only where a topic stands this clearly apart. */
const CLEAN_CUT = 0.13;
/** In the logarithm of the rank, how far the doubt around a topic's edge reaches. */
const EDGE_WIDTH = 0.7;
const MOST_COMPONENTS = 30;
/** The size of a background class, in topics. Small ones carve off a topic's outlying parts, and large ones let it spread. */
const COMPONENT_SIZE = 3;

/**
 * A topic for every document. EM goes on from the geometric mean of two opinions: the seeds' labels spread far over the
 * graph, and the seeds' own words. From the graph alone, seeds with odd neighbours can lead it to the wrong clusters.
 */
export function labelClosed({ sorting: { weights }, graph }: Corpus, seeds: Seeds): Labelling {
  const count = seeds.topics.length;
  const known = Matrix.ofLabels(seeds.labels, count);
  const byGraph = spread(graph.symmetric, known, 0.95);
  const start = balancedRound(weights, known, SEED_WORD_SHARPNESS, () => 0);
  for (let document = 0; document < start.rows; document++) {
    const reached = proportions(byGraph.row(document));
    const row = start.row(document);
    row.set(row.map((share, topic) => Math.sqrt(share * (reached[topic]! + LEAST_SHARE ** 2))));
  }
  const shares = refine(weights, start, seeds, CLOSED);
  const labels = shares.toLabels().map((label, document) => (seeds.labels[document] === count ? count : label));
  // A document has the further topics that the seeds of its first one have, as wheat is grain too.
  const further = new Matrix(count + 1, count);
  seeds.members.forEach((members, topic) => {
    for (const seed of members) further.row(seeds.labels[seed]!)[topic]!++;
  });
  const targets = new Matrix(labels.length, count);
  labels.forEach((label, document) => {
    const row = further.row(label);
    if (label < count)
      targets.row(document).set(row.map((n, topic) => (topic === label ? 1 : (FURTHER_SHARE * n) / row[label]!)));
  });
  return { labels, targets, doubts: Float32Array.from(labels, (_, document) => 1 - Math.max(...shares.row(document))) };
}

/** Each topic takes the documents within its extent. Where extents overlap, the topic in which one is less remote is first. */
export function labelOpen(corpus: Corpus, seeds: Seeds): Labelling {
  const [{ length }, none] = [seeds.labels, seeds.topics.length];
  const extents = seeds.members.map((members, topic) => findExtent(corpus, members, seeds.against[topic]!));
  const against = (document: number, topic: number): number => seeds.against[topic]!.get(document) ?? 0;
  const first = seeds.labels.slice();
  const remoteness = Float64Array.from(first, (label) => Number(label === UNLABELLED));
  extents.forEach(({ ranks, size }, topic) => {
    ranks.forEach((rank, document) => {
      if (rank / size >= remoteness[document]! || against(document, topic) >= 0.5) return;
      remoteness[document] = rank / size;
      first[document] = topic;
    });
  });

  // EM finds the edge of a large topic better than ranks do. A small one it would merge with its neighbours.
  const sizes = countEach(first);
  const isLarge = extents.map(
    ({ cut }, topic) => sizes.get(topic)! >= LARGE_TOPIC * length && (!corpus.vectors || cut < CLEAN_CUT),
  );
  const byClusters = isLarge.includes(true) ? labelByClusters(corpus, first, seeds) : first;
  const grown = countEach(byClusters);
  const isByEm = isLarge.map((large, topic) => large && grown.get(topic)! < MOST_GROWTH * sizes.get(topic)!);
  const labels = first.map((label, document) => {
    if (label !== UNLABELLED && !isByEm[label]) return label;
    const other = byClusters[document]!;
    return isByEm[other] && against(document, other) < 0.5 ? other : none;
  });

  const targets = new Matrix(length, none);
  const doubts = new Float32Array(length);
  extents.forEach(({ ranks, size }, topic) => {
    ranks.forEach((rank, document) => {
      const own = labels[document]!;
      const hard = own === topic ? 1 : own !== none && rank < FURTHER_REACH * size ? FURTHER_SHARE : 0;
      // Half of the target fades out around the edge, whose place is only an estimate.
      const target = isByEm[topic] || (own !== topic && own !== none) ? hard : (hard + shareAt(rank, size)) / 2;
      targets.row(document)[topic] = target * (1 - against(document, topic));
      doubts[document] = Math.max(doubts[document]!, Math.exp(-((Math.log((rank + 1) / size) / EDGE_WIDTH) ** 2)));
    });
    for (const seed of seeds.members[topic]!) targets.row(seed)[topic] = 1;
  });
  const known = [
    ...seeds.against.flatMap((each) => [...each]),
    ...seeds.members.flat().map((seed) => [seed, 1] as const),
  ];
  return { labels, targets, emphasis: emphasisOf(length, known), remoteness, doubts };
}

/**
 * EM over the topics and a background. The documents that no topic took are clustered into classes on the scale of a
 * topic, since one class for all of them would be too vague to compete (after Liu, Lee, Yu and Li 2002).
 */
function labelByClusters({ words, graph, seed }: Corpus, taken: Int32Array, seeds: Seeds): Int32Array {
  const none = seeds.topics.length;
  const labels = taken.slice();
  const rest = [...labels.keys()].filter((document) => labels[document] === UNLABELLED || labels[document] === none);
  const components = Math.min(
    MOST_COMPONENTS,
    Math.ceil((none * rest.length) / (COMPONENT_SIZE * (labels.length - rest.length))),
  );
  const vectors = rest.map((document) => graph.points.row(document));
  for (const [at, component] of clusterVectors(vectors, components, seededRandom(seed)).entries())
    labels[rest[at]!] = none + component;
  const start = spread(graph.averaging, Matrix.ofLabels(labels, none + components), 0.8);
  const known = seeds.labels.map((label, document) => (label === none ? labels[document]! : label));
  return refine(words.weights, start, { ...seeds, labels: known }, OPEN)
    .toLabels()
    .map((label) => Math.min(label, none));
}

/**
 * EM in which the start stays on as each document's own prior. Words correct the graph where a document's neighbours
 * mislead; the graph holds EM back where a topic is made of several clusters.
 */
function refine(weights: SparseMatrix, start: Matrix, seeds: Seeds, schedule: Schedule): Matrix {
  const { rows, columns } = start;
  const logPriors = new Matrix(rows, columns);
  let shares = new Matrix(rows, columns);
  for (let document = 0; document < rows; document++) {
    const logs = proportions(start.row(document)).map((share) => Math.log(share + LEAST_SHARE));
    logPriors.row(document).set(logs.map((log) => schedule.prior * log));
    shares.row(document).set(softmax(logs.map((log) => START_POWER * log)));
  }
  seeds.against.forEach((against, topic) => {
    for (const [document, weight] of against) logPriors.row(document)[topic]! += 2 * weight * Math.log(LEAST_SHARE);
  });
  const logPrior = (document: number, label: number): number => logPriors.values[document * columns + label]!;
  for (let round = 0; round < schedule.rounds; round++) {
    shares = balancedRound(weights, impose(shares, seeds.labels, schedule.seed), schedule.words, logPrior);
  }
  return impose(shares, seeds.labels);
}

function proportions(row: Float32Array): Float32Array {
  const total = sum(row);
  return row.map((value) => value / (total || 1));
}
