import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { drawn, pdfOf, wordOf, zipOf } from "./binary-files.js";
import { documentsOf, examplesOf, fixtureBytes, NOTES, tagged } from "./support.js";

const textsOf = async (files: Record<string, Uint8Array | string>) =>
  (await documentsOf(files)).map(({ text }) => text);
const run = (inside: string) => `<w:r>${inside}</w:r>`;
const words = (text: string) => run(`<w:t>${text}</w:t>`);

test.each([
  ["a page break", run('<w:br w:type="page"/>'), "a\nb"],
  ["a column break", run('<w:br w:type="column" />'), "a\nb"],
  ["a carriage return", run("<w:cr/>"), "a\nb"],
  ["an alignment tab", run('<w:ptab w:alignment="right"/>'), "a\tb"],
  ["a hyphen that never breaks", run("<w:noBreakHyphen/>"), "a-b"],
  ["an optional hyphen", run("<w:softHyphen/>"), "ab"],
  ["a merged field", `<w:fldSimple w:instr="MERGEFIELD no">${words("7")}</w:fldSimple>`, "a7b"],
  ["a change of direction", `<w:dir w:val="ltr">${words("7")}</w:dir>`, "a7b"],
  ["tracked changes", `<w:del>${run("<w:delText>6</w:delText>")}</w:del><w:ins>${words("7")}</w:ins>`, "a7b"],
  ["hidden text", run('<w:rPr><w:b/><w:vanish/><w:sz w:val="20"/></w:rPr><w:t>7</w:t>'), "ab"],
  ["text that is no longer hidden", run('<w:rPr><w:vanish w:val="0"/></w:rPr><w:t>7</w:t>'), "a7b"],
])("Word text with %s reads as it is shown", async (_, markup, text) => {
  expect(await textsOf({ "a.docx": wordOf(words("a") + markup + words("b")) })).toEqual([`${text}\n`]);
});

test("a Word file's page header keeps its line breaks and tabs", async () => {
  const header = `<w:p>${words("Docks")}${run("<w:br/>")}${words("Quay 4")}${run("<w:tab />")}${words("Elsby")}</w:p>`;
  expect(await textsOf({ "a.docx": wordOf(words("a"), { "word/header1.xml": header }) })).toEqual([
    "Docks\nQuay 4\tElsby\na\n",
  ]);
});

test("a download with something after its zip still opens", async () => {
  expect(await textsOf({ "a.docx": Buffer.concat([wordOf(words("a")), Buffer.from("\r\n")]) })).toEqual(["a\n"]);
});

test("a stamp across a PDF's page stays out of the line that it crosses", async () => {
  const content = drawn("No: K-204") + drawn("PAID", "3 3 -3 3 30 120");
  expect(await textsOf({ "a.pdf": pdfOf(content) })).toEqual(["No: K-204\n\nPAID\n"]);
});

test("what was typed onto a PDF's page is read, and a sticky note is not", async () => {
  const annotations =
    "<</Subtype/FreeText/Contents(K-204)/Rect[28 115 90 130]>><</Subtype/Text/Contents(Check this)/Rect[0 0 9 9]>>";
  expect(await textsOf({ "a.pdf": pdfOf(drawn("No:"), { annotations }) })).toEqual(["No: K-204\n"]);
});

test.each([
  ["pdf/note-01.pdf", 1],
  ["docx/note-01.docx", 1],
  ["notes.xlsx", 20],
  ["notes.parquet", 20],
])("%s is known without its ending", async (name, count) => {
  expect(await textsOf({ download: fixtureBytes(name) })).toEqual(NOTES.slice(0, count).map(({ text }) => text));
});

test("text that starts like a binary format is still text", async () => {
  const files = { a: "PAR1 is a receptor", b: "PK word/document xl/workbook" };
  expect(await textsOf(files)).toEqual(Object.values(files));
});

test("a folder of Parquet may be gzipped, and may have Spark's mark in it", async () => {
  const files = { "part-0.parquet.gz": gzipSync(fixtureBytes("notes.parquet")), _SUCCESS: "" };
  expect(await textsOf(files)).toEqual(NOTES.map(({ text }) => text));
});

test.each(["./all.jsonl", "export\\all.jsonl"])("an export zipped as %s is read", async (name) => {
  const { documents } = await examplesOf({ "a.zip": zipOf({ [name]: '{"text":"No: 7","label":[[4,5,"no"]]}' }) });
  expect(documents.map(tagged)).toEqual([["no=7"]]);
});

test("a Parquet row group of over a million cells gives each row once, in order", async () => {
  const documents = await documentsOf({ "a.parquet": fixtureBytes("long-group.parquet") }, { keepColumns: ["list"] });
  expect(documents.map(({ id, columns }) => `${id} ${columns}`)).toEqual(
    Array.from({ length: 70_000 }, (_, row) => `${row} list,["${Math.floor(row / 1000)}"]`),
  );
});
