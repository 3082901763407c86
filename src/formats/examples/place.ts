// Puts tags that are given by offsets onto their text. Tools count offsets in different units, and seldom say which.

import { compareSpans, type Span, type Stretch } from "../../text/document.js";
import { InputError, option } from "../../text/input-error.js";
import { quote } from "../../text/wording.js";
import { type Example, type ExampleOptions, type Place, warnAt } from "./example.js";
import { type Converter, converter, isPlain, UNITS, type Unit } from "./units.js";

/** A tag as its file gives it. */
export interface RawTag {
  readonly label: string;
  /** More than one where the tag is in fragments. */
  readonly stretches: readonly Stretch[];
  /** The text that the file says is there. */
  readonly quoted?: string | undefined;
  /** Its own line, where each tag has one. */
  readonly line?: number;
  readonly isRejected?: boolean;
  /** Tags with one number are alternatives: at least one of them is a value. */
  readonly group?: number;
  readonly item?: number;
}

export interface RawExample extends Omit<Example, "spans" | "rejected" | "alternatives"> {
  readonly tags: readonly RawTag[];
}

function convert(tag: RawTag, toUnits: Converter): Stretch[] | undefined {
  const stretches = tag.stretches.map(({ start, end }) => ({ start: toUnits(start), end: toUnits(end) }));
  return stretches.every((each): each is Stretch => each.start !== undefined && each.end !== undefined)
    ? stretches
    : undefined;
}

function covered(text: string, stretches: readonly Stretch[]): string {
  return stretches.map(({ start, end }) => text.slice(start, end)).join(" ");
}

/** Label Studio writes a line end in a quotation as a backslash and an n. */
function withoutSpacing(text: string): string {
  return text.replace(/\s|\\n/g, "");
}

const WORD_INSIDE = /^(?:\p{L}\p{L}|\d\d|.\p{M}|[\u{10000}-\u{10ffff}])$/u;
const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}]/u;

/** Whether a person could have meant this stretch: it neither cuts a word or a character, nor has a space at an end. */
function looksMeant(text: string, { start, end }: Stretch): boolean {
  const cutsWord = (at: number): boolean => {
    const around = text.slice(Math.max(0, at - 1), at + 1);
    return around.length === 2 && WORD_INSIDE.test(around) && !UNSPACED.test(around);
  };
  return !/^\s|\s$/.test(text.slice(start, end)) && !cutsWord(start) && !cutsWord(end);
}

/** For tags that quote nothing: the tool's usual unit, unless another puts more than twice as few of them amiss. */
function inferUnit(examples: readonly RawExample[], usual: Unit, options: ExampleOptions): Unit {
  const amiss = new Map<Unit, number>(UNITS.map((unit) => [unit, 0]));
  let matters: Place | undefined;
  for (const { text, tags, place } of examples) {
    const unquoted = tags.filter(({ quoted }) => quoted === undefined);
    if (unquoted.length === 0 || isPlain(text)) continue;
    const converters = UNITS.map((unit) => converter(text, unit));
    for (const tag of unquoted) {
      const readings = converters.map((toUnits) => convert(tag, toUnits));
      if (new Set(readings.map((reading) => JSON.stringify(reading))).size === 1) continue;
      matters ??= place;
      UNITS.forEach((unit, index) => {
        if (!readings[index]?.every((stretch) => looksMeant(text, stretch))) amiss.set(unit, amiss.get(unit)! + 1);
      });
    }
  }
  // Of units that fit equally, the last is taken: graphemes are what doccano offers beside its usual unit.
  const best = UNITS.reduce((chosen, unit) => (amiss.get(unit)! <= amiss.get(chosen)! ? unit : chosen));
  const unit = 2 * amiss.get(best)! < amiss.get(usual)! ? best : usual;
  if (matters) {
    const reason = unit === usual ? "as is usual for this format" : "which fits the words best";
    warnAt(
      options,
      matters,
      `The file does not say what its offsets count. Assumed ${unit}, ${reason}; ${option("offsets")} chooses another unit.`,
    );
  }
  return unit;
}

function outsideText(tag: RawTag, { text, place }: RawExample, unit: Unit): InputError {
  const { start, end } = tag.stretches.at(-1)!;
  const length = unit === "utf-16" ? text.length : [...text].length;
  return new InputError("span-outside-text", {
    ...place,
    problem: `The ${tag.label} span ${start}–${end} lies outside its text, which is ${length} characters long.`,
    fix: `Correct the offsets, which start at 0 and count ${unit}, or name another unit with ${option("offsets")}.`,
  });
}

