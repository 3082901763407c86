import { format, getFormatInfo } from "numfmt";

/** The formats that a workbook names by number alone (ECMA-376, 18.8.30), but for dates. Currency signs vary by country. */
const BUILT_IN: Readonly<Record<number, string>> = {
  1: "0",
  2: "0.00",
  3: "#,##0",
  4: "#,##0.00",
  9: "0%",
  10: "0.00%",
  12: "# ?/?",
  13: "# ??/??",
  15: "d-mmm-yy",
  16: "d-mmm",
  17: "mmm-yy",
  18: "h:mm AM/PM",
  19: "h:mm:ss AM/PM",
  20: "h:mm",
  21: "h:mm:ss",
  32: "h:mm",
  33: "h:mm:ss",
  37: "#,##0;(#,##0)",
  38: "#,##0;(#,##0)",
  39: "#,##0.00;(#,##0.00)",
  40: "#,##0.00;(#,##0.00)",
  45: "mm:ss",
  46: "[h]:mm:ss",
  47: "mm:ss.0",
};

/** A date that looks different in each country, since the reader's own settings say how it is shown. */
const LOCAL_DATE = "[$-F800]yyyy-mm-dd";
const DAYS_FROM_1900_TO_1904 = 1462;
const SECONDS_IN_DAY = 86_400;

export function builtInFormat(id: number): string {
  const isDate = id === 14 || id === 22 || (id >= 27 && id <= 36) || (id >= 50 && id <= 58);
  return BUILT_IN[id] ?? (isDate ? LOCAL_DATE : "General");
}

/** Excel keeps 15 digits, and the rest is the noise of binary fractions. A program may have written a longer id. */
function plainNumber(stored: string): string {
  return /^-?\d+$/.test(stored) ? stored : String(Number(Number(stored).toPrecision(15)));
}

function isoMoment(days: number): string {
  const seconds = Math.round(days * SECONDS_IN_DAY) % SECONDS_IN_DAY;
  return format(seconds === 0 ? "yyyy-mm-dd" : 'yyyy-mm-dd"T"hh:mm:ss', days);
}

/**
 * How a format writes the numbers stored under it: as the sheet shows them. With `asValues`, for answers that are to be
 * sought in documents, a date is in ISO's order, which can't be misread, and an amount has no separators or currency.
 */
export function numberWriter(pattern: string, from1904: boolean, asValues: boolean): (stored: string) => string {
  const { type, isDate } = getFormatInfo(pattern);
  const hasDay = type === "date" || type === "datetime";
  const shift = hasDay && from1904 ? DAYS_FROM_1900_TO_1904 : 0;
  if (
    hasDay &&
    (/\[\$-(?:F800|x-sysdate)\]/i.test(pattern) || (asValues && /d/i.test(pattern.replace(/\[.*?\]|".*?"/g, ""))))
  )
    return (stored) => isoMoment(Number(stored) + shift);
  const isCode = /^[^#]*00/.test(pattern.split(".")[0]!);
  const isShown =
    isDate ||
    type === "percent" ||
    type === "fraction" ||
    isCode ||
    (!asValues && ["number", "grouped", "currency"].includes(type));
  if (!isShown) return plainNumber;
  return (stored) => {
    if (/^-?\d{16,}$/.test(stored)) return stored;
    const shown = format(pattern, Number(stored) + shift, { throws: false, nbsp: false }).trim();
    if (/^#*$/.test(shown)) return plainNumber(stored);
    // Text has no colour, so a loss that only red sets apart gets its sign.
    const size = (): string => format(pattern, -Number(stored), { throws: false, nbsp: false }).trim();
    return Number(stored) < 0 && /[1-9]/.test(shown) && shown === size() ? `-${shown}` : shown;
  };
}

/** A character that XML can't hold is written as `_x000D_`, and such a text's own first sign as `_x005F_`. */
export function unescapeCell(text: string): string {
  return text.replace(/_x([\da-f]{4})_/gi, (_, code: string) => String.fromCharCode(Number.parseInt(code, 16)));
}
