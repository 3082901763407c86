import { Chooser } from "../../weighted/choose.js";
import { Decoder } from "../../weighted/decoder.js";
import type { Segments } from "../../weighted/segments.js";
import type { Matches } from "./features.js";
import type { Run } from "./lesson.js";
import type { Trainer } from "./trainer.js";

/** The best cut for F1 is about half the F1 that is reached. This one served best on every kind of corpus. */
export const THRESHOLD = 0.3;

function runAt({ fields, firsts, afters, probabilities }: Segments, n: number): Run {
  return { field: fields[n]!, first: firsts[n]!, after: afters[n]!, probability: Math.min(1, probabilities[n]!) };
}

function decodeEach(trainer: Trainer, documents: readonly Matches[], runsOf: (segments: Segments) => Run[]): Run[][] {
  const decoder = new Decoder(trainer.priors, trainer.beam);
  return documents.map((matches) => {
    const segments = decoder.decode(trainer.score(matches), matches.tokenCount, trainer.weights.width);
    return runsOf(decoder.review(segments, (token) => matches.words[token]!));
  });
}

/** Every value that a model under training finds possible in each document. */
export function guess(trainer: Trainer, documents: readonly Matches[]): Run[][] {
  return decodeEach(trainer, documents, (segments) =>
    Array.from({ length: segments.count }, (_, n) => runAt(segments, n)),
  );
}

/** The values that it would give, in reading order. */
export function answers(trainer: Trainer, documents: readonly Matches[]): Run[][] {
  const { layers } = trainer.course;
  const chooser = new Chooser(THRESHOLD, (a, b) => layers[a] !== layers[b]);
  return decodeEach(trainer, documents, (segments) => chooser.choose(segments).map((n) => runAt(segments, n)));
}
