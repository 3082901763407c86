import { readdirSync } from "node:fs";
import { gzipSync } from "node:zlib";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { readBlocks } from "../../src/formats/files/decode.js";
import { readAllDocuments } from "../../src/formats/index.js";
import { parseDelimited } from "../../src/formats/tables/delimited.js";
import { workbookBytes } from "../../src/formats/tables/excel-writer.js";
import { fuzzing } from "../support/fuzz.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";
import { csvRows, documentsOf, fixture, fixtureBytes, NOTES } from "./support.js";

const utf16 = (text: string) => Buffer.from(`\ufeff${text}`, "utf16le");
const crlf = (text: string) => text.replaceAll("\n", "\r\n");
const each = (folder: string, ending: string, write: (text: string) => string | Uint8Array) =>
  Object.fromEntries(NOTES.map(({ id, text }) => [`${folder}/${id}.${ending}`, write(text)]));
const page = (text: string) =>
  `<html><head><title>Note</title><style>p{}</style></head><body>${text
    .split("\n\n")
    .map((paragraph) => `<p>${paragraph.replaceAll("&", "&amp;").replaceAll("\n", "<br>\n")}</p>`)
    .join("\n")}</body></html>`;
const mail = (text: string) =>
  `Content-Type: text/plain; charset=iso-8859-1\nContent-Transfer-Encoding: base64\n\n${Buffer.from(text, "latin1").toString("base64")}\n`;

test("the same twenty documents give the same table in every format", async () => {
  const folder = workspace({
    ...each("text", "txt", (text) => text),
    ...each("windows", "TXT", (text) => Buffer.from(crlf(text), "latin1")),
    ...each("wide", "md", utf16),
    ...each("packed", "txt.gz", gzipSync),
    ...each("html", "html", page),
    ...each("mail", "eml", mail),
    "notes.mbox": NOTES.map(({ text }) => `From ila@example.org Mon Mar  2 10:00:00 2026\n${mail(text)}\n`).join(""),
    "notes.csv": Papa.unparse(NOTES),
    "notes.tsv": utf16(Papa.unparse(NOTES, { delimiter: "\t" })),
    "notes.json": JSON.stringify({ count: 20, notes: NOTES }, null, 2),
    "notes.jsonl.gz": gzipSync(toJsonLines(NOTES)),
    "tagged.jsonl": toJsonLines(
      NOTES.slice(0, 3).map(({ id, text }) => {
        const { order, customer, total } = /no: (?<order>.*)\nCustomer: (?<customer>.*)[^£]*£(?<total>.*)/d.exec(text)!
          .indices!.groups!;
        const spans = Object.entries({ order, customer, total }).map(([label, [start, end]]) => ({
          start,
          end,
          label,
        }));
        return { id: `example ${id}`, text, spans };
      }),
    ),
  });
  await folder.output(["learn", fixture("notes.jsonl"), "--examples", "tagged.jsonl", "-o", "model.json"]);
  const inputs = [
    ...["text", "windows", "wide", "packed", "html", "mail"],
    ...["mbox", "csv", "tsv", "json", "jsonl.gz"].map((ending) => `notes.${ending}`),
    ...["pdf", "docx", "notes.xlsx", "notes.parquet"].map(fixture),
  ];
  const [header, ...rows] = csvRows(await folder.output(["extract", ...inputs, "--model", "model.json", "--no-check"]));
  const table = NOTES.map(({ text }) => [/no: (.*)/, /Customer: (.*)/, /£(.*)/].map((field) => field.exec(text)![1]));
  expect(header).toEqual(["id", "order", "customer", "total"]);
  expect(rows.map((row) => row.slice(1))).toEqual(inputs.flatMap(() => table));
});

test.each(["pdf", "docx"])("the text of a %s file is the text that was typed", async (name) => {
  expect(readdirSync(fixture(name))).toHaveLength(20);
  expect((await readAllDocuments([fixture(name)])).map(({ text }) => text)).toEqual(NOTES.map(({ text }) => text));
});

