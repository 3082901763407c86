import { expect, test } from "vitest";
import { ValueFinder } from "../../src/formats/examples/find-value.js";
import { workspace } from "../support/workspace.js";
import { csvRows, examplesOf, NOTES, tagged } from "./support.js";

const DOCUMENTS = {
  "docs/a.txt": "Host: ILA\n  BRENN\nPaid 9.00 of 19.00\nTotal 9.00",
  "docs/b.txt": "Host: Oro Vask\nNo charge",
  "docs/c.txt": "Host: Una Drell\nTotal 4.50",
  "docs/d.txt": "Host: Teo Marn",
};

test("a sheet's cells are found in their documents, left to learning if they repeat, and named if they are missing", async () => {
  const sheet =
    "Fees for March\n\nFile;host;total\ndocs\\a.txt;Ila Brenn;9\nB;Oro Vask;\nc.txt;Una Drel;4.50\nd.txt;;\nz.txt;Nobody;\n";
  const { documents, warnings } = await examplesOf({ ...DOCUMENTS, "rows.csv": sheet });
  const [a, b, c] = documents;
  expect(documents.map(({ id }) => id)).toEqual(["docs/a.txt", "docs/b.txt", "docs/c.txt"]);
  expect(tagged(a)).toEqual(["host=ILA\n  BRENN"]);
  expect(a.alternatives!.map((spans) => tagged({ ...a, spans }))).toEqual([["total=9.00", "total=9.00"]]);
  expect([tagged(b), b.partial]).toEqual([["host=Oro Vask"], undefined]);
  expect(c).toMatchObject({ spans: [{ label: "total" }], partial: true, completeFields: ["total"] });
  expect(warnings).toEqual([
    expect.stringMatching(/^rows\.csv:8: .*no document is called "z\.txt".*A8/),
    expect.stringMatching(/^rows\.csv:6: Cell B6 \(host\).*"Una Drel" is only a part of a word/),
  ]);
});

test("a sheet may hold the texts, and a cell several values", async () => {
  const { documents } = await examplesOf({ "a.csv": "line,tool\nWe use Go and C++ daily,Go | C++\nWe use Rust,\n" });
  expect(documents.map((document) => [document.id, ...tagged(document)])).toEqual([["a.csv:2", "tool=Go", "tool=C++"]]);
});

test.each([
  ["Ann", "Annual: Ann, JoAnn", ["Ann", "Ann"]],
  ["10", "110 10.5 2,10 A10.", ["10"]],
  ["星川", "会議は星川市で", ["星川"]],
  ["O'Neil café", "o’neil  CAFE\u0301!", ["o’neil  CAFE\u0301"]],
  ["cafe", "café", []],
  ["3:30 PM", "at 3:30pm", ["3:30pm"]],
  ["417", "Ref 00417", ["00417"]],
  ["1234.5", "Due 1,234.50", ["1,234.50"]],
  ["2026-03-25", "On 25/03/26, or 25 March 2026; not 26/03/2026", ["25/03/26", "25 March 2026"]],
  ["1212.50", "Due £1,212.50", ["1,212.50"]],
  ["9,00", "Due 9.00", ["9.00"]],
  ["25-Mar-26", "On 25/03/2026", ["25/03/2026"]],
  ["15:30", "From 3:30 PM to 4 PM", ["3:30 PM"]],
])("the cell %j is found in %j", (cell, text, expected) => {
  expect(new ValueFinder(text).find(cell).map(({ start, end }) => text.slice(start, end))).toEqual(expected);
});

test.each([
  ["out.csv", "--types total=money"],
  ["out.xlsx", "--with-text"],
  ["out.tsv", "--rows values"],
])("our own table, as %s with %s, goes back in as examples", async (name, options) => {
  const folder = workspace({
    ...Object.fromEntries(NOTES.map(({ id, text }) => [`d/${id}.txt`, text])),
    "first.csv": "id,order,total\nnote-01,K-204,249.5\nnote-02,,\nnote-03,K-278,413.50\n",
  });
  const table = await folder.output("extract d --examples first.csv");
  expect(csvRows(table).slice(1)).toEqual(
    NOTES.map(({ id, text }) => [`d/${id}.txt`, /no: (.*)/.exec(text)![1], /£(.*)/.exec(text)![1]]),
  );
  await folder.output(`extract d --examples first.csv ${options} -o ${name}`);
  expect(await folder.run(`extract d --examples ${name}`)).toMatchObject({
    stdout: table,
    stderr: expect.not.stringMatching(/skipped/),
  });
});