function placeExample(raw: RawExample, unit: Unit, options: ExampleOptions): Example {
  const { tags, ...example } = raw;
  const { text, place, imported } = example;
  const converters = new Map<Unit, Converter>();
  const inUnit = (tag: RawTag, name: Unit): Stretch[] | undefined => {
    if (!converters.has(name)) converters.set(name, converter(text, name));
    return convert(tag, converters.get(name)!);
  };
  const units = options.offsets ? [unit] : [unit, ...UNITS];
  const spans: Span[] = [];
  const rejected: Span[] = [];
  const groups = new Map<number, Span[]>();
  const unsureFields = [...(raw.unsureFields ?? [])];
  let hasToldOfUnit = false;
  for (const tag of tags) {
    const { label, quoted, line = place.line, group, item } = tag;
    const tell = (message: string): void => warnAt(options, { ...place, line }, message);
    const skip = (reason: string): void => {
      tell(`The ${label} tag is skipped: ${reason}`);
      if (!tag.isRejected) unsureFields.push(label);
    };
    const usual = inUnit(tag, unit);
    const fits = (name: Unit): boolean => {
      const stretches = inUnit(tag, name);
      return (
        stretches !== undefined &&
        (quoted === undefined || withoutSpacing(covered(text, stretches)) === withoutSpacing(quoted))
      );
    };
    const fitting = quoted === undefined ? usual && unit : units.find(fits);
    if (fitting === undefined) {
      if (!usual && (quoted === undefined || !imported)) throw outsideText(tag, raw, unit);
      skip(
        `it quotes ${quote(quoted!)}, but its offsets give ${usual ? quote(covered(text, usual)) : "a place past the end"}. Tag it again.`,
      );
      continue;
    }
    if (fitting !== unit && !hasToldOfUnit)
      tell(`The offsets fit the quoted text when they count ${fitting}, and are read so.`);
    hasToldOfUnit ||= fitting !== unit;
    const stretches = inUnit(tag, fitting)!.sort((a, b) => a.start - b.start);
    const span = { start: stretches[0]!.start, end: stretches.at(-1)!.end, label, ...(item !== undefined && { item }) };
    if (stretches.some(({ start }, index) => index > 0 && text.slice(stretches[index - 1]!.end, start).trim() !== "")) {
      skip(
        `${quote(covered(text, stretches))} is in fragments with other words between them, and a value is one stretch.`,
      );
    } else if (group !== undefined) groups.set(group, [...(groups.get(group) ?? []), span]);
    else (tag.isRejected ? rejected : spans).push(span);
  }
  return { ...example, spans: spans.sort(compareSpans), rejected, alternatives: [...groups.values()], unsureFields };
}

/** The examples of one file. With `mayDiffer`, the file's unit is worked out, and need not be the `usual` one. */
export function placeTags(
  examples: readonly RawExample[],
  usual: Unit,
  mayDiffer: boolean,
  options: ExampleOptions,
): Example[] {
  const unit = options.offsets ?? (mayDiffer ? inferUnit(examples, usual, options) : usual);
  return examples.map((example) => placeExample(example, unit, options));
}

/** Checks the parts of a tag that came from JSON. */
export function jsonTag(start: unknown, end: unknown, label: unknown, quoted: unknown, place: Place): RawTag {
  const fault = (problem: string, fix: string): InputError => new InputError("bad-span", { ...place, problem, fix });
  if (typeof label !== "string" || label.trim() === "") {
    throw typeof label === "number"
      ? fault(`A span has the number ${label} for its label, and no name.`, "Export it again with the labels' names.")
      : fault("A span has no label.", 'Write it as {"start": 0, "end": 4, "label": "name"}.');
  }
  const isOffset = (value: unknown): value is number => Number.isSafeInteger(value);
  if (!isOffset(start) || !isOffset(end)) {
    throw fault(`A span of ${label} has no whole numbers for its start and end.`, "Give both, counted from 0.");
  }
  if (start < 0 || end < start) {
    const problem = `The ${label} span ${start}–${end} ${start < 0 ? "lies outside its text" : "ends before it starts"}.`;
    throw fault(problem, "Correct the offsets, which start at 0.");
  }
  return { label: label.trim(), stretches: [{ start, end }], quoted: typeof quoted === "string" ? quoted : undefined };
}

/** A key's list, which may be missing or null. */
export function listAt(value: unknown, key: string, place: Place): readonly unknown[] {
  if (Array.isArray(value)) return value;
  if (value === undefined || value === null) return [];
  throw new InputError("bad-span", {
    ...place,
    problem: `"${key}" is not a list.`,
    fix: "Write it in square brackets.",
  });
}
