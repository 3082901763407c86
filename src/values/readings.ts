// What a written value can mean, and the spelling that all readers work on.

export type ValueType = "number" | "money" | "date" | "time" | "duration";
export type ColumnType = ValueType | "text";

/** A way of writing that a document, or a whole column, is expected to share. */
export type Convention =
  "decimal point" | "decimal comma" | "day first" | "month first" | "year first" | "12 hours" | "24 hours" | "any";

/**
 * What a text means under each convention that it fits; empty if it fits none. Null means that it fits the convention,
 * and even so says too little, as `3:30` does on a clock of 12 hours.
 */
export type Readings = ReadonlyMap<Convention, string | number | null>;

export const NO_READINGS: Readings = new Map();

export function onlyReading(meaning: string | number | undefined): Readings {
  return meaning === undefined ? NO_READINGS : new Map([["any", meaning]]);
}

/** The conventions of a locale such as `en-GB`, as the platform knows them. */
export function conventionsOf(locale: string): Convention[] {
  const decimal = new Intl.NumberFormat(locale).formatToParts(0.5).find(({ type }) => type === "decimal")?.value;
  const first = new Intl.DateTimeFormat(locale).formatToParts(0).find(({ type }) => type !== "literal")?.type;
  const { hour12 } = new Intl.DateTimeFormat(locale, { hour: "numeric" }).resolvedOptions();
  return [
    decimal === "," ? "decimal comma" : "decimal point",
    first === "month" ? "month first" : first === "year" ? "year first" : "day first",
    hour12 ? "12 hours" : "24 hours",
  ];
}

export function twoDigits(number: number): string {
  return String(number).padStart(2, "0");
}

const plainCharacters = new Map<string, string>();

function plainCharacter(character: string): string {
  let plain = plainCharacters.get(character);
  if (plain === undefined) {
    plain = character.normalize("NFKD").replace(/\p{M}/gu, "");
    // A raised digit must not join the number before it.
    if (plain.length !== 1 || /\p{No}/u.test(character)) plain = character;
    plain = plain.replace(/[‐-―−]/, "-").replace(/[‘’]/, "'");
    plainCharacters.set(character, plain);
  }
  return plain;
}

/** Lower case, without accents, with plain digits, spaces and dashes. Every character keeps its offset. */
export function plainText(text: string): string {
  return text.replace(/[\xa0-\ud7ff\ue000-\uffff]/g, plainCharacter).toLowerCase();
}

/** A value as the readers take it: plain, and with single spaces. */
export function plainValue(text: string): string {
  return plainText(text.normalize("NFC")).replace(/\s+/g, " ").trim();
}

/** Equal for two texts that differ only in letter case, accents, punctuation and spaces. */
export function looseText(text: string): string {
  return text
    .normalize("NFKD")
    .toUpperCase()
    .toLowerCase()
    .replace(/[^\p{L}\p{N}\p{Mc}]/gu, "");
}

/** From groups such as `"one ein,two zwei"`, each word's number: that of its group, counted from `first`. */
export function numberedWords(groups: string, first = 1): Map<string, number> {
  return new Map(
    groups.split(",").flatMap((group, index) => (group.match(/\S+/g) ?? []).map((word) => [word, first + index])),
  );
}

/** A regular expression's source for any one of some words, the longest first. */
export function anyOf(words: Iterable<string>): string {
  return `(?:${[...words].sort((a, b) => b.length - a.length).join("|")})`;
}

const COUNTS = numberedWords(
  `one first ein eine einem einen eines einer un une uno una um uma een,two second zwei deux dos due dois duas twee,
  three third drei trois tres tre drie,four fourth vier quatre cuatro quattro quatro,five fifth funf cinq cinco cinque vijf,
  six sixth sechs seis sei zes,seven seventh sieben sept siete sette sete zeven,eight eighth acht huit ocho otto oito,
  nine ninth neun neuf nueve nove negen,ten tenth zehn dix diez dieci dez tien,eleven eleventh elf onze,
  twelve twelfth zwolf douze doce dodici doze twaalf,thirteen thirteenth,fourteen fourteenth vierzehn quatorze,
  fifteen fifteenth quinze quince,sixteen sixteenth,seventeen seventeenth,eighteen eighteenth,nineteen nineteenth`,
);
const TENS = numberedWords(
  "twenty twentieth zwanzig vingt veinte venti twintig,thirty thirtieth dreißig trente treinta trenta,forty,fifty,sixty,seventy,eighty,ninety",
  2,
);

/** A number below 100 in words, cardinal or ordinal: all of them in English, the usual ones in other languages. */
export const COUNT_IN_WORDS = `(?:${anyOf(TENS.keys())}[- ]?)?${anyOf(COUNTS.keys())}|${anyOf(TENS.keys())}`;

/** The number that digits, or a match of `COUNT_IN_WORDS`, stand for. */
export function countOf(written: string): number {
  if (/^\d/.test(written)) return Number.parseFloat(written.replace(",", "."));
  const [tens = "", worth = 0] = [...TENS].find(([word]) => written.startsWith(word)) ?? [];
  return 10 * worth + (COUNTS.get(written.slice(tens.length).replace(/^[- ]/, "")) ?? 0);
}
