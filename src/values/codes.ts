// Codes whose last or first digits are worked out from the others, so that a slip shows.

import type { Stretch } from "../text/document.js";

export const CODE_KINDS = ["IBAN", "ISIN", "LEI", "creditor reference", "EAN", "ISBN", "card number"] as const;
export type CodeKind = (typeof CODE_KINDS)[number];

/** With A as 10, B as 11 and so on. */
function asDigits(code: string): number[] {
  return [...code.replace(/[A-Z]/g, (letter) => String(Number.parseInt(letter, 36)))].map(Number);
}

/** ISO 7064, MOD 97-10. */
function leavesOne(code: string): boolean {
  return asDigits(code).reduce((rest, digit) => (10 * rest + digit) % 97, 0) === 1;
}

/** The sum of the digits, each weighed by its place from the right. */
function weighedSum(digits: readonly number[], weigh: (digit: number, place: number) => number): number {
  return digits.reduce((total, digit, at) => total + weigh(digit, digits.length - 1 - at), 0);
}

function passesLuhn(code: string): boolean {
  return weighedSum(asDigits(code), (digit, place) => (place % 2 ? 2 * digit - (digit > 4 ? 9 : 0) : digit)) % 10 === 0;
}

function isEan(code: string): boolean {
  return (
    /^(?:\d{8}|\d{12,14})$/.test(code) &&
    weighedSum(asDigits(code), (digit, place) => (place % 2 ? 3 : 1) * digit) % 10 === 0
  );
}

function isOldIsbn(code: string): boolean {
  const digits = [...code].map((character) => (character === "X" ? 10 : Number(character)));
  return /^\d{9}[\dX]$/.test(code) && weighedSum(digits, (digit, place) => (place + 1) * digit) % 11 === 0;
}

const TESTS: Readonly<Record<CodeKind, (code: string) => boolean>> = {
  IBAN: (code) => /^(?!RF)[A-Z]{2}\d\d[A-Z\d]{11,30}$/.test(code) && leavesOne(code.slice(4) + code.slice(0, 4)),
  ISIN: (code) => /^[A-Z]{2}[A-Z\d]{9}\d$/.test(code) && passesLuhn(code),
  LEI: (code) => /^[A-Z\d]{18}\d\d$/.test(code) && leavesOne(code),
  "creditor reference": (code) => /^RF\d\d[A-Z\d]{1,21}$/.test(code) && leavesOne(code.slice(4) + code.slice(0, 4)),
  EAN: isEan,
  ISBN: (code) => isOldIsbn(code) || (/^97[89]\d{10}$/.test(code) && isEan(code)),
  "card number": (code) => /^\d{13,19}$/.test(code) && passesLuhn(code),
};

/** Whether a text is a code of this kind, with the right check digits. Spaces, hyphens and case make no difference. */
export function isCode(text: string, kind: CodeKind): boolean {
  return TESTS[kind](text.replace(/[\s-]/g, "").toUpperCase());
}

/** The kind of code that all these texts are, if there is one. */
export function codeKindOf(texts: readonly string[]): CodeKind | undefined {
  return CODE_KINDS.find((kind) => texts.length > 0 && texts.every((text) => isCode(text, kind)));
}

/** Capitals and digits in one run, or in groups of four after a first such as DE89. */
const WRITTEN = /(?<![\p{L}\d])(?:[A-Z]{2}\d\d(?:\s{1,2}[A-Z\d]{1,4}(?![\p{L}\d])){2,8}|[A-Z\d]{12,34}(?![\p{L}\d]))/gu;

/** The codes of a text, in reading order. A number of twelve digits or more passes by chance about once in ten. */
export function findCodes(text: string): (Stretch & { readonly kind: CodeKind })[] {
  return [...text.matchAll(WRITTEN)].flatMap(({ 0: written, index: start }) => {
    // The last groups may be words that follow the code, such as BIC.
    for (let code = written; code.length > 4; code = code.replace(/\s*\S+$/, "")) {
      const kind = codeKindOf([code]);
      if (kind) return [{ kind, start, end: start + code.length }];
    }
    return [];
  });
}
