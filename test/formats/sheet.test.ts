import { expect, test } from "vitest";
import { ValueFinder } from "../../src/formats/examples/find-value.js";
import { readExamples } from "../../src/formats/index.js";
import { packBoxes } from "../../src/text/boxes.js";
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
    expect.stringMatching(/starts in row 3/),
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
  ["cafe", "café", ["café"]],
  ["3:30 PM", "at 3:30pm", ["3:30pm"]],
  ["417", "Ref 00417", ["00417"]],
  ["1234.5", "Due 1,234.50", ["1,234.50"]],
  ["2026-03-25", "On 25/03/26, or 25 March 2026; not 26/03/2026", ["25/03/26", "25 March 2026"]],
  ["1212.50", "Due £1,212.50", ["1,212.50"]],
  ["9,00", "Due 9.00", ["9.00"]],
  ["25-Mar-26", "On 25/03/2026", ["25/03/2026"]],
  ["NIKE Inc.", "between NIKE, Inc. and Nike Incorporated", ["NIKE, Inc.", "Nike Incorporated"]],
  ["Fen and Quill", "Fen & Quill Ltd", ["Fen & Quill"]],
  ["C++", "C and C#", []],
  ["2004-11-05", "this 5th day of November 2004", ["5th day of November 2004"]],
  ["05/06/20", "from 05/06/2020 to 06/05/2020", ["05/06/2020"]],
  ["2024-01-06", "06.01. Miete\n08.01. Strom", ["06.01."]],
  ["20.0000", "20 Stk zu 20,00 €, am 20.03.2026", ["20", "20,00"]],
  ["55", "55.000 or 55", ["55"]],
  ["-88.10", "Paid out 88,10", ["88,10"]],
  ["2 years", "for two (2) years, until the second anniversary", ["two (2) years", "second anniversary"]],
  ["Harbour Lane Bakery", "Harbor Lane Bakery", ["Harbor Lane Bakery"]],
  ["Joan Smith", "John Smith", []],
  ["ORDER-2026-00417", "ORDER-2026-00418", []],
  ["15:30", "From 3:30 PM to 4 PM", ["3:30 PM"]],
])("the cell %j is found in %j", (cell, text, expected) => {
  expect(new ValueFinder({ id: "a", text }).find(cell).map(({ start, end }) => text.slice(start, end))).toEqual(
    expected,
  );
});

test.each([
  [
    "No. 9, Jalan Mawar 2, 55100 Elsby",
    "TEL\nN0. 9, JALAN MAVAR 2,\n551O0 ELSBY\nTAX",
    ["N0. 9, JALAN MAVAR 2,\n551O0 ELSBY"],
  ],
  ["31.00", "Total 3l.00", ["3l.00"]],
  ["31.00", "Total 37.00", []],
])("in a scan, the cell %j is found in %j", (cell, text, expected) => {
  const box = { start: 0, end: 1, left: 0, top: 0, right: 9, bottom: 9, legibility: 0.8 };
  const finder = new ValueFinder({ id: "a", text, pages: [0], boxes: packBoxes([{ width: 9, height: 9 }], [box]) });
  expect(finder.find(cell).map(({ start, end }) => text.slice(start, end))).toEqual(expected);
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
  const table = await folder.output("extract d --examples first.csv --no-check");
  expect(csvRows(table).slice(1)).toEqual(
    NOTES.map(({ id, text }) => [`d/${id}.txt`, /no: (.*)/.exec(text)![1], /£(.*)/.exec(text)![1]]),
  );
  await folder.output(`extract d --examples first.csv ${options} -o ${name}`);
  expect(await folder.run(`extract d --examples ${name} --no-check`)).toMatchObject({
    stdout: table,
    stderr: expect.not.stringMatching(/skipped/),
  });
});

const items = (document) =>
  document.spans.map(
    ({ start, end, label, item }) => `${item ?? "-"} ${label}=${document.text.slice(start, end)}@${start}`,
  );

