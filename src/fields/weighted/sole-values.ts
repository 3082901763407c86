import type { FieldPrior } from "../model.js";
import { echoKey } from "./echoes.js";
import type { Segments } from "./segments.js";

/** Less likely segments than this could not be chosen anyway. */
const LEAST_TO_WEIGH = 0.1;

/**
 * A field such as a total may be mentioned many times in a document, but always with the same words. The likeliest
 * mention, with probability b, then speaks against any with other words. If the two exclude each other as far as
 * s = `sole`, the other's probability p becomes p (1 − s b) / (1 − s b p).
 */
export function favourSoleValues(
  segments: Segments,
  priors: readonly FieldPrior[],
  wordAt: (token: number) => number,
): void {
  const { count, fields, firsts, afters, probabilities } = segments;
  const isWeighed = (n: number): boolean =>
    probabilities[n]! >= LEAST_TO_WEIGH && priors[fields[n]!]!.sole !== undefined;
  const keyOf = (n: number): number => echoKey(fields[n]!, firsts[n]!, afters[n]!, wordAt);
  let best: Map<number, number> | undefined;
  for (let n = 0; n < count; n++) {
    if (!isWeighed(n)) continue;
    best ??= new Map();
    if (probabilities[n]! >= probabilities[best.get(fields[n]!) ?? n]!) best.set(fields[n]!, n);
  }
  for (let n = 0; best && n < count; n++) {
    if (!isWeighed(n)) continue;
    const rival = best.get(fields[n]!)!;
    if (segments.overlap(n, rival) || keyOf(n) === keyOf(rival)) continue;
    const against = priors[fields[n]!]!.sole! * Math.min(1, probabilities[rival]!);
    probabilities[n]! *= (1 - against) / (1 - against * Math.min(1, probabilities[n]!));
  }
}
