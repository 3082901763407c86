import type { Tree } from "../english/tuples/tree.js";

/** Whether a text gives an event as a fact, as somebody's intention, as something that may happen, or as hearsay. */
export type EventStatus = "stated" | "planned" | "possible" | "rumoured";

const words = (...lists: string[]): ReadonlySet<string> => new Set(lists.join(" ").split(" "));

// These say how an event stands, as its modifiers or from above it in the tree.
const RUMOUR = words(
  "rumor rumour rumored rumoured speculation speculate speculated",
  "reportedly allegedly alleged allege suspect suspected unconfirmed",
);
const POSSIBILITY = words(
  "may might could would can if whether unless possible possibly potential likely perhaps",
  "interested consider explore study discuss talk option right",
);
const PLAN = words(
  "will shall 'll plan planned intend intent intention propose proposed proposal pending set",
  "agree agreement deal contract pact accord offer bid seek want aim hope expect try attempt prepare decide",
);
/** What is said or believed *to* happen is hearsay. */
const HEARSAY_VERBS = words("say report believe think understand");
const MODIFIERS = ["aux", "advmod", "amod", "mark", "compound"];
/** A noun further down than this, as in "expects a loss from the purchase", is not what the verb above is about. */
const NOUN_DEPTH = 2;

/** `token` is the event's verb or noun. The least sure word on the way up to a clause with its own tense decides. */
export function statusAt(tree: Tree, token: number): EventStatus {
  const signs: string[] = [];
  let own = (tree.is(token, "cop") ? tree.head(token) : token) ?? token;
  for (let depth = 0; ; depth++) {
    const [head, children] = [tree.head(own), tree.children(own)];
    const modifiers = children
      .filter((child) => !tree.name(child) && MODIFIERS.some((relation) => tree.is(child, relation)))
      .map((child) => tree.word(child));
    signs.push(...modifiers);
    if (depth > 0 && !tree.name(own)) signs.push(tree.lemma(own));
    const isInfinitive = modifiers.includes("to") && tree.isPredicate(own);
    // "ORVEL TO BUY TARNCO", and "a meeting to approve the sale".
    if (isInfinitive && !tree.is(own, "xcomp")) signs.push("plan");
    if (head === null) break;
    if (isInfinitive && HEARSAY_VERBS.has(tree.lemma(head)) && tree.child(head, "aux:pass") !== undefined)
      return "rumoured";
    // In "rose on speculation that it will buy", the clause may hang on the noun or on the verb.
    const hasThat = modifiers.includes("that");
    const reporters = [head, ...tree.children(head).filter((child) => hasThat && child < own)];
    if ((hasThat || tree.is(own, "ccomp")) && reporters.some((reporter) => RUMOUR.has(tree.lemma(reporter))))
      return "rumoured";
    const hasTense = children.some((child) => tree.is(child, "nsubj") || (tree.is(child, "aux") && !isInfinitive));
    const dependsOnHead = tree.isPredicate(own)
      ? !hasTense && (isInfinitive || tree.is(own, "xcomp") || tree.is(own, "conj") || tree.word(own).endsWith("ing"))
      : !tree.is(own, "nsubj") && depth < NOUN_DEPTH;
    if (!dependsOnHead) break;
    own = head;
  }
  const has = (known: ReadonlySet<string>): boolean => signs.some((sign) => known.has(sign));
  return has(RUMOUR) ? "rumoured" : has(POSSIBILITY) ? "possible" : has(PLAN) ? "planned" : "stated";
}
