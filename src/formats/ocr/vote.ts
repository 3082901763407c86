// OCR errs differently on each rendering of a line, so several readings together are better than any one.

import type { PlacedWord } from "../pages/rows.js";

/** What a reading's vote is worth where it saw nothing. */
const SILENCE = 0.2;

export function legibilityOf(words: readonly PlacedWord[]): number {
  let [weighted, letters] = [0, 0];
  for (const { text, legibility = 1 } of words) {
    weighted += legibility * text.length;
    letters += text.length;
  }
  return letters && weighted / letters;
}

/** The places along a line where every reading has a gap on both sides, each with every reading's words there. */
function placesOf(readings: readonly (readonly PlacedWord[])[]): PlacedWord[][][] {
  const all = readings.flatMap((words, reading) => words.map((word) => ({ word, reading })));
  const places: PlacedWord[][][] = [];
  let end = Number.NEGATIVE_INFINITY;
  for (const { word, reading } of all.sort((a, b) => a.word.left - b.word.left)) {
    // Boxes are loose, so a word may reach a little into its neighbour.
    if (end - word.left < 0.3 * Math.min(word.right - word.left, word.bottom - word.top))
      places.push(readings.map(() => []));
    places.at(-1)![reading]!.push(word);
    end = Math.max(end, word.right);
  }
  return places;
}

/** At each place, the spelling whose readings are surest in sum. */
export function voted(readings: readonly (readonly PlacedWord[])[]): PlacedWord[] {
  return placesOf(readings).flatMap((versions) => {
    const spellings = versions.map((words) => words.map(({ text }) => text).join(""));
    const weights = versions.map((words) => (words.length > 0 ? legibilityOf(words) : SILENCE));
    const votes = spellings.map((own) =>
      weights.reduce((sum, weight, at) => sum + (spellings[at] === own ? weight : 0), 0),
    );
    const [best] = [...versions.keys()].sort((a, b) => votes[b]! - votes[a]! || weights[b]! - weights[a]!);
    // Where the readings differ, the winner is less sure than it says.
    const agreement = votes[best!]! / (weights.reduce((sum, weight) => sum + weight) || 1);
    return versions[best!]!.map((word) => ({ ...word, legibility: (word.legibility ?? 1) * Math.sqrt(agreement) }));
  });
}
