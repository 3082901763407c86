import { prepositionOf } from "./phrases.js";
import type { Tree } from "./tree.js";

/** The grammatical frame of a predicate, with what it shares with the clauses above it filled in. */
export interface Clause {
  /** The subject as the grammar has it: in a passive clause, the one to whom something is done. */
  readonly subject: number | undefined;
  readonly object: number | undefined;
  readonly passive: boolean;
  readonly negated: boolean;
}

const PASSIVE_RELATIONS = new Set(["csubj:pass", "aux:pass", "obl:agent"]);
const RELATIVE_PRONOUNS = new Set(["who", "whom", "which", "that"]);
const RELATIVE_ADVERBS = new Set(["where", "when", "why", "how", "whereby"]);
/** In "the day Orvel won", the noun is not what was won. */
const CIRCUMSTANCES = new Set(["way", "time", "day", "week", "month", "year", "moment", "reason", "place"]);
const NEGATIONS = new Set(["not", "n't", "never", "no", "neither", "nor", "without"]);
const NEGATIVE_PRONOUNS = new Set(["nobody", "nothing", "none", "neither"]);
/** After these, what follows did not happen: "refused to sell". */
const DENYING_VERBS = new Set(["refuse", "fail", "decline", "deny", "neglect", "avoid", "unable"]);
/** Nor did it in "abandoned its plan to sell". */
const ABANDONING_VERBS = new Set(["abandon", "terminate", "cancel", "drop", "withdraw", "scrap", "end"]);
/** In "promised Brenn to pay" it is the subject who pays; in "asked Brenn to pay", the object. */
const SUBJECT_CONTROL_VERBS = new Set(["promise", "offer", "threaten", "vow"]);
/** These have no passive, so "was born in May and died in June" changes voice. */
const INTRANSITIVE_VERBS = new Set(
  "die rise fall go come become live remain arrive work grow retire resign stay appear seem belong exist".split(" "),
);
/** In "Orvel said it bought Tarnco", the pronoun stands for the speaker if the speaker is of this class. */
const SPEAKER_CLASSES = new Map([
  ["it", "ORG"],
  ["they", "ORG"],
  ["he", "PER"],
  ["she", "PER"],
]);
const ORGANISATIONS = new Set("company firm group bank airline agency ministry government union club".split(" "));

/** Works out each clause once, from the root down. */
export class Clauses {
  readonly #tree: Tree;
  readonly #known = new Map<number, Clause>();

  constructor(tree: Tree) {
    this.#tree = tree;
  }

  at(predicate: number): Clause {
    const pending: number[] = [];
    for (let token: number | null = predicate; token !== null && !this.#known.has(token); ) {
      pending.push(token);
      token = governor(this.#tree, token);
    }
    for (const token of pending.reverse()) this.#known.set(token, this.#workOut(token));
    return this.#known.get(predicate)!;
  }

  #workOut(verb: number): Clause {
    const tree = this.#tree;
    const above = this.#known.get(governor(tree, verb) ?? -1);
    const stated = statedSubject(tree, verb);
    const passive = isPassive(tree, verb, stated, above);
    const subject =
      stated === undefined
        ? impliedSubject(tree, verb, passive, above)
        : (speakerFor(tree, verb, stated, above) ?? referent(tree, stated, verb));
    const object = objectOf(tree, verb, stated, passive);
    const negated =
      isNegated(tree, verb) ||
      (subject !== undefined && isNegativePhrase(tree, subject)) ||
      (object !== undefined && isNegativePhrase(tree, object)) ||
      (above !== undefined && inheritsNegation(tree, verb, stated, above));
    return { subject, object, passive, negated };
  }
}

/** The noun that a relative pronoun in this clause stands for; any other token stands for itself. */
export function referent(tree: Tree, token: number, verb: number): number {
  return isRelativePronoun(tree, token) ? (antecedent(tree, verb) ?? token) : token;
}

/** The predicate from which this one may take its subject, voice or negation. */
function governor(tree: Tree, token: number): number | null {
  const relation = tree.relation(token);
  const head = tree.head(token);
  if (relation === "conj" || relation === "xcomp" || relation === "advcl" || relation === "ccomp") return head;
  if (relation !== "acl" || head === null || tree.child(token, "mark") === undefined) return null;
  // In "signed a deal to buy" it lies beyond the noun.
  return tree.is(head, "obj") || tree.is(head, "obl") ? tree.head(head) : null;
}

