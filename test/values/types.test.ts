import fc from "fast-check";
import { expect, test } from "vitest";
import { codeKindOf, findCodes } from "../../src/values/codes.js";
import { TypedColumn } from "../../src/values/column.js";
import { columnType, type ValueType as FieldType, findValues, readValue, sameValue } from "../../src/values/index.js";
import { fuzzing } from "../support/fuzz.js";
import { fromJsonLines, workspace } from "../support/workspace.js";

/** Each text is a document, whose value is in brackets, or is all of it. */
function typed(type: FieldType, texts: string[], locale?: string) {
  const column = new TypedColumn("x", type, locale);
  const cells = texts.map((written) => {
    const [, before = "", text = written, after = ""] = /(.*)\[(.*)\](.*)/s.exec(written) ?? [];
    const value = { start: before.length, end: before.length + text.length, label: "x", text, confidence: 1 };
    return [{ id: "a", text: before + text + after }, value] as const;
  });
  for (const cell of cells) column.observe(...cell);
  return cells.map((cell) => column.read(...cell));
}

const column = (...call: Parameters<typeof typed>) => typed(...call).map(({ meaning }) => meaning);

test.each<[FieldType, string, string | number | null]>([
  ["number", "1,234.5", 1234.5],
  ["number", "1.234,5", 1234.5],
  ["number", "1 234,5 kg", 1234.5],
  ["number", "12,34,567", 1234567],
  ["number", "0.125", 0.125],
  ["number", "−3", -3],
  ["number", "K-204", 204],
  ["number", "1½", 1.5],
  ["number", "5 m", 5],
  ["number", "1.234", null],
  ["number", "1,234", null],
  ["number", "3-5", null],
  ["number", "12345678901234567", null],
  ["money", "$1,200", 1200],
  ["money", "RM9.00", 9],
  ["money", "Rs.50", 50],
  ["money", "($12.50)", -12.5],
  ["money", "-£4", -4],
  ["money", "12,50 €", 12.5],
  ["money", "CHF 1'200.50", 1200.5],
  ["money", "$1.1m", 1_100_000],
  ["money", "50p", 0.5],
  ["money", "£28,500 p.a.", 28500],
  ["money", "£620 p/m", 620],
  ["money", "£80 B&B", 80],
  ["money", "£95 per double room", 95],
  ["money", "$18/hr", 18],
  ["money", "£4.50p", 4.5],
  ["money", "$2.4T", 2.4e12],
  ["money", "$ 3 millones", 3e6],
  ["money", "1,5 Mrd. €", 1.5e9],
  ["money", "320 TEUR", 320_000],
  ["money", "12 k€", 12_000],
  ["money", "₹1.5 Cr", 15e6],
  ["money", "Rs. 4 lakh", 400_000],
  ["money", "3千万円", 3e7],
  ["money", "7.410,25- EUR", -7410.25],
  ["money", "15,- €", 15],
  ["money", "42.10 DR", -42.1],
  ["money", "42.10 CR", 42.1],
  ["money", "42,10 S", -42.1],
  ["money", "Rp 25. 000,00", 25000],
  ["money", "₹2,500.00 Cr", null],
  ["money", "$3 mil", null],
  ["money", "R$ 5 mi", null],
  ["money", "4.99 T", null],
  ["money", "2,49 B", null],
  ["money", "9.00 S", 9],
  ["money", "(12.00", null],
  ["date", "June 12/14", null],
  ["date", "R5.3.14", null],
  ["money", "5 gazillion", null],
  ["money", "(£620 pcm)", null],
  ["money", "(approx. $40)", null],
  ["money", "($2.5 million)", -2.5e6],
  ["money", "$40 -", null],
  ["money", "£620/650", null],
  ["money", "$5/10", null],
  ["money", "$1½ million", 1.5e6],
  ["money", "15%", null],
  ["money", "３，４００円", 3400],
  ["money", "7 млн ₽", 7e6],
  ["number", "15%", 15],
  ["number", "3/4", 0.75],
  ["number", "24/7", null],
  ["number", "3.4M", null],
  ["number", "8.9m", null],
  ["date", "3 June, 12 noon", null],
  ["date", "3 June 14 CET", null],
  ["date", "Paid on 20 February 2024 with a card that expires [03/27]", null],
  ["date", "Statement of 2 April 2024\n[03/27] Rent\n03/29 Water", "2024-03-27"],
  ["duration", "1980s", null],
  ["duration", "P1.2.3Y", null],
  ["duration", "vingt-quatre mois", "P24M"],
  ["money", "1億5000万円", null],
  ["money", "$27⁹⁵", null],
  ["money", "6.128,", null],
  ["money", "< $5", null],
  ["money", "€5 $", null],
  ["number", "2 dozen", null],
  ["number", "40 m²", 40],
  ["money", "€1.234", null],
  ["money", "$30 to $40", null],
  ["date", "2026-03-04T10:00:00", "2026-03-04"],
  ["date", "25.03.26", "2026-03-25"],
  ["date", "03/25/1998 10:15", "1998-03-25"],
  ["date", "04/04/2026", "2026-04-04"],
  ["date", "Wed, March 4th, 2026", "2026-03-04"],
  ["date", "4-Mar-93", "1993-03-04"],
  ["date", "4. März 2026", "2026-03-04"],
  ["date", "2026年3月4日", "2026-03-04"],
  ["date", "this 5th day of November, 2004", "2004-11-05"],
  ["date", "martes, 3 de marzo de 2026", "2026-03-03"],
  ["date", "1er août 2026", "2026-08-01"],
  ["date", "Tue, 3 Mar 2026 09:15:00 +0100", "2026-03-03"],
  ["date", "25年7月9日", "2025-07-09"],
  ["date", "平成29年10月21日", "2017-10-21"],
  ["date", "令和元年5月1日", "2019-05-01"],
  ["date", "9th-11th July", null],
  ["date", "9-11 July 2026", null],
  ["date", "June 3, 10am", null],
  ["date", "3 June 10:30", null],
  ["date", "April 2nd to 19th", null],
  ["date", "before 4 March 2026", null],
  ["duration", "two (2) years", "P2Y"],
  ["duration", "third anniversary", "P3Y"],
  ["duration", "twenty-four months", "P24M"],
  ["duration", "14 Tage", "P14D"],
  ["duration", "1 year and 6 months", "P1Y6M"],
  ["duration", "1h30", "PT1H30M"],
  ["duration", "30:00:00", "PT30H"],
  ["duration", "two (3) years", null],
  ["duration", "2-3 weeks", null],
  ["duration", "half a year", null],
  ["duration", "10 business days", null],
  ["date", "03/04/2026", null],
  ["date", "30/02/2026", null],
  ["date", "4 March", null],
  ["date", "March 4-12", null],
  ["date", "March 2026", null],
  ["time", "3:30 p.m.", "15:30"],
  ["time", "12am", "00:00"],
  ["time", "15h30", "15:30"],
  ["time", "09:05:07", "09:05:07"],
  ["time", "noon", "12:00"],
  ["time", "3:30", null],
  ["time", "25:00", null],
])("the %s %j, alone, is %j", async (type, text, expected) => {
  expect(await column(type, [text])).toEqual([expected]);
});

