import type { LazyParse } from "../english/analysis.js";
import { InputError } from "../text/input-error.js";
import type { BareRule } from "./model.js";
import { type Place, parsePattern, printPattern, wordsNeededBy } from "./pattern.js";

interface Branch {
  readonly next: Map<string, Branch>;
  /** The rules whose last element leads here, by their place in the list. */
  readonly rules: number[];
}

/** Finds the rules that match a frame in time that does not depend on how many rules there are. */
export class RuleIndex {
  readonly #root: Branch = { next: new Map(), rules: [] };

  constructor(rules: readonly BareRule[]) {
    rules.forEach(({ pattern }, rule) => {
      let branch = this.#root;
      for (const element of parsePattern(pattern)) {
        if (!branch.next.has(element)) branch.next.set(element, { next: new Map(), rules: [] });
        branch = branch.next.get(element)!;
      }
      branch.rules.push(rule);
    });
  }

  /** The places of the matching rules, in rising order. `elements` are in pattern order. */
  match(elements: readonly string[]): number[] {
    const found: number[] = [];
    const descend = (branch: Branch, from: number): void => {
      for (const rule of branch.rules) found.push(rule);
      for (let at = from; at < elements.length && branch.next.size > 0; at++) {
        const next = branch.next.get(elements[at]!);
        if (next) descend(next, at + 1);
      }
    };
    descend(this.#root, 0);
    return found.sort((a, b) => a - b);
  }
}

/** Tells from a sentence's words alone which rules cannot match it, so that most sentences need no parse. */
export class RuleScreen {
  readonly #numbers = new Map<string, number>();
  /** For each rule, the numbers of the words that it needs. */
  readonly #needs: number[][];
  /** For each word, the rules of which it is the longest word, and so probably the rarest. */
  readonly #led: number[][] = [];
  /** Rules of name classes alone. */
  readonly #wordless: number[] = [];
  /** For each word, the number of the last call whose sentence had it. */
  readonly #lastSeen: Float64Array;
  #calls = 0;

  constructor(rules: readonly BareRule[]) {
    this.#needs = rules.map(({ pattern }, rule) => {
      const words = parsePattern(pattern)
        .flatMap(wordsNeededBy)
        .sort((a, b) => b.length - a.length);
      for (const word of words) if (!this.#numbers.has(word)) this.#numbers.set(word, this.#led.push([]) - 1);
      const numbers = words.map((word) => this.#numbers.get(word)!);
      (this.#led[numbers[0]!] ?? this.#wordless).push(rule);
      return numbers;
    });
    this.#lastSeen = new Float64Array(this.#led.length);
  }

  /** The place of the first wanted rule that could match the sentence, or Infinity. */
  firstPossible(text: LazyParse, sentence: number, isWanted: (place: number) => boolean): number {
    const call = ++this.#calls;
    const present: number[] = [];
    text.forEachPossibleLemma(sentence, (lemma) => {
      const word = this.#numbers.get(lemma);
      if (word === undefined || this.#lastSeen[word] === call) return;
      this.#lastSeen[word] = call;
      present.push(word);
    });
    let first = this.#wordless.find(isWanted) ?? Infinity;
    for (const word of present) {
      for (const place of this.#led[word]!) {
        if (place >= first) break;
        if (isWanted(place) && this.#needs[place]!.every((needed) => this.#lastSeen[needed] === call)) first = place;
      }
    }
    return first;
  }
}

/** A rule that picks seed documents, with where it was written. */
export interface SeedRule extends BareRule, Place {}

/** A comment after a rule. */
const NOTE = /(?<=\))\s+#.*$/;

/** Reads `topic: pattern`. A topic's name may hold colons, and a pattern holds none outside its brackets. */
function parseRule(line: string, place: Place = {}): BareRule {
  const colon = line.lastIndexOf(":", line.includes("(") ? line.indexOf("(", line.indexOf(":")) : Infinity);
  const topic = line.slice(0, Math.max(colon, 0)).trim();
  if (!topic) {
    const fix = "Write it as in acq: s(ORG) v(acquire) o(ORG).";
    throw new InputError("bad-topic-rule", {
      ...place,
      problem: "The rule does not start with a topic and a colon.",
      fix,
    });
  }
  return { topic, pattern: printPattern(parsePattern(line.slice(colon + 1), place)) };
}

/**
 * Reads one rule a line; empty lines are skipped, and `#` starts a comment.
 *
 * @example
 * parseSeedRules("acq: v(acquire) o(ORG)", "seeds.txt"); // [{ topic: "acq", pattern: "v(acquire) o(ORG)", … }]
 */
export function parseSeedRules(source: string, file?: string): SeedRule[] {
  const rules = source.split(/\r\n?|\n/).flatMap((text, index) => {
    const place = { file, line: index + 1 };
    return /^\s*(#|$)/.test(text) ? [] : { ...parseRule(text.replace(NOTE, ""), place), ...place };
  });
  if (rules.length > 0) return rules;
  const fix = "Write one a line, as in acq: s(ORG) v(acquire) o(ORG).";
  throw new InputError("no-seed-rules", { file, problem: "There are no seed rules.", fix });
}