test("a ledger's row is placed as a whole, and a column that repeats is the items' if each row has its own", async () => {
  const text = "Tax no. 1 of 7\n\nOak peg     1   2.50\nTin cup     1   2.50\n\nTotal  5.00\nPaid  5.00";
  const { documents, warnings } = await examplesOf({
    "docs/a.txt": text,
    "rows.csv": "file,total,price,name,count\na.txt,5,2.5,Oak peg,1\na.txt,5,2.5,Tin cup,1\n",
  });
  expect(items(documents[0])).toEqual([
    "0 name=Oak peg@16",
    "0 count=1@28",
    "0 price=2.50@32",
    "1 name=Tin cup@37",
    "1 count=1@49",
    "1 price=2.50@53",
  ]);
  expect(documents[0].alternatives!.map((spans) => items({ text, spans }))).toEqual([
    ["- total=5.00@66", "- total=5.00@77"],
  ]);
  expect([documents[0].fieldOrder, documents[0].partial, warnings]).toEqual([
    ["total", "price", "name", "count"],
    undefined,
    [],
  ]);
});

test("a wrapped cell is found line by line, and equal cells go to their own columns", async () => {
  const { documents } = await examplesOf({
    "docs/a.txt": "Felt pad for     3.00   3.00\nchairs\nCork mat         2.00   4.00",
    "rows.csv": "file,name,amount,price\na.txt,Felt pad for chairs,3.00,3.00\na.txt,Cork mat,4.00,2.00\n",
  });
  expect(items(documents[0]).slice(0, 4)).toEqual([
    "0 name=Felt pad for@0",
    "0 price=3.00@17",
    "0 amount=3.00@24",
    "0 name=chairs@29",
  ]);
});

test("the first rows of a long table mean 'and so on'", async () => {
  const lines = ["Ash", "Elm", "Oak", "Yew", "Fir"].map((name, n) => [`0${n + 1}/03/2026`, name, `${n}.50`]);
  const typed = (count) =>
    examplesOf({
      "docs/a.txt": lines.map((cells) => cells.join("   ")).join("\n"),
      "rows.csv": `file,day,name,sum\n${lines
        .slice(0, count)
        .map((cells) => `a.txt,${cells}\n`)
        .join("")}`,
    });
  expect([(await typed(2)).documents[0].partial, (await typed(5)).documents[0].partial]).toEqual([true, undefined]);
});

test("no column is dropped for its name, and one that can't be learned is named once", async () => {
  const { documents, warnings } = await examplesOf({
    "docs/a.txt": "Part: hinge, no. 501. Problem: bent. Check 1042",
    "docs/b.txt": "Part: latch, no. 733. Problem: stuck. Check 1077",
    "rows.csv":
      "file,part,part_number,problem,check,clerk\na.txt,hinge,501,bent,1042,Ila\nb.txt,latch,733,stuck,1077,Oro\n",
  });
  expect(tagged(documents[1])).toEqual(["part=latch", "part_number=733", "problem=stuck", "check=1077"]);
  expect(warnings).toEqual([expect.stringMatching(/The column "clerk" can't be learned/)]);
});

test("our own remarks and typed columns are no fields", async () => {
  const { documents, warnings } = await examplesOf({
    "docs/a.txt": "Rent: £1,200 a month, in GBP",
    "rows.csv": 'id,rent,rent_money,rent_currency,check,problem\na.txt,"£1,200",1200,GBP,rent: unsure,\n',
  });
  expect([tagged(documents[0]), warnings]).toEqual([["rent=£1,200"], []]);
});

test.each([
  ["id,file,text", "J-7,a.txt,bent hinge"],
  ["id,text,scan", "J-7,bent hinge,a.txt"],
])("in a ledger with the columns %s, the one that names the documents does so", async (header, row) => {
  const { documents } = await examplesOf({ "docs/a.txt": "Job J-7: bent hinge", "rows.csv": `${header}\n${row}\n` });
  expect(documents.map((document) => [document.id, ...tagged(document)])).toEqual([
    ["docs/a.txt", "id=J-7", "text=bent hinge"],
  ]);
});

test("a file that several rows name is found once, though it is not among the documents", async () => {
  const folder = workspace({ "a.txt": "Ash  4\nElm  7", "rows.csv": "file,name,count\na.txt,Ash,4\na.txt,Elm,7\n" });
  const { documents } = await readExamples([folder.path("rows.csv")], { strict: true });
  expect(documents.map(tagged)).toEqual([["name=Ash", "count=4", "name=Elm", "count=7"]]);
});
