import fc from "fast-check";
import { expect, test } from "vitest";
import { splitPlaces, Tokens, wordsOf } from "../../src/text/tokens.js";
import { fuzzing } from "../support/fuzz.js";
import { fromJsonLines, workspace } from "../support/workspace.js";

const BATCHES = [
  "Batch <year>2026</year><month>03</month><serial>0417</serial> left dock 4",
  "Batch <year>2025</year><month>11</month><serial>0009</serial> left dock 12",
];

/** Through a saved model, so that the cuts must survive its file. */
async function learned(examples, text, options = "") {
  const w = workspace({ "tagged.log": examples.join("\n"), "new.log": text });
  const { stderr } = await w.run(`learn new.log --examples tagged.log --lines -o m.json ${options}`.trim());
  const [{ spans }] = fromJsonLines(await w.output("extract new.log --lines --model m.json --to jsonl"));
  return { w, stderr, values: spans.map(({ label, text }) => `${label}=${text}`) };
}

test.each([
  ["fields of fixed width", BATCHES, "Batch 2027010555 left dock 9", ["year=2027", "month=01", "serial=0555"]],
  ["a fixed tail", ["sum <e>12</e><c>50</c> ok", "sum <e>1304</e><c>05</c> ok"], "sum 88120 ok", ["e=881", "c=20"]],
  ["a prefix", ["code REF<code>ABKQ</code> ok"], "code REFPLMNB ok", ["code=PLMNB"]],
  [
    "words run together",
    ["Paid by <who>Ila Brenn</who>Total 4", "Paid by <who>Oro Vask</who>Amount 14"],
    "Paid by Pim SutterTotal 9",
    ["who=Pim Sutter"],
  ],
])("tags within a run are learned: %s", async (_, examples, text, wanted) => {
  const { values, stderr } = await learned(examples, text);
  expect(values).toEqual(wanted);
  expect(stderr).not.toContain("warning");
});

test("TPLEX keeps to the cuts, and a part of a run can be explained", async () => {
  const { w, values } = await learned(BATCHES, "Batch 2027010555 left dock 9", "--method tplex");
  expect(values).toContain("year=2027");
  expect(await w.output("explain new.log --model m.json --value 2027")).toContain("year");
});

test("a spreadsheet's column may hold parts of runs, but a slip or a column of marks does not", async () => {
  const w = workspace({
    "docs/a.txt": "Booked 20260417 by Ila Brenn",
    "docs/b.txt": "Booked 20251109 by Oro Vask",
    "docs/c.txt": "Booked 20190823 by Pim Holt",
    "docs/d.txt": "Booked 20270555 by Una Drell",
    "rows.csv": "id,year,month,who,seen\na,2026,04,Ila Bren,ok\nb,2025,11,Oro Vask,ok\nc,2019,08,Pim Holt,yes\n",
  });
  const { stdout, stderr } = await w.run("extract docs --examples rows.csv --to csv --no-check");
  expect(stdout).toContain("id,year,month,who");
  expect(stdout.trim().split(/\r?\n/).at(-1)).toBe("docs/d.txt,2027,05,Una Drell");
  expect(stderr).toContain('"Ila Bren" is only a part of a word or number in docs/a.txt');
  expect(stderr).toContain(`The column "seen" can't be learned`);
});

test("a tag that slipped is learned as its whole word, with a warning", async () => {
  const examples = ["by <who>Ila Bren</who>n ok", "by <who>Oro Vask</who> ok", "by <who>Pim Holt</who> ok"];
  const { values, stderr } = await learned(examples, "by Una Drenn ok");
  expect(values).toEqual(["who=Una Drenn"]);
  expect(stderr).toContain('tagged.log:1: the who "Ila Bren" ends within "Brenn"');
});

test("cut tokens are the plain ones, each parted alone", () => {
  const cuts = [{ kind: "case" }, { kind: "digits", at: -2 }, { kind: "prefix", text: "ab" }];
  const tokens = new Tokens(cuts);
  const agrees = (text) => {
    const wanted = wordsOf(text).flatMap((word) =>
      [0, ...splitPlaces(cuts, word)].map((from, n, all) => word.slice(from, all[n + 1])),
    );
    const { count, starts, ends, gaps } = tokens.read(text);
    expect(Array.from({ length: count }, (_, n) => tokens.word(n))).toEqual(wanted);
    expect(wanted.map((_, n) => text.slice(starts[n], ends[n]))).toEqual(wanted);
    for (let n = 1; n < count; n++) expect(gaps[n] === 0).toBe(starts[n] === ends[n - 1]);
  };
  const unit = fc.constantFrom("a", "b", "A", "1", "2", " ", "-", "\n", "\u0301", "𝟗");
  fc.assert(fc.property(fc.string({ unit, maxLength: 60, size: "max" }), agrees), fuzzing());
});
