import type { WordVectors } from "../../text/document.js";
import type { Tokens } from "../../text/tokens.js";
import { ROLES, type Role } from "../model.js";
import { completeScores } from "../pattern-index.js";

/** For each token of a text, its row of `values`, or −1 if it has no vector. */
export interface TokenVectors {
  readonly rows: Int32Array;
  readonly values: Float32Array;
}

/** A model may split a word into several tokens, which then share its vector. */
export function tokenVectors({ starts, ends, values }: WordVectors, tokens: Tokens): TokenVectors {
  const rows = new Int32Array(tokens.count);
  for (let token = 0, row = 0; token < tokens.count; token++) {
    while (ends[row]! <= tokens.starts[token]!) row++;
    rows[token] = starts[row]! <= tokens.starts[token]! ? row : -1;
  }
  return { rows, values };
}

/** What one token's vector adds to one score: of the position before the token (`shift` 0), or of that after it (1). */
export interface Term {
  readonly slot: number;
  readonly role: Role;
  readonly shift: 0 | 1;
  /** Where its weights start. */
  readonly at: number;
}

/**
 * Scores positions by the vectors of the tokens on each side, beside the patterns:
 *
 *     score(position, slot) = before(slot) · vector(position − 1) + after(slot) · vector(position)
 *
 * Slots are laid out as the patterns' are. Whether a token is inside a value depends on its own vector alone.
 */
export class VectorScorer {
  readonly width: number;
  readonly terms: readonly Term[];
  /** At `(shift * width + slot) * dimensions`. */
  readonly weights: Float32Array;
  readonly #fieldCount: number;
  /** For each shift, where its terms' weights start, and their slots. */
  readonly #sides: readonly { readonly starts: Int32Array; readonly slots: Int32Array }[];

  constructor(
    fieldCount: number,
    readonly dimensions: number,
    weights?: Float32Array,
  ) {
    const width = ROLES.length * (fieldCount + 1);
    const roleOf = (slot: number): Role =>
      ROLES[slot < ROLES.length * fieldCount ? Math.floor(slot / fieldCount) : slot - ROLES.length * fieldCount]!;
    this.width = width;
    this.weights = weights ?? new Float32Array(2 * width * dimensions);
    this.terms = ([0, 1] as const)
      .flatMap((shift) =>
        Array.from({ length: width }, (_, slot) => ({
          slot,
          role: roleOf(slot),
          shift,
          at: (shift * width + slot) * dimensions,
        })),
      )
      .filter(({ role, shift }) => role !== "inside" || shift === 0);
    // Terms are summed four at a time. The last four are filled up with weights that are always zero.
    const idle = { at: (width + fieldCount) * dimensions, slot: 0 };
    this.#fieldCount = fieldCount;
    this.#sides = [0, 1].map((side) => {
      const own = this.terms.filter(({ shift }) => shift === side);
      const padded = Array.from({ length: 4 * Math.ceil(own.length / 4) }, (_, n) => own[n] ?? idle);
      return { starts: Int32Array.from(padded, ({ at }) => at), slots: Int32Array.from(padded, ({ slot }) => slot) };
    });
  }

  /** Adds to the sums of a text's positions, which lie one after another. */
  addTo(sums: Float32Array, { rows, values }: TokenVectors, scale = 1): void {
    for (let token = 0; token < rows.length; token++) {
      if (rows[token]! < 0) continue;
      this.addSide(0, sums, token * this.width, values, rows[token]!, scale);
      this.addSide(1, sums, (token + 1) * this.width, values, rows[token]!, scale);
    }
  }

  /** What the vectors add to the score of a field's value from token `first` up to `after`. */
  scoreOf(vectors: TokenVectors, field: number, first: number, after: number): number {
    const { width } = this;
    const count = this.#fieldCount;
    const scores = new Float32Array((vectors.rows.length + 1) * width);
    this.addTo(scores, vectors);
    for (let at = 0; at < scores.length; at += width) completeScores(scores, at, count);
    let score = scores[first * width + field]! + scores[after * width + 2 * count + field]!;
    for (let token = first + 1; token < after; token++) score += scores[token * width + count + field]!;
    return score;
  }

  /** Adds one vector's terms of one shift to the sums at `at`. */
  addSide(shift: 0 | 1, sums: Float32Array, at: number, values: Float32Array, row: number, scale = 1): void {
    const { weights, dimensions } = this;
    const { starts, slots } = this.#sides[shift]!;
    const from = row * dimensions;
    for (let n = 0; n < starts.length; n += 4) {
      const a = starts[n]!;
      const b = starts[n + 1]!;
      const c = starts[n + 2]!;
      const d = starts[n + 3]!;
      let sumA = 0;
      let sumB = 0;
      let sumC = 0;
      let sumD = 0;
      for (let k = 0; k < dimensions; k++) {
        const value = values[from + k]!;
        sumA += value * weights[a + k]!;
        sumB += value * weights[b + k]!;
        sumC += value * weights[c + k]!;
        sumD += value * weights[d + k]!;
      }
      sums[at + slots[n]!]! += scale * sumA;
      sums[at + slots[n + 1]!]! += scale * sumB;
      sums[at + slots[n + 2]!]! += scale * sumC;
      sums[at + slots[n + 3]!]! += scale * sumD;
    }
  }
}
