import fc from "fast-check";
import { expect, test } from "vitest";
import { seededRandom, shuffled } from "../../src/numeric/random.js";
import { type SampleLimits, Sampler } from "../../src/run/sample.js";

function sample(documents: { id: string; text: string }[], limits: SampleLimits) {
  const sampler = new Sampler(limits);
  for (const document of documents) sampler.add(document);
  return sampler.documents();
}

const numbered = (texts: string[]) => texts.map((text, index) => ({ id: String(index), text }));
const UNLIMITED = { maxDocuments: Infinity, maxCharacters: Infinity };

test("the sample is what sorting the whole corpus would give, in any order of the input", () => {
  const texts = fc.array(fc.string({ unit: fc.constantFrom("a", "b"), maxLength: 6 }), { maxLength: 120, size: "max" });
  const limits = fc.record({ maxDocuments: fc.integer({ min: 1, max: 40 }), maxCharacters: fc.nat(150) });
  const property = fc.property(texts.map(numbered), limits, fc.nat(), (documents, limits, seed) => {
    const fits = (some: typeof documents) =>
      some.length <= limits.maxDocuments &&
      (some.length <= 8 || some.map(({ text }) => text).join("").length <= limits.maxCharacters);
    const all = sample(documents, UNLIMITED);
    const distinct = all.filter(({ text }, index) => text !== all[index - 1]?.text);
    const expected = fits(all) ? all : distinct.filter((_, index) => fits(distinct.slice(0, index + 1)));
    expect(sample(shuffled(documents, seededRandom(seed)), limits)).toEqual(expected);
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("the sample is spread over the corpus, and follows the seed", () => {
  const documents = numbered(Array.from({ length: 20_000 }, (_, index) => `Ref ${index}`));
  const ids = (seed: number) => sample(documents, { ...UNLIMITED, maxDocuments: 1000, seed }).map(({ id }) => +id);
  const [first, second] = [ids(0), ids(1)];
  for (let tenth = 0; tenth < 10; tenth++) {
    const inside = first.filter((id) => Math.floor(id / 2000) === tenth);
    expect(Math.abs(inside.length - 100)).toBeLessThan(35);
  }
  expect(first.filter((id) => second.includes(id)).length).toBeLessThan(100);
});
