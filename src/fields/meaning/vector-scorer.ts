import type { WordVectors } from "../../text/document.js";
import type { Tokens } from "../../text/tokens.js";
import { ROLES, type Role } from "../model.js";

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
  readonly #starts: Int32Array;
  /** For each term, where its sum lies, from the start of its token's position. */
  protected readonly targets: Int32Array;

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
    const idle = { at: (width + fieldCount) * dimensions, shift: 0, slot: 0 };
    const padded = Array.from({ length: 4 * Math.ceil(this.terms.length / 4) }, (_, n) => this.terms[n] ?? idle);
    this.#starts = Int32Array.from(padded, ({ at }) => at);
    this.targets = Int32Array.from(padded, ({ shift, slot }) => shift * width + slot);
  }

  /** Adds to the sums of a text's positions, which lie one after another. */
  addTo(sums: Float32Array, { rows, values }: TokenVectors): void {
    for (let token = 0; token < rows.length; token++) {
      if (rows[token]! >= 0) this.addToken(sums, token * this.width, values, rows[token]!);
    }
  }

  /** Adds one vector's terms to the sums of the position at `at`, and of the next. */
  addToken(sums: Float32Array, at: number, values: Float32Array, row: number): void {
    const { weights, dimensions } = this;
    const starts = this.#starts;
    const { targets } = this;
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
      sums[at + targets[n]!]! += sumA;
      sums[at + targets[n + 1]!]! += sumB;
      sums[at + targets[n + 2]!]! += sumC;
      sums[at + targets[n + 3]!]! += sumD;
    }
  }
}
