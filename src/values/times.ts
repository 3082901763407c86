// Times of day, and lengths of time.

import {
  anyOf,
  COUNT_IN_WORDS,
  type Convention,
  countOf,
  NO_READINGS,
  numberedWords,
  onlyReading,
  plainValue,
  type Readings,
  twoDigits,
} from "./readings.js";

const HALF_DAY = String.raw` ?[ap]\.? ?m(?![a-z])\.?`;
export const TIME_ZONE = "(?:utc|gmt|z|[ecmp][sd]?t|[bij]st|[cewm]es?[tz]|ae[sd]t)";

/** Where a plain text has a time. */
export const WRITTEN_TIME = String.raw`(?<![\d:.])[0-2]?\d(?::[0-5]\d(?::[0-5]\d(?:\.\d+)?)?(?:${HALF_DAY}| uhr)?|(?:\.[0-5]\d)?(?:${HALF_DAY}| uhr)|h[0-5]\d)(?!\d)|\b(?:noon|midnight)\b`;

const TIME = new RegExp(
  String.raw`^(?:(?:at|um|a) )?(\d\d?)(?:(?:[:.]| ?h ?)(\d\d)(?::(\d\d)(?:\.\d+)?)?)?\s*(?:([ap])\.? ?(?:m\.?)?|(h|hrs?|uhr|uur))?(?: ?${TIME_ZONE})?\.?$`,
);

/** Reads `15:30`, `3:30 p.m.`, `3pm`, `15h30` or `noon` as hours and minutes on a clock of 24 hours. */
export function readTime(written: string): Readings {
  const text = plainValue(written);
  if (/^(?:12(?::00)? ?)?(?:noon|midday)$/.test(text)) return onlyReading("12:00");
  if (/^(?:12(?::00)? ?)?midnight$/.test(text)) return onlyReading("00:00");
  const [, hours, minutes = "00", seconds, half, unit] = TIME.exec(text) ?? [];
  const hour = Number(hours);
  if (!(hour < 24) || Number(minutes) > 59 || Number(seconds) > 59) return NO_READINGS;
  const clock = (shown: number): string => `${twoDigits(shown)}:${minutes}${seconds ? `:${seconds}` : ""}`;
  if (half)
    return new Map(hour > 12 && half === "a" ? [] : [["12 hours", clock((hour % 12) + (half === "p" ? 12 : 0))]]);
  const readings = new Map<Convention, string | null>([["24 hours", clock(hour)]]);
  if (hour <= 12 && !hours!.startsWith("0") && !unit) readings.set("12 hours", null);
  return readings;
}

/** In the order of ISO 8601's letters. */
const UNITS = numberedWords(
  `year years yr yrs anniversary jahr jahre jahren jahres an ans annee annees ano anos anno anni jaar jaren,
  month months mo mos mth mths monat monate monaten monats mois mes meses mese mesi maand maanden,
  week weeks wk wks woche wochen semaine semaines semana semanas settimana settimane weken,
  day days tag tage tagen jour jours dia dias giorno giorni dag dagen,
  hour hours hr hrs h stunde stunden std heure heures hora horas ora ore uur,
  minute minutes min mins minuten minuto minutos minuti,second seconds sec secs s sekunden secondes segundos secondi`,
  0,
);
const UNIT_LETTERS = "YMWDHMS";
const FIRST_CLOCK_UNIT = 4;

export const DURATION_UNIT = `(?<![a-z])${anyOf(UNITS.keys())}(?![a-z])`;

const COUNT = String.raw`\d{1,4}(?:[.,]\d\d?)?(?:st|nd|rd|th)?|${COUNT_IN_WORDS}`;
/** The groups are a count, the same again as contracts put it in brackets, and the unit. */
export const DURATION_PART = String.raw`(?<![a-z]|\d[.,]?)(${COUNT}|an?(?= ))(?:\s{0,3}\( ?(${COUNT}) ?\))?[-\s]{0,3}(?:(?:calendar|full|consecutive|year(?=\sanniv))\s)?(${DURATION_UNIT})`;
const NEXT_PART = new RegExp(`(?:,? (?:and |und |et |y |e |en )?)?${DURATION_PART}`, "gy");
const ISO_DURATION = /^p(?=.*\d)(?:\d+(?:\.\d+)?[ymwd])*(?:t(?:\d+(?:\.\d+)?[hms])+)?$/;
const DECADE = /^(?:the \d0|(?:the )?[12]\d\d0)s$/;

/** Reads `2 years`, `two (2) years`, `second anniversary`, `1 h 30 min` or `1:30:00`, as ISO 8601 writes it: `P2Y`. */
export function readDuration(written: string): Readings {
  const text = plainValue(written).replace(/^(?:(?:for|the|a period of|a term of) )+|(?: period| term)?['.]?$/g, "");
  if (DECADE.test(plainValue(written))) return NO_READINGS;
  if (ISO_DURATION.test(text)) return onlyReading(text.toUpperCase());
  const spelled = text
    .replace(/^(\d+):([0-5]\d):([0-5]\d)$/, "$1h $2min $3s")
    .replace(/^(\d+) ?h ?([0-5]?\d) ?m?$/, "$1h $2min");
  let [iso, last, length] = ["P", -1, 0];
  for (const [part, count, repeated, name] of spelled.matchAll(NEXT_PART)) {
    const unit = UNITS.get(name!)!;
    const size = /^an?$/.test(count!) ? 1 : countOf(count!);
    // "The second year" and "the 5th day" are places in time, and no lengths of it.
    const isOrdinal = /(?:st|nd|rd|th)$/.test(count!);
    if (unit <= last || (repeated && countOf(repeated) !== size) || (isOrdinal && name !== "anniversary"))
      return NO_READINGS;
    if (size > 0) iso += `${unit >= FIRST_CLOCK_UNIT && !iso.includes("T") ? "T" : ""}${size}${UNIT_LETTERS[unit]}`;
    [last, length] = [unit, length + part.length];
  }
  return onlyReading(last >= 0 && length === spelled.length ? iso.replace(/^P$/, "PT0S") : undefined);
}

/** Equal for lengths that are the same in any calendar, such as `P2Y` and `P24M`. */
export function durationKey(iso: string): string {
  const [calendar = "", clock = ""] = iso.split("T");
  const count = (part: string, letter: string): number => Number(new RegExp(`([\\d.]+)${letter}`).exec(part)?.[1] ?? 0);
  const months = 12 * count(calendar, "Y") + count(calendar, "M");
  const days = 7 * count(calendar, "W") + count(calendar, "D");
  return `P${months}M${days}DT${3600 * count(clock, "H") + 60 * count(clock, "M") + count(clock, "S")}S`;
}