/** Parsers give two subjects in "told the court it paid": the later one is the real one. */
function statedSubject(tree: Tree, verb: number): number | undefined {
  let subject: number | undefined;
  for (const child of tree.children(verb)) {
    const relation = tree.relation(child);
    if ((relation === "nsubj" || relation === "nsubj:pass") && (subject === undefined || child < verb)) subject = child;
  }
  return subject;
}

function isRelativePronoun(tree: Tree, token: number): boolean {
  return RELATIVE_PRONOUNS.has(tree.lemma(token)) || tree.hasFeature(token, "PronType=Rel");
}

/** The noun that this clause, or the one that it is joined to, describes. */
function antecedent(tree: Tree, verb: number): number | undefined {
  const clause = tree.relation(verb) === "conj" ? (tree.head(verb) ?? verb) : verb;
  return tree.is(clause, "acl") ? (tree.head(clause) ?? undefined) : undefined;
}

function isPassive(tree: Tree, verb: number, stated: number | undefined, above: Clause | undefined): boolean {
  for (const child of tree.children(verb)) if (PASSIVE_RELATIONS.has(tree.relation(child))) return true;
  // With an object and no "was", a subject marked as passive is a slip of the parser.
  if (stated !== undefined) return tree.relation(stated) === "nsubj:pass" && tree.child(verb, "obj") === undefined;
  if (!couldBeBarePassive(tree, verb)) return false;
  const relation = tree.relation(verb);
  if (relation === "conj") return above?.passive ?? false;
  return tree.word(verb) !== tree.lemma(verb) && (relation === "acl" || relation === "advcl" || relation === "xcomp");
}

/** Whether the verb may be a participle with no auxiliary, as in "a firm founded in May". */
function couldBeBarePassive(tree: Tree, verb: number): boolean {
  if (tree.pos(verb) !== "VERB" || /(ing|s)$/.test(tree.word(verb))) return false;
  if (INTRANSITIVE_VERBS.has(tree.lemma(verb)) || tree.hasFeature(verb, "VerbForm=Inf")) return false;
  return tree.child(verb, "aux") === undefined && tree.child(verb, "obj") === undefined;
}

function impliedSubject(tree: Tree, verb: number, passive: boolean, above: Clause | undefined): number | undefined {
  const head = tree.head(verb);
  if (head === null || tree.child(verb, "csubj") !== undefined) return undefined;
  switch (tree.relation(verb)) {
    case "conj":
      return above?.subject;
    case "xcomp":
      if (SUBJECT_CONTROL_VERBS.has(tree.lemma(head))) return above?.subject;
      return tree.child(head, "iobj") ?? above?.object ?? above?.subject;
    case "advcl":
      // In "the mill was sold to raise cash", the mill raises nothing.
      return above?.passive && !passive && tree.child(verb, "mark") !== undefined ? undefined : above?.subject;
    case "acl":
      // "a firm making docks" makes them; "Orvel's plan to buy" is Orvel's buying.
      if (tree.child(verb, "mark") === undefined) return head;
      return tree.child(head, "nmod:poss") ?? (above?.passive ? undefined : above?.subject);
    case "acl:relcl":
      return head;
    default:
      return undefined;
  }
}

function speakerFor(tree: Tree, verb: number, pronoun: number, above: Clause | undefined): number | undefined {
  // A second report ("… and that it sold") follows the first one's subject.
  const isReported =
    tree.is(verb, "ccomp") ||
    (tree.is(verb, "conj") && tree.is(tree.head(verb) ?? verb, "ccomp") && tree.child(verb, "mark") !== undefined);
  if (!isReported || tree.pos(verb) !== "VERB" || above?.subject === undefined) return undefined;
  const speakerClass = SPEAKER_CLASSES.get(tree.word(pronoun));
  if (speakerClass === undefined) return undefined;
  const actual = ORGANISATIONS.has(tree.lemma(above.subject)) ? "ORG" : tree.name(above.subject)?.label;
  return actual === speakerClass ? above.subject : undefined;
}

