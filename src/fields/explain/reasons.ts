// Groups the evidence for a value by what it is about, and says each group in one true sentence.

import { sum } from "../../numeric/arrays.js";
import type { TokenAttributes } from "../../text/attributes.js";
import { LIST_PREFIX } from "../../text/classes/index.js";
import { DIGITS, LETTERS, shapeOf } from "../../text/classes/spelling.js";
import { LINE_GAP, NO_GAP, SYMBOL, type Tokens } from "../../text/tokens.js";
import { quote } from "../../text/wording.js";
import { sayChoiceEvidence } from "../choice/wording.js";
import { sayItemEvidence } from "../items/wording.js";
import { sayMeaning } from "../meaning/scores.js";
import type { NamedEvidence } from "../model.js";
import { ANY_FIELD } from "../model.js";
import { type PlacedTest, placedTests } from "../pattern.js";
import type { Match } from "./evidence.js";
import type { Ground } from "./explanation.js";

/** A value among the tokens of the document that a table holds. */
export interface Subject {
  readonly table: TokenAttributes;
  readonly first: number;
  readonly after: number;
  /** How many examples the patterns' records count. */
  readonly exampleCount: number;
}

/** A match with its tests, whose offsets are here the numbers of their tokens. */
interface Clue extends Match {
  readonly tests: readonly PlacedTest[];
}

/** Something that is so of the value, and the match whose record says in how many examples it is so too. */
type Fact = readonly [clause: string, counted?: Clue | undefined];

type Topic = keyof typeof FACTS;

export const KINDS: Readonly<Record<string, string>> = {
  email: "a mail address",
  url: "a web address",
  ip: "an IP address",
  money: "an amount",
  percent: "a percentage",
  phone: "a phone number",
};
export const NAMES: Readonly<Record<string, string>> = {
  PER: "a person's name",
  LOC: "the name of a place",
  ORG: "the name of an organisation",
  MISC: "a name",
};
const WORD_SHAPES: Readonly<Record<string, readonly [one: string, several: string]>> = {
  Xx: ["a capitalised word", "capitalised words"],
  XX: ["a word in capitals", "words in capitals"],
  x: ["a word in small letters", "words in small letters"],
};
const FIFTHS = ["near the start", "in the first half", "in the middle", "in the second half", "near the end"];

/** The topics of the classes, where they test the value's own tokens. Any other class speaks of its likeness. */
const OWN_TOPICS: readonly (readonly [RegExp, Topic])[] = [
  [/^(in|starts|ends)$/, "kind"],
  [/^name/, "name"],
  [/^list:/, "list"],
  [/^(mention|first-seen)$/, "mention"],
  [/^(shape|length|gap-.*|caps|num|punc|alpha_num|num_alpha)$/, "form"],
];

function lineStart({ gaps }: Tokens, token: number): number {
  let first = token;
  while (first > 0 && gaps[first]! < LINE_GAP) first--;
  return first;
}

function topicOf({ tests, weight, record }: Clue, { table: { tokens }, first, after }: Subject): Topic {
  const [{ name, offset: token }] = tests as [PlacedTest];
  if (/^(fifth|line|line-length)$/.test(name) && token >= first && token < after) return "place";
  const [head, ownHead] = [lineStart(tokens, token), lineStart(tokens, first)];
  if (name === "line-head" && head === ownHead && head < first) return "line";
  if (name === "head-above" ? head === ownHead : name === "line-head" && head < ownHead) return "above";
  // A gap belongs to the side of the value that it is on.
  if (tests.some((test) => test.offset - Number(test.name === "gap-before") < first)) return "before";
  if (tests.some((test) => test.offset + Number(test.name === "gap-after") >= after)) return "after";
  if (tests.every((test) => test.name === "word")) return weight > 0 && record.right > 0 ? "words" : "likeness";
  return OWN_TOPICS.find(([names]) => tests.some((test) => names.test(test.name)))?.[1] ?? "likeness";
}

