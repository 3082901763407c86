import { countEach } from "../../numeric/arrays.js";
import type { Stretch } from "../../text/document.js";
import { sharedWidth } from "../../text/layout.js";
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
  if ((before.kind === "caseless") !== (next.kind === "caseless")) return true;
  // "No.17", and the end of a sentence.
  if (before.text === ".") return next.kind === "number" && all[at - 2]?.kind !== "number";
  return next.kind === "mark" && (all[at + 1]?.gap ?? Gap.block) > Gap.none;
}

/** Free text has too many stretches to weigh them all. The patterns propose those that no mark or gap sets apart. */
function isSetApart(all: readonly Word[], at: number): boolean {
  return (all[at]?.gap ?? Gap.block) >= Gap.cell || all[at]!.kind === "mark" || all[at - 1]!.kind === "mark";
}

/** Whether a word goes on with a run of capitalised words that is no usual caption. */
export function isMidway(all: readonly Word[], at: number): boolean {
  const hasCapital = ({ kind }: Word): boolean => kind === "capitalised" || kind === "capitals";
  return all[at]!.gap === Gap.space && hasCapital(all[at]!) && hasCapital(all[at - 1]!) && !all[at - 1]!.meaning;
}

/** Takes in the bracket that closes one within the value, and the full stop of an abbreviation. */
function withClosingMark(all: readonly Word[], after: number, openBrackets: number): number {
  const next = all[after];
  if (next?.text === ")" && openBrackets > 0 && next.gap <= Gap.space) return after + 1;
  return next?.text === "." && next.gap === Gap.none && ABBREVIATION.test(all[after - 1]!.plain) ? after + 1 : after;
}

/** OCR and justified text leave gaps within a value, of up to this many times the height of its letters. */
const WIDEST_GAP = 2;

function leavesColumn({ cell: before }: Word, { gap, cell }: Word, { mayHoldGaps }: TextForm): boolean {
  if (gap === Gap.cell) return !mayHoldGaps || cell.left - before.right > WIDEST_GAP * (cell.bottom - cell.top);
  return gap >= Gap.row && sharedWidth(before, cell) <= 0;
}

function textCandidates({ all }: Words, form: TextForm): Candidate[] {
  const candidates: Candidate[] = [];
  const loose = new Map<string, string>();
  const looseWord = ({ text }: Word): string => loose.get(text) ?? loose.set(text, looseText(text)).get(text)!;
  all.forEach(({ kind, start }, first) => {
    if (kind === "mark" || (kind === "small" && !(form.mayStartSmall && isSetApart(all, first))) || !isEdge(all, first))
      return;
    if (!form.mayStartMidway && isMidway(all, first)) return;
    let [key, spaces, lines, smallWords, openBrackets, hasDigit, hasLetter] = ["", 0, 1, 0, 0, false, false];
    for (let last = first; last < Math.min(all.length, first + form.mostWords); last++) {
      const word = all[last]!;
      if (last > first && leavesColumn(all[last - 1]!, word, form)) break;
      if (last > first && word.gap > Gap.none && ++spaces > form.mostSpaces) break;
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
      if (smallWords > 0 && word.gap > Gap.none && !(form.mayEndSmall && isSetApart(all, last + 1))) continue;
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

/** Each value under the way of writing that fits the most of them, as a key. Of equals, `1.250` has thousands. */
function keysOf(values: readonly FoundValue[]): string[] {
  const fitting = countEach(values.flatMap(({ readings }) => [...readings.keys()]));
  return values.map(({ readings, keys, type }) => {
    if (keys.length === 1) return keys[0]!;
    const size = (meaning: unknown): number => (type === "date" ? 0 : Math.abs(Number(meaning)) || 0);
    const [likeliest] = [...readings].sort(([a, x], [b, y]) => fitting.get(b)! - fitting.get(a)! || size(y) - size(x));
    return keys.find((key) => key === String(likeliest![1])) ?? keys[0]!;
  });
}

/** Whether the words from `first` up to `after` keep to one column. */
export function isInOneColumn(all: readonly Word[], first: number, after: number, form: TextForm): boolean {
  for (let at = first + 1; at < after; at++) if (leavesColumn(all[at - 1]!, all[at]!, form)) return false;
  return true;
}

/** In reading order. `values` are the document's amounts, dates, times and durations. */
export function findCandidates(words: Words, values: () => readonly FoundValue[], field: FieldForm): Candidate[] {
  if (field.form) return textCandidates(words, field.form);
  const suited = values().filter(
    ({ type, keys }) => suitsType(type, field.type) && (field.withoutYear || !keys[0]!.startsWith("--")),
  );
  const keys = keysOf(suited);
  return suited
    .map((typed, at): Candidate => {
      const { start, end } = field.withCurrency ? typed : typed.bare;
      return { start, end, first: words.at(typed.start), after: words.at(typed.end - 1) + 1, key: keys[at]!, typed };
    })
    .filter(({ first, after }) => words.all.slice(first + 1, after).every(({ gap }) => gap <= Gap.wrap));
}
