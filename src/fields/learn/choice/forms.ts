// Which fields are chosen among candidates, and what their candidates look like.

import type { Span, TaggedDocument } from "../../../text/document.js";
import { columnType, findValues, looseText } from "../../../values/index.js";
import type { FieldForm, TextForm } from "../../choice/model.js";
import { Gap, hasLetters, type Word, type Words } from "../../choice/words.js";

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
function textForm(values: readonly (readonly Word[])[]): TextForm {
  const most = (measure: (words: readonly Word[]) => number): number => Math.max(...values.map(measure));
  const spelled = values.map((words) => words.filter(({ kind }) => kind !== "mark")).filter(({ length }) => length > 0);
  const mostLines = most((words) => 1 + words.slice(1).filter(({ gap }) => gap >= Gap.row).length);
  const isCode = spelled.every((words) => words.some(({ kind }) => kind === "number"));
  const isSmall = (word: Word): boolean => word.kind === "small";
  return {
    mostWords: Math.min(200, Math.max(10, Math.ceil(1.5 * most(({ length }) => length)))),
    mostLines: mostLines > 1 ? mostLines + 1 : 1,
    mostSmallWords: Math.max(2, 2 * Math.max(0, ...spelled.map((words) => longestRun(words, isSmall)))),
    needsDigit: isCode && (values.length > 2 || !spelled.flat().some(({ kind }) => kind === "capitalised")),
    needsLetter: !isCode && spelled.every((words) => words.some(hasLetters)),
    mayStartSmall: spelled.some((words) => isSmall(words[0]!)),
    mayEndSmall: spelled.some((words) => isSmall(words.at(-1)!)),
    mayHoldGaps:
      values.filter((words) => words.slice(1).some(({ gap }) => gap === Gap.cell)).length > values.length / 8,
  };
}

/** From the first place of each of a field's values. */
export function formOf(values: readonly { readonly words: Words; readonly span: Span }[]): FieldForm {
  const texts = values.map(({ words, span }) => words.document.text.slice(span.start, span.end));
  const type = columnType(texts);
  // Whole numbers may be codes, and the next one may have letters.
  if (type !== "text" && !(type === "number" && texts.every((text) => /^\d+$/.test(text)))) {
    const withCurrency = 2 * texts.filter((text) => findValues(text)[0]?.type === "money").length > texts.length;
    return { type, ...(withCurrency && { withCurrency }) };
  }
  const own = values.map(({ words, span }) => words.all.slice(words.at(span.start), words.at(span.end - 1) + 1));
  return { type: "text", form: textForm(own) };
}
