import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { cellOf } from "../../src/fields/cells.js";
import { shortenedFields } from "../../src/fields/checks/profile.js";
import { Checker, Extractor, formatModel, learn, parseModel, parseRules } from "../../src/fields/index.js";
import { packBoxes } from "../../src/text/boxes.js";
import { fromJsonLines, workspace } from "../support/workspace.js";

/** From a text with values written as {field:text}. */
function tagged(written: string, id = written) {
  const spans = [];
  let text = "";
  for (const [, before, label, value = ""] of written.matchAll(/([^{]*)(?:\{(\w+):([^}]*)\})?/g)) {
    text += before;
    if (label) spans.push({ start: text.length, end: text.length + value.length, label });
    text += value;
  }
  return { id, text, spans };
}

const named = ({ checks }) => checks.map(({ field, reasons }) => `${field}: ${reasons.join("; ")}`);

const NAMES = ["Ila Brenn", "Oro Vask", "Pim Holt", "Una Drell", "Tam Orrin", "Bea Lund", "Kit Marsh", "Noa Finch"];
const statement = (n: number, { day = `${10 + (n % 18)}.03.2026`, total = `${120 + 37 * n}.${10 + n}` } = {}) =>
  `Harbour Savings Bank, monthly statement of your current account
Account holder: {holder:${NAMES[n % 8]}}
Issued on {day:${day}} at the branch in Tarnwick. Please keep this letter for your records.
Closing balance: {total:${total}}
Questions about these figures? Call us on weekdays, or visit any counter.`;

describe("a model's cells", () => {
  const pile = Array.from({ length: 20 }, (_, n) => tagged(statement(n + 8)));
  const other = tagged(`Kestrel Credit Union: quarterly summary for member Ila Brenn, dated 14.03.2026.
Closing balance: 310.20 before pending transfers, dividends and fees. Manage everything online, day or night.`);
  const examples = Array.from({ length: 8 }, (_, n) => tagged(statement(n)));
  const model = parseModel(
    formatModel(
      learn(
        examples,
        [...pile, other].map(({ id, text }) => ({ id, text })),
      ),
    ),
  );
  const checker = new Checker(new Extractor(model));
  const check = (written: string) => named(checker.check(tagged(written)));

  test("pass in documents like the examples, with a high chance", () => {
    expect(pile.flatMap((document) => named(checker.check(document)))).toEqual([]);
    const { cells } = checker.checkAll(pile[0]);
    expect(cells.map(({ field, chance }) => [field, chance > 0.85])).toEqual(
      model.fields.map((field) => [field, true]),
    );
  });

  test("are all named in a document of another kind, though the model has seen it untagged", () => {
    expect(named(checker.check(other))).toEqual(
      model.fields.map((field) => `${field}: the document is unlike the examples`),
    );
  });

  test("are named where a usual value is missing, or is not of its type", () => {
    expect(check(statement(9).replace(/Closing.*/, ""))).toEqual(["total: empty, but probably there"]);
    expect(check(statement(9, { day: "45.13.2026" }))).toEqual(["day: not a date"]);
  });

  test("are named where OCR was unsure, and their values have a page and a box", () => {
    const { id, text, spans } = pile[0];
    const words = spans.map((span, at) => ({
      ...span,
      left: at,
      top: 5,
      right: 9,
      bottom: 8,
      legibility: at === 2 ? 0.3 : 0.95,
    }));
    const checked = checker.check({ id, text, pages: [0], boxes: packBoxes([{ width: 99, height: 99 }], words) });
    expect(named(checked)).toEqual(["total: poor OCR"]);
    expect(checked.values[1]).toMatchObject({ page: 1, box: { left: 1, top: 5, right: 9, bottom: 8 } });
  });

  test("never end inside a number", () => {
    const { values } = checker.check(tagged(statement(9, { total: "4.937,19" })));
    expect(values.at(-1)).toMatchObject({ label: "total", text: "4.937,19" });
  });
});

