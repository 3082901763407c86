import { sum } from "../../numeric/arrays.js";
import { LIST_PREFIX } from "../../text/classes/index.js";
import { type Fault, InputError } from "../../text/input-error.js";
import { parseSlots, printTest } from "../pattern.js";
import { parseRegex, WRITTEN_REGEX } from "./regex.js";
import { allParts, type Part, type RulePattern, type RuleTest } from "./rule.js";

export type Place = Pick<Fault, "file" | "line">;

/** Matching costs one step for each token of the text and each piece of a rule, with its repeats written out. */
const MAX_RULE_PIECES = 1000;
const MAX_RULE_DEPTH = 20;

export const QUOTED: string = String.raw`"(?:[^"\\]|\\.)*"`;
const TEST = String.raw`~?(?:<(?:${QUOTED}|[^\s<>"])+>|${QUOTED}|(?:(?!\.\.\.)[^\s<>"&\[\]()|?*+{}#~])+)`;
const TESTS = new RegExp(TEST, "g");
const PIECES = new RegExp(
  String.raw`(?:(<regex:${WRITTEN_REGEX}>|${TEST}(?:&${TEST})*)|\.\.\.|\S)([?*+]|\{\d+(?:,\d*)?\})?`,
  "gu",
);

interface Piece {
  /** A slot, or else one mark. */
  readonly text: string;
  readonly isSlot: boolean;
  /** The repeat written right behind it, or "". */
  readonly repeat: string;
}

export function badRule(place: Place, problem: string, fix: string): InputError {
  return new InputError("bad-rule", { ...place, problem, fix });
}

/**
 * Reads `before [value] after`. Without brackets, all of it is the value.
 *
 * @example parseRulePattern("Room: [<caps>+ <num>?]", {}).before.length // 2
 */
export function parseRulePattern(written: string, place: Place): RulePattern {
  return new RuleParser(written, place).pattern();
}

/** Recursive descent over the pieces of one pattern. */
class RuleParser {
  readonly #pieces: readonly Piece[];
  readonly #place: Place;
  #next = 0;

