import { readFileSync } from "node:fs";
import { unzipSync } from "fflate";
import readExcelFile from "read-excel-file/node";
import { describe, expect, test } from "vitest";
import { cellOf, keepSingle } from "../../src/fields/cells.js";
import { groupRecords } from "../../src/fields/items/records.js";
import { openResults, resultBytes, resultFormatter, resultLayout, type WriteOptions } from "../../src/formats/index.js";
import { alignedTable } from "../../src/formats/tables/terminal.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";
import { csvRows } from "./support.js";

const valueFor = (text: string, confidence = 1) => ({ start: 0, end: text.length, label: "x", text, confidence });

test.each([
  [["3:30", "3:30 PM", "3:30pm", "3:30 p.m."], "3:30 PM"],
  [["York", "New York", "YORK"], "York | New York"],
  [["4 March", "450", "4 March 2026", "450 EUR", "5", "5 million"], "4 March 2026 | 450 EUR | 5 | 5 million"],
  [["C", "C++", "Java", "JavaScript"], "C | C++ | Java | JavaScript"],
  [["2", "2.50", "12.50", "-2", "2,50"], "2 | 2.50 | 12.50 | -2 | 2,50"],
  [["1 1/2", "11/2"], "1 1/2 | 11/2"],
  [["one\r\ntwo"], "one\ntwo"],
])("the mentions %j give the cell %j", (texts, cell) => {
  expect(cellOf(texts.map((text) => ({ text })))).toBe(cell);
});

test("a field with a single value keeps the surest, in its fullest form", () => {
  const values = [valueFor("4 PM", 0.6), valueFor("3:30", 0.9), valueFor("3:30 PM", 0.5)];
  expect(cellOf(keepSingle(values, ["x"], []))).toBe("3:30 PM");
});

test("the table opens in Excel rightly and safely", async () => {
  const values = ["Brenn, Ila", '12" tray', "Zoë 港", "one\ntwo", "=2+3", "00417", "-12.5", "@x", "-2+3"];
  const documents = values.map((text, id) => ({
    id: `d${id}`,
    text,
    spans: [{ start: 0, end: text.length, label: "x" }],
  }));
  const folder = workspace({ "a.jsonl": toJsonLines(documents) });
  await folder.output("learn a.jsonl --examples a.jsonl -o model");
  for (const name of ["o.csv", "o.xlsx", "o.jsonl"])
    await folder.output(`extract a.jsonl --model model -o ${name} --no-check`);
  expect(folder.read("o.csv")).toBe(
    `\ufeffid,x\nd0,"Brenn, Ila"\nd1,"12"" tray"\nd2,Zoë 港\nd3,"one\ntwo"\nd4,"'=2+3"\nd5,00417\nd6,-12.5\nd7,"'@x"\nd8,"'-2+3"\n`,
  );
  expect(fromJsonLines(folder.read("o.jsonl")).map(({ spans }) => spans[0].text)).toEqual(values);
  const [table] = await readExcelFile(readFileSync(folder.path("o.xlsx")));
  expect(table.data.slice(1).map((row) => row[1])).toEqual(values);
});

test("a workbook has a frozen header, shades doubtful cells, and shows each value in its context", async () => {
  const text = "🎉 Room: Teal\u00074 today";
  const value = { start: 9, end: 15, label: "room", text: "Teal\u00074", confidence: 0.55 };
  const bytes = await resultBytes([{ id: "a", text }], [[value]], await resultLayout(["room"], { to: "xlsx" }), [
    [{ field: "room", chance: 0.5, reasons: ["unsure"] }],
  ]);
  const [, context] = await readExcelFile(bytes, { trim: false });
  expect(context.data[1]).toEqual(["a", "room", "🎉 Room: ", "Teal4", " today", 0.55]);
  const parts = unzipSync(bytes);
  expect(Buffer.from(parts["xl/worksheets/sheet1.xml"]).toString()).toContain('state="frozen"');
  expect(Buffer.from(parts["xl/styles.xml"]).toString()).toContain("FFE699");
});

test("files count offsets in code points, and a field called id keeps a column of its own", async () => {
  const bytes = async (options: WriteOptions) => {
    const value = { start: 3, end: 4, label: "id", text: "7", confidence: 0.98765 };
    return (
      await resultBytes(
        [
          { id: "a", text: "🎉 7" },
          { id: "b", text: "" },
        ],
        [[value], []],
        await resultLayout(["id"], options),
      )
    ).toString();
  };
  expect(await bytes({ to: "jsonl" })).toBe(
    '{"id":"a","spans":[{"start":2,"end":3,"label":"id","text":"7","confidence":0.988}]}\n{"id":"b","spans":[]}\n',
  );
  expect(await bytes({ to: "csv", rows: "values" })).toBe(
    "\ufeffid,field,value,start,end,confidence,check\na,id,7,2,3,0.988,\nb,,,,,,\n",
  );
  expect(await bytes({ to: "csv" })).toBe("\ufeffid,id_2,check\na,7,\nb,,\n");
});

test("a terminal's table lines up wide characters, fits its width, and carries no control codes", () => {
  const rows = [
    ["notes/2026/first.txt", "港\n\u001b[2J"],
    ["b", "a rather long value"],
  ];
  const table = alignedTable(["id", "who"], rows, 22);
  expect(table.header + table.format(rows)).toBe(
    "id          who\n──────────  ──────────\n…first.txt  港 \ufffd[2J\nb           a rather …\n",
  );
});

