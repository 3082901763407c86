import { existsSync, readdirSync } from "node:fs";
import fc from "fast-check";
import Papa from "papaparse";
import { describe, expect, test } from "vitest";
import { parseRules } from "../../src/fields/rules/rules-file.js";
import { extractFiles } from "../../src/run/extract-files.js";
import { option, withFlags } from "../../src/text/input-error.js";
import { toJsonLines, workspace } from "../support/workspace.js";
import { documentsOf, examplesOf, tagged } from "./support.js";

const rules = "always fee: [<num>]";
const [A, B, C] = ["The mooring costs 12 a night", "A berth at the quay is 30 now", "They asked 8 for the slipway"];

describe("tables of documents", () => {
  test.each([
    ["a cell that is a column's name", `via,remark\npost,${A}\nfile,${B}\nmessage,${C}`, undefined],
    ["the same after an empty row", `via,remark\npost,${A}\n\nfile,${B}\nmessage,${C}`, undefined],
    ["the same in one column", `remark\n${A}\n${B}\n${C}`, undefined],
    ["an index without a name", `,remark\n0,${A}\n1,${B}\n2,${C}`, undefined],
    ["a title", `Harbour fees\nvia,remark\npost,${A}\nfile,${B}\npost,${C}`, /starts in row 2.*"Harbour fees"/],
    ["a note as wide as the table", `Exported,today\n\nno,body\n1,${A}\n2,${B}\n3,${C}`, /starts in row 3/],
    ["no header", `${A}\n${B}\n${C}`, /no header/],
    ["no header, and two columns", `7,${A}\n8,${B}\n9,${C}`, /no header/],
    ["a question for a header", `What did you pay there?\n${A}\n${B}\n${C}`, /taken as the header/],
  ])("every row is read, with %s", async (_, csv, warning) => {
    const documents = await documentsOf({ "a.csv": csv });
    expect(documents.map(({ text }) => text)).toEqual([A, B, C]);
    expect(documents[0].warning).toEqual(warning && expect.stringMatching(warning));
  });

  test("one column needs no quotation marks around its commas", async () => {
    const texts = ["Oak costs 4,50", "Ash, if dry, costs 6", "Elm; none left"];
    expect((await documentsOf({ "a.csv": `Text\n${texts.join("\n")}` })).map(({ text }) => text)).toEqual(texts);
  });

  test("a column's letter says that there is no header", async () => {
    const documents = await documentsOf({ "a.csv": "x,Ila\ny,Oro" }, { textColumn: "column B" });
    expect(documents.map(({ text }) => text)).toEqual(["Ila", "Oro"]);
  });

  test("TSV that quotes nothing keeps its quotation marks and its rows", async () => {
    const texts = ['"Calm" water', '"Never closed', "plain", 'a 12"', '"', 'say "when"', "last"];
    const documents = await documentsOf({
      "a.tsv": `id\ttext\n${texts.map((text, id) => `${id}\t${text}\n`).join("")}`,
    });
    expect(documents.map(({ text }) => text)).toEqual(texts);
  });

  test("a stray quotation mark in CSV costs no other row", async () => {
    const documents = await documentsOf({ "a.csv": 'id,text\n1,"Calm" water\n2,"open\n3,"a, b"\n4,last\n' });
    expect(documents.map(({ text }) => text)).toEqual(['"Calm" water', "", "a, b", "last"]);
    expect(documents[1].problem).toMatch(/quotation mark/);
  });

  test("well-quoted CSV gives back its cells", async () => {
    const cell = fc.string({ unit: fc.constantFrom('"', ",", "\n", "\t", ";", "a", " ") }).map((text) => `x${text}`);
    const property = fc.asyncProperty(fc.array(cell, { minLength: 1 }), async (texts) => {
      const csv = Papa.unparse([["id", "text"], ...texts.map((text, id) => [id, text])]);
      expect((await documentsOf({ "a.csv": csv })).map(({ text }) => text)).toEqual(texts);
    });
    await fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

test("a stray byte spoils no line but its own", async () => {
  const log = Buffer.concat([Buffer.from("Søren\r\n"), Buffer.from("Zoë\r\n", "latin1"), Buffer.from("港")]);
  expect((await documentsOf({ "a.log": log }))[0].text).toBe("Søren\r\nZoë\r\n港");
});

test.each(["jsonl", "json"])("long numbers in .%s keep their digits", async (ending) => {
  const record = '{"no":90071992547409931,"text":"a: 12345678901234567","sum":0.12345678901234567891,"n":1.5}';
  const files = { [`a.${ending}`]: ending === "json" ? `[${record}]` : record };
  expect(await documentsOf(files, { idColumn: "no", keepColumns: ["all"] })).toEqual([
    {
      id: "90071992547409931",
      text: "a: 12345678901234567",
      columns: [
        ["sum", "0.12345678901234567891"],
        ["n", "1.5"],
      ],
    },
  ]);
});

test("JSON and JSON Lines may stand in a Markdown fence", async () => {
  const fenced = (json: string) => `\`\`\`json\n${json}\n\`\`\`\n`;
  const files = {
    "a.json": fenced(JSON.stringify([{ text: A }], null, 1)),
    "b.jsonl": fenced(toJsonLines([{ text: B }, { text: C }])),
  };
  expect((await documentsOf(files)).map(({ text }) => text)).toEqual([A, B, C]);
});

test("a record that holds a list is not taken for its wrapper", async () => {
  const files = { "a.json": JSON.stringify({ body: A, replies: [{ body: B }] }, null, 1) };
  expect((await documentsOf(files)).map(({ text }) => text)).toEqual([A]);
});

describe("outputs", () => {
  test("a table of the user's is read and never replaced, whatever it looks like", async () => {
    const table = "\ufeffid,topic,text\n1,fees,Pay 12\n";
    const folder = workspace({ "d/fees.csv": table, "d/a.txt": "Pay 30", rules });
    expect(await folder.output("extract d --rules rules --to csv")).toMatch(/d\/a.txt,30.*\n1,12/);
    const { code, stderr } = await folder.run("extract d --rules rules -o d/fees.csv");
    expect([code, folder.read("d/fees.csv")]).toEqual([1, table]);
    expect(stderr).toContain("Give -o another name");
  });

  test("our output among the documents is replaced until the user changes it, and elsewhere leaves nothing", async () => {
    const folder = workspace({ "d/a.txt": "Pay 30" });
    const run = (name: string, input = "d") =>
      extractFiles([folder.path(input)], undefined, { rules: parseRules(rules), output: folder.path(name) });
    await run("d/out.csv", "d/*");
    expect(await run("d/out.csv")).toMatchObject({ documents: 1 });
    expect(await run("out.csv", "d/*")).toMatchObject({ documents: 1 });
    expect(readdirSync(folder.folder).sort()).toEqual(["d", "out.csv"]);
    folder.write({ "d/out.csv": folder.read("d/out.csv").replace("30", "31") });
    await expect(run("d/out.csv")).rejects.toMatchObject({ code: "output-is-input" });
  });

  test("a second run with one output is refused, unless the first was killed", async () => {
    const folder = workspace({ "a.txt": "Pay 30", rules });
    const first = folder.start("extract - --rules rules -o out.csv");
    await expect.poll(() => existsSync(folder.path("out.csv.partial")), { timeout: 30_000 }).toBe(true);
    const second = () =>
      extractFiles([folder.path("a.txt")], undefined, { rules: parseRules(rules), output: folder.path("out.csv") });
    await expect(second()).rejects.toMatchObject({ code: "output-in-use" });
    first.child.kill("SIGKILL");
    await first.ended;
    await second();
    expect(readdirSync(folder.folder).sort()).toEqual(["a.txt", "out.csv", "rules"]);
  });

  test("rows of two files that share an id get a warning", async () => {
    const records = (from: number) =>
      toJsonLines(Array.from({ length: 5000 }, (_, at) => ({ id: from + at, text: "" })));
    const folder = workspace({ "d/a.jsonl": records(0), "d/b.jsonl": records(4999) });
    const warnings: string[] = [];
    const options = { rules: parseRules(rules), output: folder.path("out.csv") };
    await extractFiles([folder.path("d")], undefined, { ...options, onWarning: (message) => warnings.push(message) });
    expect(warnings).toEqual([expect.stringMatching(/again in 1 document, first "4999"/)]);
  });

  test("a spreadsheet of examples that lies among its documents is none of them", async () => {
    const folder = workspace({
      "d/a.txt": "Pay 30 now",
      "d/b.txt": "Pay 12 now",
      "d/rows.csv": "file,fee\na.txt,30\n",
    });
    expect((await folder.output("extract d -e d/rows.csv")).match(/^d\/[^,]*/gm)).toEqual(["d/a.txt", "d/b.txt"]);
  });
});

describe("imports", () => {
  const text = "Hob paid Ness";
  const hob = { start: 0, end: 3, text: "Hob", labels: ["who"] };
  const ness = { start: 9, end: 13, text: "Ness", labels: ["who"] };
  const result = (...values: object[]) => values.map((value) => ({ type: "labels", value }));

  test.each([
    ["JSON-MIN", [9, 4].map((id) => ({ id: 1, text, annotation_id: id, label: [id === 9 ? ness : hob] }))],
    [
      "JSON",
      [
        {
          id: 1,
          data: { text },
          annotations: [
            { id: 9, result: result(ness) },
            { id: 4, result: result(hob) },
          ],
        },
      ],
    ],
  ])("the newest annotation counts in Label Studio's %s", async (_, tasks) => {
    expect((await examplesOf({ "a.json": JSON.stringify(tasks) })).documents.map(tagged)).toEqual([["who=Ness"]]);
  });

  const bare = { ...ness, labels: undefined };
  test.each([
    ["JSON-MIN", { id: 1, text, annotation_id: 1, label: [hob, bare] }],
    ["JSON", { id: 1, data: { text }, annotations: [{ result: result(hob, bare) }] }],
  ])("a region without a label in %s is reported, and is not taken for no value", async (_, task) => {
    const { documents, warnings } = await examplesOf({ "a.json": JSON.stringify([task]) });
    expect([tagged(documents[0]), documents[0].partial]).toEqual([["who=Hob"], true]);
    expect(warnings).toEqual([expect.stringMatching(/"Ness" is skipped: it has no label/)]);
  });

  test.each([
    ["<berth fee>8</berth fee>", "<berth_fee> and </berth_fee>"],
    ["<Fee>8</fee>", "<Fee> and </Fee>"],
    ["< fee >8</ fee >", "<fee> and </fee>"],
    ["<2nd>8</2nd>", "<_2nd> and </_2nd>"],
    ["<who>Ness</who > <who>Ila</who>", "<who> and </who>"],
  ])("%s is refused with the right spelling", async (written, fix) => {
    await expect(examplesOf({ "a.txt": `<who>Hob</who>\n${written}` })).rejects.toThrow(
      new RegExp(`a.txt:2: .*${fix}`),
    );
  });
});

test("a message names the library's option, and the command's flag", async () => {
  const folder = workspace({ "d/a.csv": "x,y\nab,cd\n", rules });
  expect((await documentsOf({ "a.csv": "x,y\nab,cd\n" }))[0].problem).toContain("with `options.textColumn`.");
  const { stdout, stderr } = await folder.run("extract d --rules rules");
  for (const said of [stdout, stderr]) expect(said).toContain("with --text-column.");
  const named = [option("output"), option("split", "pages"), option("curve", false), option("sheet", 'a "b"')];
  expect(withFlags(named.join(" "))).toBe('-o --split pages --no-curve --sheet "a \\"b\\""');
});

test.each([
  ["", /^z.eml,[^,]*30,"?#UNREAD .*a\.bin/],
  [" --no-check", /^z.eml,"?[^,]*30 \| #UNREAD .*a\.bin/],
])("a mail that is read in part, after a pipe has had its header, is marked%s", async (flag, row) => {
  const parts = [
    "\nPay 30",
    "Content-Type: application/octet-stream; name=a.bin\nContent-Transfer-Encoding: base64\n\nAAAAAAAA",
  ];
  const folder = workspace({
    "a.jsonl": toJsonLines(Array.from({ length: 3000 }, (_, id) => ({ id: "x".repeat(200) + id, text: "" }))),
    "z.eml": `Subject: Fee\nContent-Type: multipart/mixed; boundary=b\n\n${parts.map((part) => `--b\n${part}\n`).join("")}--b--\n`,
    rules,
  });
  expect((await folder.run(`extract a.jsonl z.eml --rules rules${flag}`)).stdout.split("\n").at(-2)).toMatch(row);
});