/** The text of some tokens, on one line and in quotation marks. */
export function quoted(tokens: Tokens, first: number, after: number): string {
  const { start, end } = tokens.stretch(first, after);
  return quote(tokens.text.slice(start, end).replace(/\s+/g, " "));
}

/** The tokens that a reader would take for what stands next to a value: up to a whole word, with the marks on the way. */
export function neighbours({ gaps, kinds, count }: Tokens, edge: number, step: 1 | -1): [first: number, after: number] {
  const gapAt = (position: number): number => (position <= 0 || position >= count ? LINE_GAP : gaps[position]!);
  let [far, hasWord] = [edge, false];
  do {
    hasWord ||= kinds[step < 0 ? far - 1 : far] !== SYMBOL;
    far += step;
  } while (Math.abs(far - edge) < 5 && (hasWord ? gapAt(far) === NO_GAP : gapAt(far) < LINE_GAP));
  return step < 0 ? [far, edge] : [edge, far];
}

/** Whether its record counts values of the field itself, in some example. */
function isCounted({ label, record }: Clue): boolean {
  return label !== ANY_FIELD && record.examples !== undefined;
}

function hasWord({ tests }: Clue): boolean {
  return tests.some(({ value }) => LETTERS.test(value));
}

/** The end of the sentence before is no part of a caption. */
export function opensWithMark({ tests }: { readonly tests: readonly PlacedTest[] }): boolean {
  return tests.length > 1 && /^\p{P}/u.test(tests[0]!.value);
}

/** What stands before the value or, with `step` 1, after it. Words that the examples have there come first. */
function besideFact(clues: readonly Clue[], { table: { tokens }, first, after }: Subject, step: 1 | -1): Fact {
  const [edge, role, verb] = step < 0 ? [first, "start", "follows"] : [after, "end", "comes before"];
  const counted = clues.filter((clue) => isCounted(clue) && clue.role === role);
  if (edge === 0 || edge === tokens.count) return [step < 0 ? "it opens the document" : "it ends the document"];
  const outward = (token: number): number => (step < 0 ? edge - 1 - token : token - edge);
  const literals = counted.filter(({ tests }) =>
    tests.every(({ name, offset }) => name === "word" && outward(offset) >= 0 && outward(offset) < tests.length),
  );
  const merit = (clue: Clue): number =>
    (clue.record.examples! * clue.record.right) / clue.record.fires + clue.tests.length / 100;
  const isAtBreak = tokens.gaps[edge]! >= LINE_GAP;
  const [best] = literals
    .filter((clue) => (!isAtBreak || hasWord(clue)) && !(step < 0 && opensWithMark(clue)))
    .sort((a, b) => Number(hasWord(b)) - Number(hasWord(a)) || merit(b) - merit(a));
  const from = best ? best.tests[0]!.offset : -1;
  if (best && from >= 0 && from + best.tests.length <= tokens.count)
    return [`it ${verb} ${quoted(tokens, from, from + best.tests.length)}`, best];
  if (!isAtBreak) return [`it ${verb} ${quoted(tokens, ...neighbours(tokens, edge, step))}`];
  const gap = counted.find(
    ({ tests: [only, other] }) => !other && only!.name === "gap-before" && only!.offset === edge,
  );
  return [step < 0 ? "it starts a line" : "it ends its line", gap];
}

/** Whether all of the value has the class that the clue tests, where `within` is that class for any token. */
function isWholly(within: string, value: string, { table, first, after }: Subject): boolean {
  return Array.from({ length: after - first }).every((_, n) => table.passes(first + n, { name: within, value }));
}

