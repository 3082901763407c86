import * as z from "zod/mini";
import { valueKey } from "../../fields/cells.js";
import { describeField } from "../../fields/explain/describe-model.js";
import { type ListedPattern, listPatterns } from "../../fields/explain/list-patterns.js";
import { type StopRule, stopRules } from "../../fields/explain/stop-rules.js";
import { ANY_FIELD, type FieldModel, ROLES, type Role } from "../../fields/model.js";
import { parsePattern } from "../../fields/pattern.js";
import { parseRules } from "../../fields/rules/rules-file.js";
import { Scorer } from "../../fields/scorer.js";
import { PROJECT_FILES } from "../../formats/project/index.js";
import { shippedKnowledge as knowledge } from "../../run/model-files.js";
import type { Span, Value } from "../../text/document.js";
import type { Collection } from "../project/collection.js";
import type { Passage } from "../protocol.js";
import { rememberLast } from "../remember.js";
import type { Session } from "../session.js";
import { ProjectExtractor } from "../table/table.js";
import { action, conflict, count, nothing } from "./action.js";

/** Trials run at each keystroke, in the thread that answers the page, so they take a sample. */
const TRIAL_SAMPLE = { maxDocuments: 2000, maxCharacters: 500_000 } as const;
const PATTERNS_A_FIELD = 12;
const COMMON_VALUES = 8;

/** Some places, out of all those found in the documents tried. */
export interface Findings {
  readonly count: number;
  readonly passages: readonly Passage[];
}

const trialIndexes = rememberLast((collection: Collection): number[] => {
  const indexes = collection.sample(TRIAL_SAMPLE).flatMap((document) => collection.indexesOf(document));
  return [...new Set(indexes)].sort((a, b) => a - b);
});

const listed = rememberLast((model: FieldModel | undefined): ListedPattern[] =>
  model ? listPatterns(model, { top: PATTERNS_A_FIELD, knowledge }) : [],
);

function findings(
  places: readonly (readonly [index: number, span: Span])[],
  shown: number,
  { collection }: Session,
): Findings {
  const passages = places.slice(0, shown).map(([index, span]) => collection.passage(index, span));
  return { count: places.length, passages };
}

/** Where a learned pattern matches, shown by the token that it speaks of. */
function matches(
  { label, role, pattern, shown }: { label: string; role: Role; pattern: string; shown: number },
  session: Session,
): Findings & { tried: number } {
  const { model } = session.learner;
  const alone = [{ label, role, pattern: parsePattern(pattern), weight: 1 }];
  const scorer =
    model && [...model.fields, ANY_FIELD].includes(label) && new Scorer({ ...model, patterns: alone }, knowledge);
  const indexes = trialIndexes(session.collection);
  const places = indexes.flatMap((index) => {
    if (!scorer) return [];
    const tokens = scorer.read(session.collection.at(index));
    const found: [number, Span][] = [];
    for (let position = 0; position <= tokens.count; position++) {
      const token = role === "end" ? position - 1 : position;
      const isMatch = scorer.patternsAt(position).length > 0 && token >= 0 && token < tokens.count;
      if (isMatch) found.push([index, { ...tokens.stretch(token, token + 1), label }]);
    }
    return found;
  });
  return { ...findings(places, shown, session), tried: indexes.length };
}

/** The values of each document of the trial under some rules. */
function trial(
  text: string,
  model: FieldModel | undefined,
  session: Session,
): { values: Value[][]; warnings: readonly string[] } {
  const { collection } = session;
  const extractor = new ProjectExtractor(model, parseRules(text, PROJECT_FILES.rules), session);
  const values = trialIndexes(collection).map((index) => extractor.extract(collection.at(index)));
  return { values, warnings: extractor.warnings };
}

const baseline = rememberLast((text: string, model: FieldModel | undefined, session: Session, _overlay: unknown) =>
  trial(text, model, session),
);

