// What the examples say of a field: whether to choose its values among candidates, which, and which of those are right.

import { sum } from "../../../numeric/arrays.js";
import { isComplete, overlap, type Span, type TaggedDocument } from "../../../text/document.js";
import type { Layout, Row } from "../../../text/layout.js";
import { codeKindOf } from "../../../values/codes.js";
import { columnType, findValues, looseText, valueKeys } from "../../../values/index.js";
import { isMidway } from "../../choice/candidates.js";
import type { DocumentEvidence } from "../../choice/evidence.js";
import type { FieldForm, TextForm } from "../../choice/model.js";
import { Gap, hasLetters, isProse, type Word, type Words } from "../../choice/words.js";
import type { WeighedCandidate } from "../../model.js";
import type { Instance } from "./fit.js";
import { SETTINGS } from "./settings.js";

/** A document's different values of a field, each as its places. */
export function valuesIn({ text, spans, alternatives = [] }: TaggedDocument, field: string): Span[][] {
  const values = new Map<string, Span[]>();
  for (const places of [...spans.map((span) => [span]), ...alternatives]) {
    const { start, end, label } = places[0]!;
    if (label !== field) continue;
    const key = looseText(text.slice(start, end));
    values.set(key, [...(values.get(key) ?? []), ...places]);
  }
  return [...values.values()];
}

function longestRun(words: readonly Word[], test: (word: Word) => boolean): number {
  let [run, longest] = [0, 0];
  for (const word of words) {
    run = test(word) ? run + 1 : 0;
    longest = Math.max(longest, run);
  }
  return longest;
}

/** Somewhat wider than the values seen. */
function textForm(values: readonly (readonly Word[])[], mayStartMidway: boolean): TextForm {
  const most = (measure: (words: readonly Word[]) => number): number => Math.max(...values.map(measure));
  const spelled = values.map((words) => words.filter(({ kind }) => kind !== "mark")).filter(({ length }) => length > 0);
  const mostLines = most((words) => 1 + words.slice(1).filter(({ gap }) => gap >= Gap.row).length);
  const isCode = spelled.every((words) => words.some(({ kind }) => kind === "number"));
  const spaces = most((words) => words.slice(1).filter(({ gap }) => gap > Gap.none).length);
  const isSmall = (word: Word): boolean => word.kind === "small";
  return {
    mostWords: Math.max(10, Math.ceil(1.5 * most(({ length }) => length))),
    mostSpaces: Math.max(isCode ? 1 : 7, 2 * spaces),
    mostLines: mostLines > 1 ? mostLines + 1 : isCode ? 1 : 2,
    mostSmallWords: Math.max(2, 2 * Math.max(0, ...spelled.map((words) => longestRun(words, isSmall)))),
    needsDigit: isCode && (values.length > 2 || !spelled.flat().some(({ kind }) => kind === "capitalised")),
    needsLetter: !isCode && spelled.every((words) => words.some(hasLetters)),
    mayStartMidway,
    mayStartSmall: spelled.some((words) => isSmall(words[0]!)),
    mayEndSmall: spelled.some((words) => isSmall(words.at(-1)!)),
    mayHoldGaps:
      values.filter((words) => words.slice(1).some(({ gap }) => gap === Gap.cell)).length > values.length / 8,
  };
}

/** From the first place of each of a field's values. Nothing, if they are long, or parts of words. */
export function formOf(values: readonly { readonly words: Words; readonly span: Span }[]): FieldForm | undefined {
  const own = values.map(({ words, span }) => words.all.slice(words.at(span.start), words.at(span.end - 1) + 1));
  const parts = values.filter(
    ({ span }, at) => !(own[at]!.length > 0 && own[at]![0]!.start >= span.start && own[at]!.at(-1)!.end <= span.end),
  );
  if (2 * parts.length >= values.length || own.some(({ length }) => length > SETTINGS.longestValue)) return undefined;
  const texts = values.map(({ words, span }) => words.document.text.slice(span.start, span.end));
  const code = codeKindOf(texts);
  const type = code ? "text" : columnType(texts);
  // Whole numbers may be codes, and the next one may have letters.
  if (type !== "text" && !(type === "number" && texts.every((text) => /^\d+$/.test(text)))) {
    const withCurrency = 2 * texts.filter((text) => findValues(text)[0]?.type === "money").length > texts.length;
    const withoutYear = type === "date" && texts.some((text) => valueKeys(text, type)[0]!.startsWith("--"));
    return { type, ...(withCurrency && { withCurrency }), ...(withoutYear && { withoutYear }) };
  }
  const isAnyMidway = values.some(({ words, span }) => isMidway(words.all, words.at(span.start)));
  return { type: "text", form: textForm(own, isAnyMidway), ...(code && { code }) };
}

