// What a model has learned of each field, in words.

import { countEach } from "../../numeric/arrays.js";
import { MAX_REACH } from "../../text/attributes.js";
import { LIST_PREFIX } from "../../text/classes/index.js";
import { LETTERS } from "../../text/classes/spelling.js";
import type { Knowledge } from "../../text/classes/token-class.js";
import { LINE_GAP, type Tokens } from "../../text/tokens.js";
import { fold } from "../../text/vocabulary.js";
import { counted, quote, shortened } from "../../text/wording.js";
import type { FieldModel, FieldPrior, ModelBase } from "../model.js";
import { placedTests, printTest } from "../pattern.js";
import { signed } from "./describe.js";
import { describeChoice } from "./describe-choice.js";
import { precisionOf, type RecordedPattern, recordedPatterns } from "./list-patterns.js";
import { inExamples, KINDS, NAMES, neighbours, opensWithMark, quoted } from "./reasons.js";

/** A model with no more patterns than this in any field can be read line by line. */
const SHORT_MODEL = 60;

export function isShort({ patterns, choice }: Pick<ModelBase, "patterns" | "choice">): boolean {
  if (choice && !choice.isShort) return false;
  return [...countEach(patterns.map(({ label }) => label)).values()].every((count) => count <= SHORT_MODEL);
}

/** How many examples the patterns' records count. */
export function exampleCountOf({ wholeExamples, examples }: ModelBase): number {
  return (wholeExamples ?? examples).length;
}

/** Something that holds of a field's values in the examples, and that the model has learned to go by. */
interface Habit {
  readonly verb: string;
  readonly object: string;
  readonly examples: number;
  readonly merit: number;
}

