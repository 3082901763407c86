import { allParts, type Part, type RulePattern } from "./rule.js";

/** The parts that take up tokens. */
export type Reading = Extract<Part, { kind: "token" | "entry" | "regex" }>;

/** A state of a rule's automaton (Thompson's construction). `next` and `other` are numbers of states. */
export type State =
  | { readonly kind: "accept" }
  | { readonly kind: "read"; readonly part: Reading; readonly next: number }
  /** Where the value starts and ends. */
  | { readonly kind: "open" | "close"; readonly next: number }
  /** Goes either way. A lazy fork takes `other` only where `next` fails. */
  | { readonly kind: "fork"; readonly next: number; readonly other: number; readonly isLazy: boolean };

export interface Automaton {
  /** The states of the value lie between `close` and `open`. */
  readonly states: readonly State[];
  readonly start: number;
  readonly open: number;
  readonly close: number;
  /** Whether the value has a `...`, which frees it to run over several lines. */
  readonly hasSkip: boolean;
}

const ANY_TOKEN: Reading = { kind: "token", tests: [] };

/** The tests that let a value go on to a new line. A mere class does not, or `<caps>+` would swallow the next line. */
const LINE_CROSSING = new Set(["word", "exactly", "line-start", "gap-before"]);

export function crossesLines(part: Reading): boolean {
  if (part.kind !== "token") return part.kind === "entry";
  return part.tests.some((test) => !test.negated && LINE_CROSSING.has(test.name));
}

/** Builds from the end of the pattern to its start, so that each state's successor is there before it. */
export function buildAutomaton({ before, value, after }: RulePattern): Automaton {
  const states: State[] = [{ kind: "accept" }];
  const add = (state: State): number => states.push(state) - 1;
  const fork = (next: number, other: number): number => add({ kind: "fork", next, other, isLazy: false });
  const sequence = (parts: readonly Part[], next: number): number => parts.reduceRight(single, next);

  function loop(parts: readonly Part[], next: number, isLazy: boolean): number {
    const entry = fork(next, next);
    states[entry] = { kind: "fork", next, other: sequence(parts, entry), isLazy };
    return entry;
  }

  function single(next: number, part: Part): number {
    if (part.kind === "skip") return loop([ANY_TOKEN], next, true);
    if (part.kind === "choice") return part.options.map((option) => sequence(option, next)).reduce(fork);
    if (part.kind !== "repeat") return add({ kind: "read", part, next });
    const { parts, least, most } = part;
    let entry = most === undefined ? loop(parts, next, false) : next;
    for (let round = least; round < (most ?? 0); round++) entry = fork(next, sequence(parts, entry));
    for (let round = 0; round < least; round++) entry = sequence(parts, entry);
    return entry;
  }

  const close = add({ kind: "close", next: sequence(after, 0) });
  const open = add({ kind: "open", next: sequence(value, close) });
  const hasSkip = allParts(value).some((part) => part.kind === "skip");
  return { states, start: sequence(before, open), open, close, hasSkip };
}

/** The states, each after all those that it reaches without reading. No repeat may be empty, so there is no cycle. */
export function evaluationOrder({ states }: Automaton): number[] {
  const order = new Set<number>();
  const visit = (index: number): void => {
    const state = states[index]!;
    if (order.has(index)) return;
    if (state.kind !== "accept" && state.kind !== "read") visit(state.next);
    if (state.kind === "fork") visit(state.other);
    order.add(index);
  };
  for (const index of states.keys()) visit(index);
  return [...order];
}