export function hasFewValues(examples: readonly TaggedDocument[], field: string): boolean {
  const isItem = ({ label, item }: { label: string; item?: number }): boolean => label === field && item !== undefined;
  if (examples.some(({ spans, alternatives = [] }) => spans.some(isItem) || alternatives.flat().some(isItem)))
    return false;
  const counts = examples.map((example) => valuesIn(example, field).length).filter((count) => count > 0);
  return (
    counts.length > 0 &&
    Math.max(...counts) <= SETTINGS.mostValues &&
    sum(counts) <= SETTINGS.usualValues * counts.length
  );
}

/** Whether most of a field's values stand in a table, under a heading and in a row without captions. */
export function standsInTables(
  examples: readonly TaggedDocument[],
  layouts: ReadonlyMap<TaggedDocument, Layout>,
  field: string,
): boolean {
  const inTable = examples.flatMap((example) =>
    valuesIn(example, field).map(([span]) => {
      const layout = layouts.get(example);
      if (!layout) return false;
      const [row, cell] = [layout.rowAt(span!.start), layout.cellAt(span!.start)];
      const [above] = layout.column(cell, row, -1, 3);
      const isOfTable = ({ start, end, cells }: Row): boolean =>
        cells.length > 1 && !cells.some(isProse) && !/\p{L} ?:/u.test(example.text.slice(start, end));
      return isOfTable(row) && above !== undefined && isOfTable(above.row);
    }),
  );
  return 2 * inTable.filter(Boolean).length > inTable.length;
}

/** Whether several examples have both fields, and none has the same value in both. */
export function areUnlike(examples: readonly TaggedDocument[], field: string, other: string): boolean {
  const both = examples
    .map((example) => [valuesIn(example, field).flat(), valuesIn(example, other).flat()] as const)
    .filter(([a, b]) => a.length > 0 && b.length > 0);
  return both.length >= 3 && both.every(([a, b]) => !a.some((place) => b.some((each) => overlap(place, each))));
}

/** What an example teaches of a field. */
export function instancesOf(
  example: TaggedDocument,
  evidence: DocumentEvidence,
  field: string,
  form: FieldForm,
  proposals: readonly WeighedCandidate[],
): Instance[] {
  const values = valuesIn(example, field);
  const set = evidence.candidateSet(form, proposals, values.flat());
  const indices = [...set.candidates.keys()];
  const wanted = values.map((places) => {
    const cores = new Set(places.map((place) => evidence.coreOf(place, form)));
    const keys = form.form ? [] : valueKeys(example.text.slice(places[0]!.start, places[0]!.end), form.type);
    return indices.filter((at) => {
      const candidate = set.candidates[at]!;
      if (!candidate.typed) return cores.has(evidence.coreOf(candidate, form));
      return (
        candidate.typed.keys.some((key) => keys.includes(key)) && places.some((place) => overlap(place, candidate))
      );
    });
  });
  const found = wanted.filter(({ length }) => length > 0);
  const isWhole = isComplete(example, field) && found.length === wanted.length;
  if (found.length === 0 && !isWhole) {
    // All that is known is that the rejected places lose even to none.
    const rejected = (example.rejected ?? []).filter(({ label }) => label === field);
    const cores = new Set(rejected.map((span) => evidence.coreOf(span, form)));
    const ignored = indices.filter((at) => !cores.has(evidence.coreOf(set.candidates[at]!, form)));
    return ignored.length < indices.length ? [{ set, wanted: [], ignored, isComplete: true, weight: 1 }] : [];
  }
  const places = new Set(found.flat());
  const keys = new Set([...places].map((at) => set.candidates[at]!.key));
  const ignored = indices.filter((at) => !places.has(at) && keys.has(set.candidates[at]!.key));
  return [{ set, wanted: found, ignored, isComplete: isWhole, weight: 1 }];
}