test.each(["out.csv", "out.xlsx", "out.jsonl"])(
  "%s can be resumed from a checkpoint, with no row lost or doubled",
  async (name) => {
    const folder = workspace();
    const layout = await resultLayout(["x"], { output: folder.path(name) });
    const format = await resultFormatter(layout);
    const [a, b] = [
      { id: "a", text: "", problem: "Damaged." },
      { id: "b", text: "=2" },
    ];
    const stopped = await openResults(layout);
    await stopped.write(format([a], () => [a, [], []]));
    const resumeFrom = await stopped.checkpoint();
    await stopped.write(format([b], () => [b, [valueFor("=2")], []]));
    await stopped.abandon({ keep: true });
    expect(folder.has(name)).toBe(false);
    const resumed = await openResults(layout, { resumeFrom });
    await resumed.write(format([b], () => [b, [valueFor("=2")], []]));
    await resumed.finish();
    const content = (bytes: Buffer) => (name === "out.xlsx" ? readExcelFile(bytes) : bytes.toString());
    expect(await content(readFileSync(folder.path(name)))).toEqual(
      await content(await resultBytes([a, b], [[], [valueFor("=2")]], layout)),
    );
  },
);

test("a problem that comes after a pipe has had its header is still told from nothing found", async () => {
  const folder = workspace({
    "a.jsonl": `${toJsonLines(Array.from({ length: 9000 }, () => ({ id: "x".repeat(60), text: "" })))}{\n`,
    rules: "always x: [<num>]",
  });
  const { code, stdout } = await folder.run("extract a.jsonl --rules rules --no-check");
  expect(code).toBe(3);
  expect(csvRows(stdout).at(-1)).toEqual(["a.jsonl:9001", expect.stringMatching(/^#UNREAD This is not valid JSON/)]);
});

describe("records", () => {
  test("repeated values become rows, and a missing price pulls no other up", async () => {
    const item = (qty: number, name: string, price?: string) =>
      `\n<qty>${qty}</qty> x <item>${name}</item>${price ? ` @ <price>${price}</price>` : ""}`;
    const folder = workspace({
      "t/1": `Order <order>B-20</order>${item(3, "Linen thread", "1.20")}${item(1, "Tin cup")}${item(12, "Copper rivet", "0.15")}`,
      "t/2": `Order <order>C-4</order>${item(5, "Ash dowel")}${item(2, "Steel hook", "3.00")}`,
      "t/3": `Order <order>A-31</order>${item(4, "Jute twine", "2.75")}${item(8, "Cork mat", "6.10")}`,
      a: "Order A-17\n2 x Brass hinge @ 4.50\n1 x Oak peg\n6 x Wool felt @ 0.80",
    });
    const [header, ...rows] = csvRows(await folder.output("extract a --examples t --rows records --no-check"));
    expect(rows.map((row) => ["order", "qty", "item", "price"].map((name) => row[header.indexOf(name)]))).toEqual([
      ["A-17", "2", "Brass hinge", "4.50"],
      ["A-17", "1", "Oak peg", ""],
      ["A-17", "6", "Wool felt", "0.80"],
    ]);
  });

  // Each word is a value, and its letter is its field.
  test.each([
    ["o1\nq1 i1\nq2 i2 p2\nt1", ["o1 t1 q1 i1", "o1 t1 q2 i2 p2"]],
    ["o1\nq1 i1 p1\ni2 p2\nq3 i3", ["o1 q1 i1 p1", "o1 i2 p2", "o1 q3 i3"]],
    ["i1 p1\nq2 i2 p2", ["i1 p1", "q2 i2 p2"]],
    ["o1 q1 i1 p1 q2 i2 q3 i3 p3", ["o1 q1 i1 p1", "o1 q2 i2", "o1 q3 i3 p3"]],
    ["n1\nm1\n\nn2\n\nn3\nm3", ["n1 m1", "n2", "n3 m3"]],
    ["n1\n\nn2\nm2\n\nn3\nm3", ["n1", "n2 m2", "n3 m3"]],
    ["n1\nm1\n\nm2\n\nn3\nm3", ["n1 m1", "m2", "n3 m3"]],
    ["m1\n\nn2\nm2\n\nn3\nm3", ["m1", "n2 m2", "n3 m3"]],
    ["o1\nq1 i1\nq2 i2\nt1\no1", ["o1 t1 o1 q1 i1", "o1 t1 o1 q2 i2"]],
    ["o1\nq1 i1\nq2 i2\no2\nq3 i3", ["o1 q1 i1", "o1 q2 i2", "o2 q3 i3"]],
    ["o1\nq1 i1", ["o1 q1 i1"]],
    ["q1 i1\nq1 i1", ["q1 i1", "q1 i1"]],
    ["o1\nq1 i1 p1\nq1 i2 p1", ["o1 q1 i1 p1", "o1 q1 i2 p1"]],
    ["i1\nq1 p1\ni2\nq2 p2", ["i1 q1 p1", "i2 q2 p2"]],
    ["", [""]],
  ])("%j is grouped as %j", (text, expected) => {
    const values = Array.from(text.matchAll(/\w+/g), ({ 0: word, index }) => ({
      start: index,
      end: index + 2,
      label: word[0],
      text: word,
      confidence: 1,
    }));
    const sorted = (words: string[]) => words.sort().join(" ");
    expect(groupRecords(text, values).map((record) => sorted(record.map((value) => value.text)))).toEqual(
      expected.map((row) => sorted(row.split(" "))),
    );
  });
});

test("a workbook keeps text that looks like one of Excel's escapes", async () => {
  const text = "part_x0041_x0042_";
  const value = { start: 0, end: text.length, label: "code", text, confidence: 1 };
  const bytes = await resultBytes([{ id: "a", text }], [[value]], await resultLayout(["code"], { to: "xlsx" }));
  expect((await readExcelFile(bytes))[0].data[1][1]).toBe(text);
});
