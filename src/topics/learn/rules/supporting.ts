import { countEach } from "../../../numeric/arrays.js";
import type { PatternTable } from "./pattern-table.js";
import { backgroundShare, type Choice, tally } from "./tally.js";

/** How much a rule's expected gain counts, beside that seen in the pile. Tuned on twelve topics of four corpora. */
const EXPECTED_SHARE = 2 / 3;

/**
 * Marks the rules that should not label a document on their own. Once earlier rules have found most of a topic, what a
 * further one brings in is mostly its mistakes, and hundreds of precise rules add up to an imprecise list. So a rule
 * decides only if it gains as many documents of its topic as of none. Where no document has none, every rule decides.
 */
export function markSupporting(
  choices: readonly Choice[],
  table: PatternTable,
  labels: Int32Array,
  topicCount: number,
): Choice[] {
  const sizes = countEach(labels);
  const imaginedLoss = backgroundShare(labels, topicCount);
  const isDecided = new Uint8Array(labels.length);
  const unfound = new Map(sizes);
  return choices.map((choice) => {
    const { topic } = choice;
    const { documents } = table.occurrences[choice.pattern]!;
    const fresh = documents.filter((document) => !isDecided[document]);
    const seen = tally(fresh, labels, topic).right;
    const expected = (tally(documents, labels, topic).right * unfound.get(topic)!) / sizes.get(topic)!;
    const gain = EXPECTED_SHARE * expected + (1 - EXPECTED_SHARE) * seen;
    if (gain < tally(fresh, labels, topicCount).right + imaginedLoss) return { ...choice, supporting: true };
    for (const document of fresh) isDecided[document] = 1;
    unfound.set(topic, unfound.get(topic)! - seen);
    return choice;
  });
}
