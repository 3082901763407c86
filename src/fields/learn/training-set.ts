import {
  bareDocument,
  bareSpan,
  compareDocuments,
  compareSpans,
  compareText,
  type Document,
  overlap,
  type Span,
  type TaggedDocument,
} from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { type TokenSplit, Tokens } from "../../text/tokens.js";
import { keptOfExamples } from "../examples.js";
import { ANY_FIELD } from "../model.js";
import type { LearnOptions, TrainingSet } from "./learner.js";
import { learnTokenSplits } from "./token-splits.js";

export const MAX_FIELDS = 500;

/** The tags, and the first of each group of alternatives. */
export function valuesOf({ spans, alternatives = [] }: TaggedDocument): Span[] {
  return [...spans, ...alternatives.flatMap((group) => group.slice(0, 1))];
}

/** The tagged fields, in the order of their ledger's columns, or else in that in which they tend to come. */
function taggedFields(examples: readonly TaggedDocument[]): string[] {
  const places = new Map<string, { sum: number; count: number }>();
  for (const example of examples) {
    const labels = [
      ...new Set(
        valuesOf(example)
          .sort(compareSpans)
          .map(({ label }) => label),
      ),
    ];
    labels.forEach((label, rank) => {
      const { sum, count } = places.get(label) ?? { sum: 0, count: 0 };
      places.set(label, { sum: sum + (rank + 0.5) / labels.length, count: count + 1 });
    });
  }
  const mean = (label: string): number => places.get(label)!.sum / places.get(label)!.count;
  const usual = [...places.keys()].sort((a, b) => mean(a) - mean(b) || compareText(a, b));
  const given = examples.flatMap(({ fieldOrder = [] }) => fieldOrder).filter((field) => places.has(field));
  return [...new Set([...given, ...usual])];
}

function chooseFields(examples: readonly TaggedDocument[], wanted: readonly string[] | undefined): string[] {
  const tagged = taggedFields(examples);
  if (tagged.length === 0) {
    const fix = "Tag a value in a few documents, as in <who>Ila Brenn</who>.";
    throw new InputError("no-tags", { problem: "The examples have no tags.", fix });
  }
  const fields = [...new Set(wanted?.length ? wanted : tagged)];
  const missing = fields.find((field) => !tagged.includes(field));
  if (missing !== undefined) {
    const fix = `Tag it, or choose among: ${tagged.join(", ")}.`;
    throw new InputError("unknown-field", { problem: `No example has the field "${missing}".`, fix });
  }
  if (fields.includes(ANY_FIELD)) {
    const problem = `A field is named "${ANY_FIELD}", which in a model stands for every field.`;
    throw new InputError("reserved-field", { problem, fix: "Give it another name." });
  }
  if (fields.length <= MAX_FIELDS) return fields;
  throw new InputError("too-many-fields", {
    problem: `The examples have ${fields.length} fields, and the limit is ${MAX_FIELDS}.`,
    fix: "Check that the tags name fields and not values, or learn some of the fields at a time.",
  });
}

/** The example with only these fields' tags. All rejections stay, since a rule may find a field that is not learned. */
function restricted(example: TaggedDocument, fields: readonly string[]): TaggedDocument {
  const { id, text, partial } = example;
  const kept = (spans: readonly Span[]): Span[] => checked(spans.filter(({ label }) => fields.includes(label)));
  const checked = (spans: readonly Span[]): Span[] =>
    spans
      .map((span) => {
        const { start, end, label } = span;
        if (Number.isInteger(start) && Number.isInteger(end) && start >= 0 && start < end && end <= text.length)
          return bareSpan(span);
        throw new InputError("span-outside-text", {
          file: id,
          problem: `The ${label} at ${start}–${end} is not a stretch of this text of ${text.length} characters.`,
          fix: "Correct its offsets, which count from 0 and exclude the end.",
        });
      })
      .sort(compareSpans);
  const rejected = checked(example.rejected ?? []);
  const groups = (example.alternatives ?? []).map(kept);
  const alternatives = groups.filter((group) => group.length > 1);
  const completeFields = fields.filter((field) => partial && example.completeFields?.includes(field));
  return {
    ...bareDocument(example),
    spans: kept([...example.spans, ...groups.filter((group) => group.length === 1).flat()]),
    ...(partial && { partial }),
    ...(completeFields.length > 0 && { completeFields }),
    ...(rejected.length > 0 && { rejected }),
    ...(alternatives.length > 0 && { alternatives }),
    ...(example.overrides && { overrides: example.overrides }),
  };
}

