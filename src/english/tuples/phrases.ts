import type { IndirectPhrase, Phrase } from "../analysis.js";
import type { Tree } from "./tree.js";

/** What belongs to a word's own phrase. Clauses, asides and conjuncts are told apart, in their own tuples. */
const PHRASE_PARTS = new Set([
  ...["det", "det:predet", "det:poss", "amod", "nummod", "compound", "flat", "flat:name", "fixed", "goeswith", "clf"],
  ...["nmod", "nmod:poss", "nmod:desc", "nmod:unmarked", "nmod:npmod", "nmod:tmod"],
]);

/** Parts nested deeper than this are left out, which keeps the work linear on a tree that is one long chain. */
const MAX_DEPTH = 12;

export function phraseAt(tree: Tree, head: number): Phrase {
  const { tokens, text } = tree.parse;
  const name = tree.name(head);
  const start = Math.min(tokens[edge(tree, head, -1, 0)]!.start, name?.start ?? Infinity);
  const end = Math.max(tokens[edge(tree, head, 1, 0)]!.end, name?.end ?? 0);
  return { start, end, text: text.slice(start, end), head, lemma: tree.lemma(head), nameClass: name?.label ?? null };
}

/** The phrase at a token and those of its conjuncts, which share its preposition unless they have their own. */
export function indirectPhrasesAt(tree: Tree, token: number, head = token): IndirectPhrase[] {
  const shared = prepositionOf(tree, token);
  return tree.conjuncts(head).map((conjunct) => {
    const { start, end, text, lemma, nameClass } = phraseAt(tree, conjunct);
    const preposition = (conjunct !== head && prepositionOf(tree, conjunct)) || shared;
    return { start, end, text, head: conjunct, lemma, nameClass, preposition };
  });
}

/** In "to Tarnco Corp" and "to 8 pct", parsers sometimes hang the preposition on the word next to it. */
export function prepositionOf(tree: Tree, token: number): string {
  const first = tree.children(token)[0];
  const startsPhrase = first !== undefined && first < token && (tree.is(first, "compound") || tree.is(first, "nummod"));
  return ownPreposition(tree, token) || (startsPhrase ? ownPreposition(tree, first) : "");
}

function ownPreposition(tree: Tree, token: number): string {
  let preposition = "";
  for (const child of tree.children(token)) {
    if (tree.relation(child) !== "case" || tree.pos(child) === "PART") continue;
    // A contraction (the French "du") is known by its lemma; a participle ("including") by its own form.
    preposition += (preposition && "_") + (tree.pos(child) === "ADP" ? tree.lemma(child) : tree.word(child));
    for (const part of tree.children(child)) if (tree.relation(part) === "fixed") preposition += `_${tree.word(part)}`;
  }
  return preposition;
}

/** The outermost token of a phrase, to the left (-1) or to the right (1). */
function edge(tree: Tree, token: number, side: -1 | 1, depth: number): number {
  if (depth === MAX_DEPTH) return token;
  const children = tree.children(token);
  for (let at = side < 0 ? 0 : children.length - 1; at >= 0 && at < children.length; at -= side) {
    const child = children[at]!;
    if ((child - token) * side < 0) break;
    // In "by Meridew Financial in June", a slip of the parser can hang "Financial" on "June", across its preposition.
    if (
      depth === 0 &&
      children.some((other) => child < other && other < token && tree.pos(other) === "ADP" && tree.is(other, "case"))
    )
      continue;
    if (belongs(tree, child, token, depth)) return edge(tree, child, side, depth + 1);
  }
  return token;
}

function belongs(tree: Tree, child: number, head: number, depth: number): boolean {
  const relation = tree.relation(child);
  if (PHRASE_PARTS.has(relation)) return true;
  if (relation === "conj") return depth > 0 && !tree.isPredicate(child);
  // "the card maker Tarnco" is one phrase; in "Tarnco, a card maker" and "the maker, Tarnco" the second is an aside.
  if (relation === "appos") return tree.pos(child) === "PROPN" && followsWithoutMark(tree, head, child);
  // "very large" and "about 40" are phrases; in "is also chairman" the adverb belongs to the clause.
  return relation === "advmod" && (depth > 0 || (child === head - 1 && !tree.isPredicate(head)));
}

function followsWithoutMark(tree: Tree, first: number, second: number): boolean {
  for (let token = first + 1; token < second; token++) if (tree.pos(token) === "PUNCT") return false;
  return second > first;
}
