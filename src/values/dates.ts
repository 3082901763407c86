// Dates. One grammar finds them in a text and reads them.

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
import { TIME_ZONE, WRITTEN_TIME } from "./times.js";

/** English, German, French, Spanish, Italian, Portuguese, Dutch, the Scandinavian languages and Polish. */
const MONTHS = numberedWords(
  `january jan januar janner janvier janv enero ene gennaio gen janeiro januari stycznia,
  february feb februar fevrier fevr fev febrero febbraio fevereiro februari lutego,
  march mar marz maerz mrz mars marzo marco maart mrt marts marca,april apr avril avr abril abr aprile kwietnia,
  may mai mayo maggio mag maio mei maj maja,june jun juni juin junio giugno giu junho czerwca,
  july jul juli juillet juil julio luglio lug julho lipca,august aug aout agosto ago augustus augusti sierpnia,
  september sep sept septembre septiembre settembre set setembro wrzesnia,
  october oct oktober okt octobre octubre ottobre ott outubro out pazdziernika,
  november nov novembre noviembre novembro listopada,
  december dec dezember dez decembre diciembre dic dicembre dezembro desember grudnia`,
);

/** The year before the first of each era of Japan and Taiwan. */
const ERAS: Readonly<Record<string, number>> = { 令和: 2018, 平成: 1988, 昭和: 1925, 民國: 1911, 民国: 1911 };

/** What may stand beside a date and leave it as it is: weekdays, a time, and a few small words. */
const BESIDE = new RegExp(
  String.raw`(?:t?(?:${WRITTEN_TIME.replace("(?<![\\d:.])", "")})(?: ?${TIME_ZONE})?(?: ?[-+]\d\d:?\d\d)?)|(?<![a-z])(?:${TIME_ZONE}|` +
    "(?:mon|tues?|wed(?:nes)?|thu(?:rs?)?|fri|sat(?:ur)?|sun)(?:day)?|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch|" +
    "mo|di|mi|do|fr|sa|so|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche|lunes|martes|miercoles|jueves|viernes|sabado|" +
    "domingo|(?:lune|marte|mercole|giove|vener)di|sabato|domenica|(?:maan|dins|woens|donder|vrij|zater|zon)dag|" +
    "lun|mar|mer|jeu|ven|sam|dim|mie|jue|vie|sab|dom|on|the|this|at|as of|dated?|am|den|vom|um|le|el|il|op|a)(?![a-z])|" +
    String.raw`(?<= )[rг]\.|\([月火水木金土日]\)|[ ,.()@]|(?<= )-(?= )`,
  "g",
);

const YEAR = String.raw`(?:1[5-9]|2[01])\d\d`;
/** Two digits that go on as a time, an ordinal or an amount are no year. */
const SHORT_YEAR = String.raw`\d\d(?![a-z]|[:.,]\d| ?[ap]\.? ?m\b| uhr| noon| midnight| ${TIME_ZONE}\b)`;
const DAY = String.raw`[0-3]?\d(?!\d)(?: ?(?:st|nd|rd|th|er|o|°)(?![a-z]))?`;
const GAP = String.raw`\s{0,3}`;

/** Each form names its parts: year, month and day, or the numbers a, b and c, whose order is not known. */
function dateForms(month: string): string[] {
  const day = `(?<d>${DAY}|(?<![a-z])(?:${COUNT_IN_WORDS})(?<=st|nd|rd|th))`;
  const named = `(?<m>${month})(?![a-z])`;
  return [
    String.raw`(?:(?<era>${anyOf(Object.keys(ERAS))}) ?)?(?:(?<y>\d{1,4}|元) ?[年년] ?)?(?<m>\d\d?) ?[月월] ?(?<d>\d\d?) ?[日号일]?`,
    String.raw`(?<y>${YEAR})(?: ?[-/.] ?)(?<m>\d\d?) ?[-/.] ?(?<d>\d\d?)`,
    String.raw`(?<a>\d\d?) ?(?<mark>[-/.]) ?(?<b>\d\d?) ?\k<mark>(?: ?(?=${YEAR}(?![.,]\d)))?(?<c>${YEAR}|\d\d(?![.,:]\d))`,
    String.raw`(?<y>${YEAR})(?<m>[01]\d)(?<d>[0-3]\d)`,
    `(?<y>${YEAR})[-/. ] ?${named}[-/. ] ?(?<d>${DAY})`,
    String.raw`${day}(?:[-/.]|\s{1,3}(?:day\s{1,3})?(?:of|de))?${GAP}${named}(?:(?:\.?,?|\sdel?|\sof)${GAP}[-/]?(?<y>${YEAR})|\.?(?:[-/]|,? ?'|,? ?)(?<yy>${SHORT_YEAR}))?`,
    String.raw`(?<![a-z])${named}[-/.,]?${GAP}(?:the )?${day}(?:${GAP}[-/.,]?${GAP}(?<y>${YEAR})|(?:(?<=[a-z/]\d\d?| 0\d)/|,? ?'|(?<=-\d\d?)-|,? (?=3[2-9]|[4-9]|0))(?<yy>${SHORT_YEAR}))?`,
    String.raw`(?<![.,/])(?<d>\d\d?)\.(?<m>\d\d?)\.(?!\d)`,
    String.raw`(?<![.,/])(?<a>\d\d?)/(?<b>\d\d?)(?![/.,]\d)`,
  ];
}

