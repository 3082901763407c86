import { describe, expect, test } from "vitest";
import { readTable } from "../../src/formats/tables/read.js";
import { workspace } from "../support/workspace.js";
import { sheetsOf, wordOf } from "./binary-files.js";
import { documentsOf, fixtureBytes } from "./support.js";

describe("Word", () => {
  const run = (inside: string, settings = "") => `<w:r><w:rPr>${settings}</w:rPr>${inside}</w:r>`;
  const words = (text: string, settings = "") => run(`<w:t>${text}</w:t>`, settings);
  const mark = (kind: string, data = "") =>
    run(`<w:fldChar w:fldCharType="${kind}"><w:ffData>${data}</w:ffData></w:fldChar>`);
  const formField = (data: string) => mark("begin", data) + run("<w:instrText>FORM</w:instrText>") + mark("end");
  const control = (settings: string, text: string) =>
    `<w:sdt><w:sdtPr>${settings}</w:sdtPr><w:sdtContent>${words(text)}</w:sdtContent></w:sdt>`;
  const next = (settings = "") => `</w:p><w:p><w:pPr>${settings}</w:pPr>`;
  const read = async (inside: string, parts?: Record<string, string>) =>
    (await documentsOf({ "a.docx": wordOf(inside, parts) }))[0];
  const box = `<w:txbxContent><w:p>${words("Quay 4")}</w:p></w:txbxContent>`;
  const styles = {
    "word/styles.xml": `<w:styles><w:style w:styleId="Aside"><w:rPr><w:vanish/></w:rPr></w:style>
<w:style w:styleId="Hint"><w:basedOn w:val="Aside"/></w:style>
<w:style w:styleId="Clause"><w:pPr><w:numPr><w:numId w:val="1"/></w:numPr></w:pPr></w:style></w:styles>`,
  };

  test.each([
    ["cents raised by points", words("€8") + words("50", '<w:position w:val="8"/>'), "€8⁵⁰"],
    ["a struck price", words("1", "<w:strike/>") + words("20", "<w:strike/>") + words("95"), "120 95"],
    [
      "tick boxes",
      control('<w14:checkbox><w14:checked w14:val="1"/></w14:checkbox>', "x") + control("<w14:checkbox/>", "☐"),
      "☒☐",
    ],
    [
      "old tick boxes",
      formField("<w:checkBox><w:checked/></w:checkBox>") +
        formField('<w:checkBox><w:default w:val="1"/><w:checked w:val="0"/></w:checkBox>'),
      "☒☐",
    ],
    [
      "ticks in a symbol font",
      run('<w:sym w:font="Wingdings" w:char="F0FE"/>') + words("o", '<w:rFonts w:ascii="Wingdings"/>'),
      "☒☐",
    ],
    [
      "a chosen entry",
      formField('<w:ddList><w:result w:val="1"/><w:listEntry w:val="Oak"/><w:listEntry w:val="Ash"/></w:ddList>'),
      "Ash",
    ],
    ["an unanswered prompt", words("Name:") + control("<w:showingPlcHdr/>", "Click here"), "Name:"],
    [
      "a field within an instruction",
      mark("begin") +
        mark("begin") +
        mark("separate") +
        words("1") +
        mark("end") +
        mark("separate") +
        words("Sir") +
        mark("end"),
      "Sir",
    ],
    ["raised cents", words("€8") + words("50", '<w:vertAlign w:val="superscript"/>'), "€8⁵⁰"],
    ["an ordinal", words("3") + words("rd", '<w:vertAlign w:val="superscript"/>'), "3rd"],
    ["a fraction", `${words("2")}<m:f><m:num>${words("1")}</m:num><m:den>${words("4")}</m:den></m:f>`, "2 1/4"],
    [
      "hidden text",
      words("a", '<w:vanish w:val="on"/>') +
        words("b", '<w:rStyle w:val="Hint"/>') +
        words("c", '<w:rStyle w:val="Hint"/><w:vanish w:val="0"/>'),
      "c",
    ],
    ["moved text", `<w:moveFrom>${words("a")}</w:moveFrom>${words("b")}<w:moveTo>${words("a")}</w:moveTo>`, "ba"],
    [
      "a text box",
      run(`<mc:AlternateContent><mc:Choice>${box}</mc:Choice><mc:Fallback>${box}</mc:Fallback></mc:AlternateContent>`) +
        words("Docks"),
      "Docks\nQuay 4",
    ],
  ])("reads %s as the page shows", async (_, inside, text) => {
    expect(await read(inside, styles)).toEqual({ id: "a.docx", text: `${text}\n` });
  });

  test("clauses are numbered by their list, level and style", async () => {
    const level = (at: number, format: string, text: string, start = 1) =>
      `<w:lvl w:ilvl="${at}"><w:start w:val="${start}"/><w:numFmt w:val="${format}"/><w:lvlText w:val="${text}"/></w:lvl>`;
    const numbering = `<w:numbering><w:abstractNum w:abstractNumId="5">${level(0, "upperRoman", "%1.", 4)}${level(1, "decimal", "%1.%2")}${level(2, "lowerLetter", "(%3)")}</w:abstractNum>
<w:num w:numId="1"><w:abstractNumId w:val="5"/></w:num>
<w:num w:numId="2"><w:abstractNumId w:val="5"/><w:lvlOverride w:ilvl="0"><w:startOverride w:val="1"/></w:lvlOverride></w:num></w:numbering>`;
    const clause = (list: number, at: number) =>
      next(`<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${list}"/></w:numPr>`) + words("x");
    const body = [
      clause(1, 0),
      clause(1, 1),
      clause(1, 2),
      clause(1, 2),
      clause(1, 1),
      clause(1, 2),
      next('<w:pStyle w:val="Clause"/>'),
      words("x"),
      clause(2, 0),
      clause(2, 0),
      clause(0, 0),
    ];
    const { text } = await read(body.join(""), { ...styles, "word/numbering.xml": numbering });
    expect(text.split(/ ?x\n/)).toEqual(["IV.", "IV.1", "(a)", "(b)", "IV.2", "(a)", "V.", "I.", "II.", "", ""]);
  });

  test("a footnote's mark is no part of a number, and its text follows", async () => {
    const notes = {
      "word/footnotes.xml": `<w:footnotes><w:footnote w:id="7"><w:p>${words("With tax")}</w:p></w:footnote></w:footnotes>`,
    };
    expect((await read(words("90") + run('<w:footnoteReference w:id="7"/>'), notes)).text).toBe(
      "90[1]\n[1] With tax\n",
    );
  });

  test("a table's row is one line, in which every column has its place", async () => {
    const cell = (inside: string, settings = "") => `<w:tc><w:tcPr>${settings}</w:tcPr><w:p>${inside}</w:p></w:tc>`;
    const rows = [
      cell(words("Oak") + next() + words("peg")) + cell(words("2")) + cell(""),
      cell(words("Total"), '<w:gridSpan w:val="2"/>') + cell(words("9")),
    ];
    const { text } = await read(
      `</w:p><w:tbl>${rows.map((row) => `<w:tr>${row}</w:tr>`).join("")}</w:tbl><w:p>${words("End")}`,
    );
    expect(text).toBe("Oak peg\t2\t\nTotal\t\t9\nEnd\n");
  });

  test("content that is not read is reported", async () => {
    expect(await read(`${words("a")}<w:altChunk/>${run("<w:object><o:OLEObject/></w:object>")}`)).toMatchObject({
      text: "a\n",
      problem: expect.stringMatching(/inserted file, an embedded file/),
    });
  });
});

