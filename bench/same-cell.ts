// The benchmark's own judge of whether two cells say the same. It shares no code with what it judges.

const MONTHS = [
  /^jan/,
  /^fe[bv]/,
  /^mar/,
  /^a[pv]r/,
  /^ma[yi]/,
  /^jui?n/,
  /^jui?l/,
  /^a(?:ug|ou)/,
  /^sep/,
  /^o[ck]t/,
  /^nov/,
  /^de[cz]/,
];
const NUMBER_WORDS = [
  "",
  "one",
  "two",
  "three",
  "four",
  "five",
  "six",
  "seven",
  "eight",
  "nine",
  "ten",
  "eleven",
  "twelve",
];

function folded(text: string): string {
  return text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f]/g, "")
    .toLowerCase()
    .replaceAll("ß", "ss");
}

export function lettersOf(text: string): string {
  return folded(text).replace(/[^\p{L}\p{N}]/gu, "");
}

/** Of a text with one number in it, read with a decimal point and with a decimal comma. */
function amounts(text: string): string[] {
  const [number, other] = text.match(/\d(?:[\d.,']|\s(?=\d{3}\b))*/g) ?? [];
  if (number === undefined || other !== undefined) return [];
  const written = number.replace(/[\s']|[.,]+$/g, "");
  const swapped = written.replace(/[.,]/g, (mark) => (mark === "." ? "," : "."));
  return [written, swapped]
    .filter((each) => /^(?:\d+|\d{1,3}(?:,\d{3})+)(?:\.\d+)?$/.test(each))
    .map((each) => String(Number(each.replaceAll(",", ""))));
}

function orders(numbers: readonly number[]): number[][] {
  if (numbers.length === 0) return [[]];
  return numbers.flatMap((first, at) => orders(numbers.toSpliced(at, 1)).map((rest) => [first, ...rest]));
}

/** An ISO date has one reading; any other has one for each order of its parts that gives a date. */
function days(text: string): string[] {
  const numbers = (text.match(/\d+/g) ?? []).map(Number);
  const words = folded(text).match(/[a-z]{3,}/g) ?? [];
  const month = 1 + MONTHS.findIndex((name) => words.some((word) => name.test(word)));
  if (numbers.length !== (month ? 2 : 3)) return [];
  const readings = /^\d{4}-\d\d-\d\d$/.test(text.trim()) ? [numbers] : orders(numbers);
  return readings
    .map((parts) => (month ? parts.toSpliced(1, 0, month) : parts) as [number, number, number])
    .filter(([, m, d]) => m >= 1 && m <= 12 && d >= 1 && d <= 31)
    .map(([y, m, d]) => `${y % 100} ${m} ${d}`);
}

function lengthsOfTime(text: string): string[] {
  const words = folded(text).match(/[a-z]+|\d+/g) ?? [];
  if (words.length > 4) return [];
  const counts = words.flatMap((word) =>
    /\d/.test(word) ? Number(word) : NUMBER_WORDS.includes(word) ? NUMBER_WORDS.indexOf(word) : [],
  );
  const units = words.flatMap((word) => /^(year|month|day)s*$/.exec(word)?.[1] ?? []);
  return units.flatMap((unit) => counts.map((count) => `${count} ${unit}`));
}

const READERS = new Map([
  ["money", amounts],
  ["number", amounts],
  ["date", days],
  ["duration", lengthsOfTime],
]);

/** Cells that both read as their type must share a reading; any others must have the same letters and digits. */
export function sameCell(a: string, b: string, type = "text"): boolean {
  const [ofA = [], ofB = []] = [a, b].map((cell) => READERS.get(type)?.(cell));
  return ofA.length > 0 && ofB.length > 0
    ? ofA.some((reading) => ofB.includes(reading))
    : lettersOf(a) === lettersOf(b);
}
