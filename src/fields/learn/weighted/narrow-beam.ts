import { sum } from "../../../numeric/arrays.js";
import { NARROWER_BEAMS, USUAL_BEAM, WIDE_BEAM } from "./beams.js";
import type { Matches } from "./features.js";
import { answers } from "./guesses.js";
import { type Run, sameRun } from "./lesson.js";
import type { Trainer } from "./trainer.js";

/** A beam may change at most this share of the answers. */
const TOLERANCE = 0.01;
/** The wide beam halves the speed, so it takes more than a chance few changes to call for it. */
const USUAL_TOLERANCE = 0.03;
/** Fewer answers than this can't show that a narrower beam is safe. */
const FEWEST_ANSWERS = 60;

/** Doubtful answers come and go with any small change, and gain as often as they lose. */
function sureOnlyIn(runs: readonly Run[], others: readonly Run[]): number {
  return runs.filter((run) => run.probability > 0.6 && !others.some((other) => sameRun(run, other))).length;
}

/** Gives a model the narrowest beam, and so the fastest, with which it answers as it does with the widest. */
export function narrowBeam(trainer: Trainer, documents: readonly Matches[]): void {
  trainer.beam = WIDE_BEAM;
  const wanted = answers(trainer, documents);
  const total = wanted.flat().length;
  if (total < FEWEST_ANSWERS) return;
  for (const beam of NARROWER_BEAMS) {
    trainer.beam = beam;
    const changes = answers(trainer, documents).map((runs, n) =>
      Math.max(sureOnlyIn(runs, wanted[n]!), sureOnlyIn(wanted[n]!, runs)),
    );
    if (sum(changes) <= (beam === USUAL_BEAM ? USUAL_TOLERANCE : TOLERANCE) * total) return;
  }
  trainer.beam = WIDE_BEAM;
}