describe("Excel", () => {
  const text = (value: string) => `<c t="inlineStr"><is><t>${value}</t></is></c>`;
  const table = (...rows: string[]) => [text("id") + text("text"), ...rows].map((row) => `<row>${row}</row>`).join("");
  const CELLS = [
    ["000000", 5203, "005203", "005203"],
    ["[h]:mm", 1.75, "42:00", "42:00"],
    ["h:mm AM/PM", 0.6875, "4:30 PM", "4:30 PM"],
    ["dd/mm/yyyy", 45_000, "15/03/2023", "2023-03-15"],
    [14, 45_000, "2023-03-15", "2023-03-15"],
    [22, 45_000.5, "2023-03-15T12:00:00", "2023-03-15T12:00:00"],
    ["mmm yyyy", 45_000, "Mar 2023", "Mar 2023"],
    [9, 0.2, "20%", "20%"],
    ["[$£-809]#,##0.00", 1250.5, "£1,250.50", "1250.5"],
    ["0.00;[Red]0.00", -4.5, "-4.50", "-4.5"],
    ["0.00;[Red](0.00)", -4.5, "(4.50)", "-4.5"],
    [0, 0.1 + 0.2, "0.3", "0.3"],
    [1, "12345678901234567890", "12345678901234567890", "12345678901234567890"],
  ] as const;

  test.each([undefined, "1", "true"])(
    "cells read as the sheet shows them, and answers as values, with date1904=%s",
    async (from1904) => {
      const rows = CELLS.map(
        ([, value], style) =>
          `${text("a")}<c s="${style}"><v>${from1904 && Math.floor(Number(value)) === 45_000 ? Number(value) - 1462 : value}</v></c>`,
      );
      const files = {
        "a.xlsx": sheetsOf({ A: table(...rows) }, { formats: CELLS.map(([format]) => format), from1904 }),
      };
      expect((await documentsOf(files)).map((document) => document.text)).toEqual(CELLS.map((cell) => cell[2]));
      expect((await readTable(workspace(files).path("a.xlsx"))).rows.map(({ cells }) => cells[1])).toEqual(
        CELLS.map((cell) => cell[3]),
      );
    },
  );

  test("a formula without a value is reported, and one whose value is empty is not", async () => {
    const rows = table(
      `${text("a")}<c><f>A1</f><v/></c>`,
      `${text("b")}<c t="str"><f>""</f><v></v></c>`,
      `${text("c")}<c t="str"><f>A1</f><v>id_x000A_</v></c>`,
    );
    expect(await documentsOf({ "a.xlsx": sheetsOf({ A: rows }) })).toEqual([
      { id: "a", text: "", problem: expect.stringMatching(/formula in B2/) },
      { id: "b", text: "" },
      { id: "c", text: "id\n" },
    ]);
  });

  test("a cell that is merged down is in each of its rows", async () => {
    const rows = `${table(text("a") + text("one"), `<c/>${text("two")}`)}<mergeCell ref="A2:A3"/>`;
    expect((await documentsOf({ "a.xlsx": sheetsOf({ A: rows }) })).map(({ id }) => id)).toEqual(["a", "a"]);
  });

  test("a chart is passed over, another filled sheet is named, and a sheet that is not there is refused", async () => {
    const rooms = table(text("a") + text("Room: Teal"));
    const folder = workspace({
      "two.xlsx": sheetsOf({ Plot: null, May: rooms, June: `<row>${text("Room: Plum")}</row>` }),
      "one.xlsx": sheetsOf({ May: rooms }),
      rules: "always room: Room: [<caps>]",
    });
    expect(await folder.run("extract two.xlsx --rules rules")).toMatchObject({
      code: 0,
      stdout: "id,room,check\na,Teal,\n",
      stderr: expect.stringMatching(/two\.xlsx: .*"May" was read, and not "June"/),
    });
    expect(await folder.run("extract one.xlsx --rules rules --sheet June")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/no sheet "June".*"May"/s),
    });
  });
});

test("Parquet's values are exact, however they are nested, and LZ4 may hold a column of nulls", async () => {
  const documents = await documentsOf({ "a.parquet": fixtureBytes("kinds.parquet") }, { keepColumns: ["all"] });
  expect(documents.map(({ id, columns }) => [id, ...columns!.map(([, cell]) => cell)])).toEqual([
    [
      "98765432109876543210123",
      "-0.05",
      "7.3",
      "09:15:00",
      "17:00:01",
      "1961-02-03",
      "2023-11-14T22:13:20.123456789",
      "ff00",
      '["1.10",null]',
      '{"beam":2.1,"log":{"in":"3.00"}}',
      "",
    ],
    ["98765432109876543210124", "", "1e-7", "00:00:00.00025", "", "", "1969-12-31T23:59:59.5", "ok", "[]", "", ""],
  ]);
});