/** "two capitalised words", "a number of 4 digits", or a sketch such as `9:99 xx`. */
function formOf({ table: { tokens }, first, after }: Subject): string {
  const words = Array.from({ length: after - first }, (_, n) => tokens.word(first + n));
  const shapes = new Set(words.map(shapeOf));
  const [one, several] = (shapes.size === 1 && WORD_SHAPES[[...shapes][0]!]) || [];
  if (one)
    return words.length === 1
      ? `is ${one}`
      : `is ${["two", "three", "four"][words.length - 2] ?? "several"} ${several}`;
  if (words.length === 1 && DIGITS.test(words[0]!))
    return `is a number of ${words[0]!.length === 1 ? "one digit" : `${words[0]!.length} digits`}`;
  const sketch = quoted(tokens, first, after)
    .replace(/\p{Nd}/gu, "9")
    .replace(/\p{Lu}/gu, "X")
    .replace(/(?!X)\p{L}\p{M}*/gu, "x");
  return `has the form ${sketch}`;
}

/** For each topic, a fact from its clues on one side, which come with the counted ones first, and then the strongest. */
const FACTS = {
  before: (clues, subject) => besideFact(clues, subject, -1),
  after: (clues, subject) => besideFact(clues, subject, 1),
  line: (clues, { table: { tokens }, first }) => {
    const head = lineStart(tokens, first);
    return [
      `its line starts with ${quoted(tokens, head, head + 1)}`,
      clues.find((clue) => clue.role === "start" && hasWord(clue)),
    ];
  },
  above: (clues, { table: { tokens }, first }) => {
    const ownHead = lineStart(tokens, first);
    const head = lineStart(tokens, ownHead - 1);
    const counted = clues.find(
      (clue) => clue.role === "start" && clue.tests[0]!.name === "head-above" && hasWord(clue),
    );
    return ownHead === 0
      ? ["it is on the first line"]
      : [`the line above starts with ${quoted(tokens, head, head + 1)}`, counted];
  },
  place: ([clue]) => {
    const { name, value } = clue!.tests[0]!;
    if (name === "fifth") return [`it stands ${FIFTHS[Number(value) - 1]} of the document`, clue];
    const range = value.replace("-", " to ").replace("+", " or more");
    return [name === "line" ? `its line is no. ${range}` : `its line has ${range} words and marks`, clue];
  },
  kind: ([clue], subject) => {
    const { value } = clue!.tests[0]!;
    return [
      `${isWholly("in", value, subject) ? "it" : "part of it"} is written as ${KINDS[value] ?? `a ${value}`}`,
      clue,
    ];
  },
  name: ([clue], subject) => {
    const { value } = clue!.tests[0]!;
    return [`${isWholly("name", value, subject) ? "it" : "part of it"} looks like ${NAMES[value]}`, clue];
  },
  list: ([clue], subject) => {
    const { name, value } = clue!.tests[0]!;
    return [
      `${isWholly(name, value, subject) ? "it" : "part of it"} is in your list ${quote(name.slice(LIST_PREFIX.length))}`,
      clue,
    ];
  },
  words: (clues, { table: { tokens } }) => {
    const clue = clues.find((each) => isCounted(each) && hasWord(each)) ?? clues[0]!;
    const verb = { start: "starts with", inside: "holds", end: "ends with" }[clue.role];
    const [from, to] = [clue.tests[0]!.offset, clue.tests.at(-1)!.offset + 1];
    const isAtEdge = (clue.role === "start" ? from : to) === clue.position;
    return [`it ${isAtEdge ? verb : "holds"} ${quoted(tokens, from, to)}`, clue];
  },
  mention: ([clue], { table: { tokens } }) => {
    const { offset } = clue!.tests[0]!;
    const wordAt = (token: number): number => tokens.vocabulary.folded(tokens.words[token]!);
    const others = [...tokens.words.subarray(0, tokens.count).keys()].filter(
      (token) => token !== offset && wordAt(token) === wordAt(offset),
    );
    const where = others.length === 0 ? "only here" : others[0]! < offset ? "further up too" : "again further on";
    return [`the document has ${quoted(tokens, offset, offset + 1)} ${where}`];
  },
  form: (_, subject) => [`it ${formOf(subject)}`],
  likeness: ([clue]) => [`its words are ${clue!.weight > 0 ? "like" : "unlike"} those of other values of this field`],
} as const satisfies Record<string, (clues: readonly Clue[], subject: Subject) => Fact>;

