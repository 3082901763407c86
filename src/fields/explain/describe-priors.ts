import { counted, shortened } from "../../text/wording.js";
import type { FieldModel, FieldPrior } from "../model.js";
import { placedTests, printTest } from "../pattern.js";
import { signed } from "./describe.js";

/** `1: a, 2: b, 3 or more: c` */
function numbered(scores: readonly string[], first: number, lastIsOpen: boolean): string {
  return scores
    .map((score, n) => `${first + n}${lastIsOpen && n === scores.length - 1 ? " or more" : ""}: ${score}`)
    .join(", ");
}

/** All that a model uses for a field besides its patterns, in words. */
export function describePriors(model: FieldModel, field: string): string[] {
  const index = model.fields.indexOf(field);
  if (model.method === "tplex") {
    const { thresholds, lengths, counts } = model.priors[index]!;
    return [
      `A start must score above ${thresholds.start}, and an end above ${thresholds.end}.`,
      `Chance by tokens in the value: ${numbered(lengths.map(String), 1, false)}.`,
      `Chance by values in the document: ${numbered(counts.map(String), 0, false)}.`,
    ];
  }
  const { layer, lengths, longest, after, rightAfter, echo, sole, counts } = model.priors[index]!;
  const names = [...model.fields, "the document's start"];
  const following = (scores: readonly number[]): string =>
    scores.flatMap((score, other) => (score === 0 ? [] : `${names[other]} ${signed(score)}`)).join(", ") || "none";
  const apart = model.fields.filter((_, other) => model.priors[other]!.layer !== layer);
  // The type sees to it that no part of a prior stays hidden.
  const lines: Record<keyof FieldPrior, string | false> = {
    lengths: `Weight by tokens in the value: ${numbered(lengths.map(signed), 1, true)}.`,
    counts: counts.length > 1 && `Weight by values in the document: ${numbered(counts.map(signed), 0, true)}.`,
    after: `Weight for coming next after: ${following(after)}.`,
    rightAfter: `Weight for coming right behind: ${following(rightAfter)}.`,
    echo:
      echo > 0 &&
      `A value's chance is drawn ${echo} of the way up to that of the same words elsewhere in the document.`,
    sole: sole !== undefined && `The likeliest value in a document counts, by ${sole}, against any with other words.`,
    layer: apart.length > 0 && `It is weighed apart from: ${apart.join(", ")}.`,
    longest: `A value has at most ${longest} tokens, and needs a chance of ${model.threshold}.`,
  };
  return Object.values(lines).filter((line) => line !== false);
}

/** The words of each class that the model counted in its documents and that its patterns use. */
export function describeWordGroups({ patterns, wordGroups }: FieldModel): string[] {
  const used = new Set(patterns.flatMap(({ pattern }) => placedTests(pattern).map(printTest)));
  const lines = wordGroups
    .filter((group) => used.has(printTest(group)))
    .map(
      (group) =>
        `  ${printTest(group)}, ${counted(group.words.length, "word")}: ${shortened(group.words.join(" "), 80)}`,
    );
  return lines.length > 0
    ? ["Classes counted in the documents (the model's file has all their words):", ...lines, ""]
    : [];
}
