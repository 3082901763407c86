import type { Stretch } from "../../text/document.js";
import { type FoundValue, looseText, suitsType, valueKeys } from "../../values/index.js";
import type { FieldForm, TextForm } from "./model.js";
import { Gap, hasLetters, type Word, type Words } from "./words.js";

/** A stretch that may be a field's value. */
export interface Candidate extends Stretch {
  /** It is the words from `first` up to `after`. */
  readonly first: number;
  readonly after: number;
  /** Equal for the places of one value. */
  readonly key: string;
  readonly typed?: FoundValue;
}

/** Marks that part words though no space stands beside them. */
const PARTING = /^[:;,#()[\]"“”„«»<>|*=°]$/;
/** After these a full stop belongs to the name. */
const ABBREVIATION = /^(?:\p{L}|inc|corp|co|ltd|bros|jr|sr|cie|bhd)$/u;

function isEdge(all: readonly Word[], at: number): boolean {
  const [before, next] = [all[at - 1], all[at]];
  if (!before || !next || next.gap > Gap.none) return true;
  if (PARTING.test(before.text) || PARTING.test(next.text)) return true;
  if (before.kind === "caseless" || next.kind === "caseless") return true;
  // "No.17", and the end of a sentence.
  if (before.text === ".") return next.kind === "number" && all[at - 2]?.kind !== "number";
  return next.kind === "mark" && (all[at + 1]?.gap ?? Gap.block) > Gap.none;
}

/** Takes in the bracket that closes one within the value, and the full stop of an abbreviation. */
function withClosingMark(all: readonly Word[], after: number, openBrackets: number): number {
  const next = all[after];
  if (next?.text === ")" && openBrackets > 0 && next.gap <= Gap.space) return after + 1;
  return next?.text === "." && next.gap === Gap.none && ABBREVIATION.test(all[after - 1]!.plain) ? after + 1 : after;
}

function textCandidates({ all }: Words, form: TextForm): Candidate[] {
  const candidates: Candidate[] = [];
  const loose = new Map<string, string>();
  const looseWord = ({ text }: Word): string => loose.get(text) ?? loose.set(text, looseText(text)).get(text)!;
  all.forEach(({ kind, start }, first) => {
    if (kind === "mark" || (kind === "small" && !form.mayStartSmall) || !isEdge(all, first)) return;
    let [key, lines, smallWords, openBrackets, hasDigit, hasLetter] = ["", 1, 0, 0, false, false];
    for (let last = first; last < Math.min(all.length, first + form.mostWords); last++) {
      const word = all[last]!;
      if (last > first && word.gap === Gap.cell && !form.mayHoldGaps) break;
      if (last > first && word.gap >= Gap.row && ++lines > form.mostLines) break;
      if (word.kind === "mark") {
        openBrackets += word.text === "(" ? 1 : word.text === ")" ? -1 : 0;
        continue;
      }
      smallWords = word.kind === "small" ? smallWords + 1 : 0;
      if (smallWords > form.mostSmallWords) break;
      key += looseWord(word);
      hasDigit ||= word.kind === "number";
      hasLetter ||= hasLetters(word);
      if ((form.needsDigit && !hasDigit) || (form.needsLetter && !hasLetter) || !isEdge(all, last + 1)) continue;
      if (smallWords > 0 && word.gap > Gap.none && !form.mayEndSmall) continue;
      const after = withClosingMark(all, last + 1, openBrackets);
      candidates.push({ start, end: all[after - 1]!.end, first, after, key });
    }
  });
  return candidates;
}

export function candidateAt(words: Words, { start, end }: Stretch, { type }: FieldForm): Candidate {
  const key = valueKeys(words.document.text.slice(start, end), type)[0]!;
  return { start, end, first: words.at(start), after: words.at(end - 1) + 1, key };
}

/** In reading order. `values` are the document's amounts, dates, times and durations. */
export function findCandidates(words: Words, values: () => readonly FoundValue[], field: FieldForm): Candidate[] {
  if (field.form) return textCandidates(words, field.form);
  return values()
    .filter(({ type }) => suitsType(type, field.type))
    .map((typed): Candidate => {
      const { start, end } = field.withCurrency ? typed : typed.bare;
      const [first, after] = [words.at(typed.start), words.at(typed.end - 1) + 1];
      return { start, end, first, after, key: [...typed.keys].sort().join(" "), typed };
    })
    .filter(({ first, after }) => words.all.slice(first + 1, after).every(({ gap }) => gap <= Gap.wrap));
}
