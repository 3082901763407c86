import { withRoom } from "../../numeric/arrays.js";
import type { Stretch } from "../../text/document.js";
import { LINE_GAP, type Tokens } from "../../text/tokens.js";
import { type Automaton, buildAutomaton, crossesLines, evaluationOrder, type Reading } from "./automaton.js";
import { mostTokens, type RulePattern } from "./rule.js";
import type { RuleReader, Step } from "./rule-reader.js";

/**
 * What a state leads to is one number: 0 for failure, or else (end + 1) · SCALE + start of the value, as far as those lie
 * ahead. So the greater of two results is the value that reaches further, or else the one after more context.
 */
const SCALE = 2 ** 26;

/**
 * Finds one rule's matches in a single pass from the end of the text to its start, working out for each token what
 * every state of the automaton leads to. Nothing is ever tried twice, so the time is tokens × states for any rule.
 */
export class RuleSearch {
  readonly #automaton: Automaton;
  readonly #tokens: Tokens;
  readonly #reach: number;
  readonly #order: readonly number[];
  /** The states of the value, for a rule that keeps it to one line. */
  readonly #valueOrder: readonly number[];
  readonly #steps: readonly (Step | undefined)[];
  /** For each state that reads a list entry, which may be many tokens long, its successor's result at every token. */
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
      if (state.kind === "read" && state.part.kind === "entry") this.#histories.set(state.next, new Float64Array(0));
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
