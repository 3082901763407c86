import { sum } from "../../../numeric/arrays.js";
import type { TplexPrior } from "../../tplex/model.js";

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
