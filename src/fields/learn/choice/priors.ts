// What ten documents can't teach: the weights that a field starts from, by its type and by what it is.

import { countEach } from "../../../numeric/arrays.js";
import type { ColumnType } from "../../../values/index.js";
import { findCaptions, wordsOfName } from "../../choice/captions.js";
import type { FieldForm } from "../../choice/model.js";
import { type Meaning, USUAL_CAPTIONS } from "../../choice/usual-captions.js";
import type { EvidenceName } from "../../choice/wording.js";

export type Prior = readonly [name: EvidenceName, detail: string, weight: number];

const ANY_FIELD: readonly Prior[] = [
  ["ticked", "yes", 3],
  ["ticked", "no", -3],
  ["patterns", "likely", 0.7],
  ["patterns", "possible", 0.5],
  ["patterns", "unlikely", 0.25],
  ["within-word", "", -1],
  ["holds-kind", "lone bracket", -2],
  ["is-caption", "", -2],
  ["starts-with-caption", "", -1],
  ["type", "percentage", -1],
  ["caption-on-page", "1", 0.3],
  ...["3–4", "5–8", "9–16", "17–32", "33–64"].map(
    (count, n): Prior => ["caption-on-page", count, n === 0 ? -0.75 : -1.5],
  ),
];

const TEXT: readonly Prior[] = [
  ["fills", "its cell", 1],
  ["holds", ":", -1],
  ["holds-kind", "caption with colon", -3],
  ["holds-kind", "gap", -1],
  ["holds-kind", "break", -0.5],
  ["holds-kind", "legal form", -0.5],
  ["after", ":", -1],
  ["type", "amount", -2.5],
  ["type", "date", -2.5],
  ["before-legal-form", "", -1.5],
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

/** Seller and buyer look alike, so the caption of one says much against the other. */
function against(meaning: Meaning): Prior[] {
  return [
    ["means-left", meaning, -2],
    ["means-above", meaning, -1.5],
    ["means-further-up", meaning, -0.3],
  ];
}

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
  "start date": [
    ["turn", "1", 0.5],
    ["range", "start", 1],
    ["range", "end", -2],
  ],
  "end date": [
    ["range", "end", 1],
    ["range", "start", -2],
  ],
  "document number": [["page", "first", 0.5]],
  seller: [
    ...FIRM,
    ...against("buyer"),
    ...against("delivery address"),
    ["line", "1", 1],
    ["line", "2", 0.5],
    ["large", "", 0.5],
    ["in-web-address", "", 1],
  ],
  buyer: [...FIRM, ...against("seller"), ["line", "1", -1], ["in-web-address", "", -1], ["page", "first", 0.5]],
  party: [...FIRM, ["name", "PER", 0.5]],
  "governing law": [["name", "LOC", 1]],
};

/** How much a caption counts for its own meaning, and against a field with another, by where it stands. */
const SIDES: readonly (readonly [name: EvidenceName, own: number, other: number])[] = [
  ["means-left", 2, -1],
  ["means-only-left", 1, 0],
  ["means-above", 1.5, -0.3],
  ["means-only-above", 1, -0.3],
  ["means-further-up", 0.5, 0],
  ["means-near", 0.7, 0],
  ["means-far", 0.7, 0],
  ["means-after", 0.3, 0],
];

/** Words that name a field of some type, and are no captions by themselves. */
const FIELD_NAMES: readonly (readonly [ColumnType, Meaning, string])[] = [
  ["text", "seller", "company shop store firma payee"],
  ["text", "document number", "number"],
  ["text", "party", "counterparty"],
  ["money", "total", "amount betrag montant importe importo bedrag"],
  ["date", "start date", "from start begin von ab du desde"],
  ["date", "end date", "to end until bis ende fin hasta"],
];

function typeOf(meaning: Meaning): ColumnType {
  if (meaning.includes("date")) return "date";
  if (meaning === "term") return "duration";
  return /number|seller|buyer|address|party|law/.test(meaning) ? "text" : "money";
}

/** What a field is: what its name says, or else what most of its values' captions do. */
export function meaningOf(
  field: string,
  { type }: FieldForm,
  captions: readonly (Meaning | undefined)[],
): Meaning | undefined {
  const own = type === "number" ? "money" : type;
  const words = wordsOfName(field);
  // Of "total_discount" and "start_of_date", the vaguer word says the least.
  const [named] = findCaptions(words)
    .map(({ meaning }) => meaning)
    .filter((meaning) => typeOf(meaning) === own)
    .sort((a, b) => Number(a === "total" || a === "date") - Number(b === "total" || b === "date"));
  const hinted = FIELD_NAMES.find(([type, , names]) => type === own && names.split(" ").includes(words.at(-1)!))?.[1];
  const [seen, count = 0] = [...countEach(captions)].sort((a, b) => b[1] - a[1])[0] ?? [];
  const isUsual = seen && 2 * count > captions.length && typeOf(seen) === own;
  return named ?? (isUsual ? seen : words.length === 1 || own === "date" ? hinted : undefined);
}

export function priorsFor(field: string, { type, code }: FieldForm, meaning: Meaning | undefined): Prior[] {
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
    ...(code ? [["code", code, 8] as const] : []),
    ...named,
  ];
}