test("a value's words are a mention of it only where the examples show that", () => {
  const shortened = (...texts: string[]) =>
    shortenedFields(
      learn(
        texts.map((text) => tagged(text)),
        [],
        { quick: true },
      ),
    );
  expect(shortened("From {town:York} to {town:New York}", "From {town:Leeds} to {town:Bath}")).toEqual([]);
  expect(shortened("{who:Ila Brenn} talks. {who:Brenn} is new.", "{who:Oro Vask} talks.")).toEqual(["who"]);
  expect(cellOf([{ text: "Vask" }, { text: "Oro Vask" }], true)).toBe("Oro Vask");
});

describe("the user's own checks", () => {
  const FINDING = ["a", "b", "c"].map((field) => `always ${field}: ${field} = [...] ;`).join("\n");
  const check = (line: string, text: string) =>
    named(new Checker(new Extractor(undefined, { rules: parseRules(`${FINDING}\n${line}`) })).check({ id: "d", text }));

  test.each([
    ["required", "a=1;", "b=1;", "required, but empty"],
    ['one of paid, "A+"', "a=PAID; a=a+;", "a=A-;", 'not one of paid, "A+"'],
    ["one of <list:towns>\nlist towns: Köln, Upper Fenby", "a=koln;", "a=Fenby;", "not in the list towns"],
    ["between 10 and 2000", "a=£1,999.50;", "a=2.500 €;", "not between 10 and 2000"],
    ["at least 0", "b=1;", "a=none;", "not a number"],
    ["at most 2026-03-31", "a=31 March 2026;", "a=25.04.2026;", "not at most 2026-03-31"],
    ["at least b", "a=5 May 2026; b=2026-05-04;", "a=3 May 2026; b=2026-05-04;", "not at least b"],
    ["matches /R-\\d+/", "a=R-17;", "a=R-17b;", "does not match /R-\\d+/"],
    ["is a date", "a=4 March 2026;", "a=soon;", "not a date"],
    ["is an IBAN", "a=GB82 WEST 1234 5698 7654 32;", "a=GB82 WEST 1234 5698 7654 23;", "not a valid IBAN"],
    ["= b + c", "a=1.190,00; b=1.000; c=190;", "a=1.190,00; b=1.000;", "does not equal b + c"],
    ["= b * (1 + 19%)", "a=11.89; b=9.99;", "a=11.92; b=9.99;", "does not equal b * (1 + 19%)"],
    ["= sum(b * c)", "b=2; c=3;\nb=1; c=4;\na=10;", "b=2; c=3;\na=10;", "does not equal sum(b * c)"],
  ])("check a: %s", (demand, right, wrong, reason) => {
    expect([right, wrong].map((text) => check(`check a: ${demand}`, text))).toEqual([[], [`a: ${reason}`]]);
  });

  test.each([
    "sensible",
    "= b +",
    "= (b",
    "= b $ c",
    "between 1,5 and 3",
    "is a colour",
    "one of <list:none>",
    "matches R-1",
  ])("%j is refused with its line", (demand) =>
    expect(() => parseRules(`# mine\ncheck a: ${demand}`, "my.rules")).toThrow(/my\.rules:2/),
  );

  test("name only the item that fails, are counted, and can fail the run", async () => {
    const folder = workspace({
      "d.txt": "a=6; b=2; c=3;\na=5; b=2; c=2;\n",
      rules: `${FINDING}\ncheck a: = b * c\ncheck d: required`,
    });
    const call = "extract d.txt --rules rules --rows records -o out.csv --max-to-check";
    const failed = await folder.run(`${call} 40%`);
    expect(failed).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/no field "d".*1 of 2 rows has a cell to check.*40%/s),
    });
    expect(readFileSync(folder.path("out.csv"), "utf8")).toBe(
      "\ufeffid,a,b,c,check\nd.txt,6,2,3,\nd.txt,5,2,2,a: does not equal b * c\n",
    );
    expect((await folder.run(`${call} 0.5`)).code).toBe(0);
    const [line] = fromJsonLines(await folder.output("extract d.txt --rules rules --to jsonl"));
    expect(line.check).toEqual([{ field: "a", reason: "does not equal b * c" }]);
  });
});
