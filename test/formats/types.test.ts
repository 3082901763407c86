import { expect, test } from "vitest";
import { TypedColumn } from "../../src/values/column.js";
import type { ValueType as FieldType } from "../../src/values/index.js";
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
