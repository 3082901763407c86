// Every kind of evidence for a candidate, and what it says in plain words.

import { quote } from "../../text/wording.js";
import type { NamedEvidence } from "../model.js";

type Saying = (detail: string) => string;

const NAMES: Readonly<Record<string, string>> = {
  PER: "a person",
  LOC: "a place",
  ORG: "an organisation",
  MISC: "something",
};
const HOLDINGS: Readonly<Record<string, string>> = {
  mark: "punctuation",
  small: "a word in small letters",
  capitalised: "a capitalised word",
  capitals: "a word in capitals",
  number: "a number",
  caseless: "letters without case",
  wrap: "the end of a wrapped line",
  gap: "a wide gap",
  break: "a line break",
  caption: "a word that is often a caption",
  "caption with colon": "a caption and its colon",
  "legal form": "a legal form before its end",
  "lone bracket": "a bracket without its partner",
  nothing: "nothing",
};
const RARITIES: Readonly<Record<string, string>> = {
  common: "that many of the documents have",
  shared: "that some of the documents have",
  rare: "that few of the documents have",
};

/** Numbers are known only by their shape, so they are shown so. */
const spelled: Saying = (detail) =>
  /^[0.,:/]*0$/.test(detail) ? "a number" : quote(detail.replace(/ (?=[:,.)])/g, "").replace(/0/g, "#"));
const usual: Saying = (detail) => `a usual caption for the ${detail}`;
const pairOfKinds = (detail: string, side: number): string => HOLDINGS[detail.split(", then ")[side]!] ?? "nothing";
const counted = (detail: string, noun: string): string =>
  `${detail === "0" ? "no" : detail} ${noun}${detail === "1" ? "" : "s"}`;
const ranked =
  (extreme: string): Saying =>
  (detail) =>
    detail === "1"
      ? `it is the ${extreme} of its kind in the document`
      : `it is no. ${detail} from the ${extreme} of its kind`;