/** What to say of a fact that speaks for the value, where the examples have no count of it. */
const UNCOUNTED: Partial<Record<Topic, string>> = {
  before: "which is like what other values follow",
  after: "which is like what other values come before",
  form: "which suits this field",
};

/** `in 6 of your 8 examples` */
export function inExamples(count: number, total: number): string {
  if (total === 1) return "in your example";
  return count < total
    ? `in ${count} of your ${total} examples`
    : total === 2
      ? "in both your examples"
      : `in all ${total} of your examples`;
}

function sentenceOf(clause: string, remark?: string): string {
  return `${clause[0]!.toUpperCase()}${clause.slice(1)}${remark ? `, ${remark}` : ""}.`;
}

const AGAINST = "which counts against it";

/** Groups items, and gives each group's sum with those of its items that pull the same way, the strongest first. */
function pooled<T, K>(items: readonly T[], keyOf: (item: T) => K, weightOf: (item: T) => number) {
  const groups = new Map<K, T[]>();
  for (const item of items) if (!groups.get(keyOf(item))?.push(item)) groups.set(keyOf(item), [item]);
  return Array.from(groups, ([key, all]) => {
    const contribution = sum(all.map(weightOf));
    const pull = (item: T): number => Math.sign(contribution) * weightOf(item);
    return { key, all, contribution, leading: all.filter((item) => pull(item) > 0).sort((a, b) => pull(b) - pull(a)) };
  })
    .filter(({ leading }) => leading.length > 0)
    .sort((a, b) => b.contribution - a.contribution);
}

/** The grounds that patterns give, from the most for the value to the most against it, each with its matches. */
export function groundsInPatterns(matches: readonly Match[], subject: Subject): (Ground & { matches: Match[] })[] {
  const clues = matches
    .map(
      (match): Clue => ({
        ...match,
        tests: placedTests(match.pattern).map((test) => ({ ...test, offset: match.position + test.offset })),
      }),
    )
    .filter(({ tests }) => tests.length > 0);
  const groups = pooled(
    clues,
    (clue) => topicOf(clue, subject),
    ({ contribution }) => contribution,
  );
  return groups.map(({ key: topic, all, contribution, leading }) => {
    const [clause, clue]: Fact = FACTS[topic]([...leading.filter(isCounted), ...leading], subject);
    const support =
      clue && isCounted(clue) ? `as ${inExamples(clue.record.examples!, subject.exampleCount)}` : UNCOUNTED[topic];
    const remark = topic === "likeness" ? undefined : contribution > 0 ? support : AGAINST;
    return { sentence: sentenceOf(clause, remark), contribution, matches: all };
  });
}

/** Named evidence about one side of a value says one thing in several ways, so it is pooled. */
const SIDES = [/(?<!from )left$|before$/, /above$|further-up$|heading/, /(?<!from )right$|after$/];

/** Each gives a clause for the evidence of one of a model's parts, and nothing for any other. */
const WORDINGS: readonly ((evidence: NamedEvidence) => string | undefined)[] = [
  sayMeaning,
  sayChoiceEvidence,
  sayItemEvidence,
];

/** The same for what a step weighed. */
export function groundsInEvidence(evidence: readonly NamedEvidence[], exampleCount: number): Ground[] {
  const topic = ({ name }: NamedEvidence): RegExp | string => SIDES.find((side) => side.test(name)) ?? name;
  return pooled(evidence, topic, ({ weight }) => weight).flatMap(({ contribution, leading }) => {
    const said = leading.flatMap((piece) =>
      WORDINGS.flatMap((say) => say(piece) ?? []).map((clause) => ({ ...piece, clause })),
    );
    const [{ clause, examples } = { clause: "", examples: 0 }] = said;
    const remark = contribution < 0 ? AGAINST : examples ? `as ${inExamples(examples, exampleCount)}` : undefined;
    return clause ? { sentence: sentenceOf(clause, remark), contribution } : [];
  });
}
