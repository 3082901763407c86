import type { IndirectPhrase, NounGroup, Parse, Phrase, Sentence, Tuple } from "../analysis.js";
import { type Clause, Clauses, referent } from "./clauses.js";
import { indirectPhrasesAt, phraseAt, prepositionOf } from "./phrases.js";
import { Tree } from "./tree.js";

/** Past this many pairs of subject and object, each is paired only with the first of the other list. */
const MAX_PAIRS = 400;

/** Who does what, by the indices of the head words. */
interface Roles {
  subject: number | undefined;
  object: number | undefined;
  readonly indirect: IndirectPhrase[];
}

/**
 * The tuples of every clause, in the order of their verbs. Conjuncts give a tuple each.
 *
 * @example
 * findTuples(english.parse("Fenwick Mills was acquired by Orvel Group."))
 * // subject "Orvel Group", verb "acquire", object "Fenwick Mills"
 */
export function findTuples(parse: Parse): Tuple[] {
  const tree = new Tree(parse);
  const clauses = new Clauses(tree);
  const tuples: Tuple[] = [];
  for (const sentence of parse.sentences) {
    for (let token = sentence.firstToken; token < sentence.endToken; token++) {
      if (tree.isPredicate(token)) addTuples(tuples, tree, token, clauses.at(token), sentence);
    }
  }
  return tuples;
}

function addTuples(tuples: Tuple[], tree: Tree, predicate: number, clause: Clause, sentence: Sentence): void {
  const copula = tree.pos(predicate) === "VERB" ? undefined : tree.child(predicate, "cop");
  const { subject, object, indirect } = rolesOf(tree, predicate, clause, copula !== undefined);
  if (subject === undefined && object === undefined && indirect.length === 0) return;
  const verbToken = copula ?? predicate;
  const particle = tree.child(predicate, "compound:prt");
  const verb = tree.lemma(verbToken) + (particle === undefined ? "" : ` ${tree.word(particle)}`);
  const subjects = phrasesAt(tree, subject);
  const objects = phrasesAt(tree, object);
  const allPairs = subjects.length * objects.length <= MAX_PAIRS;
  subjects.forEach((subject, rank) => {
    for (const object of allPairs || rank === 0 ? objects : objects.slice(0, 1)) {
      tuples.push({ subject, verb, verbToken, object, indirect, negated: clause.negated, sentence });
    }
  });
}

function phrasesAt(tree: Tree, token: number | undefined): (Phrase | null)[] {
  return token === undefined ? [null] : tree.conjuncts(token).map((conjunct) => phraseAt(tree, conjunct));
}

function rolesOf(tree: Tree, predicate: number, clause: Clause, hasCopula: boolean): Roles {
  const roles: Roles = { subject: clause.passive ? undefined : clause.subject, object: clause.object, indirect: [] };
  const addIndirect = (token: number, head: number): void => {
    for (const phrase of indirectPhrasesAt(tree, token, head)) roles.indirect.push(phrase);
  };
  // The first to come is the object: "Brenn was given a prize" and "Brenn was named chairman" have two.
  const addComplement = (token: number): void => {
    if (roles.object === undefined && prepositionOf(tree, token) === "") roles.object = token;
    else addIndirect(token, token);
  };
  if (clause.passive && clause.subject !== undefined) {
    if (roles.object === undefined) roles.object = clause.subject;
    else addIndirect(clause.subject, clause.subject);
  }
  if (hasCopula) addComplement(predicate);
  for (const child of tree.children(predicate)) {
    if (clause.passive && roles.subject === undefined && isAgent(tree, child)) {
      roles.subject = referent(tree, child, predicate);
    } else if (tree.is(child, "iobj") || (tree.is(child, "obl") && tree.pos(child) !== "ADP")) {
      addIndirect(child, referent(tree, child, predicate));
    } else if (tree.relation(child) === "xcomp" && !tree.isPredicate(child)) {
      addComplement(child);
    }
  }
  return roles;
}

/** "by Orvel" is the doer; "by Friday" and "by 4%" are not. */
function isAgent(tree: Tree, token: number): boolean {
  const nameClass = tree.name(token)?.label;
  if (!tree.is(token, "obl") || nameClass === "DATE" || nameClass === "NUM") return false;
  return tree.relation(token) === "obl:agent" || prepositionOf(tree, token) === "by";
}

const NOUN_CLASSES = new Set(["NOUN", "PROPN", "SYM", "NUM"]);
const MODIFIER_RELATIONS = new Set(["amod", "compound", "nummod", "nmod:desc"]);

/**
 * Each noun that has modifiers, a possessor or prepositional phrases, in reading order.
 *
 * @example
 * findNounGroups(english.parse("Orvel's tender offer for Tarnco lapsed."))
 * // noun "offer", possessor "Orvel", modifier "tender", indirect "for" "Tarnco"
 */
export function findNounGroups(parse: Parse): NounGroup[] {
  const tree = new Tree(parse);
  const groups: NounGroup[] = [];
  for (const sentence of parse.sentences) {
    for (let token = sentence.firstToken; token < sentence.endToken; token++) {
      const group = NOUN_CLASSES.has(tree.pos(token)) ? groupAt(tree, token, sentence) : undefined;
      if (group) groups.push(group);
    }
  }
  return groups;
}

function groupAt(tree: Tree, noun: number, sentence: Sentence): NounGroup | undefined {
  const modifiers: Phrase[] = [];
  const indirect: IndirectPhrase[] = [];
  let possessor: Phrase | null = null;
  for (const child of tree.children(noun)) {
    if (tree.inOneName(noun, child)) continue;
    if (tree.relation(child) === "nmod:poss") {
      possessor = phraseAt(tree, child);
    } else if (MODIFIER_RELATIONS.has(tree.relation(child))) {
      for (const conjunct of tree.conjuncts(child)) {
        const previous = modifiers.at(-1);
        if (!previous || !tree.inOneName(previous.head, conjunct)) modifiers.push(phraseAt(tree, conjunct));
      }
    } else if (tree.is(child, "nmod")) {
      if (prepositionOf(tree, child) === "") modifiers.push(phraseAt(tree, child));
      else for (const phrase of indirectPhrasesAt(tree, child)) indirect.push(phrase);
    }
  }
  if (modifiers.length === 0 && indirect.length === 0 && possessor === null) return undefined;
  return { noun: phraseAt(tree, noun), modifiers, possessor, indirect, sentence };
}