test.each<[FieldType, string[], string | undefined, string | number | null]>([
  ["date", ["03/04/2026", "25/04/2026"], undefined, "2026-04-03"],
  ["date", ["03/04/2026", "04/25/2026"], undefined, "2026-03-04"],
  ["date", ["03/04/2026", "04/25/2026", "25/04/2026"], undefined, null],
  ["date", ["03/04/2026", "2026-04-25", "4 March 2026"], undefined, null],
  ["date", ["03/04/2026"], "en-GB", "2026-04-03"],
  ["date", ["03/04/2026"], "en-US", "2026-03-04"],
  ["date", ["26/03/04"], "ja-JP", "2026-03-04"],
  ["date", ["Factuur van [7-9-2023]", "Invoice of [8/25/2023]"], undefined, null],
  ["date", ["Factuur van [7-9-2023]", "Invoice of [8-25-2023]"], undefined, null],
  ["date", ["£5 on [07/09/2023]", "$5 on [08/25/2023]"], undefined, null],
  ["date", ["Factuur van [7-9-2023], te voldoen voor 21-9-2023", "[8-25-2023]"], "en-US", "2023-09-07"],
  ["date", ["Auszug vom 15.01.2024\n[28.12.] Miete"], undefined, "2023-12-28"],
  ["date", ["Auszüge vom 15.01.2023 und 15.01.2024\n[06.01.] Miete"], undefined, null],
  ["date", ["Sent 2 May 2026: see you on [May 5]"], undefined, null],
  ["money", ["Netto 12,50, gesamt [1.234]"], undefined, 1234],
  ["money", ["Abschnitt 2.1: [1.234]"], undefined, null],
  ["number", ["1.234", "7,5"], undefined, 1234],
  ["number", ["1.234", "7.5"], undefined, 1.234],
  ["number", ["1.234", "75"], undefined, null],
  ["number", ["1.234"], "de-DE", 1234],
  ["time", ["3:30", "15:00"], undefined, "03:30"],
  ["time", ["3:30", "4 PM"], "en-GB", null],
])("in the %s column %j with the locale %s, the first is %j", async (type, texts, locale, expected) => {
  expect((await column(type, texts, locale))[0]).toBe(expected);
});

test("a type adds its value beside the text, and says what it leaves empty", async () => {
  const folder = workspace({ a: "Due 03/04/2026", rules: "always due: Due [<num> / <num> / <num>]" });
  expect(await folder.run("extract a --rules rules --types due=date")).toMatchObject({
    code: 0,
    stdout: "id,due,due_date,check\na,03/04/2026,,due: can be read in two ways\n",
    stderr: expect.stringMatching(/due_date is left empty for "03\/04\/2026" in a.*--locale/),
  });
  const [{ spans }] = fromJsonLines(
    await folder.output("extract a --rules rules --types due=date --locale en-GB --to jsonl"),
  );
  expect(spans).toMatchObject([{ text: "03/04/2026", normalised: "2026-04-03" }]);
  expect((await folder.run("extract a --rules rules --types due=when")).code).toBe(2);
});

