import { expect, test } from "vitest";
import { formatModel, learn, parseModel } from "../../src/fields/index.js";
import { SETTINGS } from "../../src/fields/learn/weighted/settings.js";
import { Decoder } from "../../src/fields/weighted/decoder.js";
import { CountWeigher, favourOneValue } from "../../src/fields/weighted/rescore.js";
import { Segments } from "../../src/fields/weighted/segments.js";
import { seededRandom } from "../../src/numeric/random.js";

const FIELDS = 2;
const WIDTH = 3 * FIELDS;

function randomCase(seed) {
  const random = seededRandom(seed);
  const scores = (length, spread) => Array.from({ length }, () => spread * (2 * random() - 1));
  const tokenCount = 1 + (seed % 6);
  const priors = Array.from({ length: FIELDS }, () => ({
    layer: 0,
    lengths: scores(2, 1),
    longest: 3,
    after: scores(FIELDS + 1, 1),
    rightAfter: scores(FIELDS + 1, 1),
    counts: [0, 0, 0],
  }));
  return { tokenCount, priors, scores: Float32Array.from(scores((tokenCount + 1) * WIDTH, 3)) };
}

/** Lists every reading, and gives the probability of each value and of each step from one field to the next. */
function byEnumeration({ tokenCount, priors, scores }) {
  const masses = new Map();
  let total = 0;
  const extend = (from, previous, score, parts) => {
    total += Math.exp(score);
    for (const part of parts) masses.set(part, (masses.get(part) ?? 0) + Math.exp(score));
    for (const [field, { lengths, longest, after: apart, rightAfter }] of priors.entries()) {
      for (let first = from; first < tokenCount; first++) {
        for (let after = first + 1; after <= Math.min(tokenCount, first + longest); after++) {
          let own = scores[first * WIDTH + field] + scores[after * WIDTH + 2 * FIELDS + field];
          // The score for a start includes its first token's.
          for (let token = first + 1; token < after; token++) own += scores[token * WIDTH + FIELDS + field];
          own += lengths[Math.min(after - first, lengths.length) - 1] + (first === from ? rightAfter : apart)[previous];
          extend(after, field, score + own, [
            ...parts,
            `${field} ${first} ${after}`,
            `${previous}>${field} ${first === from}`,
          ]);
        }
      }
    }
  };
  extend(0, FIELDS, 0, []);
  return new Map([...masses].map(([part, mass]) => [part, mass / total]));
}

function byDecoder({ tokenCount, priors, scores }, beam) {
  const found = new Map();
  const add = (part, probability) => found.set(part, (found.get(part) ?? 0) + probability);
  const decoder = new Decoder(priors, beam, (from, to, touching, probability) =>
    add(`${from}>${to} ${touching}`, probability),
  );
  const { count, fields, firsts, afters, probabilities } = decoder.decode(scores, tokenCount, WIDTH);
  for (let n = 0; n < count; n++) add(`${fields[n]} ${firsts[n]} ${afters[n]}`, probabilities[n]);
  return found;
}

function differences(seed, beam) {
  const given = randomCase(seed);
  const [wanted, found] = [byEnumeration(given), byDecoder(given, beam)];
  return [...new Set([...wanted.keys(), ...found.keys()])].map((part) =>
    Math.abs((wanted.get(part) ?? 0) - (found.get(part) ?? 0)),
  );
}

test("with a beam that drops nothing, the probabilities are those of listing every reading", () => {
  for (let seed = 0; seed < 200; seed++) {
    // Values under 0.001 are not listed.
    expect(Math.max(...differences(seed, { open: 500, close: 500, rival: 500 })), `seed ${seed}`).toBeLessThanOrEqual(
      0.001,
    );
  }
});

test("the usual beam changes them little", () => {
  const all = Array.from({ length: 200 }, (_, seed) => differences(seed, SETTINGS.beams.usual)).flat();
  expect(all.filter((difference) => difference > 0.05).length / all.length).toBeLessThan(0.01);
});

test("the weights for counts give what listing every set of values gives", () => {
  const chances = [0.7, 0.5, 0.1, 0.25];
  const counts = [-2, 0.5, -1];
  const segments = new Segments();
  for (const [n, chance] of chances.entries()) segments.add(0, 8 - 2 * n, 9 - 2 * n, chance);
  new CountWeigher([{ counts }]).apply(segments);
  const sets = Array.from({ length: 16 }, (_, bits) => chances.map((_, n) => (bits >> n) & 1));
  const massOf = (set) =>
    set.reduce(
      (mass, has, n) => mass * (has ? chances[n] : 1 - chances[n]),
      Math.exp(counts[Math.min(2, set.filter(Boolean).length)]),
    );
  const total = (some) => some.reduce((sum, set) => sum + massOf(set), 0);
  for (const n of chances.keys())
    expect(segments.probabilities[n]).toBeCloseTo(total(sets.filter((set) => set[n])) / total(sets), 6);
});

test("among many fields, only the likeliest values start at a position", () => {
  const count = 60;
  const flat = new Array(count + 1).fill(0);
  const prior = { layer: 0, lengths: [0], longest: 1, after: flat, rightAfter: flat, counts: [0, 0, 0] };
  const scores = new Float32Array(2 * 3 * count);
  scores[57] = 3;
  const found = new Decoder(new Array(count).fill(prior), SETTINGS.beams.usual).decode(scores, 1, 3 * count);
  const fields = [...found.fields.subarray(0, found.count)];
  expect(fields).toHaveLength(24);
  // The reading without a value, 23 of the equal fields, and the best.
  expect(found.probabilities[fields.indexOf(57)]).toBeCloseTo(Math.exp(3) / (1 + 23 + Math.exp(3)), 4);
});

test("a sole value counts against other words, and not against its own mentions or other fields", () => {
  const segments = new Segments();
  const words = [5, 7, 5, 7];
  for (const [token, field, chance] of [
    [0, 0, 0.9],
    [1, 0, 0.6],
    [2, 0, 0.4],
    [3, 1, 0.6],
  ])
    segments.add(field, token, token + 1, chance);
  favourOneValue(segments, [{ sole: 0.9 }, {}], (token) => words[token]);
  // Of the readings with both, of mass 0.9 · 0.6, a tenth is left.
  const rival = (0.1 * 0.6 + 0.054) / (1 - 0.54 + 0.054);
  expect([...segments.probabilities.subarray(0, 4)]).toEqual([0.9, expect.closeTo(rival, 9), 0.4, 0.6]);
});

test("only a field that repeats one value, and never has two, is learned as sole", () => {
  const examples = [11, 24, 37, 48].map((sum) => {
    const text = `Due ${sum} Paid ${sum} Items ${sum + 1} ${sum + 2}`;
    const labels = ["total", "total", "item", "item"];
    const spans = [...text.matchAll(/\d+/g)].map(({ index }, n) => ({
      start: index,
      end: index + 2,
      label: labels[n],
    }));
    return { id: String(sum), text, spans };
  });
  const { fields, priors } = parseModel(formatModel(learn(examples, [], { quick: true })));
  expect(fields.filter((_, field) => priors[field].sole > 0.5)).toEqual(["total"]);
});
