import * as z from "zod/mini";
import { type ListedPattern, listPatterns } from "../../fields/explain/list-patterns.js";
import { ANY_FIELD, type FieldModel, ROLES, type Role } from "../../fields/model.js";
import { applyTags } from "../../fields/overruling.js";
import { parsePattern } from "../../fields/pattern.js";
import { parseRules } from "../../fields/rules/rules-file.js";
import { Scorer } from "../../fields/scorer.js";
import { PROJECT_FILES } from "../../formats/project/index.js";
import { shippedKnowledge as knowledge } from "../../run/model-files.js";
import type { Span } from "../../text/document.js";
import type { Passage } from "../protocol.js";
import { rememberLast } from "../remember.js";
import type { Session } from "../session.js";
import { applierOf } from "../table/table.js";
import { action, conflict, count, nothing } from "./action.js";

/** Trials run at each keystroke, in the thread that answers the page, so they take a sample. */
const TRIAL_SAMPLE = { maxDocuments: 2000, maxCharacters: 500_000 } as const;
const PATTERNS_A_FIELD = 12;

/** Some places, out of all those found in the documents tried. */
export interface Findings {
  readonly count: number;
  readonly passages: readonly Passage[];
}

const trialIndexes = rememberLast(({ collection }: Session): number[] => {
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
  const indexes = trialIndexes(session);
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
): { values: Span[][]; warnings: readonly string[] } {
  const { collection, overlay } = session;
  const { extractor, find } = applierOf(model, parseRules(text, PROJECT_FILES.rules), collection);
  const values = trialIndexes(session).map((index) => {
    const record = overlay.tagged.get(index);
    return record ? applyTags(record, find(index), overlay.scope) : [...find(index)];
  });
  return { values, warnings: extractor.warnings };
}

const baseline = rememberLast((text: string, model: FieldModel | undefined, session: Session, _tags: unknown) =>
  trial(text, model, session),
);

/** What the rules `text` would change in the table that the rules `before` give. */
function preview(
  { before, text, shown }: { before: string; text: string; shown: number },
  session: Session,
): { tried: number; gained: Findings; lost: Findings; warnings: readonly string[] } {
  const { learner, folder, rules } = session;
  const indexes = trialIndexes(session);
  const { values, warnings } = trial(text, learner.model, session);
  const inUse = rules.mistake && before === folder.contents.rules ? "" : before;
  const earlier = baseline(inUse, learner.model, session, folder.contents.tags).values;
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
  applierOf(undefined, parseRules(text, PROJECT_FILES.rules), session.collection);
  await session.folder.change(({ rules }) => {
    if (rules !== before) throw conflict("The rules", "Copy your own lines, then discard them to see the saved ones.");
    return { rules: text };
  });
}

const ruleChange = z.object({ before: z.string(), text: z.string() });

export const PATTERNS = {
  patterns: action(nothing, async (_, session) => {
    // The quick model's patterns would be replaced while the user reads them.
    await session.catchUp();
    return listed(session.learner.model);
  }),
  matches: action(z.object({ label: z.string(), role: z.enum(ROLES), pattern: z.string(), shown: count }), matches),
  rules: action(nothing, (_, { folder }) => folder.contents.rules),
  previewRules: action(z.extend(ruleChange, { shown: count }), preview),
  saveRules: action(ruleChange, saveRules),
};
