import { withRoom } from "../../numeric/arrays.js";
import { TokenAttributes } from "../../text/attributes.js";
import { LIST_PREFIX } from "../../text/classes/index.js";
import { Phrases } from "../../text/classes/phrases.js";
import type { ClassSources, TokenTest } from "../../text/classes/token-class.js";
import type { Document } from "../../text/document.js";
import { compareSpans, type Span, type Stretch } from "../../text/document.js";
import { LINE_GAP, type Tokens } from "../../text/tokens.js";
import { type Automaton, buildAutomaton, crossesLines, evaluationOrder, type Reading } from "./automaton.js";
import { BoundedRegex, type Regex } from "./regex.js";
import { allParts, mostTokens, type Rule, type RulePattern, type RuleTest } from "./rule.js";
import { badRule, isEdge } from "./rule-pattern.js";

/** The furthest position, up to `limit`, to which a part can be read from a token; the token itself if there is none. */
export type Step = (token: number, limit: number) => number;

/** It is tried from every token, so this bounds its cost for each. */
const LONGEST_REGEX_MATCH = 200;

function regexStep(regex: Regex, tokens: Tokens): Step {
  const matcher = new BoundedRegex(regex);
  /** A step is asked again and again about one token, for ever shorter matches. */
  let last = { text: "", token: -1, afters: [] as number[] };
  return (token, limit) => {
    const { text, count, starts, ends, gaps } = tokens;
    if (token < 0 || token >= count) return token;
    if (token !== last.token || text !== last.text) {
      const afters: number[] = [];
      let at = token;
      for (const end of matcher.endsFrom(
        text,
        starts[token]!,
        Math.min(text.length, starts[token]! + LONGEST_REGEX_MATCH),
      )) {
        while (at + 1 < count && ends[at]! < end && gaps[at + 1]! < LINE_GAP) at++;
        if (ends[at] === end) afters.push(at + 1);
      }
      last = { text, token, afters };
    }
    return last.afters.findLast((after) => after <= limit) ?? token;
  };
}

/** Reads a text once for all the rules, and tells which of their parts fit where. */
export class RuleReader {
  readonly table: TokenAttributes;
  readonly #entries = new Map<string, Phrases>();

  constructor(rules: readonly Rule[], sources: ClassSources) {
    const tests: TokenTest[] = [];
    for (const rule of rules) {
      for (const part of allParts([...rule.before, ...rule.value, ...rule.after])) {
        if (part.kind === "token") tests.push(...part.tests);
        const named = part.kind === "token" ? part.tests : part.kind === "entry" ? [part] : [];
        for (const { name } of named) if (name.startsWith(LIST_PREFIX)) this.#loadList(name, rule, sources);
      }
    }
    this.table = TokenAttributes.forTests(tests, sources);
  }

  #loadList(name: string, { file, line }: Rule, { wordLists = [] }: ClassSources): void {
    if (this.#entries.has(name)) return;
    const list = wordLists.find((candidate) => LIST_PREFIX + candidate.name === name);
    if (!list?.entries.length) {
      const fix = `Correct the name, or add a line "list ${name.slice(LIST_PREFIX.length)}: one, two".`;
      throw badRule({ file, line }, `<${name}> names a list that is missing or empty.`, fix);
    }
    this.#entries.set(name, new Phrases(list.entries));
  }

  /** Tokens -1 and `count` stand for the document's edges, which only `<edge>` reads. */
  step(part: Reading): Step {
    const { table } = this;
    const { tokens } = table;
    if (part.kind === "entry") {
      const phrases = this.#entries.get(part.name)!;
      return (token, limit) => (token < 0 ? token : phrases.longestFrom(tokens, token, Math.min(limit, tokens.count)));
    }
    if (part.kind === "regex") return regexStep(part.regex, tokens);
    const wantsEdge = isEdge(part);
    const columns = part.tests.map((test) => table.columns.indexOf(test.name));
    const attributes = part.tests.map((test) => table.attribute(test));
    return (token, limit) => {
      if (token >= limit || (token < 0 || token >= tokens.count) !== wantsEdge) return token;
      const row = table.row(token);
      for (let test = 0; test < attributes.length; test++) {
        if ((table.cells[row + columns[test]!] === attributes[test]) === part.tests[test]!.negated) return token;
      }
      return token + 1;
    };
  }
}

/**
 * What a state leads to is one number: 0 for failure, or else (end + 1) · SCALE + start of the value, as far as those lie
 * ahead. So the greater of two results is the value that reaches further, or else the one after more context.
 */
const SCALE = 2 ** 26;

/**
 * Finds one rule's matches in a single pass from the end of the text to its start, working out for each token what
 * every state of the automaton leads to. Nothing is ever tried twice, so the time is tokens × states for any rule.
 */
class RuleSearch {
  readonly #automaton: Automaton;
  readonly #tokens: Tokens;
  readonly #reach: number;
  readonly #order: readonly number[];
  /** The states of the value, for a rule that keeps it to one line. */
  readonly #valueOrder: readonly number[];
  readonly #steps: readonly (Step | undefined)[];
  /** For each state that reads a list entry or a regular expression, which may be many tokens long, its successor's result at every token. */
  readonly #histories = new Map<number, Float64Array>();
  /** Each state's result at this token and at the next. */
  #here: Float64Array;
  #ahead: Float64Array;

