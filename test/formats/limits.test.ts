import { readdirSync } from "node:fs";
import { constants, deflateRawSync, deflateSync, gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { decodePdf } from "../../src/formats/pages/pdf.js";
import { workspace } from "../support/workspace.js";
import { drawn, pdfOf, understated, wordOf, workbookOf, zipOf } from "./binary-files.js";
import { csvRows, documentsOf, examplesOf, fixtureBytes } from "./support.js";

const MEGABYTE = 1024 * 1024;
const ROOM = "Room: Teal 4";
const rules = "always room: Room: [<caps> <num>]";
const spaces = (megabytes: number) => " ".repeat(megabytes * MEGABYTE);
const deflated = (content: string | Uint8Array) => deflateSync(content, { level: 1 });
const flatePdf = (content: string, pages = 1) => pdfOf(deflated(content), { filter: "/FlateDecode", pages });
const gzipped = (piece: string, megabytes: number) =>
  Buffer.concat(Array(megabytes).fill(gzipSync(Buffer.alloc(MEGABYTE, piece))));

/** For each file, the room found in it, or else the limit that it is past. */
async function outcomes(files: Record<string, string | Uint8Array>) {
  const { code, stdout } = await workspace({ rules, ...files }).run(
    ["extract", ...Object.keys(files), "--rules", "rules", "--jobs", "1", "--no-check"],
    { env: { NODE_OPTIONS: "--max-old-space-size=512" } },
  );
  expect(code).toBe(3);
  return csvRows(stdout)
    .slice(1)
    .map(([, room, problem]) => room || /[\d,]+ (?:MB|deep|pieces|rows|cells)/.exec(problem)?.[0]);
}

test("what is past a limit is refused under a small heap, and the rest is still written", async () => {
  expect(
    await outcomes({
      "deep.html": "<div>".repeat(100_000),
      "line.jsonl.gz": gzipped("x", 80),
      "long.txt.gz": gzipped("x", 80),
      "long.conllu.gz": gzipped("#\n", 33),
      "packed.pdf.gz": gzipped("x", 300),
      "small.txt": ROOM,
    }),
  ).toEqual(["500 deep", "64 MB", "64 MB", "32 MB", "256 MB", "Teal 4"]);
});

test("a PDF is held to its limits whatever its streams unpack to, and stops no other", async () => {
  const zeros = deflateRawSync(Buffer.alloc(16 * MEGABYTE), { finishFlush: constants.Z_FULL_FLUSH });
  const packed = Buffer.concat([Buffer.from([0x78, 0x9c]), ...Array(40).fill(zeros)]);
  const files = [
    pdfOf(packed, { filter: "/FlateDecode" }),
    flatePdf(Array.from({ length: 101 }, (_, line) => drawn(`${line}abcdefghij`.repeat(900))).join("")),
    flatePdf(drawn(ROOM)),
  ];
  expect(await Promise.allSettled(files.map((bytes) => decodePdf(bytes, "a.pdf", {})))).toMatchObject([
    { reason: { message: expect.stringMatching(/memory.*512 MB/) } },
    { reason: { message: expect.stringMatching(/1,000,000 characters/) } },
    { value: { text: `${ROOM}\n` } },
  ]);
});

test("Word and Excel files are measured by what they unpack to, and not by what they state", async () => {
  const run = `<w:r><w:t>${ROOM}</w:t></w:r>`;
  expect(
    await outcomes({
      "over.docx": understated(wordOf(run + spaces(17))),
      "under.docx": understated(wordOf(run + spaces(15))),
      "over.xlsx": understated(workbookOf({ A1: "text", A2: spaces(101) })),
      "under.xlsx": understated(workbookOf({ A1: "text", A2: ROOM })),
      "long.xlsx": workbookOf({ A1: "text", A1048576: ROOM }),
      "wide.xlsx": workbookOf(
        Object.fromEntries(Array.from({ length: 2000 }, (_, row) => [`${row ? "A" : "XFD"}${row + 1}`, "text"])),
      ),
    }),
  ).toEqual(["16 MB", "Teal 4", "100 MB", "Teal 4", "Teal 4", "20,000,000 cells"]);
});

test.each([
  ["a.zip", () => understated(zipOf({ "a.jsonl": spaces(33), "b.jsonl": spaces(33) })), /64 MB/],
  ["a.csv", () => `text,room\n${`${spaces(1)},a\n`.repeat(65)}`, /64 MB/],
  ["a.jsonl", () => '{"text":"a","spans":[]}\n'.repeat(200_001), /200,000 examples/],
  ["a.conll", () => "a B-x\n\n".repeat(200_001), /200,000 examples/],
])("examples past a limit are refused in %s", async (name, content, limit) => {
  await expect(examplesOf({ [name]: content() })).rejects.toThrow(limit);
});

test("a Parquet page that states more than the limit is refused unopened", async () => {
  const bytes = fixtureBytes("notes.parquet");
  // The first page's header has its type, then its unpacked size as a varint. This one says 512 MB.
  const rest = bytes.findIndex((byte, at) => at >= 7 && byte < 0x80) + 1;
  const stated = Buffer.concat([
    bytes.subarray(0, 7),
    Buffer.from([0x80, 0x80, 0x80, 0x80, 0x04]),
    bytes.subarray(rest),
  ]);
  expect((await documentsOf({ "a.parquet": stated }))[0].problem).toMatch(/a page in it.*128 MB/);
});

test("a file that stops being readable says that its rest is missing", async () => {
  const documents = await documentsOf({
    "a.jsonl.gz": Buffer.concat([gzipped(`{"text":"${"a".repeat(1012)}"}\n`, 1), gzipped("x", 65)]),
  });
  expect(documents.at(-1)!.problem).toMatch(/^The rest of the file was not read\..*64 MB/);
  expect(documents[0].text).toHaveLength(1012);
});

test("a workbook of too many cells leaves nothing to resume", async () => {
  const folder = workspace({ rules, "d/a.log": `${ROOM}\n`.repeat(500_001) });
  const { code, stderr } = await folder.run("extract d --lines --rules rules --jobs 1 -o d/out.xlsx");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^error: .*1,000,000 cells[^\n]*\n$/)]);
  expect(readdirSync(folder.path("d"))).toEqual(["a.log"]);
});

test("explain finds one document among more than its memory could hold", async () => {
  const others = Array(150).fill(gzipSync(`{"text":"${"a".repeat(1000)}"}\n`.repeat(1000)));
  const folder = workspace({
    rules,
    "a.jsonl.gz": Buffer.concat([...others, gzipSync(`{"id":"b","text":"${ROOM}"}`)]),
  });
  const env = { NODE_OPTIONS: "--max-old-space-size=96" };
  expect(await folder.output("explain a.jsonl.gz --rules rules --id b", { env })).toContain("Teal 4");
});