  constructor(written: string, place: Place) {
    this.#pieces = Array.from(written.matchAll(PIECES), ([whole, slot, repeat = ""]) => ({
      text: whole.slice(0, whole.length - repeat.length),
      isSlot: slot !== undefined,
      repeat,
    }));
    this.#place = place;
  }

  pattern(): RulePattern {
    const first = this.#pieces.some(({ text }) => text === "[") ? this.#sequence(0) : [];
    const isBracketed = this.#takes("[");
    const value = this.#choice(0);
    if (isBracketed && !this.#takes("]")) throw this.#unexpected("]");
    const pattern = { before: first, value, after: isBracketed ? this.#sequence(0) : [] };
    if (this.#next < this.#pieces.length) throw this.#unexpected();
    if (value.length === 0) throw badRule(this.#place, "The rule has no value.", "Write it as: before [value] after.");
    if (value.at(-1)!.kind === "skip" && pattern.after.length === 0) {
      throw badRule(
        this.#place,
        "Nothing says where ... ends.",
        "Add what follows the value, or write [... <line-end>].",
      );
    }
    if (allParts(value).some(isEdge)) {
      throw badRule(this.#place, "<edge> can't be part of a value.", "Put it outside the [brackets].");
    }
    if (size([...pattern.before, ...value, ...pattern.after]) <= MAX_RULE_PIECES) return pattern;
    throw badRule(
      this.#place,
      `With its repeats written out, the rule has more than ${MAX_RULE_PIECES} pieces.`,
      "Use + or * for long repeats, and a list for many words.",
    );
  }

  #takes(mark: string): boolean {
    const piece = this.#pieces[this.#next];
    const isThere = piece?.text === mark && (mark === ")" || piece.repeat === "");
    if (isThere) this.#next++;
    return isThere;
  }

  #unexpected(closer?: string): InputError {
    const piece = this.#pieces[this.#next];
    if (!piece) return badRule(this.#place, `The rule ends before its ${closer}.`, `Add the ${closer}.`);
    const hint = STRAY_MARK_HINTS.get(piece.text) ?? "";
    return badRule(
      this.#place,
      `${piece.text}${piece.repeat} has no meaning here.`,
      `${hint}To match the mark itself, write ${JSON.stringify(piece.text)}.`,
    );
  }

  #choice(depth: number): Part[] {
    if (depth > MAX_RULE_DEPTH) {
      throw badRule(this.#place, `Parentheses nest more than ${MAX_RULE_DEPTH} deep.`, "Split the rule in two.");
    }
    const options = [this.#sequence(depth)];
    while (this.#takes("|")) options.push(this.#sequence(depth));
    return options.length === 1 ? options[0]! : [{ kind: "choice", options }];
  }

  #sequence(depth: number): Part[] {
    const items: Part[][] = [];
    for (let item = this.#item(depth); item; item = this.#item(depth)) {
      items.push(this.#repeated(item, this.#pieces[this.#next - 1]!.repeat));
    }
    return items.flat();
  }

  #item(depth: number): Part[] | undefined {
    const piece = this.#pieces[this.#next];
    if (piece?.isSlot) return this.#slot(this.#pieces[this.#next++]!.text);
    if (this.#takes("...")) return [{ kind: "skip" }];
    if (!this.#takes("(")) return undefined;
    const parts = this.#choice(depth + 1);
    if (!this.#takes(")")) throw this.#unexpected(")");
    return parts;
  }

  #slot(written: string): Part[] {
    const [, regex] = /^<regex:(.*)>$/s.exec(written) ?? [];
    if (regex !== undefined) return [{ kind: "regex", regex: parseRegex(regex, this.#place) }];
    const terms = written.match(TESTS)!.map((term) => {
      const negated = term.startsWith("~");
      const slots = parseSlots(negated ? term.slice(1) : term, this.#place);
      if (negated && slots.flat().length !== 1) {
        throw badRule(this.#place, `${term} does not rule out one word or class.`, "Put ~ before one word or class.");
      }
      return slots.map((slot) => slot.map((test): RuleTest => ({ ...test, negated })));
    });
    if (terms.length > 1 && terms.some((slots) => slots.length > 1)) {
      throw badRule(this.#place, `${written} does not describe one token.`, "Give each word or mark its own place.");
    }
    return (terms.length > 1 ? [terms.flat(2)] : terms[0]!).map((tests): Part => {
      const [only] = tests;
      const isEntry = tests.length === 1 && only!.name.startsWith(LIST_PREFIX) && !only!.negated;
      return isEntry ? { kind: "entry", name: only!.name } : { kind: "token", tests };
    });
  }

  #repeated(parts: Part[], repeat: string): Part[] {
    if (repeat === "") return parts;
    const [from = "", to = from] = (REPEAT_BOUNDS.get(repeat) ?? repeat.slice(1, -1)).split(",");
    const [least, most] = [Number(from), to === "" ? undefined : Number(to)];
    if (most !== undefined && most < Math.max(least, 1)) {
      throw badRule(this.#place, `${repeat} allows no repeat at all.`, "Write {least,most}, as in {1,3}.");
    }
    if (most !== undefined) return [{ kind: "repeat", parts, least, most }];
    if (!parts.every(mayBeEmpty)) return [{ kind: "repeat", parts, least }];
    throw badRule(this.#place, `${repeat} repeats something that may be empty.`, "Make one of its tokens required.");
  }
}

const REPEAT_BOUNDS: ReadonlyMap<string, string> = new Map([
  ["?", "0,1"],
  ["*", "0,"],
  ["+", "1,"],
]);

const STRAY_MARK_HINTS: ReadonlyMap<string, string> = new Map([
  ["#", "A comment needs a line of its own. "],
  ["[", "A rule has one [value], outside any parentheses. "],
  ["|", "Put alternatives in parentheses: (a | b). "],
  ["<", "Write a class without spaces: <caps>. "],
  ['"', "Close the quotation. "],
  ...["?", "*", "+", "{"].map((mark) => [mark, "A repeat stands right behind what it repeats: <caps>+. "] as const),
]);

export function isEdge(part: Part): boolean {
  return part.kind === "token" && part.tests.some((test) => !test.negated && printTest(test) === "<edge>");
}

function mayBeEmpty(part: Part): boolean {
  if (part.kind === "choice") return part.options.some((option) => option.every(mayBeEmpty));
  if (part.kind === "repeat") return part.least === 0 || part.parts.every(mayBeEmpty);
  return part.kind === "skip";
}

function size(parts: readonly Part[]): number {
  return parts.reduce((total, part) => {
    if (part.kind === "choice") return total + sum(part.options.map((option) => size(option) || 1));
    return total + (part.kind === "repeat" ? (part.most ?? part.least + 1) * (size(part.parts) || 1) : 1);
  }, 0);
}
