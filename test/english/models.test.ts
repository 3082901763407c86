import fc from "fast-check";
import { expect, test } from "vitest";
import { Classifier } from "../../src/english/model/classifier.js";
import { ArcHybrid } from "../../src/english/syntax/arc-hybrid.js";
import { seededRandom } from "../../src/numeric/random.js";
import { Perceptron } from "../../train/perceptron.js";
import { moveCosts } from "../../train/syntax/oracle.js";
import { fuzzing } from "../support/fuzz.js";

test("packed sums equal the sums of single bytes", () => {
  const random = seededRandom(1);
  const bytes = Uint8Array.from({ length: 4 * (64 + 3) }, () => (random() < 0.5 ? 255 : random() * 256));
  const classifier = new Classifier(new Int32Array(bytes.buffer), 11);
  const features = fc.int32Array({ maxLength: 256, size: "max" });
  const candidates = fc.subarray([...Array(11).keys()], { minLength: 1 });
  const agrees = fc.property(features, candidates, (features, candidates) => {
    const sums = candidates.map((choice) =>
      features.reduce((sum, hash) => sum + bytes[4 * (hash >>> 26) + choice]!, 0),
    );
    const scores = classifier.score(features, candidates);
    expect(candidates.map((choice) => scores[choice])).toEqual(sums);
    expect(classifier.best(features, candidates)).toBe(candidates[sums.indexOf(Math.max(...sums))]);
  });
  fc.assert(agrees, fuzzing());
});

test("what a perceptron learns, its stored table repeats", () => {
  const random = seededRandom(1);
  const cases = Array.from({ length: 50 }, () => Int32Array.from({ length: 5 }, () => random() * 2 ** 32));
  const perceptron = new Perceptron(7, { bits: 12, margin: 10, dropout: 0.1, smallest: 0.1 }, random);
  for (let step = 0; step < 500; step++) {
    perceptron.score(cases[step % 50]!);
    perceptron.teach((choice) => choice === (step % 50) % 7);
  }
  const classifier = new Classifier(perceptron.table(), 7);
  expect(cases.map((features) => classifier.best(features))).toEqual(cases.map((_, index) => index % 7));
});

/** Makes moves until the tree is whole, and gives its heads, with the sentence's length for the root. */
function build(length: number, choose: (state: ArcHybrid) => number) {
  const state = new ArcHybrid();
  state.start(length);
  while (!state.isDone) state.apply(state.openMoves.length === 1 ? state.openMoves[0]! : choose(state));
  return Array.from(state.heads.subarray(0, length), (head) => (head < 0 ? length : head));
}

test("the moves that cost nothing rebuild any projective tree", () => {
  for (let seed = 0; seed < 500; seed++) {
    const random = seededRandom(seed);
    const anyOf = (moves: readonly number[]) => moves[Math.floor(random() * moves.length)]!;
    const heads = build(1 + (seed % 12), (state) => anyOf(state.openMoves));
    const rebuilt = build(heads.length, (state) =>
      anyOf(state.openMoves.filter((move) => moveCosts(state, heads)[move] === 0)),
    );
    expect(rebuilt, `seed ${seed}`).toEqual(heads);
  }
});
