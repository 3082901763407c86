import { softmax, sum } from "../../numeric/arrays.js";
import { Matrix, type SparseMatrix } from "../../numeric/matrix.js";
import { type Graph, spread } from "./graph.js";
import { membersOf, type Seeds, UNLABELLED } from "./seeds.js";

// The constants were tuned on fifteen topics of four news corpora, each seeded alone with 1, 3 and 10 documents.
/** How much a seed speaks for itself, beside its region of the graph. */
const OWN_SHARE = 0.3;
/** How much a clean cut through the graph counts, beside the ranks of the seeds. */
const CUT_WEIGHT = 5;
/** Cuts that are cleaner than this are all as good. */
const CLEAN_CUT = 0.05;
const MOST_HELD_OUT = 30;
const SIZES_TRIED = 60;

/** A label for each document, and how far it is from the seeds. */
export interface Labelling {
  readonly labels: Int32Array;
  /** How far out in a topic each document lies: 0 for a seed, and 1 at the topic's edge or beyond. */
  readonly remoteness: Float64Array;
}

/** Labels the documents within the topics' extents. Of two topics, one goes to that in which it is less remote. */
export function labelExtents(graph: Graph, seeds: Seeds): Labelling {
  const labels = seeds.labels.slice();
  const remoteness = Float64Array.from(labels, (label) => (label === UNLABELLED ? 1 : 0));
  findExtents(graph, seeds).forEach((extent, topic) => {
    extent.forEach((document, rank) => {
      if (rank / extent.length >= remoteness[document]!) return;
      remoteness[document] = rank / extent.length;
      labels[document] = topic;
    });
  });
  return { labels, remoteness };
}

/**
 * For each topic, the documents that probably belong to it, likeliest first. Ranking them is easy, and the hard part
 * is where to stop. Seeds are a sample of their topic, so when one is held out, its rank among the documents is a
 * sample of the ranks that the topic fills: ten seeds that all come back within the first 400 show a topic of about 400.
 */
function findExtents(graph: Graph, seeds: Seeds): number[][] {
  const points = centred(graph.points);
  const documents = spread(graph.averaging, points, 0.5);
  const regions = spread(graph.averaging, points, 0.9);
  return membersOf(seeds).map((members) => {
    const likenessTo = (some: readonly number[]): Float64Array => {
      const centre = new Matrix(1, points.columns);
      for (const seed of some) {
        centre.addToRow(0, OWN_SHARE, points, seed);
        centre.addToRow(0, 1 - OWN_SHARE, regions, seed);
      }
      return new Float64Array(points.rows).map((_, document) => documents.dot(document, centre, 0));
    };
    const likeness = likenessTo(members);
    const heldOutRanks = members.slice(0, members.length > 1 ? MOST_HELD_OUT : 0).map((seed) => {
      const without = likenessTo([seed]).map((own, document) => likeness[document]! - own);
      return without.filter((score) => score > without[seed]!).length;
    });
    const ranking = [...likeness.keys()].sort((a, b) => likeness[b]! - likeness[a]!);
    return ranking.slice(0, estimateSize(heldOutRanks, cutShares(graph.averaging, ranking), members.length));
  });
}

/** The mean of the logarithm of the size, over sizes weighted by how well they explain the ranks and cut the graph. */
function estimateSize(ranks: readonly number[], cuts: Float64Array, seedCount: number): number {
  const most = cuts.length - 1;
  const least = Math.min(seedCount + 1, most);
  const sizes = Float64Array.from(
    { length: SIZES_TRIED },
    (_, step) => least * (most / least) ** (step / (SIZES_TRIED - 1)),
  );
  // Ranks are about even up to the size, and a few lie far beyond it: some seeds are unlike their topic.
  const density = (rank: number, size: number): number =>
    (1 / (1 + (rank / size) ** 4) + 0.01 / (1 + (rank / size) ** 1.5)) / size;
  const chances = softmax(
    sizes.map(
      (size) =>
        sum(ranks.map((rank) => Math.log(density(rank, size)))) -
        CUT_WEIGHT * Math.log(CLEAN_CUT + cuts[Math.round(size)]!),
    ),
  );
  return Math.round(Math.exp(sum(sizes.map((size, step) => chances[step]! * Math.log(size)))));
}

/** For each n, the links that leave the first n documents, as a share of those that would leave n taken at random. */
function cutShares(links: SparseMatrix, ranking: readonly number[]): Float64Array {
  const total = ranking.length;
  const ranks = new Int32Array(total);
  for (const [rank, document] of ranking.entries()) ranks[document] = rank;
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

/** Without what all documents share, which would put the most ordinary ones near every seed. */
function centred(points: Matrix): Matrix {
  const sums = points.columnSums();
  const moved = new Matrix(points.rows, points.columns);
  moved.values.set(points.values.map((value, at) => value - sums[at % points.columns]! / points.rows));
  return moved.normaliseRows();
}
