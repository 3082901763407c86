import { expect, test } from "vitest";
import { findNounGroups, findTuples } from "../../src/english/index.js";
import { writtenParse } from "./written-parse.js";

function tuplesOf(words: string) {
  return findTuples(writtenParse(words)).map(({ subject, verb, object, indirect, negated }) =>
    [
      subject?.text ?? "-",
      (negated ? "not " : "") + verb,
      object?.text ?? "-",
      ...indirect.map(({ preposition, text }) => `${preposition}: ${text}`),
    ].join(" | "),
  );
}

const CASES: [behaviour: string, words: string, tuples: string[]][] = [
  [
    "a passive reads as the active",
    `Fenwick/PROPN/Mills/compound Mills/PROPN/acquired/nsubj:pass was=be/AUX/acquired/aux:pass
     acquired=acquire/VERB/^/root by/ADP/Group/case Orvel/PROPN/Group/compound Group/PROPN/acquired/obl:agent`,
    ["Orvel Group | acquire | Fenwick Mills"],
  ],
  [
    "a preposition that hangs on the first word of a name is the name's",
    `Orvel/PROPN/sold/nsubj sold=sell/VERB/^/root it/PRON/sold/obj to/ADP/Tarnco/case Tarnco/PROPN/Corp/compound
     Corp/PROPN/sold/obl`,
    ["Orvel | sell | it | to: Tarnco Corp"],
  ],
  [
    "a name that follows its description belongs to the phrase, unless a comma parts them",
    `developer/NOUN/bought/nsubj Brenn/PROPN/developer/appos bought=buy/VERB/^/root mills/NOUN/bought/obj
     ,/PUNCT/Tarnco/punct Tarnco/PROPN/mills/appos`,
    ["developer Brenn | buy | mills"],
  ],
  [
    "an open question is not negated",
    `Brenn/PROPN/had/nsubj had=have/VERB/^/root no/DET/idea/det idea/NOUN/had/obj whether/SCONJ/sold/mark
     Orvel/PROPN/sold/nsubj sold=sell/VERB/idea/acl`,
    ["Brenn | not have | no idea", "Orvel | sell | -"],
  ],
  [
    "a passive may have no doer",
    "Ila/PROPN/appointed/nsubj:pass Brenn/PROPN/Ila/flat was=be/AUX/appointed/aux:pass appointed=appoint/VERB/^/root",
    ["- | appoint | Ila Brenn"],
  ],
  [
    "a deadline is no doer",
    `Rent/NOUN/paid/nsubj:pass was=be/AUX/paid/aux:pass paid=pay/VERB/^/root by/ADP/Friday/case
     Friday/PROPN/paid/obl:agent/B-DATE`,
    ["- | pay | Rent | by: Friday"],
  ],
  [
    "the one given something is indirect in the passive too",
    `Brenn/PROPN/given/nsubj:pass was=be/AUX/given/aux:pass given=give/VERB/^/root a/DET/prize/det
     prize/NOUN/given/obj`,
    ["- | give | a prize | : Brenn"],
  ],
  [
    "each subject goes with each object",
    `Orvel/PROPN/bought/nsubj and/CCONJ/Tarnco/cc Tarnco/PROPN/Orvel/conj bought=buy/VERB/^/root
     mills/NOUN/bought/obj and/CCONJ/docks/cc docks/NOUN/mills/conj`,
    ["Orvel | buy | mills", "Orvel | buy | docks", "Tarnco | buy | mills", "Tarnco | buy | docks"],
  ],
  [
    "one name with 'and' in it stays one",
    "Vask/PROPN/won/nsubj/B-ORG and/CCONJ/Sons/cc/I-ORG Sons/PROPN/Vask/conj/I-ORG won=win/VERB/^/root",
    ["Vask and Sons | win | -"],
  ],
  [
    "joined verbs share a subject",
    `Orvel/PROPN/hired/nsubj hired=hire/VERB/^/root Brenn/PROPN/hired/obj and/CCONJ/fired/cc
     fired=fire/VERB/hired/conj Vask/PROPN/fired/obj`,
    ["Orvel | hire | Brenn", "Orvel | fire | Vask"],
  ],
  [
    "joined verbs share an object that follows both",
    `Orvel/PROPN/buys/nsubj buys=buy/VERB/^/root and/CCONJ/sells/cc sells=sell/VERB/buys/conj mills/NOUN/buys/obj`,
    ["Orvel | buy | mills", "Orvel | sell | mills"],
  ],
  [
    "a joined verb stays passive, unless it has no passive",
    `Vask/PROPN/tried/nsubj:pass was=be/AUX/tried/aux:pass tried=try/VERB/^/root ,/PUNCT/jailed/punct
     jailed=jail/VERB/tried/conj and/CCONJ/died/cc died=die/VERB/tried/conj`,
    ["- | try | Vask", "- | jail | Vask", "Vask | die | -"],
  ],
  [
    "a relative pronoun stands for its noun",
    `Orvel/PROPN/hired/nsubj ,/PUNCT/bought/punct which/PRON/bought/nsubj bought=buy/VERB/Orvel/acl:relcl
     Tarnco/PROPN/bought/obj ,/PUNCT/Orvel/punct hired=hire/VERB/^/root Brenn/PROPN/hired/obj`,
    ["Orvel | buy | Tarnco", "Orvel | hire | Brenn"],
  ],
  [
    "a relative clause without a pronoun has its noun for an object",
    "the/DET/mill/det mill/NOUN/^/root Orvel/PROPN/bought/nsubj bought=buy/VERB/mill/acl:relcl",
    ["Orvel | buy | the mill"],
  ],
  [
    "the day something happened is not its object",
    "the/DET/day/det day/NOUN/^/root Orvel/PROPN/won/nsubj won=win/VERB/day/acl:relcl",
    ["Orvel | win | -"],
  ],
  [
    "participles have the voice of their form",
    `firms/NOUN/^/root making=make/VERB/firms/acl docks/NOUN/making/obj owned=own/VERB/docks/acl by/ADP/Orvel/case
     Orvel/PROPN/owned/obl`,
    ["firms | make | docks", "Orvel | own | docks"],
  ],
  [
    "who agrees to buy is the buyer",
    `Orvel/PROPN/agreed/nsubj agreed=agree/VERB/^/root to/PART/buy/mark buy/VERB/agreed/xcomp Tarnco/PROPN/buy/obj`,
    ["Orvel | agree | -", "Orvel | buy | Tarnco"],
  ],
  [
    "who is asked to pay is the payer",
    `Orvel/PROPN/asked/nsubj asked=ask/VERB/^/root Brenn/PROPN/asked/iobj to/PART/pay/mark pay/VERB/asked/xcomp`,
    ["Orvel | ask | - | : Brenn", "Brenn | pay | -"],
  ],
  [
    "a firm that speaks of 'it' means itself",
    `Orvel/PROPN/said/nsubj/B-ORG said=say/VERB/^/root it/PRON/sold/nsubj sold=sell/VERB/said/ccomp
     Tarnco/PROPN/sold/obj`,
    ["Orvel | say | -", "Orvel | sell | Tarnco"],
  ],
  [
    "who has no plans to sell is the one who does not sell",
    `Orvel/PROPN/has/nsubj has=have/VERB/^/root no/DET/plans/det plans/NOUN/has/obj to/PART/sell/mark
     sell/VERB/plans/acl`,
    ["Orvel | not have | no plans", "Orvel | not sell | -"],
  ],
  [
    "of two subjects the later one counts, and a second report keeps the speaker",
    `Orvel/PROPN/told/nsubj/B-ORG told=tell/VERB/^/root Brenn/PROPN/paid/nsubj it/PRON/paid/nsubj
     paid=pay/VERB/told/ccomp and/CCONJ/won/cc that/SCONJ/won/mark it/PRON/won/nsubj won=win/VERB/paid/conj`,
    ["Orvel | tell | -", "Orvel | pay | -", "Orvel | win | -"],
  ],
  [
    "a verb inside a name does nothing",
    "Orvel/PROPN/^/root/B-ORG Applied=apply/VERB/Orvel/acl/I-ORG Tools/PROPN/Applied/obj/I-ORG",
    [],
  ],
  [
    "particles join the verb, and prepositions their phrases",
    `Orvel/PROPN/took/nsubj took=take/VERB/^/root over/ADP/took/compound:prt Tarnco/PROPN/took/obj
     because/ADP/debts/case of/ADP/because/fixed its/PRON/debts/nmod:poss debts/NOUN/took/obl and/CCONJ/losses/cc
     losses/NOUN/debts/conj`,
    ["Orvel | take over | Tarnco | because_of: its debts | because_of: losses"],
  ],
  [
    "what follows 'is' is the object",
    `Brenn/PROPN/head/nsubj is=be/AUX/head/cop now/ADV/head/advmod head/NOUN/^/root of/ADP/Orvel/case
     Orvel/PROPN/head/nmod`,
    ["Brenn | be | head of Orvel"],
  ],
  [
    "'not' negates, across 'or'",
    `Orvel/PROPN/buy/nsubj did=do/AUX/buy/aux not/PART/buy/advmod buy/VERB/^/root Tarnco/PROPN/buy/obj
     or/CCONJ/hire/cc hire/VERB/buy/conj Brenn/PROPN/hire/obj`,
    ["Orvel | not buy | Tarnco", "Orvel | not hire | Brenn"],
  ],
  [
    "'never' negates, but not across 'but'",
    `Orvel/PROPN/bought/nsubj never/ADV/bought/advmod bought=buy/VERB/^/root Tarnco/PROPN/bought/obj
     but/CCONJ/hired/cc hired=hire/VERB/bought/conj Brenn/PROPN/hired/obj`,
    ["Orvel | not buy | Tarnco", "Orvel | hire | Brenn"],
  ],
  [
    "'no' on a noun negates",
    "Orvel/PROPN/paid/nsubj paid=pay/VERB/^/root no/DET/tax/det tax/NOUN/paid/obj",
    ["Orvel | not pay | no tax"],
  ],
  [
    "'not only' does not negate",
    "Orvel/PROPN/won/nsubj not/PART/won/advmod only/ADV/won/advmod won=win/VERB/^/root",
    ["Orvel | win | -"],
  ],
  [
    "what is refused does not happen",
    `Orvel/PROPN/refused/nsubj refused=refuse/VERB/^/root to/PART/sell/mark sell/VERB/refused/xcomp`,
    ["Orvel | refuse | -", "Orvel | not sell | -"],
  ],
  [
    "features mark negation and relative pronouns in another language",
    `Firma/NOUN/^/root die=der/PRON/kauft/nsubj/PronType=Rel Tarnco/PROPN/kauft/obj
     nicht/PART/kauft/advmod/Polarity=Neg kauft=kaufen/VERB/Firma/acl`,
    ["Firma | not kaufen | Tarnco"],
  ],
];