const SAYINGS = {
  "caption-left": (detail) =>
    detail ? `the caption to its left is ${spelled(detail)}` : "no caption stands to its left",
  "word-left": (detail) => `the caption to its left has ${spelled(detail)}`,
  "letters-left": (detail) =>
    /\p{L}/u.test(detail) ? `the caption to its left has the letters ${quote(detail.replace(/[$^]/g, ""))}` : "",
  "means-left": (detail) => `it follows ${usual(detail)}`,
  "means-only-left": (detail) => `all of its caption is ${usual(detail)}`,
  "numbers-left": (detail) => `it has ${counted(detail, "number")} between it and its caption`,
  "caption-on-page": (detail) => `its caption or column comes with ${counted(detail, "such value")} on the page`,
  "caption-above": (detail) => `the heading above it is ${spelled(detail)}`,
  "word-above": (detail) => `the heading above it has ${spelled(detail)}`,
  "means-above": (detail) => `it stands under ${usual(detail)}`,
  "means-only-above": (detail) => `all of the heading above it is ${usual(detail)}`,
  "heading-distance": (detail) => `the nearest words above it are ${counted(detail, "line")} up`,
  "word-further-up": (detail) => `${spelled(detail)} stands a few lines above it`,
  "means-further-up": (detail) => `${usual(detail)} stands a few lines above it`,
  "line-before": (detail) => `the line before has ${spelled(detail)} at its start`,
  "means-line-before": (detail) => `the line before has ${usual(detail)} at its start`,
  "line-after": (detail) => `the next line has ${spelled(detail)} at its start`,
  "means-line-after": (detail) => `the next line has ${usual(detail)} at its start`,
  before: (detail) => (detail.trim() ? `it follows ${spelled(detail.trim())}` : "it opens the document"),
  after: (detail) => (detail.trim() ? `it comes before ${spelled(detail.trim())}` : "it ends the document"),
  "gap-before": (detail) => `${detail} parts it from what comes before`,
  "gap-after": (detail) => `${detail} parts it from what follows`,
  "kind-before": (detail) => `it starts with ${pairOfKinds(detail, 1)}, with ${pairOfKinds(detail, 0)} just before`,
  "kind-after": (detail) => `it ends with ${pairOfKinds(detail, 0)}, with ${pairOfKinds(detail, 1)} just after`,
  "near-before": (detail) => `${spelled(detail)} comes shortly before it`,
  "near-after": (detail) => `${spelled(detail)} comes shortly after it`,
  "far-before": (detail) => `the passage before it has ${spelled(detail)}`,
  "means-near": (detail) => `the words shortly before it speak of the ${detail}`,
  "means-far": (detail) => `the passage before it speaks of the ${detail}`,
  "means-after": (detail) => `it comes before ${usual(detail)}`,
  ticked: (detail) => (detail === "yes" ? "its box is ticked" : "its box is not ticked"),
  page: (detail) => `it is on ${detail === "middle" ? "a" : "the"} ${detail} page`,
  across: (detail) => `it starts in fifth ${detail} of the page's width`,
  down: (detail) => detail.replace(/(.*), (\d+)/, "it is on the $1, in tenth $2 from the top"),
  region: (detail) =>
    detail.replace(/(.*), (\d) across, (\d) down/, "it is on the $1, in fifth $2 from the left and $3 from the top"),
  line: (detail) => `it is on line ${detail}`,
  "line-from-end": (detail) => `it is on line ${detail} from the end`,
  fifth: (detail) => `it is in fifth ${detail} of the document`,
  "cells-in-row": (detail) =>
    detail === "prose" ? "it stands in running text" : `its row has ${counted(detail, "cell")}`,
  "cells-after": (detail) => `its row has ${counted(detail, "cell")} after it`,
  fills: (detail) => (detail === "its cell" ? "it stands by itself" : `it is at ${detail} of a longer text`),
  "within-word": () => "it starts within a word",
  large: () => "it is in large letters",
  places: (detail) => `the document has it in ${counted(detail, "place")}`,
  place: (detail) =>
    detail === "middle" ? "it stands further up and further down too" : `this is its ${detail} place`,
  spread: (detail) => detail.replace(/(\d) (\d)/, "the document first has it in fifth $1, and last in fifth $2"),
  "stands-alone": () => "somewhere in the document it stands by itself",
  shape: (detail) => `it has the form ${quote(detail.replace(/0/g, "9"))}`,
  type: (detail) => `it is written as ${/money|amount/.test(detail) ? "an amount" : `a ${detail}`}`,
  value: () => "other documents have this value",
  turn: (detail) => `it is no. ${detail} of its kind in the document`,
  "turn-from-end": (detail) => `it is no. ${detail} of its kind from the end`,
  "rank-from-least": ranked("least"),
  "rank-from-greatest": ranked("greatest"),
  range: (detail) => `it is the ${detail} of a range`,
  decimals: (detail) =>
    detail === "none" ? "it is a whole number" : `it has ${counted(detail, "digit")} after its last separator`,
  size: (detail) => (detail === "0" ? "it is zero" : `its whole part has ${counted(detail.split(" ")[0]!, "digit")}`),
  arithmetic: (detail) => `it is ${detail}`,
  code: (detail) => `it has the check digits of a valid ${detail}`,
  words: (detail) => `it has ${counted(detail, "word")}`,
  length: (detail) => `it has ${detail} letters and digits`,
  lines: (detail) => `it takes ${counted(detail, "line")}`,
  "first-word": (detail) => `it starts with ${spelled(detail)}`,
  "last-word": (detail) => `it ends with ${spelled(detail)}`,
  "first-word-count": (detail) => `the document has its first word ${counted(detail, "time")}`,
  holds: (detail) => `it holds ${spelled(detail)}`,
  "holds-kind": (detail) => `it holds ${HOLDINGS[detail]}`,
  "is-caption": () => "it is itself a usual caption",
  "starts-with-caption": () => "it starts with a usual caption",
  "legal-form": () => "it ends with a company's legal form",
  "before-legal-form": () => "it stops short of a company's legal form",
  "first-rarity": (detail) => `it starts with a word ${RARITIES[detail]}`,
  "last-rarity": (detail) => `it ends with a word ${RARITIES[detail]}`,
  rarity: (detail) => `it holds a word ${RARITIES[detail]}`,
  "in-web-address": () => "its first word is in a web or mail address of the document",
  "first-like": () => "its first word is like those of other values",
  "last-like": () => "its last word is like those of other values",
  name: (detail) => `it looks like the name of ${NAMES[detail]}`,
  "starts-name": (detail) => `it starts like the name of ${NAMES[detail]}`,
  "overlaps-name": (detail) => `a part of it looks like the name of ${NAMES[detail]}`,
  patterns: (detail) => (detail === "no" ? "the patterns don't find it" : `the patterns find it ${detail}`),
} as const satisfies Record<string, Saying>;

export type EvidenceName = keyof typeof SAYINGS;

/** Takes one piece of evidence: its kind, and what the document has there. */
export type Note = (name: EvidenceName, detail: string) => void;

/**
 * A clause; nothing for evidence of another part of the model.
 *
 * @example
 * sayChoiceEvidence({ name: "caption-left", detail: "amount due" }) // 'the caption to its left is "amount due"'
 */
export function sayChoiceEvidence({ name, detail = "" }: Omit<NamedEvidence, "weight">): string | undefined {
  return (Object.hasOwn(SAYINGS, name) && (SAYINGS[name as EvidenceName] as Saying)(detail)) || undefined;
}