  constructor(pattern: RulePattern, reader: RuleReader) {
    const automaton = buildAutomaton(pattern);
    const { states, open, close, hasSkip } = automaton;
    this.#automaton = automaton;
    this.#tokens = reader.table.tokens;
    this.#reach = mostTokens([...pattern.before, ...pattern.value, ...pattern.after]);
    this.#order = evaluationOrder(automaton);
    this.#valueOrder = hasSkip ? [] : this.#order.filter((state) => state > close && state < open);
    this.#steps = states.map((state) => (state.kind === "read" ? reader.step(state.part) : undefined));
    for (const state of states) {
      if (state.kind === "read" && state.part.kind !== "token") this.#histories.set(state.next, new Float64Array(0));
    }
    this.#here = new Float64Array(states.length);
    this.#ahead = new Float64Array(states.length);
  }

  /**
   * In the text that the reader holds, the value of the best match from each token on.
   * `keys`, if given, are the rising places of a word that every match has; only what is in their reach is searched.
   */
  matches(keys?: readonly number[]): Stretch[] {
    const { count } = this.#tokens;
    const reach = this.#reach;
    const found: Stretch[] = [];
    for (const [state, history] of this.#histories) this.#histories.set(state, withRoom(history, count + 3));
    if (!keys) this.#search(-1, count + 1, found);
    for (let first = 0, last = 0; keys && first < keys.length; first = ++last) {
      while (last + 1 < keys.length && keys[last + 1]! - keys[last]! <= 2 * reach) last++;
      this.#search(Math.max(-1, keys[first]! - reach), Math.min(count + 1, keys[last]! + reach), found);
    }
    return found;
  }

  #search(from: number, to: number, found: Stretch[]): void {
    const tokens = this.#tokens;
    this.#here.fill(0);
    for (let token = to; token >= from; token--) {
      [this.#here, this.#ahead] = [this.#ahead, this.#here];
      const here = this.#here;
      for (const state of this.#order) here[state] = this.#result(state, token, false);
      const result = here[this.#automaton.start]!;
      if (result > 0) found.push(tokens.stretch(result % SCALE, Math.floor(result / SCALE) - 1));
      // A value may start on a new line. From here on, these results serve only values that started earlier.
      if (token < tokens.count && tokens.gaps[token]! >= LINE_GAP) {
        for (const state of this.#valueOrder) here[state] = this.#result(state, token, true);
      }
      for (const [state, history] of this.#histories) history[token + 1] = here[state]!;
    }
  }

  #result(index: number, token: number, isNewLine: boolean): number {
    const state = this.#automaton.states[index]!;
    const here = this.#here;
    switch (state.kind) {
      case "accept":
        return 1;
      case "close":
        return here[state.next]! > 0 && token >= 0 ? (token + 1) * SCALE : 0;
      case "open":
        return token >= 0 && here[state.next]! > (token + 1) * SCALE ? here[state.next]! + token : 0;
      case "fork":
        return state.isLazy ? here[state.next]! || here[state.other]! : Math.max(here[state.next]!, here[state.other]!);
      case "read":
        return isNewLine && !crossesLines(state.part) ? 0 : this.#read(this.#steps[index]!, state, token);
    }
  }

  #read(step: Step, { part, next }: { part: Reading; next: number }, token: number): number {
    const limit = this.#tokens.count + 1;
    if (part.kind === "token") return this.#ahead[next]! > 0 && step(token, limit) > token ? this.#ahead[next]! : 0;
    const history = this.#histories.get(next)!;
    let best = 0;
    for (let after = step(token, limit); after > token; after = step(token, after - 1)) {
      best = Math.max(best, history[after + 1]!);
    }
    return best;
  }
}

/** The value that a rule captured. */
export interface RuleMatch extends Span {
  readonly rule: Rule;
}

/** The longest word that a text must have for the rule to match: long words are rare. */
function keyWord({ before, value, after }: Rule): RuleTest | undefined {
  return [...before, ...value, ...after]
    .flatMap((part) => (part.kind === "token" ? part.tests : []))
    .filter((test) => !test.negated && test.value !== "" && (test.name === "word" || test.name === "exactly"))
    .sort((a, b) => b.value.length - a.value.length)[0];
}

/** Matches many rules. A text pays only for those whose key word it has, so a file of 100,000 names stays quick. */
export class RuleMatcher {
  readonly reader: RuleReader;
  readonly rules: readonly Rule[];
  readonly #searches: RuleSearch[] = [];
  /** The numbers of the rules, by the attribute of their key word; under 0, those that have none. */
  readonly #byKey = new Map<number, number[]>([[0, []]]);

  constructor(rules: readonly Rule[], sources: ClassSources) {
    this.reader = new RuleReader(rules, sources);
    this.rules = rules;
    rules.forEach((rule, index) => {
      const word = keyWord(rule);
      const key = word ? this.reader.table.attribute(word) : 0;
      if (!this.#byKey.get(key)?.push(index)) this.#byKey.set(key, [index]);
    });
  }

  /** The matches of all the rules, in reading order. They may overlap, even those of one rule. */
  matches(document: Document): RuleMatch[] {
    const table = this.reader.table.read(document);
    const places = new Map<number, number[] | undefined>([[0, undefined]]);
    for (let token = 0; token < table.tokens.count; token++) {
      for (let cell = table.row(token), last = table.row(token + 1); cell < last; cell++) {
        const key = table.cells[cell]!;
        if (key !== 0 && this.#byKey.has(key) && !places.get(key)?.push(token)) places.set(key, [token]);
      }
    }
    return [...places]
      .flatMap(([key, tokens]) =>
        this.#byKey.get(key)!.flatMap((index) => {
          const rule = this.rules[index]!;
          this.#searches[index] ??= new RuleSearch(rule, this.reader);
          return this.#searches[index]
            .matches(tokens)
            .map(({ start, end }) => ({ start, end, label: rule.label, rule }));
        }),
      )
      .sort((a, b) => compareSpans(a, b) || a.rule.line - b.rule.line);
  }
}
