// What ten documents can't teach: the weights that a field starts from, by its type and by what it is.

import { countEach } from "../../../numeric/arrays.js";
import { findCaptions, wordsOfName } from "../../choice/captions.js";
import type { FieldForm } from "../../choice/model.js";
import { type Meaning, USUAL_CAPTIONS } from "../../choice/usual-captions.js";

export type Prior = readonly [name: string, detail: string, weight: number];

const ANY_FIELD: readonly Prior[] = [
  ["ticked", "yes", 3],
  ["ticked", "no", -3],
  ["patterns", "likely", 1.5],
  ["patterns", "possible", 1],
  ["patterns", "unlikely", 0.5],
  ["within-word", "", -1],
  ["holds-kind", "lone bracket", -2],
  ["is-caption", "", -2],
  ["type", "percentage", -1],
  ["no-year", "", -1],
];

const TEXT: readonly Prior[] = [
  ["fills", "its cell", 1],
  ["holds", ":", -1],
  ["holds-kind", "gap", -1],
  ["holds-kind", "break", -0.5],
  ["holds-kind", "legal form", -0.5],
  ["after", ":", -1],
  ["kind-before", "capitalised, then capitalised", -0.5],
  ["kind-before", "capitals, then capitals", -0.5],
  ["kind-after", "capitalised, then capitalised", -0.5],
  ["kind-after", "capitals, then capitals", -0.5],
];

const FIRM: readonly Prior[] = [
  ["legal-form", "", 1.5],
  ["name", "ORG", 0.5],
  ["holds-kind", "number", -0.5],
];

/** How such fields usually stand, besides their captions. */
const HABITS: Partial<Record<Meaning, readonly Prior[]>> = {
  total: [
    ["rank-from-greatest", "1", 1],
    ["arithmetic", "the sum of two amounts", 1],
    ["size", "0", -1.5],
  ],
  subtotal: [
    ["arithmetic", "the greater part of a sum", 1],
    ["arithmetic", "the sum of its column", 1],
    ["size", "0", -1.5],
  ],
  tax: [
    ["arithmetic", "the lesser part of a sum", 1],
    ["arithmetic", "a percentage of another", 1],
    ["rank-from-greatest", "1", -2],
  ],
  "service charge": [["arithmetic", "a percentage of another", 1]],
  date: [["turn", "1", 1]],
  "start date": [["turn", "1", 0.5]],
  "document number": [["page", "first", 0.5]],
  seller: [...FIRM, ["line", "1", 1], ["line", "2", 0.5], ["large", "", 0.5], ["in-web-address", "", 1]],
  buyer: [...FIRM, ["line", "1", -1], ["in-web-address", "", -1], ["page", "first", 0.5]],
  party: [...FIRM, ["name", "PER", 0.5]],
  "governing law": [["name", "LOC", 1]],
};

/** How much a caption counts for its own meaning, and against a field with another, by where it stands. */
const SIDES: readonly (readonly [name: string, own: number, other: number])[] = [
  ["means-left", 2, -1],
  ["means-only-left", 1, 0],
  ["means-above", 1.2, -0.3],
  ["means-only-above", 0.5, 0],
  ["means-further-up", 0.5, 0],
  ["means-near", 0.7, 0],
  ["means-far", 0.7, 0],
  ["means-after", 0.3, 0],
];

/** Words that name a field and are no captions. */
const FIELD_NAMES: Readonly<Record<string, Meaning>> = {
  company: "seller",
  shop: "seller",
  store: "seller",
  firma: "seller",
  payee: "seller",
  amount: "total",
  betrag: "total",
  montant: "total",
  importe: "total",
  number: "document number",
  counterparty: "party",
};

/** What a field is: what its name says, or else what most of its values' captions do. */
export function meaningOf(field: string, captions: readonly (Meaning | undefined)[]): Meaning | undefined {
  const words = wordsOfName(field);
  const named = findCaptions(words).sort(
    (a, b) => b.after - b.first - (a.after - a.first) || Number(a.meaning === "total") - Number(b.meaning === "total"),
  )[0];
  if (named) return named.meaning;
  const [commonest, count = 0] = [...countEach(captions)].sort((a, b) => b[1] - a[1])[0] ?? [];
  return (
    (2 * count > captions.length ? commonest : undefined) ??
    (words.length === 1 && Object.hasOwn(FIELD_NAMES, words[0]!) ? FIELD_NAMES[words[0]!] : undefined)
  );
}

export function priorsFor(field: string, { type }: FieldForm, meaning: Meaning | undefined): Prior[] {
  const meanings = Object.keys(USUAL_CAPTIONS);
  const captions = SIDES.flatMap(([name, own, other]) =>
    meaning ? meanings.map((each): Prior => [name, each, each === meaning ? own : other]) : [],
  );
  // A field is often named as its caption is.
  const named = wordsOfName(field).flatMap((word): Prior[] =>
    word.length > 3
      ? [
          ["word-left", word, meaning ? 0.5 : 1.5],
          ["word-above", word, meaning ? 0.3 : 1],
        ]
      : [],
  );
  return [
    ...ANY_FIELD,
    ...(type === "text" ? TEXT : []),
    ...((meaning && HABITS[meaning]) ?? []),
    ...captions,
    ...named,
  ];
}
