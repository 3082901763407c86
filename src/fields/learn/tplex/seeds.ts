import { sum, withRoom } from "../../../numeric/arrays.js";
import { isComplete, type TaggedDocument } from "../../../text/document.js";
import { SIDES, type Side, type TplexPrior } from "../../model.js";
import type { Corpus } from "./corpus.js";

export type Shares = Pick<TplexPrior, "lengths" | "counts">;

/** Each observation gives this much to each neighbour, since shares from ten documents hold many zeros. */
const TO_NEIGHBOUR = 0.2;
/** And every outcome gets this much of an observation besides. */
const TO_ALL = 0.1;

/** The smoothed share of the observations at each of `least` … `most`. */
function shares(observations: readonly number[], least: number, most: number): number[] {
  const counts = new Array<number>(most - least + 1).fill(TO_ALL);
  for (const observation of observations) {
    const at = observation - least;
    counts[at]!++;
    for (const neighbour of [at - 1, at + 1]) if (neighbour in counts) counts[neighbour]! += TO_NEIGHBOUR;
  }
  const total = sum(counts);
  return counts.map((count) => Number((count / total).toPrecision(3)));
}

/** From the lengths of a field's tagged values, and their number in each document where they are all tagged. */
export function priorOf(lengths: readonly number[], counts: readonly number[]): Shares {
  const greatest = (numbers: readonly number[]): number => numbers.reduce((a, b) => Math.max(a, b), 1);
  return {
    lengths: shares(lengths, 1, Math.ceil(1.25 * greatest(lengths)) + 1),
    counts: shares(counts, 0, greatest(counts) + 1),
  };
}

/** What the examples say. */
export interface Seeds {
  /** The tagged positions. */
  readonly positions: Record<Side, number[]>;
  /** At `position * fields + field`, for the examples' positions: the score that the tags fix, or NaN for none. */
  readonly scores: Record<Side, Float32Array>;
  /** π(f): the share of the examples' positions that start a value of each field, and so too that end one. */
  readonly shares: readonly number[];
  readonly priors: readonly Shares[];
}

/** Adds the examples to an empty corpus. A value that may stand in any of k places gives each the score 1 / k. */
export function plantSeeds(corpus: Corpus, examples: readonly TaggedDocument[], fields: readonly string[]): Seeds {
  const width = fields.length;
  const positions: Seeds["positions"] = { start: [], end: [] };
  const scores: Seeds["scores"] = { start: new Float32Array(0), end: new Float32Array(0) };
  const lengths = fields.map((): number[] => []);
  const counts = fields.map((): number[] => []);
  for (const example of examples) {
    const from = corpus.rowCount * width;
    const { first, last, bounds } = corpus.add(example);
    const values = [...example.spans.map((span) => [span]), ...(example.alternatives ?? [])];
    for (const side of SIDES) scores[side] = withRoom(scores[side], corpus.rowCount * width).fill(Number.NaN, from);
    const fix = (side: Side, position: number, field: number, score: number): void => {
      scores[side][position * width + field] = Math.max(score, scores[side][position * width + field] || 0);
    };
    const ruleOut = (field: number, start: number, end: number): void => {
      for (let position = start; position <= end; position++) for (const side of SIDES) fix(side, position, field, 0);
    };
    fields.forEach((label, field) => {
      const own = values.filter((group) => group[0]!.label === label);
      if (isComplete(example, label)) {
        counts[field]!.push(own.length);
        ruleOut(field, first, last);
      }
      for (const group of own) {
        for (const value of group.map(bounds).filter(({ start, end }) => end > start)) {
          if (group.length === 1) ruleOut(field, value.start + 1, value.end - 1);
          lengths[field]!.push(value.end - value.start);
          for (const side of SIDES) {
            fix(side, value[side], field, 1 / group.length);
            positions[side].push(value[side]);
          }
        }
      }
    });
  }
  const shares = lengths.map((own) => own.length / corpus.positions.length);
  return { positions, scores, shares, priors: lengths.map((own, field) => priorOf(own, counts[field]!)) };
}
