import { countEach } from "../../numeric/arrays.js";
import { clusterVectors } from "../../numeric/k-means.js";
import { Matrix } from "../../numeric/matrix.js";
import { seededRandom } from "../../numeric/random.js";
import { type Digest, wordsOf } from "./digest.js";
import type { Labelling } from "./labelling.js";
import type { Problem } from "./methods.js";
import { UNLABELLED } from "./seeds.js";

/** Documents that are alike, and that the user has not answered for. */
export interface Cluster {
  readonly size: number;
  /** The words that mark it best. */
  readonly words: readonly string[];
  /** The topic that its documents get so far, if any. */
  readonly topic: string | null;
  /** The ids of a few of its documents, the most typical first. As seeds, they name or dismiss it. */
  readonly samples: readonly string[];
}

/** Questions are chosen among this many of the most doubtful documents. */
const CANDIDATES = 600;
const MOST_CLUSTERS = 30;
const PARTS_OF_TOPIC = 3;
const BY_CHANCE = 0.1;
const LEAST_CLUSTER = 3;
const CLUSTER_WORDS = 6;
const SAMPLES = 5;

/**
 * Greedily, the document that stands for the most doubt: its own, and that of the doubtful documents like it which no
 * seed or earlier question stands for. So the questions are typical of the doubtful documents, and unlike each other.
 */
export function chooseQuestions({ corpus, seeds }: Problem, { doubts }: Labelling, count: number): number[] {
  const points = corpus.graph.smoothed.centred;
  const all = [...doubts.keys()];
  const candidates = all
    .filter((document) => seeds.labels[document] === UNLABELLED)
    .sort((a, b) => doubts[b]! - doubts[a]!)
    .slice(0, Math.max(2 * count, CANDIDATES));
  const likenessTo = (document: number): Float32Array =>
    Float32Array.from(candidates, (other) => Math.max(0, points.dot(document, points, other)) ** 2);
  const covered = new Float32Array(candidates.length);
  const cover = (likeness: Float32Array): void => covered.set(covered.map((old, at) => Math.max(old, likeness[at]!)));
  for (const seed of all.filter((document) => seeds.labels[document] !== UNLABELLED)) cover(likenessTo(seed));
  const weights = Float32Array.from(candidates, (document) => doubts[document]!);
  const waiting = candidates.map((document) => ({ document, likeness: likenessTo(document), gain: Infinity }));
  const chosen: number[] = [];
  while (chosen.length < count && waiting.length > 0) {
    // A gain can only fall, so one that is still the greatest when it is worked out anew has won.
    const best = waiting[0]!;
    best.gain =
      doubts[best.document]! *
      best.likeness.reduce((gain, own, at) => gain + weights[at]! * Math.max(0, own - covered[at]!), 0);
    if (best.gain < (waiting[1]?.gain ?? 0)) {
      waiting.sort((a, b) => b.gain - a.gain || 0);
      continue;
    }
    chosen.push(waiting.shift()!.document);
    cover(best.likeness);
  }
  return chosen;
}

/**
 * The clusters among the documents without a topic, largest first. Before them stands any part of a topic that is too
 * large to have got no seed by chance, since it may be a neighbour that the topic should not have.
 */
export function findClusters(
  { corpus, seeds }: Problem,
  { labels }: Labelling,
  documents: readonly Digest[],
): Cluster[] {
  const points = corpus.graph.smoothed.nearby;
  const random = seededRandom(corpus.seed);
  const split = (label: number, countFor: (size: number) => number): number[][] => {
    const own = [...labels.keys()].filter((document) => labels[document] === label);
    const count = Math.min(own.length, countFor(own.length));
    const clusters = clusterVectors(
      own.map((document) => points.row(document)),
      count,
      random,
      10,
    );
    return Array.from({ length: count }, (_, cluster) => own.filter((_, at) => clusters[at] === cluster));
  };
  const seedsAmong = (members: readonly number[]): number =>
    members.filter((at) => seeds.labels[at] !== UNLABELLED).length;
  const suspects = seeds.members.flatMap(({ length }, topic) => {
    const parts = split(topic, () => PARTS_OF_TOPIC);
    return parts.filter(
      (part) => seedsAmong(part) === 0 && (1 - part.length / parts.flat().length) ** length < BY_CHANCE,
    );
  });
  const others = split(seeds.topics.length, (size) => Math.min(MOST_CLUSTERS, Math.ceil(Math.sqrt(size / 2))))
    .filter((members) => seedsAmong(members) < Math.min(LEAST_CLUSTER, members.length / 2))
    .sort((a, b) => b.length - a.length);
  const { frequencies } = corpus.lemmas;
  return [...suspects, ...others]
    .filter(({ length }) => length >= LEAST_CLUSTER)
    .map((members): Cluster => {
      const centre = new Matrix(1, points.columns);
      for (const member of members) centre.addToRow(0, 1, points, member);
      const typical = members
        .filter((member) => seeds.labels[member] === UNLABELLED)
        .map((member) => ({ member, likeness: points.dot(member, centre, 0) }))
        .sort((a, b) => b.likeness - a.likeness);
      // Seeds show how far a topic reaches by how they differ, so these are spread over the nearer half.
      const step = Math.max(1, Math.floor(members.length / (2 * SAMPLES)));
      const samples = typical.filter((_, at) => at % step === 0).slice(0, SAMPLES);
      const words = [
        ...countEach(members.flatMap((member) => [...new Set(wordsOf(documents[member]!, !documents[member]!.words))])),
      ]
        .map(([word, inside]) => ({
          word,
          merit: inside ** 2 / (frequencies.get(word) ?? corpus.words.frequencies.get(word)!),
        }))
        .sort((a, b) => b.merit - a.merit);
      return {
        size: members.length,
        words: words.slice(0, CLUSTER_WORDS).map(({ word }) => word),
        topic: seeds.topics[labels[members[0]!]!] ?? null,
        samples: samples.map(({ member }) => documents[member]!.id),
      };
    });
}