function objectOf(tree: Tree, verb: number, stated: number | undefined, passive: boolean): number | undefined {
  const own = tree.child(verb, "obj");
  if (own !== undefined) return referent(tree, own, verb);
  if (passive) return undefined;
  return sharedObject(tree, verb) ?? (stated === undefined ? undefined : gapObject(tree, verb));
}

/** In "bought and sold mills" the object follows both verbs, and may hang on either. */
function sharedObject(tree: Tree, verb: number): number | undefined {
  const partner = tree.relation(verb) === "conj" ? tree.head(verb) : tree.child(verb, "conj");
  if (partner === null || partner === undefined) return undefined;
  if (Math.abs(partner - verb) > 2 || INTRANSITIVE_VERBS.has(tree.lemma(verb))) return undefined;
  const object = tree.child(partner, "obj");
  return object !== undefined && object > Math.max(verb, partner) ? object : undefined;
}

/** In "the mill Orvel bought" no pronoun marks the object's place. */
function gapObject(tree: Tree, verb: number): number | undefined {
  const noun = tree.head(verb);
  if (noun === null || tree.relation(verb) !== "acl:relcl" || tree.pos(verb) !== "VERB") return undefined;
  if (CIRCUMSTANCES.has(tree.lemma(noun)) || INTRANSITIVE_VERBS.has(tree.lemma(verb))) return undefined;
  const fillsGap = (child: number): boolean =>
    (isRelativePronoun(tree, child) && tree.relation(child) !== "mark") ||
    RELATIVE_ADVERBS.has(tree.lemma(child)) ||
    tree.is(child, "xcomp") ||
    tree.is(child, "ccomp") ||
    tree.pos(child) === "ADP" ||
    (child < verb &&
      (prepositionOf(tree, child) !== "" || tree.children(child).some((part) => tree.word(part) === "whose")));
  return tree.children(verb).some(fillsGap) ? undefined : noun;
}

function isNegated(tree: Tree, verb: number): boolean {
  return tree.children(verb).some((child) => {
    if (tree.is(child, "aux")) return isNegation(tree, child);
    if (!tree.is(child, "advmod") && !tree.is(child, "cc") && !tree.is(child, "mark") && !tree.is(child, "det"))
      return false;
    // "no longer" negates; "not only" and "not just" do not.
    if (tree.word(child) === "longer") return child > 0 && isNegation(tree, child - 1);
    const next = child + 1 < tree.parse.tokens.length ? tree.word(child + 1) : "";
    return isNegation(tree, child) && next !== "only" && next !== "just";
  });
}

function isNegation(tree: Tree, token: number): boolean {
  return NEGATIONS.has(tree.lemma(token)) || tree.hasFeature(token, "=Neg");
}

function isNegativePhrase(tree: Tree, noun: number): boolean {
  if (NEGATIVE_PRONOUNS.has(tree.lemma(noun))) return true;
  return tree
    .children(noun)
    .some((child) => (tree.is(child, "det") || tree.is(child, "cc")) && isNegation(tree, child));
}

function inheritsNegation(tree: Tree, verb: number, stated: number | undefined, above: Clause): boolean {
  const head = tree.head(verb)!;
  const relation = tree.relation(verb);
  if (relation === "xcomp") return above.negated !== DENYING_VERBS.has(tree.lemma(head));
  // "has no plans to sell" denies it; "had no comment on whether it sold" leaves it open.
  if (relation === "acl" && ABANDONING_VERBS.has(tree.lemma(tree.head(head) ?? head))) return !above.negated;
  if (relation === "acl") return above.negated && !tree.children(verb).some((child) => tree.word(child) === "whether");
  if (relation === "ccomp") return tree.lemma(head) === "deny" && !above.negated;
  if (relation !== "conj" || !above.negated || stated !== undefined || tree.child(verb, "aux") !== undefined)
    return false;
  // "did not buy or sell" denies both; "did not buy but sold" and "never paid and left" only the first.
  const joiner = tree.child(verb, "cc");
  const word = joiner === undefined ? "" : tree.lemma(joiner);
  return word === "or" || (word !== "but" && tree.word(verb) === tree.lemma(verb));
}
