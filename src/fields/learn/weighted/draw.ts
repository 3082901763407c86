import { withRoom } from "../../../numeric/arrays.js";
import type { Random } from "../../../numeric/random.js";
import type { Matches } from "./features.js";

/** The patterns that take part in one step of training, position by position. */
export class Draw {
  features: Int32Array = new Int32Array(0);
  /** Those of position p are from `ends[p]` to `ends[p + 1]`. */
  ends: Int32Array = new Int32Array(0);
  positions = 0;
  /** The share of the patterns that was kept. */
  share = 1;

  /** Keeps each match with the chance `share`: whole templates are left out, and then single matches. */
  take({ tokenCount, features }: Matches, share: number, random: Random): this {
    this.positions = tokenCount + 1;
    this.share = share;
    this.features = withRoom(this.features, features.length + 1);
    this.ends = withRoom(this.ends, this.positions + 1);
    const perPosition = features.length / this.positions;
    const templateShare = share ** (1 / 3);
    const templates: number[] = [];
    for (let template = 0; template < perPosition; template++)
      if (share === 1 || random() < templateShare) templates.push(template);
    const limit = (share / templateShare) * 2 ** 24;
    const kept = this.features;
    // A linear congruential generator, inline because this loop runs for every match in every step.
    let state = share === 1 ? 0 : (random() * 2 ** 32) | 0;
    let end = 0;
    for (let position = 0; position < this.positions; position++) {
      for (let n = 0; n < templates.length; n++) {
        state = (Math.imul(state, 1664525) + 1013904223) | 0;
        const feature = features[position * perPosition + templates[n]!]!;
        kept[end] = feature;
        end += +(state >>> 8 < limit) & +(feature !== 0);
      }
      this.ends[position + 1] = end;
    }
    return this;
  }
}