/** A year of two digits is from 1969 to 2068, as in POSIX. A date without its year is written `--03-04`. */
function isoDate(year: string | undefined, month: number, day: number): string | undefined {
  if (year !== undefined && year.length % 2 === 1) return undefined;
  const full = year?.length === 2 ? Number(year) + (Number(year) < 69 ? 2000 : 1900) : Number(year ?? 2000);
  if (!(month >= 1 && month <= 12 && day >= 1 && day <= new Date(Date.UTC(full, month, 0)).getUTCDate()))
    return undefined;
  return `${year === undefined ? "-" : full}-${twoDigits(month)}-${twoDigits(day)}`;
}

export function lacksYear(meaning: unknown): boolean {
  return typeof meaning === "string" && meaning.startsWith("--");
}

/** A language's names of the months, from the platform's own data. */
function monthNames(locale: string): [string, number][] {
  const styles: Intl.DateTimeFormatOptions[] = [
    { month: "long" },
    { month: "long", day: "numeric" },
    { month: "short" },
  ];
  return styles.flatMap((style) => {
    const format = new Intl.DateTimeFormat(locale, { ...style, calendar: "gregory", timeZone: "UTC" });
    return Array.from({ length: 12 }, (_, month): [string, number] => {
      const part = format.formatToParts(Date.UTC(2001, month)).find(({ type }) => type === "month");
      return [/\p{L}{3}[\p{L}\p{M}]*/u.exec(plainValue(part?.value ?? ""))?.[0] ?? "", month + 1];
    }).filter(([name]) => name !== "");
  });
}

export class DateGrammar {
  readonly #months: ReadonlyMap<string, number>;
  readonly #forms: readonly RegExp[];

  /** The locale adds its language's months. */
  constructor(locale?: string) {
    this.#months = new Map([...MONTHS, ...(locale ? monthNames(locale) : [])]);
    this.#forms = dateForms(anyOf(this.#months.keys())).map(
      (form) => new RegExp(`(?<!\\d)${form}(?!(?<=\\d)\\d)`, "g"),
    );
  }

  /** The dates of a plain text. Of two that overlap, one with its year wins, and then the earlier. */
  find(plain: string): { start: number; end: number; readings: Readings }[] {
    const found = this.#forms.flatMap((form) =>
      [...plain.matchAll(form)].flatMap(({ 0: text, index, groups }) => {
        const readings = this.#readParts(groups!);
        const [meaning] = readings.values();
        return meaning
          ? [{ start: index, end: index + text.length, readings, rank: lacksYear(meaning) ? 2 : groups!.yy ? 1 : 0 }]
          : [];
      }),
    );
    const taken = new Uint8Array(found.length > 1 ? plain.length : 0);
    return found
      .sort((a, b) => a.rank - b.rank || a.start - b.start)
      .filter(({ start, end }) => !taken.subarray(start, end).includes(1) && taken.fill(1, start, end))
      .sort((a, b) => a.start - b.start);
  }

  /** Reads `2026-03-04`, `03/04/26`, `4 March` or `Wed, Mar 4th, 2026 at 10:00`. A range has no reading. */
  read(written: string): Readings {
    const text = plainValue(written);
    const [date, other] = this.find(text);
    if (date === undefined || other !== undefined) return NO_READINGS;
    const rest = `${text.slice(0, date.start)} ${text.slice(date.end)}`;
    return rest.replace(BESIDE, "") === "" ? date.readings : NO_READINGS;
  }

  #readParts({ era, y, yy, m, d, a, b, c }: Record<string, string | undefined>): Readings {
    if (m !== undefined) {
      const year = era ? String(ERAS[era]! + (Number(y) || 1)) : (y ?? yy);
      return onlyReading(isoDate(year, this.#months.get(m) ?? Number(m), countOf(d!)));
    }
    const readings: [Convention, string | undefined][] = [
      ["day first", isoDate(c, Number(b), Number(a))],
      ["month first", isoDate(c, Number(a), Number(b))],
      ["year first", c?.length === 2 ? isoDate(a, Number(b), Number(c)) : undefined],
    ];
    return new Map(readings.filter((reading): reading is [Convention, string] => reading[1] !== undefined));
  }
}
