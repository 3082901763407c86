import { isUtf8 } from "node:buffer";
import type { ParquetParsers, SchemaElement, SchemaTree } from "hyparquet";

type Convert = (value: never) => unknown;

const DIGITS_OF_UNIT = { MILLIS: 3, MICROS: 6, NANOS: 9 } as const;

/** A count of 10^-`digits` seconds since 1970, to its last digit. */
function momentText(count: bigint, digits: number): string {
  const unit = 10n ** BigInt(digits);
  const rest = ((count % unit) + unit) % unit;
  const whole = new Date(Number((count - rest) / unit) * 1000).toJSON()?.replace(/\.000Z$/, "");
  return whole === undefined ? String(count) : whole + `.${String(rest).padStart(digits, "0")}`.replace(/\.?0*$/, "");
}

function timestamp(digits: number): (count: bigint) => string {
  return (count) => momentText(BigInt(count), digits).replace(/T00:00:00$/, "");
}

export const EXACT_PARSERS: Partial<ParquetParsers> = {
  timestampFromMilliseconds: timestamp(3),
  timestampFromMicroseconds: timestamp(6),
  timestampFromNanoseconds: timestamp(9),
  dateFromDays: (days) => timestamp(0)(BigInt(days) * 86_400n),
  jsonFromBytes: (bytes) => bytes && Buffer.from(bytes).toString(),
};

/** The library would round a decimal to a double, and refuse these others. Without the mark, it gives what is stored. */
export function asStored(element: SchemaElement): SchemaElement {
  const { converted_type: mark, ...stored } = element;
  return mark === "DECIMAL" || mark === "INTERVAL" || mark === "BSON" ? stored : element;
}

function decimalText(stored: number | bigint | Uint8Array, scale: number): string {
  const unscaled =
    stored instanceof Uint8Array
      ? BigInt.asIntN(8 * stored.length, BigInt(`0x0${Buffer.from(stored).toString("hex")}`))
      : BigInt(stored);
  const digits = String(unscaled < 0n ? -unscaled : unscaled).padStart(scale + 1, "0");
  return `${unscaled < 0n ? "-" : ""}${scale > 0 ? `${digits.slice(0, -scale)}.${digits.slice(-scale)}` : digits}`;
}

/** The shortest decimal that is this 32-bit float. */
function shortestFloat(value: number): number {
  for (let digits = 1; digits < 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (Math.fround(short) === value) return short;
  }
  return Number(value.toPrecision(9));
}

function intervalText(stored: Uint8Array): string {
  const [months, days, milliseconds] = [0, 4, 8].map((at) => Buffer.from(stored).readUInt32LE(at));
  return `P${months}M${days}DT${milliseconds! / 1000}S`;
}

function plainValue(value: unknown): unknown {
  return value instanceof Uint8Array ? Buffer.from(value).toString(isUtf8(value) ? "utf8" : "hex") : value;
}

function leafConverter({ type, converted_type: mark, logical_type: logical, scale = 0 }: SchemaElement): Convert {
  if (logical?.type === "DECIMAL" || mark === "DECIMAL")
    return (stored) => decimalText(stored, logical?.type === "DECIMAL" ? logical.scale : scale);
  const unit =
    logical?.type === "TIME"
      ? logical.unit
      : mark === "TIME_MILLIS"
        ? "MILLIS"
        : mark === "TIME_MICROS"
          ? "MICROS"
          : undefined;
  if (unit) return (count) => momentText(BigInt(count), DIGITS_OF_UNIT[unit]).split("T")[1];
  if (mark === "INTERVAL") return intervalText;
  return type === "FLOAT" ? shortestFloat : plainValue;
}

/** Makes a column's values exact, however deep they lie in lists, maps and records. */
export function converterOf({ element, children }: SchemaTree): (value: unknown) => unknown {
  const [wrapper] = children;
  const kind = element.converted_type ?? element.logical_type?.type;
  let convert: Convert;
  if (wrapper === undefined) convert = leafConverter(element);
  else if (kind === "LIST") convert = converterOf(wrapper.children.length === 1 ? wrapper.children[0]! : wrapper);
  else {
    const ofMap = kind === "MAP" && wrapper.children[1] ? converterOf(wrapper.children[1]) : undefined;
    const members = new Map(children.map((child) => [child.element.name, converterOf(child)]));
    convert = (record: object) =>
      typeof record === "object"
        ? Object.fromEntries(
            Object.entries(record).map(([key, value]) => [key, (ofMap ?? members.get(key) ?? plainValue)(value)]),
          )
        : record;
  }
  const each = (value: unknown): unknown =>
    value === null || value === undefined ? null : Array.isArray(value) ? value.map(each) : convert(value as never);
  return each;
}
