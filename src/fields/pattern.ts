import { MAX_REACH } from "../text/attributes.js";
import { LIST_PREFIX, TOKEN_CLASSES } from "../text/classes/index.js";
import { type TokenTest, YES } from "../text/classes/token-class.js";
import { type Fault, InputError } from "../text/input-error.js";
import { wordsOf } from "../text/tokens.js";
import { fold } from "../text/vocabulary.js";

/** All that one token must be. An empty slot, `<*>`, takes any token. */
export type Slot = readonly TokenTest[];

/** Matches a position between two tokens: `left` ends there and `right` starts there. Both are in reading order. */
export interface Pattern {
  readonly left: readonly Slot[];
  readonly right: readonly Slot[];
}

/** A test with its token: 0 is the one after the position, and -1 the one before. */
export interface PlacedTest extends TokenTest {
  readonly offset: number;
}

type Place = Pick<Fault, "file" | "line">;

export function placedTests({ left, right }: Pattern): PlacedTest[] {
  const tests: PlacedTest[] = [];
  let offset = -left.length;
  for (const slot of [...left, ...right]) {
    for (const { name, value } of slot) tests.push({ name, value, offset });
    offset++;
  }
  return tests;
}

/** The shortest pattern that makes these tests. */
export function patternOf(tests: readonly PlacedTest[]): Pattern {
  const offsets = tests.map((test) => test.offset);
  const slots = (from: number, to: number): Slot[] =>
    Array.from({ length: to - from }, (_, n) =>
      tests.filter((test) => test.offset === from + n).map(({ name, value }) => ({ name, value })),
    );
  return { left: slots(Math.min(0, ...offsets), 0), right: slots(0, Math.max(-1, ...offsets) + 1) };
}

const BARE = /^[\p{L}\p{M}\p{N}.,:;/@$%'!=_+-]+$/u;

function quoted(text: string): string {
  return BARE.test(text) && text !== "+" ? text : JSON.stringify(text);
}

export function printTest({ name, value }: TokenTest): string {
  if (name === "word") return value === "" ? "<edge>" : quoted(value);
  if (name.startsWith(LIST_PREFIX)) return `<${LIST_PREFIX}${quoted(name.slice(LIST_PREFIX.length))}>`;
  return value === YES ? `<${name}>` : `<${name}:${quoted(value)}>`;
}

export function printSlot(slot: Slot): string {
  return slot.map(printTest).join("&") || "<*>";
}

/** @example printPattern(pattern) // "[will be <punc>][<caps> <fname>]" */
export function printPattern({ left, right }: Pattern): string {
  return `[${left.map(printSlot).join(" ")}][${right.map(printSlot).join(" ")}]`;
}

const STRING = String.raw`"(?:[^"\\]|\\.)*"`;
const TEST = String.raw`<(?:${STRING}|[^\s<>"])+>|${STRING}|[^\s<>"&\[\]]+`;
/** One written slot: tests joined by `&`. */
const SLOT_SOURCE = `(?:${TEST})(?:&(?:${TEST}))*`;
const TESTS = new RegExp(TEST, "g");
const PIECES = new RegExp(String.raw`${SLOT_SOURCE}|\S`, "g");
const WHOLE_SLOT = new RegExp(`^${SLOT_SOURCE}$`);

function mistake(place: Place, problem: string, fix: string): InputError {
  return new InputError("bad-pattern", { ...place, problem, fix });
}

function unquoted(written: string, place: Place): string {
  try {
    return written.startsWith('"') ? (JSON.parse(written) as string) : written;
  } catch {
    throw mistake(
      place,
      `${written} is not a well-formed quoted text.`,
      'Write \\" for a quote and \\\\ for a backslash.',
    );
  }
}

function parseClass(written: string, place: Place): Slot {
  if (written === "<*>") return [];
  if (written === "<edge>") return [{ name: "word", value: "" }];
  const [, name = "", rest] = /^<([^:]*)(?::(.*))?>$/s.exec(written)!;
  const value = rest === undefined ? YES : unquoted(rest, place);
  if (`${name}:` === LIST_PREFIX && value !== YES) return [{ name: LIST_PREFIX + value, value: YES }];
  const definition = name === "word" ? undefined : TOKEN_CLASSES.get(name);
  if (!definition) {
    const known = ["*", "edge", "list:NAME", ...TOKEN_CLASSES.keys()].filter((other) => other !== "word");
    throw mistake(place, `${written} is not a token class.`, `Use one of: ${known.join(", ")}.`);
  }
  const { values } = definition;
  if (values === "any" ? value !== YES : (values ?? [YES]).includes(value)) return [{ name, value }];
  const choices = values === "any" ? "VALUE" : values?.join("|");
  throw mistake(place, `${written} has no meaning.`, `Write <${name}${choices ? `:${choices}` : ""}>.`);
}

/**
 * Reads one written slot, such as `<caps>&<line-start>`. A literal of several tokens, such as `Room:`, gives a slot
 * for each, since as one token it could never match.
 */
export function parseSlots(written: string, place: Place = {}): Slot[] {
  const parts = written.match(TESTS)!.map((test): Slot[] => {
    if (test.startsWith("<")) return [parseClass(test, place)];
    return wordsOf(unquoted(test, place)).map((word) => [{ name: "word", value: fold(word) }]);
  });
  if (parts.length === 1 && parts[0]!.length > 0) return parts[0]!;
  if (parts.every((slots) => slots.length === 1)) return [parts.flat(2)];
  throw mistake(place, `${written} does not describe one token.`, "Give each word or mark a place of its own.");
}

/** Models repeat a few thousand slots many times over, so one model's patterns share what was read. */
export type SlotCache = Map<string, readonly Slot[]>;

/** @example parsePattern("[room :][<caps>]").right // [[{ name: "caps", value: "" }]] */
export function parsePattern(written: string, place: Place = {}, cache: SlotCache = new Map()): Pattern {
  const sides: Slot[][] = [];
  let side: Slot[] | undefined;
  const malformed = (): InputError =>
    mistake(place, `${written} is not a pattern.`, 'Write it as [before][after], with marks such as "<" in quotes.');
  for (const piece of written.match(PIECES) ?? []) {
    if (piece === "[" && !side) side = [];
    else if (piece === "]" && side) {
      sides.push(side);
      side = undefined;
    } else {
      if (!side) throw malformed();
      if (!cache.has(piece)) {
        if (!WHOLE_SLOT.test(piece)) throw malformed();
        cache.set(piece, parseSlots(piece, place));
      }
      for (const slot of cache.get(piece)!) side.push(slot);
    }
  }
  const [left, right] = sides;
  if (!left || !right || side || sides.length > 2) throw malformed();
  if (Math.max(left.length, right.length) <= MAX_REACH) return { left, right };
  throw mistake(place, `${written} is too long.`, `Keep to ${MAX_REACH} tokens on each side.`);
}