test.each(CASES)("%s", (_, words, tuples) => {
  expect(tuplesOf(words)).toEqual(tuples);
});

test("an element has its head, its name class and its whole phrase", () => {
  const parse = writtenParse(`The/DET/Mills/det old/ADJ/Mills/amod Fenwick/PROPN/Mills/compound/B-ORG
    Mills/PROPN/closed/nsubj/I-ORG closed=close/VERB/^/root`);
  const subject = { start: 0, end: 21, text: "The old Fenwick Mills", head: 3, lemma: "mills", nameClass: "ORG" };
  expect(findTuples(parse)[0]!.subject).toEqual(subject);
});

test("a noun group has its possessor, modifiers and prepositional phrases", () => {
  const groups = findNounGroups(
    writtenParse(`Orvel/PROPN/offer/nmod:poss 's/PART/Orvel/case tender/NOUN/offer/compound offer/NOUN/^/root
      for/ADP/Mills/case Fenwick/PROPN/Mills/compound/B-ORG Mills/PROPN/offer/nmod/I-ORG`),
  );
  expect(groups).toMatchObject([
    {
      noun: { lemma: "offer" },
      possessor: { text: "Orvel" },
      modifiers: [{ lemma: "tender" }],
      indirect: [{ preposition: "for", text: "Fenwick Mills", nameClass: "ORG" }],
    },
  ]);
});

test("long lists give a tuple for each member, not for each pair", () => {
  const list = (letter: string) => Array.from({ length: 99 }, (_, n) => `${letter}${n}/NOUN/${letter}/conj`).join(" ");
  expect(tuplesOf(`s/NOUN/met/nsubj ${list("s")} met/VERB/^/root o/NOUN/met/obj ${list("o")}`)).toHaveLength(199);
});

test("a chain of 20,000 verbs hands its subject down", () => {
  const tokens = Array.from({ length: 20_001 }, (_, n) => {
    const place = n === 0 ? { head: 1, relation: "nsubj" } : { head: n > 1 ? n - 1 : null, relation: "xcomp" };
    return { start: n, end: n + 1, lemma: "x", pos: n === 0 ? "NOUN" : "VERB", ...place };
  });
  const sentences = [{ start: 0, end: 20_001, firstToken: 0, endToken: 20_001 }];
  const tuples = findTuples({ text: "x".repeat(20_001), tokens, sentences, names: [] });
  expect(tuples.filter(({ subject }) => subject?.head === 0)).toHaveLength(20_000);
});