describe("PDF and Word", () => {
  test("a PDF keeps its columns apart, its table's rows whole and the gaps between their cells", async () => {
    const [{ text, pages }] = await readAllDocuments([fixture("layout.pdf")]);
    expect(text.replaceAll("\n", " ")).toContain(
      "old stone steps, and the ferry will leave from the fish dock until the work is done. The harbour master",
    );
    expect(text).toMatch(/\nBrass hinge {2,}2 {2,}4\.50\nOak peg {2,}0\.80\n/);
    expect(text.slice(pages![1])).toMatch(/^Tarnwick Harbour & Docks\nPrices/);
  });

  test("a PDF drawn out of order gives its lines and its form's values, in any script", async () => {
    const pdf = `%PDF-1.4
1 0 obj <</Type/Catalog/Pages 2 0 R>> endobj
2 0 obj <</Type/Pages/Kids[3 0 R]/Count 1>> endobj
3 0 obj <</Type/Page/Parent 2 0 R/MediaBox[0 0 200 200]/Contents 4 0 R
/Annots[<</Subtype/Widget/FT/Tx/T(who)/V(Ila Brenn)/Rect[60 116 190 130]>>]/Resources<</Font<<
/A<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>
/B<</Type/Font/Subtype/Type0/BaseFont/Song/Encoding/UniGB-UCS2-H/DescendantFonts[<</Type/Font/Subtype/CIDFontType0
/BaseFont/Song/FontDescriptor<</FontName/Song/Flags 4>>/CIDSystemInfo<</Registry(Adobe)/Ordering(GB1)>>>>]>>>>>>>> endobj
4 0 obj <<>> stream
BT /A 9 Tf 10 120 Td (Name:) Tj 80 -30 Td (K-204) Tj -80 0 Td (No:) Tj 0 -20 Td /B 9 Tf <6E2F> Tj ET
endstream endobj
trailer <</Root 1 0 R>>`;
    expect(await documentsOf({ "a.pdf": pdf })).toMatchObject([
      {
        text: expect.stringMatching(/^Name: +Ila Brenn\n+No: +K-204\n+港\n$/),
      },
    ]);
  });

  test("a Word file keeps its page header, tabs and empty cells", async () => {
    const [{ text }] = await readAllDocuments([fixture("layout.docx")]);
    expect(text).toMatch(/^Tarnwick Harbour & Docks\n/);
    expect(text).toContain("Brass hinge\t2\t4.50\nOak peg\t\t0.80\nBerth:\tTeal 4\n");
  });

  test("values carry their page, also when a PDF is split", async () => {
    const folder = workspace({ "n.pdf": fixtureBytes("layout.pdf"), rules: "always invoice: no: [K - <num>]" });
    const [, row] = csvRows(await folder.output("extract n.pdf --rules rules --rows values"));
    expect([row[2], ...row.slice(-2)]).toEqual(["K-311", "2", "127.5 142.4 162.6 154.4"]);
    const lines = fromJsonLines(await folder.output("extract n.pdf --rules rules --split pages --to jsonl"));
    expect(lines).toMatchObject([
      { id: "n.pdf#page=1", spans: [] },
      {
        id: "n.pdf#page=2",
        spans: [{ text: "K-311", page: 2, box: { left: 127.5, top: 142.4, right: 162.6, bottom: 154.4 } }],
      },
    ]);
  });

  test("scans and damaged PDFs are reported, keep their rows, and stop nothing", async () => {
    const folder = workspace({
      ...Object.fromEntries(["a", "b", "c"].map((name) => [`in/${name}.pdf`, fixtureBytes(`scans/${name}.pdf`)])),
      "in/d.pdf": fixtureBytes("scans/a.pdf").subarray(0, 100),
      "in/e.txt": "No invoice today.",
      rules: "always invoice: no: [K - <num>]",
    });
    const env = { GLEANERY_CACHE: folder.path("cache"), GLEANERY_OCR_CACHE_MB: "1" };
    const piped = await folder.run("extract in --rules rules --no-check", { env });
    const saved = await folder.run("extract in --rules rules -o out.csv --no-check", { env });
    expect([piped.code, saved.code]).toEqual([3, 3]);
    expect(folder.read("out.csv")).toBe(`\ufeff${piped.stdout}`);
    expect(csvRows(piped.stdout)).toEqual([
      ["id", "invoice", "problem"],
      ["in/a.pdf", "K-204", ""],
      ["in/b.pdf", "", expect.stringMatching(/OCR found no legible text\./)],
      ["in/c.pdf", "K-204", expect.stringMatching(/no legible text on page 2/)],
      ["in/d.pdf", "", expect.stringMatching(/can't be read as a PDF/)],
      ["in/e.txt", "", ""],
    ]);
    expect(piped.stderr).toMatch(/b\.pdf.*OCR.*c\.pdf.*page 2.*d\.pdf.*nothing found in 1/s);
  });
});

describe("mail and HTML", () => {
  const attachment = (name: string, bytes: Buffer) =>
    `--b\nContent-Type: application/octet-stream\nContent-Disposition: attachment; filename="${name}"\nContent-Transfer-Encoding: base64\n\n${bytes.toString("base64")}\n`;

  test("a mail has its main headers, its body and the attachments that hold text", async () => {
    const [{ text, problem }] = await documentsOf({
      "a.EML": crlf(
        `Received: by somewhere\nFrom: =?utf-8?q?Zo=C3=AB?= <zoe@example.org>\nSubject: Your order\nDate: Mon, 2 Mar 2026 10:00:00 +0900\nContent-Type: multipart/mixed; boundary=b\n\n--b\nContent-Type: text/html; charset=utf-8\n\n<h1>Thanks</h1><p>See <a href="https://example.org">the bill</a>.</p>\n` +
          `${attachment("bill.pdf", fixtureBytes("scans/a.pdf"))}${attachment("scan.pdf", fixtureBytes("scans/b.pdf"))}${attachment("logo.png", Buffer.alloc(9))}--b--\n`,
      ),
    });
    expect(text).toBe(
      "From: Zoë <zoe@example.org>\nDate: Mon, 2 Mar 2026 10:00:00 +0900\nSubject: Your order\n\nThanks\n\nSee the bill.\n\nAttachment: bill.pdf\nInvoice no: K-204\n",
    );
    expect(problem).toMatch(/^Attachment scan\.pdf: .*OCR/);
  });

  test("a mailbox's messages are named for their lines", async () => {
    const documents = await documentsOf({
      "a.mbox": "From a\nSubject: One\n\n>From here\n\nFrom b\nSubject: Two\n\nHello\n",
    });
    expect(documents).toEqual([
      { id: "a.mbox:1", text: "Subject: One\n\nFrom here\n" },
      { id: "a.mbox:6", text: "Subject: Two\n\nHello\n" },
    ]);
  });

  test("a page is read in the character set that it declares, with a line for each row of a table", async () => {
    const html =
      '<meta charset="windows-1251"><script>x</script><table><tr><th>\xc4\xe0<td><p>2</p><tr><td>b<td>3</table>';
    expect((await documentsOf({ "a.htm": Buffer.from(html, "latin1") }))[0].text).toBe("Да\t2\nb\t3\n");
  });
});

describe("records", () => {
  const clean = [
    { id: "a", text: "Room: Teal 4, upstairs" },
    { id: "b", text: "Café; £5" },
  ];

  test.each([
    [
      "semicolons, a title and empty rows",
      'Rooms for March\n\n ID ;Text;\na;Room: Teal 4, upstairs;\n;;\nb;"Café; £5";\n',
    ],
    ["a Markdown fence around it", '```csv\nid,text\na,"Room: Teal 4, upstairs"\nb,Café; £5\n```\n'],
    ["a stated separator", "sep=|\r\nid|text\r\na|Room: Teal 4, upstairs\r\nb|Café; £5"],
    [
      "Windows-1252 and the line ends of old Macs",
      Buffer.from('id,body\ra,"Room: Teal 4, upstairs"\rb,Café; £5\r', "latin1"),
    ],
  ])("a CSV with %s reads as a clean one", async (_, content) => {
    expect(await documentsOf({ "a.csv": content })).toMatchObject(clean);
  });

  test("a workbook's cover sheet is passed over, and a choice among its tables is asked for", async () => {
    const cover = { name: "About", columns: ["Rooms for March"], rows: [["Made by the office"]] };
    const table = (name: string) => ({ name, columns: ["id", "text"], rows: [["a", name]] });
    const [one, two] = [await workbookBytes([cover, table("May")]), await workbookBytes([table("May"), table("June")])];
    expect(await documentsOf({ "a.xlsx": one })).toEqual([
      { id: "a", text: "May", warning: expect.stringContaining("About") },
    ]);
    expect((await documentsOf({ "a.xlsx": two }))[0].problem).toMatch(/sheet.* one of "May", "June"/);
    expect(await documentsOf({ "a.xlsx": two }, { sheet: "june" })).toEqual([{ id: "a", text: "June" }]);
  });

  test("a record without an id is named for its file and line, and a bad one stops no other", async () => {
    const documents = await documentsOf({
      "a.csv": 'text,n\n"one\ntwo",1\nthree,2,surplus\nfour,3\n',
      "b.jsonl": '{"text":"one"}\n\n{"text":\n{"id":12345678901234567891,"text":"four"}\n{"id":"e"}\n',
    });
    expect(documents.map(({ id, text, problem }) => [id, problem?.slice(0, 22) ?? text])).toEqual([
      ["a.csv:2", "one\ntwo"],
      ["a.csv:4", "This row has 3 cells, "],
      ["a.csv:5", "four"],
      ["b.jsonl:1", "one"],
      ["b.jsonl:3", "This is not valid JSON"],
      ["12345678901234567891", "four"],
      ["e", "Line 5: The record has"],
    ]);
  });

  test("the text column is asked for where it is not obvious, and other columns can be kept", async () => {
    const folder = workspace({
      "a.csv": "ref,question,answer\n007,Which room is free?,It is Room: Teal 4\n",
      "b.csv": "ref,remark\n7,We have moved to Room: Plum 9 for good\n",
      rules: "always room: Room: [<caps> <num>]",
    });
    const asked = await folder.run("extract a.csv --rules rules");
    expect(asked).toMatchObject({
      code: 1,
      stdout: "",
      stderr: expect.stringMatching(/"question", "answer".*--text-column/),
    });
    expect(await folder.output("extract a.csv --rules rules --text-column Answer --keep-columns all")).toBe(
      "id,room,check,ref,question\na.csv:2,Teal 4,,007,Which room is free?\n",
    );
    expect(await folder.output("extract b.csv --rules rules --id-column ref")).toBe("id,room,check\n7,Plum 9,\n");
    expect((await folder.run("extract b.csv --rules rules --keep-columns nope")).stderr).toMatch(
      /no column "nope".*"ref"/,
    );
  });

  test.each([
    [{ lines: true }, "a\r\n\r\n  b\r\nc", ["1 a", "3   b", "4 c"]],
    [{ split: "blank" }, "\na\nb\n \n\nc\n", ["2 a\nb", "6 c"]],
    [{ split: "blank" }, "a\r\nb\r\n\r\nc\r\n", ["1 a\r\nb", "4 c"]],
    [{ split: "pages" }, "a\n\fb\n\nc\f", ["1 a", "2 b\n\nc"]],
    [{ split: "*.*" }, "*.*\na *.*\n*.* \n\nb\n*.*", ["2 a *.*", "5 b"]],
  ])("%j cuts %j into its records", async (options, text, expected) => {
    const documents = await documentsOf({ f: text }, options);
    expect(documents.map((document) => `${document.id.slice(2)} ${document.text}`)).toEqual(expected);
  });

  test("records that straddle blocks are whole, and rightly numbered", async () => {
    const texts = Array.from({ length: 9000 }, (_, n) => `Note ${n} "é"\n${"x".repeat(n % 90)}.`);
    const files = { "a.csv": Papa.unparse(texts.map((text) => ({ text, n: 1 }))), "b.txt": utf16(texts.join("\n\n")) };
    expect(await documentsOf(files, { split: "blank" })).toEqual([
      ...texts.map((text, n) => ({ id: `a.csv:${2 + 2 * n}`, text })),
      ...texts.map((text, n) => ({ id: `b.txt:${1 + 3 * n}`, text })),
    ]);
  });

  test("blocks are cut at the same places however the bytes arrive", async () => {
    const bytes = Buffer.from("é line of text\r\n".repeat(60_000));
    const lengths = async (step: number) => {
      async function* chunks() {
        for (let at = 0; at < bytes.length; at += step) yield bytes.subarray(at, at + step);
      }
      const all = [];
      for await (const { text, line } of readBlocks(chunks(), "f")) all.push([text.length, line]);
      return all;
    };
    expect((await lengths(4099)).length).toBeGreaterThan(2);
    expect(await lengths(4099)).toEqual(await lengths(bytes.length));
  });

  test("CSV parsed a line at a time gives the rows that were written", async () => {
    const cell = fc.string({ unit: fc.constantFrom("a", '"', ",", "\n", " ") });
    await fc.assert(
      fc.asyncProperty(fc.array(fc.tuple(cell, cell), { minLength: 1 }), async (rows) => {
        const blocks = Papa.unparse(rows)
          .split(/(?<=\n)/)
          .map((text) => ({ text, line: 1 }));
        const read = [];
        for await (const part of parseDelimited(blocks, "f", ",", true)) read.push(...part.map(({ cells }) => cells));
        expect(read.filter((cells) => cells.length > 1)).toEqual(rows);
      }),
      fuzzing(),
    );
  });
});

describe("inputs", () => {
  const rules = "always room: Room: [<caps> <num>]";

  test("a file's id is its path as given, through folders and globs, and each file is read once", async () => {
    const folder = workspace({ "d/b.txt": "", "d/in/a.log": "", "e/[x].txt": "", "e/y.md": "", rules });
    const rows = csvRows(
      await folder.output("extract ./d/ e/[x].txt e/*.md d/b.txt - --rules rules", { input: "Room: Teal 4" }),
    );
    expect(rows.map(([id]) => id)).toEqual(["id", "./d/b.txt", "./d/in/a.log", "e/[x].txt", "e/y.md", "-"]);
    expect(await folder.run("extract nowhere --rules rules")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/nowhere: There is no such/),
    });
  });

  test("standard input is JSON Lines if it looks so, and may be gzip", async () => {
    const input = gzipSync(toJsonLines([{ id: "a", text: "Room: Teal 4" }]));
    expect(await workspace({ rules }).output("extract - --rules rules --no-check", { input })).toBe(
      "id,room\na,Teal 4\n",
    );
  });

  test("hidden files, lock files and our own outputs are no documents", async () => {
    const folder = workspace({
      "d/a.txt": "Room: Teal 4",
      "d/r.jsonl": '{"id":"r","text":""}',
      "d/.DS_Store": "x",
      "d/~$a.docx": "x",
      "d/.git/b": "x",
      "t.txt": "Room: <room>Plum 9</room>",
    });
    await folder.output("learn d --examples t.txt -o d/model.json");
    for (const name of ["out.csv", "out.jsonl", "out.xlsx", "out.csv"])
      await folder.output(`extract d --model d/model.json -o d/${name}`);
    expect(await folder.output("extract d --examples t.txt --no-check")).toBe("id,room\nd/a.txt,Teal 4\nr,\n");
  });

  test("a person's own records are never taken for our output", async () => {
    const files = {
      "a.jsonl": toJsonLines([{ id: "a", topic: "sport", text: "Won" }]),
      "b.jsonl": toJsonLines([{ id: "b", spans: [], text: "Lost" }]),
      "c.csv": "id,title,remark\nc,Hi,We have moved to the far end of the hall\n",
      "d.csv": "\ufeffid,remark\nd,Moved\n",
      "e.csv": "file,text\nd.csv,About it\n",
    };
    expect((await documentsOf(files)).map(({ id }) => id)).toEqual(["a", "b", "c", "d", "e.csv:2"]);
  });

  test("another encoding is read when it is named, and a picture is not taken for text", async () => {
    expect((await documentsOf({ a: Buffer.from([0x93, 0xfa, 0x96, 0x7b]) }, { encoding: "shift_jis" }))[0].text).toBe(
      "日本",
    );
    await expect(documentsOf({ a: "" }, { encoding: "latin99" })).rejects.toThrow(/no encoding called "latin99"/);
    expect((await documentsOf({ "a.bmp": Buffer.alloc(20) }))[0].problem).toMatch(/not plain text.*as JPEG/);
  });

  test("CoNLL-U documents come with their parses, and a fault in one names its line", async () => {
    const word = "1\tHi\thi\tINTJ\t_\t_\t0\troot\t_\t_\n\n";
    const documents = await documentsOf({ "a.conllu": `# newdoc id = x\n${word}# newdoc\n1\tHi\n\n# newdoc\n${word}` });
    expect(documents).toMatchObject([
      { id: "x", parse: {} },
      { problem: expect.stringMatching(/^Line 5:/) },
      { id: "a.conllu:8" },
    ]);
  });
});
