import type { FieldType } from "../names.js";
import { dateReader } from "./date.js";
import { readNumber } from "./number.js";
import type { TypeReader } from "./readings.js";
import { readTime } from "./time.js";

export function readerFor(type: FieldType, locale: string | undefined, mayStartWithYear: boolean): TypeReader {
  if (type === "date") return dateReader(locale, mayStartWithYear);
  return type === "time" ? readTime : (text) => readNumber(text, type === "money");
}