/** Folded tokens as they would most likely be written: `rent :` is "rent:". */
function spelled(words: readonly string[]): string {
  return quote(
    words
      .join(" ")
      .replace(/ (?=[^\p{L}\p{N}\p{Sc}(])|(?<=[\p{Sc}(]) |(?<=[\p{sc=Han}\p{scx=Hira}\p{scx=Kana}\p{sc=Thai}]) /gu, ""),
  );
}

/** A pattern as a verb and its object, if a reader can tell by eye whether it holds. */
function phraseOf({ role, pattern }: RecordedPattern): [verb: string, object: string] | undefined {
  const tests = placedTests(pattern);
  const [from, to] = [tests[0]?.offset, tests.at(-1)?.offset];
  const isBefore = to === -1 && tests.length === pattern.left.length;
  const isAfter = from === 0 && tests.length === pattern.right.length;
  if (tests.length > 0 && tests.every(({ name, value }) => name === "word" && value !== "")) {
    if (role === "start" && opensWithMark({ tests })) return undefined;
    const object = spelled(tests.map(({ value }) => value));
    if (role === "start") return isBefore ? ["follows", object] : isAfter ? ["starts with", object] : undefined;
    if (role === "end") return isBefore ? ["ends with", object] : isAfter ? ["comes before", object] : undefined;
    return undefined;
  }
  const [{ name, value } = { name: "", value: "" }, other] = tests;
  if (other || !(role === "end" ? isBefore : isAfter)) return undefined;
  const edge = { start: "starts with", inside: undefined, end: "ends with" }[role];
  if (edge && /^(in|starts|ends)$/.test(name)) return [edge, KINDS[value] ?? `a ${value}`];
  if (edge && name.startsWith("name")) return [edge, NAMES[value]!];
  if (name.startsWith(LIST_PREFIX)) return ["is in your list", quote(name.slice(LIST_PREFIX.length))];
  if (role !== "start") return undefined;
  if (name === "line-head" && LETTERS.test(value)) return ["is on a line that starts with", quote(value)];
  if (name === "head-above" && LETTERS.test(value)) return ["is below a line that starts with", quote(value)];
  if (name === "line" && value === "1") return ["is on", "the first line"];
  const shape = name === "shape" && { Xx: "a capitalised word", XX: "a word in capitals", 9: "a number" }[value];
  return shape ? ["starts with", shape] : undefined;
}

/** The weightiest first. What fits one example among several may be chance, and is left out. */
function habitsOf(model: ModelBase, field: string, knowledge: Knowledge | undefined): Habit[] {
  const patterns = model.patterns.filter(({ label, weight }) => label === field && weight > 0);
  const fewest = exampleCountOf(model) > 3 ? 2 : 1;
  return recordedPatterns({ ...model, patterns }, knowledge)
    .flatMap((pattern): Habit[] => {
      const { examples = 0 } = pattern.record;
      const [verb, object] = (examples >= fewest && phraseOf(pattern)) || [];
      if (!verb || !object) return [];
      const merit = examples * Math.sqrt(precisionOf(pattern.record)) * (/\p{L}/u.test(object) ? 1 : 0.5);
      return [{ verb, object, examples, merit }];
    })
    .sort((a, b) => b.merit - a.merit || b.object.length - a.object.length);
}

/** Values that start and end with a date are dates. What they start or end with then goes without saying. */
function withWholes(habits: readonly Habit[]): readonly Habit[] {
  const [start, end] = ["starts with", "ends with"].map((verb) => habits.filter((habit) => habit.verb === verb));
  for (const first of start!.filter(({ object }) => !object.startsWith('"'))) {
    const last = end!.find(({ object, examples }) => object === first.object && 2 * examples > first.examples);
    if (!last) continue;
    const verb = first.object.includes("name") ? "looks like" : "is written as";
    const whole = { ...first, verb, examples: Math.min(first.examples, last.examples) };
    return [whole, ...habits.filter((habit) => !start!.includes(habit) && !end!.includes(habit))];
  }
  return habits;
}

const MOST_HABITS = 4;

/**
 * A few plain sentences on what the model goes by for a field.
 *
 * @example
 * describeField(model, "room") // ['It follows "room:" in 6 of your 8 examples.', …]
 */
export function describeField(
  model: ModelBase,
  field: string,
  { knowledge }: { knowledge?: Knowledge | undefined } = {},
): string[] {
  const total = exampleCountOf(model);
  const chosen = describeChoice(model, field, total);
  if (chosen) return chosen;
  const habits = withWholes(habitsOf(model, field, knowledge));
  return [...new Set(habits.map(({ verb }) => verb))]
    .map((verb) => habits.filter((habit) => habit.verb === verb))
    .filter(([best]) => best!.merit >= habits[0]!.merit / 4)
    .slice(0, MOST_HABITS)
    .map(([best, ...rest]) => {
      const bare = (habit: Habit): string => habit.object.replaceAll('"', "");
      const isOther = (habit: Habit): boolean =>
        !bare(habit).includes(bare(best!)) && !bare(best!).includes(bare(habit));
      const second = rest.find(
        (habit) => isOther(habit) && habit.merit >= best!.merit / 3 && habit.examples + best!.examples <= total,
      );
      return `It ${best!.verb} ${best!.object} ${inExamples(best!.examples, total)}${second ? `, and ${second.object} in ${second.examples}` : ""}.`;
    });
}

/** Given a stretch's first token, says what the examples' values mostly follow, unless the stretch does too. */
export type UsualPlace = (tokens: Tokens, first: number) => string | undefined;

export function usualPlace(model: ModelBase, field: string, knowledge: Knowledge | undefined): UsualPlace | undefined {
  if (model.choice?.fields.some((own) => own.field === field)) return undefined;
  const total = exampleCountOf(model);
  const habits = habitsOf(model, field, knowledge).filter(
    ({ verb, object }) => verb === "follows" && /\p{L}/u.test(object),
  );
  const [usual] = habits;
  if (!usual || 3 * usual.examples < total) return undefined;
  const squeezed = (text: string): string => fold(text).replace(/\s/g, "");
  return (tokens, first) => {
    const before =
      first > 0 ? squeezed(tokens.text.slice(tokens.starts[Math.max(0, first - MAX_REACH)], tokens.starts[first])) : "";
    if (habits.some(({ object }) => before.endsWith(squeezed(JSON.parse(object))))) return undefined;
    const here =
      tokens.gaps[first]! >= LINE_GAP ? "starts a line" : `follows ${quoted(tokens, ...neighbours(tokens, first, -1))}`;
    return `It ${here}, while ${inExamples(usual.examples, total)} the value follows ${usual.object}.`;
  };
}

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
