import type { Corpus, Relation } from "./corpus.js";

/** One side's patterns and positions. Tables of scores hold a field's at `item * fields + field`. */
export interface Network {
  readonly matches: Relation;
  /** For each pattern, how many times its score counts. */
  readonly copies: readonly number[];
  readonly positionCount: number;
  /** The scores that the tags fix. Where this is NaN or has ended, a position is untagged. */
  readonly tagged: Float32Array;
  /** π(f) */
  readonly shares: readonly number[];
}

export interface Scores {
  /** What each pattern adds to the score of a position that it matches. */
  readonly weights: Float32Array;
  /** Those sums, for every position, tagged or not. */
  readonly positions: Float32Array;
}

export interface Stop {
  /** The paper's θ. */
  readonly tolerance: number;
  readonly rounds: number;
}

/** Added to neg + unk, which is 0 for a pattern that matches only seeds. It did as well as 1, or better, on most corpora. */
const GUARD = 0.1;

/** Scores patterns by their positions and positions by their patterns, in turn, until the positions' scores settle. */
export function propagate(network: Network, { tolerance, rounds }: Stop, onRound?: () => void): Scores {
  const { tagged, shares, positionCount } = network;
  const current = new Float32Array(positionCount * shares.length);
  for (let at = 0; at < current.length; at++)
    current[at] = isTagged(tagged, at) ? tagged[at]! : shares[at % shares.length]!;
  for (let round = 1; ; round++) {
    const scores = scorePositions(network, scorePatterns(network, current));
    let change = 0;
    for (let at = 0; at < current.length; at++) {
      if (isTagged(tagged, at)) continue;
      change += (scores.positions[at]! - current[at]!) ** 2;
      current[at] = scores.positions[at]!;
    }
    onRound?.();
    if (change < tolerance || round >= rounds) return scores;
  }
}

export function isTagged(tagged: Float32Array, at: number): boolean {
  return at < tagged.length && !Number.isNaN(tagged[at]);
}

/** For each position, its score summed over the fields, and unk(r) = 1 − SSD(r) / max SSD. */
function summarise({ shares, positionCount }: Network, scores: Float32Array): [Float32Array, Float32Array] {
  const totals = new Float32Array(positionCount);
  const squares = new Float32Array(positionCount);
  let greatest = 0;
  for (let position = 0, at = 0; position < positionCount; position++) {
    for (let field = 0; field < shares.length; field++, at++) {
      totals[position]! += scores[at]!;
      squares[position]! += (scores[at]! - shares[field]!) ** 2;
    }
    greatest = Math.max(greatest, squares[position]!);
  }
  return [totals, squares.map((square) => 1 - square / (greatest || 1))];
}

/**
 * score_f(p) = pos² / (neg + unk + GUARD), where neg = 1 − pos, unk is the mean of unk(r) over p→r, and
 * pos = Σ score_f(r) / Σ (the scores of r for all fields, and for "no field" where r is tagged).
 */
export function scorePatterns(network: Network, positionScores: Float32Array): Float32Array {
  const { matches, copies, tagged } = network;
  const { patterns, positions } = matches;
  const fields = network.shares.length;
  const [totals, unknowns] = summarise(network, positionScores);
  const scores = new Float32Array(copies.length * fields);
  const noField = new Float32Array(scores.length);
  const allFields = new Float32Array(copies.length);
  const unknown = new Float32Array(copies.length);
  const sizes = new Int32Array(copies.length);
  for (let match = 0; match < matches.count; match++) {
    const pattern = patterns[match]!;
    const position = positions[match]!;
    const [to, from] = [pattern * fields, position * fields];
    for (let field = 0; field < fields; field++) scores[to + field]! += positionScores[from + field]!;
    for (let field = 0; from < tagged.length && field < fields; field++) {
      if (isTagged(tagged, from + field)) noField[to + field]! += Math.max(0, 1 - totals[position]!);
    }
    allFields[pattern]! += totals[position]!;
    unknown[pattern]! += unknowns[position]!;
    sizes[pattern]!++;
  }
  for (let pattern = 0, at = 0; pattern < copies.length; pattern++) {
    const unk = unknown[pattern]! / (sizes[pattern]! || 1);
    for (let field = 0; field < fields; field++, at++) {
      const pos = scores[at]! / (allFields[pattern]! + noField[at]! || 1);
      scores[at] = (pos * pos) / (1 - pos + unk + GUARD);
    }
  }
  return scores;
}

/** score_f(r) = Σ score_f(p) over p→r, divided by the greatest such sum. The least is 0, where nothing matches. */
function scorePositions(network: Network, patternScores: Float32Array): Scores {
  const { copies, shares } = network;
  const weights = patternScores.map((score, at) => score * copies[Math.floor(at / shares.length)]!);
  const sums = sumWeights(network, weights);
  const greatest = sums.reduce((a, b) => Math.max(a, b), 0) || 1;
  for (const table of [weights, sums]) for (let at = 0; at < table.length; at++) table[at]! /= greatest;
  return { weights, positions: sums };
}

/** For each position, the summed weights of the patterns that match it. */
export function sumWeights({ matches, positionCount, shares }: Network, weights: Float32Array): Float32Array {
  const fields = shares.length;
  const sums = new Float32Array(positionCount * fields);
  for (let match = 0; match < matches.count; match++) {
    const [to, from] = [matches.positions[match]! * fields, matches.patterns[match]! * fields];
    for (let field = 0; field < fields; field++) sums[to + field]! += weights[from + field]!;
  }
  return sums;
}

/** Tuned on five corpora of different kinds, where 0.5 and 0.7 did alike and 1 did about 4 points worse. */
const OF_LAST_EXPECTED = 0.6;
/** Where the values stand far above all else, as in logs, this keeps the threshold from sinking among the rest. */
const OF_MEDIAN_EXPECTED = 0.2;
/** Where most of the untagged text has no value, this keeps it above most of what the tags call wrong. */
const OF_BEST_WRONG = 0.3;

/**
 * A β for one field, since the paper gives none and no one value suits all fields. It ranks all positions
 * but the seeds, and lies a little under the score of the last that would be a value if the untagged text had values as
 * often as the examples do.
 */
export function chooseThreshold(
  corpus: Corpus,
  { tagged, shares }: Network,
  scores: Float32Array,
  field: number,
): number {
  const cells = corpus.positions.map((position) => position * shares.length + field);
  const expected = shares[field]! * cells.filter((at) => !isTagged(tagged, at)).length;
  const others = cells.filter((at) => !(tagged[at]! > 0));
  const ranked = Float32Array.from(others, (at) => scores[at]!).sort();
  const scoreAt = (rank: number): number => ranked.at(-1 - Math.floor(rank)) ?? 0;
  const bestWrong = others.reduce((best, at) => (tagged[at] === 0 ? Math.max(best, scores[at]!) : best), 0);
  return Math.max(
    OF_BEST_WRONG * bestWrong,
    OF_LAST_EXPECTED * scoreAt(expected),
    OF_MEDIAN_EXPECTED * scoreAt(expected / 2),
  );
}