test("an amount has its currency, also where that stands beside the value", () => {
  const amounts = typed("money", ["£4", "12,50 Euro", "US$ 3", "$3", "Total: CHF [9.90]", "7"]);
  expect(amounts.map(({ currency }) => currency)).toEqual(["GBP", "EUR", "USD", "$", "CHF", undefined]);
});

test("adding an unknown word to a value gives the same value or none", () => {
  const values = fc.constantFrom<[FieldType, string]>(
    ...["£1,250.50", "3 million", "7,5 €", "(12.00)", "50p"].map((text): [FieldType, string] => ["money", text]),
    ...["4 March 2026", "2026-03-04", "March 4", "25.03.26"].map((text): [FieldType, string] => ["date", text]),
    ["number", "12"],
    ["time", "3:30 pm"],
    ["duration", "2 years"],
  );
  // No word that the readers know has "qq" in it, but one may start or end with what they know.
  const piece = fc.oneof(
    fc.constantFrom("", "m", "k", "p", "b", "cr", "million", "may", "th"),
    fc.stringMatching(/^[a-zäß]{0,4}$/),
  );
  const word = fc.tuple(piece, piece).map(([a, b]) => `${a}qq${b}`);
  const property = fc.property(values, word, fc.nat(), fc.constantFrom(" ", ""), ([type, text], added, at, space) => {
    const words = text.split(" ");
    const meanings = [...readValue(text, type).values()];
    const place = at % (words.length + 1);
    const changed = [words.slice(0, place).join(" "), added, words.slice(place).join(" ")].join(space);
    return [...readValue(changed, type).values()].every((meaning) => meanings.includes(meaning));
  });
  fc.assert(property, { ...fuzzing(), numRuns: 2000 });
});

test("a text's values are found with their stretches and meanings", () => {
  const text = "On the 5th day of November 2004, at 3:30 PM, for two (2) years: Rp25. 000 or 2 150,00 €. Paid 06.01.";
  expect(findValues(text).map(({ type, start, end, keys }) => `${type} ${text.slice(start, end)} = ${keys}`)).toEqual([
    "date 5th day of November 2004 = 2004-11-05",
    "time 3:30 PM = 15:30",
    "duration two (2) years = P24M0DT0S",
    "number 2 = 2",
    "money Rp25. 000 = 25,25000",
    "money 2 150,00 € = 2150",
    "number 2 = 2",
    "money 150,00 € = 150",
    "date 06.01. = --01-06",
    "number 06.01 = 6.01",
  ]);
});

test("any text can be searched, and what is found lies within it", () => {
  const pieces = fc.constantFrom(
    "1",
    "05",
    "2026",
    ".",
    ",",
    "/",
    "-",
    " ",
    "\n",
    "€",
    "İ",
    "ß",
    "🎉",
    "May",
    "year",
    "(",
    ":",
    "m",
    "年",
  );
  const property = fc.property(fc.array(pieces, { maxLength: 20 }), (parts) => {
    const text = parts.join("");
    return findValues(text).every(
      ({ start, end, bare }) =>
        0 <= start && start <= bare.start && bare.start < bare.end && bare.end <= end && end <= text.length,
    );
  });
  fc.assert(property, fuzzing());
});

test.each<[string, string[]]>([
  ["date", ["2026-03-04", "", "5 March 2026"]],
  ["money", ["$12", "9.50"]],
  ["number", ["1", "20.0000"]],
  ["duration", ["2 years", "18 months"]],
  ["time", ["15:30", "9am"]],
  ["text", ["7238382", "00417"]],
  ["text", ["Teal 4", "Plum 9"]],
])("a column of the type %s is told from %j", (type, cells) => {
  expect(columnType(cells)).toBe(type);
});

test("two spellings are compared by their type", () => {
  expect(sameValue("529.87", "529,87 €", "money")).toBe(true);
  expect(sameValue("529.87", "52987", "money")).toBe(false);
  expect(sameValue("2 years", "twenty-four (24) months", "duration")).toBe(true);
  expect(sameValue("CAFÉ Nord, Inc.", "cafe nord inc")).toBe(true);
});

test("codes are known by their check digits", () => {
  const text =
    "IBAN GB82 WEST 1234 5698 7654 32 BIC X, fund US0378331005, not GB82 WEST 1234 5698 7654 33; RF18 5390 0754 7034";
  expect(findCodes(text).map(({ kind, start, end }) => `${kind} ${text.slice(start, end)}`)).toEqual([
    "IBAN GB82 WEST 1234 5698 7654 32",
    "ISIN US0378331005",
    "creditor reference RF18 5390 0754 7034",
  ]);
  const codes = ["4006381333931", "0-306-40615-2", "4111 1111 1111 1111", "4111 1111 1111 1112"];
  expect(codes.map((code) => codeKindOf([code]))).toEqual(["EAN", "ISBN", "card number", undefined]);
});