/** What the rules `text` would change in the table that the rules `before` give. */
function preview(
  { before, text, shown }: { before: string; text: string; shown: number },
  session: Session,
): { tried: number; gained: Findings; lost: Findings; warnings: readonly string[] } {
  const { learner, folder, rules } = session;
  const indexes = trialIndexes(session.collection);
  const { values, warnings } = trial(text, learner.model, session);
  const inUse = rules.mistake && before === folder.contents.rules ? "" : before;
  const earlier = baseline(inUse, learner.model, session, session.overlay).values;
  const keyOf = ({ start, end, label }: Span): string => `${start} ${end} ${label}`;
  const onlyIn = (some: Span[][], others: Span[][]): Findings =>
    findings(
      indexes.flatMap((index, place) => {
        const keys = new Set(others[place]!.map(keyOf));
        return some[place]!.filter((span) => !keys.has(keyOf(span))).map((span) => [index, span] as const);
      }),
      shown,
      session,
    );
  return { tried: indexes.length, gained: onlyIn(values, earlier), lost: onlyIn(earlier, values), warnings };
}

async function saveRules({ before, text }: { before: string; text: string }, session: Session): Promise<void> {
  new ProjectExtractor(undefined, parseRules(text, PROJECT_FILES.rules), session);
  await session.folder.change(({ rules }) => {
    if (rules !== before) throw conflict("The rules", "Copy your own lines, then discard them to see the saved ones.");
    return { rules: text };
  });
}

/** Adds or removes one line, and so gets in the way of no other change to the rules. */
function setRule({ line, isPresent }: { line: string; isPresent: boolean }, { folder }: Session): Promise<void> {
  return folder.change(({ rules }) => {
    const others = rules.split(/(?<=\n)/).filter((other) => other.trim() !== line);
    return { rules: others.join("").replace(/(?<=[^\n])$/, "\n") + (isPresent ? `${line}\n` : "") };
  });
}

export interface CommonValue {
  readonly passage: Passage;
  /** The rule that would stop it, unless that would also stop one of the user's tags. */
  readonly stop: StopRule | undefined;
  readonly documents: number;
}

/** What a field is found to be in most documents. A wrong value that keeps coming is near the top. */
function commonValues({ field }: { field: string }, session: Session): CommonValue[] {
  const { collection, learner, folder, overlay, rules } = session;
  const { values } = baseline(rules.mistake ? "" : folder.contents.rules, learner.model, session, overlay);
  const found = new Map<string, { index: number; value: Value; indexes: Set<number> }>();
  trialIndexes(collection).forEach((index, place) => {
    for (const value of values[place]!.filter(({ label, confidence }) => label === field && confidence < 1)) {
      const key = valueKey(value.text);
      if (!found.get(key)?.indexes.add(index)) found.set(key, { index, value, indexes: new Set([index]) });
    }
  });
  return [...found.values()]
    .sort((a, b) => b.indexes.size - a.indexes.size || a.value.confidence - b.value.confidence)
    .slice(0, COMMON_VALUES)
    .map(({ index, value, indexes }) => ({
      passage: collection.passage(index, value),
      stop: stopRules(session.extractor, collection.at(index), value).find(({ rule }) => !rule.endsWith("]")),
      documents: indexes.size,
    }));
}

const ruleChange = z.object({ before: z.string(), text: z.string() });

export const PATTERNS = {
  patterns: action(nothing, async (_, session) => {
    // The quick model's patterns would be replaced while the user reads them.
    await session.catchUp();
    return listed(session.learner.model);
  }),
  matches: action(z.object({ label: z.string(), role: z.enum(ROLES), pattern: z.string(), shown: count }), matches),
  commonValues: action(z.object({ field: z.string() }), commonValues),
  setRule: action(z.object({ line: z.string(), isPresent: z.boolean() }), setRule),
  description: action(z.object({ field: z.string() }), ({ field }, { learner: { model } }) =>
    model?.fields.includes(field) ? describeField(model, field, { knowledge }) : [],
  ),
  rules: action(nothing, (_, { folder }) => folder.contents.rules),
  previewRules: action(z.extend(ruleChange, { shown: count }), preview),
  saveRules: action(ruleChange, saveRules),
};
