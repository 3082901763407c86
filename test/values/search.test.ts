import fc from "fast-check";
import { test } from "vitest";
import { nearestMatches } from "../../src/values/search.js";
import { fuzzing } from "../support/fuzz.js";

function edits(a: string, b: string): number {
  if (a === "" || b === "") return a.length + b.length;
  if (a[0] === b[0]) return edits(a.slice(1), b.slice(1));
  return 1 + Math.min(edits(a.slice(1), b), edits(a, b.slice(1)), edits(a.slice(1), b.slice(1)));
}

test("the nearest matches are as near as the nearest of all stretches", () => {
  // None of these letters looks like another.
  const word = (minLength: number, maxLength: number) =>
    fc.string({ unit: fc.constantFrom("a", "k", "x"), minLength, maxLength });
  const property = fc.property(word(3, 5), word(1, 8), (wanted, letters) => {
    const all = [...letters].flatMap((_, start) =>
      [...letters.slice(start)].map((_, more) => letters.slice(start, start + more + 1)),
    );
    const least = Math.min(...all.map((stretch) => edits(wanted, stretch)));
    const found = nearestMatches(wanted, { letters, isEdge: () => true }, 2, false);
    return (
      found.length > 0 === least <= 2 &&
      found.every(({ start, end }) => edits(wanted, letters.slice(start, end)) === least)
    );
  });
  fc.assert(property, fuzzing());
});
