import type { Beam, FieldPrior } from "../model.js";
import type { Scorer } from "../scorer.js";
import type { OrderListener } from "./forward-backward.js";
import { Lattice } from "./lattice.js";
import { CountWeigher, enforceConsistency, favourOneValue } from "./rescore.js";
import { Segments } from "./segments.js";

/** Segments less likely than this are not worth listing. */
const LEAST_PROBABILITY = 1e-3;

/** Turns a document's scores, position by position, into its possible values. Learning and applying share it. */
export class Decoder {
  readonly counts: CountWeigher;
  readonly #priors: readonly FieldPrior[];
  readonly #lattices: readonly Lattice[];
  /** Those of the last document. */
  readonly segments: Segments = new Segments();

  constructor(priors: readonly FieldPrior[], beam: Beam, onOrder?: OrderListener) {
    this.#priors = priors;
    this.#lattices = [...new Set(priors.map(({ layer }) => layer))].map(
      (layer) => new Lattice(priors, layer, beam, onOrder),
    );
    this.counts = new CountWeigher(priors);
  }

  /** To be called when learning has changed the priors of the fields that `isChanged` marks. */
  readPriors(isChanged: Uint8Array): void {
    for (const lattice of this.#lattices) lattice.readPriors(isChanged);
  }

  /** For scores that lie position after position. The segments hold until the next document. */
  decode(scores: Float32Array, tokenCount: number, width: number): Segments {
    this.segments.count = 0;
    for (const lattice of this.#lattices) {
      lattice.begin(tokenCount);
      for (let position = 0; position < tokenCount; position++) lattice.step(scores, position * width);
      lattice.finish(scores, tokenCount * width, this.segments, LEAST_PROBABILITY);
    }
    return this.segments;
  }

  /** The same for the text that a scorer has read. It is asked only for the scores that are needed. */
  follow(scorer: Pick<Scorer, "someScoresAt">, tokenCount: number): Segments {
    const lattices = this.#lattices;
    this.segments.count = 0;
    for (const lattice of lattices) lattice.begin(tokenCount);
    for (let position = 0; position <= tokenCount; position++) {
      for (let layer = 0; layer < lattices.length; layer++) {
        const lattice = lattices[layer]!;
        const scores = scorer.someScoresAt(position, lattice.slots, lattice.slotCount);
        if (position < tokenCount) lattice.step(scores, 0);
        else lattice.finish(scores, 0, this.segments, LEAST_PROBABILITY);
      }
    }
    return this.segments;
  }

  /** Adds what only the whole document shows: repeated words, and the number of values. */
  rescore(segments: Segments, wordAt: (token: number) => number): Segments {
    enforceConsistency(segments, this.#priors, wordAt);
    this.counts.apply(segments);
    favourOneValue(segments, this.#priors, wordAt);
    return segments;
  }
}
