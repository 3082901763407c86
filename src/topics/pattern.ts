import { NAME_CLASSES } from "../english/analysis.js";
import { compareText } from "../text/document.js";
import { type Fault, InputError } from "../text/input-error.js";
import { fold } from "../text/vocabulary.js";
import { quote } from "../text/wording.js";

/**
 * The roles in the order in which a pattern prints them. A clause has a subject, verb and object; a noun phrase has a
 * possessor, modifiers and a noun; both have indirect objects.
 */
const ROLES = ["s", "v", "o", "p", "m", "n", "io"] as const;
export type Role = (typeof ROLES)[number];

const CLAUSE_ROLES: readonly Role[] = ["s", "v", "o"];
const NOUN_ROLES: readonly Role[] = ["p", "m", "n"];
const REPEATABLE_ROLES: readonly Role[] = ["m", "io"];
const CLASSES: ReadonlySet<string> = new Set(NAME_CLASSES);
const NOTATION = "A pattern looks like s(ORG) v(acquire) o(ORG) or n(offer) io(for ORG).";

export type Place = Pick<Fault, "file" | "line">;

/** A role and what fills it, as written in a pattern: `s(ORG)`, `v(take over)`, `io(in game)`. */
export function element(role: Role, filler: string): string {
  return `${role}(${filler})`;
}

export function roleOf(written: string): Role {
  return written.slice(0, written.indexOf("(")) as Role;
}

/** The lemma or name class of an element, without the preposition of an indirect object. */
export function headOf(written: string): string {
  const filler = written.slice(written.indexOf("(") + 1, -1);
  return roleOf(written) === "io" ? filler.slice(filler.lastIndexOf(" ") + 1) : filler;
}

/** A verb without its particle, as the word view knows it: `take` for `take over`. */
export function firstWord(lemma: string): string {
  return lemma.split(" ")[0]!;
}

/** The words that a sentence must have, as written or as lemmas, for the element to be among its frames'. */
export function wordsNeededBy(written: string): string[] {
  const words = written.slice(written.indexOf("(") + 1, -1).split(" ");
  const hasPreposition = roleOf(written) === "io" && words.length > 1;
  return words
    .flatMap((word, at) => (hasPreposition && at === 0 ? word.split("_") : word))
    .filter((word) => !isNameClass(word));
}

function isNameClass(head: string): boolean {
  return CLASSES.has(head);
}

export function isNounPattern(elements: readonly string[]): boolean {
  return elements.some((written) => NOUN_ROLES.includes(roleOf(written)));
}

/** The one order in which elements stand, so that equal patterns are equal strings. */
export function inPatternOrder(elements: Iterable<string>): string[] {
  const rank = (written: string): number => ROLES.indexOf(roleOf(written));
  return [...new Set(elements)].sort((a, b) => rank(a) - rank(b) || compareText(a, b));
}

/**
 * The elements of a pattern as a person wrote it, in any order and spacing, with or without commas.
 *
 * @example
 * parsePattern("v(Buy)  s(ORG)"); // ["s(ORG)", "v(buy)"]
 */
export function parsePattern(pattern: string, place: Place = {}): string[] {
  const refuse = (problem: string, fix: string = NOTATION): never => {
    throw new InputError("bad-topic-pattern", { ...place, problem, fix });
  };
  const elements: string[] = [];
  const next = /([^\s()]+)\s*\(([^()]*)\)[\s,]*/y;
  const written = pattern.trim();
  while (next.lastIndex < written.length) {
    const at = next.lastIndex;
    const [, name, filler] = next.exec(written) ?? refuse(`${quote(written.slice(at))} is not a role(word).`);
    const role = ROLES.find((known) => known === name!.toLowerCase());
    if (!role) return refuse(`${quote(name!)} is not a role.`, `The roles are ${ROLES.join(", ")}.`);
    const words = filler!.split(/\s+/).filter(Boolean);
    if (words.length === 0) refuse(`${role}() is empty.`, `Put a word or a name class in it, or leave ${role} out.`);
    const misspelt = words.find((word) => /^[A-Z]{2,}$/.test(word) && !isNameClass(word));
    if (misspelt) {
      refuse(`${misspelt} is not a name class.`, `Use ${NAME_CLASSES.join(", ")}, or write a word in lower case.`);
    }
    elements.push(element(role, words.map((word) => (isNameClass(word) ? word : fold(word))).join(" ")));
  }
  const ordered = inPatternOrder(elements);
  const roles = ordered.map(roleOf);
  const twice = roles.find((role, index) => role === roles[index - 1] && !REPEATABLE_ROLES.includes(role));
  if (ordered.length === 0) refuse("The pattern is empty.");
  if (twice) refuse(`The pattern has two ${twice}(…), and so can never match.`, "Write a rule for each.");
  if (roles.some((role) => CLAUSE_ROLES.includes(role)) && isNounPattern(ordered)) {
    refuse("The pattern mixes a clause's roles (s, v, o) with a noun phrase's (p, m, n).", "Keep to one kind.");
  }
  return ordered;
}

export function printPattern(elements: readonly string[]): string {
  return elements.join(" ");
}

const CLASS_WORDS = new Map(
  Object.entries({ PER: "PERSON", LOC: "PLACE", ORG: "COMPANY", MISC: "NAME", NUM: "NUMBER" }),
);
const IRREGULAR_VERBS = new Map(Object.entries({ be: "is", have: "has" }));

/**
 * A pattern as an English phrase, with "…" for a subject, verb or noun that it leaves open.
 *
 * @example
 * patternAsPhrase("s(ORG) v(acquire) o(ORG)"); // "COMPANY acquires COMPANY"
 */
export function patternAsPhrase(pattern: string): string {
  const elements = pattern.match(/\w+\([^()]*\)/g) ?? [];
  const fillers = (role: Role): string[] =>
    elements
      .filter((written) => roleOf(written) === role)
      .map((written) =>
        written
          .slice(role.length + 1, -1)
          .replaceAll("_", " ")
          .replace(/[A-Z]+$/, (name) => CLASS_WORDS.get(name) ?? name),
      );
  const inflected = (verb: string): string =>
    IRREGULAR_VERBS.get(verb) ?? `${verb.replace(/([^aeiou])y$/, "$1ie").replace(/(?:[osxz]|[cs]h)$/, "$&e")}s`;
  const [subject = "…", verb = "…", noun = "…"] = (["s", "v", "n"] as const).map((role) => fillers(role)[0]);
  const core = isNounPattern(elements)
    ? [...fillers("p").map((owner) => `${owner}'s`), ...fillers("m"), noun]
    : [subject, verb.replace(/^\p{L}+/u, inflected), ...fillers("o")];
  return [...core, ...fillers("io")].join(" ").replace("… …", "…");
}
