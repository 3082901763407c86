import { softmax } from "../../numeric/arrays.js";
import { clusterVectors } from "../../numeric/k-means.js";
import { Matrix, type SparseMatrix } from "../../numeric/matrix.js";
import type { Random } from "../../numeric/random.js";
import { balancedRound, impose } from "./classifiers.js";
import { type Labelling, labelExtents } from "./extent.js";
import { type Graph, spread } from "./graph.js";
import { type Seeds, UNLABELLED } from "./seeds.js";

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

/**
 * A topic for every document. EM goes on from the geometric mean of two opinions: the seeds' labels spread far over the
 * graph, and the seeds' own words. From the graph alone, seeds with odd neighbours can lead it to the wrong clusters.
 */
export function labelClosed(weights: SparseMatrix, graph: Graph, seeds: Seeds): Labelling {
  const known = Matrix.ofLabels(seeds.labels, seeds.topics.length);
  const byGraph = spread(graph.symmetric, known, 0.95);
  const start = balancedRound(weights, known, SEED_WORD_SHARPNESS, () => 0);
  for (let document = 0; document < start.rows; document++) {
    const reached = proportions(byGraph.row(document));
    const row = start.row(document);
    row.set(row.map((share, topic) => Math.sqrt(share * (reached[topic]! + LEAST_SHARE ** 2))));
  }
  // Topics that fill the pile have no edge.
  return { labels: refine(weights, start, seeds, CLOSED), remoteness: new Float64Array(weights.rows) };
}

/** A topic, or the number after the last topic, for every document. */
export function labelOpen(weights: SparseMatrix, graph: Graph, seeds: Seeds, random: Random): Labelling {
  const none = seeds.topics.length;
  const votes = new Matrix(weights.rows, none + 1);
  const extents = labelExtents(graph, seeds);
  for (const start of addBackgrounds(graph, { ...seeds, labels: extents.labels }, random)) {
    const labels = refine(weights, spread(graph.averaging, start, 0.8), seeds, OPEN);
    for (const [document, label] of labels.entries()) votes.row(document)[Math.min(label, none)]!++;
  }
  return { labels: votes.toLabels(), remoteness: extents.remoteness };
}

/**
 * EM in which the start stays on as each document's own prior. Words correct the graph where a document's neighbours
 * mislead; the graph holds EM back where a topic is made of several clusters.
 */
function refine(weights: SparseMatrix, start: Matrix, seeds: Seeds, schedule: Schedule): Int32Array {
  const { rows, columns } = start;
  const logPriors = new Matrix(rows, columns);
  let shares = new Matrix(rows, columns);
  for (let document = 0; document < rows; document++) {
    const logs = proportions(start.row(document)).map((share) => Math.log(share + LEAST_SHARE));
    logPriors.row(document).set(logs.map((log) => schedule.prior * log));
    shares.row(document).set(softmax(logs.map((log) => START_POWER * log)));
  }
  const logPrior = (document: number, label: number): number => logPriors.values[document * columns + label]!;
  for (let round = 0; round < schedule.rounds; round++) {
    shares = balancedRound(weights, impose(shares, seeds.labels, schedule.seed), schedule.words, logPrior);
  }
  return impose(shares, seeds.labels).toLabels();
}

function proportions(row: Float32Array): Float32Array {
  const total = row.reduce((sum, value) => sum + value);
  return row.map((value) => value / (total || 1));
}

const MOST_COMPONENTS = 30;
/**
 * The size of a background class, in topics. Small ones carve off the outlying parts of a topic, and large ones let it
 * spread; where the clusters fall is partly luck. So three backgrounds are made, and they vote.
 */
const COMPONENT_SIZES = [2, 3, 5];

/**
 * First classes for every document of a pile that is partly about other things. `taken` gives each topic the documents
 * within its extent. The rest, those least like the seeds, are clustered into background classes on the scale of a
 * topic, since one class for all of them would be too vague to compete (after Liu, Lee, Yu and Li 2002).
 */
export function addBackgrounds(graph: Graph, taken: Seeds, random: Random): Matrix[] {
  const labels = taken.labels.slice();
  const rest = [...labels.keys()].filter((document) => labels[document] === UNLABELLED);
  const topicSize = (labels.length - rest.length) / taken.topics.length;
  const vectors = rest.map((document) => graph.points.row(document));
  return COMPONENT_SIZES.map((size) => {
    const components = Math.min(MOST_COMPONENTS, Math.ceil(rest.length / (size * topicSize)));
    clusterVectors(vectors, components, random).forEach((component, at) => {
      labels[rest[at]!] = taken.topics.length + component;
    });
    return Matrix.ofLabels(labels, taken.topics.length + components);
  });
}
