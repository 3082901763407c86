import { describe, expect, test } from "vitest";
import { Relation } from "../../src/fields/learn/tplex/corpus.js";
import { propagate, scorePatterns } from "../../src/fields/learn/tplex/scoring.js";

// Fields A and B. Positions: 0 is tagged A, 1 is tagged B, 2 and 3 are tagged as neither, 4 and 5 are untagged.
// So π = (1/4, 1/4). Pattern p matches 0 and 4; q matches 0, 1, 2 and 5.
const matches = new Relation();
for (const position of [0, 4]) matches.add(0, position);
for (const position of [0, 1, 2, 5]) matches.add(1, position);
const tagged = Float32Array.of(1, 0, 0, 1, 0, 0, 0, 0);
const network = { matches, copies: [1, 1], positionCount: 6, tagged, shares: [1 / 4, 1 / 4] };
const closeTo = (numbers) => numbers.map((number) => expect.closeTo(number, 4));

describe("a corpus worked out by hand", () => {
  // SSD is 10/16 for a seed, 2/16 for a tagged negative and 0 for an untagged position, so unk(r) is 0, 0.8 and 1.
  // p: pos = (1.25, 0.25) / 1.5, and unk = (0 + 1) / 2.
  // q: pos = (1.25, 1.25) / (2.5 + 1 for "no field"), and unk = (0 + 0 + 0.8 + 1) / 4.
  const pA = (5 / 6) ** 2 / (1 / 6 + 0.5 + 0.1);
  const pB = (1 / 6) ** 2 / (5 / 6 + 0.5 + 0.1);
  const q = (5 / 14) ** 2 / (9 / 14 + 0.45 + 0.1);

  test("the patterns' first scores", () => {
    expect([...scorePatterns(network, Float32Array.of(...tagged, 0.25, 0.25, 0.25, 0.25))]).toEqual(
      closeTo([pA, pB, q, q]),
    );
  });

  test("the positions' next scores, scaled by the greatest", () => {
    const { positions } = propagate(network, { tolerance: 0, rounds: 1 });
    expect([...positions.slice(8)]).toEqual(closeTo([pA, pB, q, q].map((sum) => sum / (pA + q))));
  });

  test("scoring stops when the change is under θ, and otherwise settles on the field that the pattern favours", () => {
    const run = (tolerance) => {
      let rounds = 0;
      return { ...propagate(network, { tolerance, rounds: 99 }, () => rounds++), rounds };
    };
    // The first round moves the untagged scores by 0.645² + 0.231² + 2 · 0.144² = 0.51.
    expect([run(0.52).rounds, run(0.5).rounds]).toEqual([1, 2]);
    const { positions, rounds } = run(1e-9);
    expect(rounds).toBeLessThan(99);
    expect(positions[8]).toBeGreaterThan(0.98);
    expect(positions[9]).toBeLessThan(0.001);
  });
});