function overlapsIn(examples: readonly TaggedDocument[], fields: readonly string[]): [string, string][] {
  const pairs = new Set<number>();
  for (const { spans: tags, alternatives = [] } of examples) {
    // A value whose every place lies within a tag of another field is nested, wherever it turns out to be.
    const nested = alternatives.filter((group) => group.every((place) => tags.some((tag) => overlap(tag, place))));
    const spans = [...tags, ...nested.flat()].sort(compareSpans);
    spans.forEach((outer, at) => {
      for (let next = at + 1; next < spans.length && spans[next]!.start < outer.end; next++) {
        const [a, b] = [fields.indexOf(outer.label), fields.indexOf(spans[next]!.label)];
        if (a !== b) pairs.add(Math.min(a, b) * fields.length + Math.max(a, b));
      }
    });
  }
  return [...pairs]
    .sort((a, b) => a - b)
    .map((pair) => [fields[Math.floor(pair / fields.length)]!, fields[pair % fields.length]!]);
}

/** Checks the examples, and puts all the documents into an order that does not depend on how they were found. */
export function prepareExamples(
  given: readonly TaggedDocument[],
  documents: readonly Document[],
  options: LearnOptions,
): TrainingSet {
  const sorted = given.toSorted(compareDocuments);
  const fields = chooseFields(sorted, options.fields);
  const examples = sorted.map((example) => restricted(example, fields));
  const seen = new Set(examples.map(({ text }) => text));
  const untagged = documents.toSorted(compareDocuments).filter(({ text }) => !seen.has(text) && seen.add(text));
  const cuts = learnTokenSplits(examples, fields);
  const outline = {
    fields,
    tagNames: (options.tagNames ?? fields).toSorted(compareText),
    overlaps: overlapsIn(examples, fields),
    ...(cuts.length > 0 && { cuts }),
    wordLists: options.wordLists ?? [],
    wordGroups: [],
    ...keptOfExamples(examples),
  };
  return { outline, examples, untagged, hasLedger: given.some(({ fieldOrder }) => fieldOrder) };
}

/** Reading stops after this many tokens. A word that two documents share only further on counts as private. */
const MOST_TOKENS_TO_COMPARE = 500_000;

/** The words, folded, that a model may hold: those of the examples, and those that several untagged documents have. */
export function sharedWords(
  examples: readonly Document[],
  untagged: readonly Document[],
  cuts: readonly TokenSplit[] | undefined,
): Set<string> {
  const tokens = new Tokens(cuts);
  const { vocabulary } = tokens;
  const shared = new Set<string>([""]);
  /** For each word, the first document that has it, or −1 once it is shared. */
  const owners: number[] = [];
  let total = 0;
  for (const [number, { text }] of [...examples, ...untagged].entries()) {
    const isExample = number < examples.length;
    if (!isExample && total > MOST_TOKENS_TO_COMPARE) break;
    const { count, words } = tokens.read(text);
    if (!isExample) total += count;
    while (owners.length < vocabulary.words.length) owners.push(number);
    for (let token = 0; token < count; token++) {
      const word = vocabulary.folded(words[token]!);
      if (owners[word] === -1 || (owners[word] === number && !isExample)) continue;
      owners[word] = -1;
      shared.add(vocabulary.foldedWords[word]!);
    }
  }
  return shared;
}
