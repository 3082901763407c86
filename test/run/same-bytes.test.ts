// However the work is shared out or interrupted, a ledger's table of PDFs and a scan is the same, with its items and checks.

import { afterAll, beforeAll, expect, test } from "vitest";
import { packageFile } from "../../src/package-file.js";
import { extractFiles } from "../../src/run/extract-files.js";
import { loadModel } from "../../src/run/model-files.js";
import { sampleDocuments } from "../../src/run/sample.js";
import { placementOf } from "../../src/text/boxes.js";
import { realEncoder } from "../support/encoder.js";
import { RedisServer } from "../support/redis.js";
import { toJsonLines, Workspace } from "../support/workspace.js";

const encoder = await realEncoder();
const PDFS = packageFile("examples/invoices/pdf");
const folder = new Workspace();
const env = { GLEANERY_OCR_CACHE_MB: "10", GLEANERY_CACHE: folder.path("cache") };
const extract = (options: string) =>
  folder.output(["extract", PDFS, "--rows", "records", ...options.split(" ")], { env });
const LEARNING = `--examples ${packageFile("examples/invoices/ledger.csv")}`;
let server: RedisServer;
let expected: string;

beforeAll(async () => {
  Object.assign(process.env, env);
  server = await RedisServer.start();
  // The worker has a cache of its own, so that it really reads the scan.
  const worker = folder.start(`worker --queue ${server.address} --jobs 1`, {
    env: { GLEANERY_CACHE: folder.path("worker") },
  });
  await folder.output(["learn", PDFS, ...LEARNING.split(" "), "--jobs", "1", "-o", "model.json"], { env });
  await extract("--model model.json --jobs 1 -o expected.csv");
  expected = folder.read("expected.csv");
  await worker.printed(/Working for/);
});
afterAll(() => Promise.all([folder.remove(), server.stop()]));

test("the table has the scan's items, and a column of checks", () => {
  expect(expected).toMatch(/^.*,check\b/);
  expect(expected.match(/11-scan\.pdf,/g)!.length).toBeGreaterThan(1);
});

test("learning and extracting through the queue gives the same bytes", async () => {
  await extract(`${LEARNING} --queue ${server.address} -o queued.csv`);
  expect(folder.read("queued.csv")).toBe(expected);
});

test("appending on threads gives the same bytes", async () => {
  await extract("--model model.json --jobs 2 --append -o appended.csv");
  expect(folder.read("appended.csv")).toBe(expected);
});

test("a run that is stopped and resumed gives the same bytes", async () => {
  const model = await loadModel(folder.path("model.json"));
  const options = { rows: "records", jobs: 1, output: folder.path("resumed.csv") } as const;
  const stopped = extractFiles([PDFS], model, {
    ...options,
    // A checkpoint is due once a second.
    onProgress: () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1001),
    onCheckpoint: () => {
      throw new Error("Stopped.");
    },
  });
  await expect(stopped).rejects.toThrow("Stopped.");
  let batches = 0;
  await extractFiles([PDFS], model, { ...options, jobs: undefined, resume: true, onProgress: () => batches++ });
  // One batch was left, and the end is told too.
  expect([batches, folder.read("resumed.csv")]).toEqual([2, expected]);
});

test("a sample keeps the boxes of a document, also of one that it cuts short", async () => {
  const { documents } = await sampleDocuments([`${PDFS}/01.pdf`], { maxDocuments: 1, maxCharacters: 800 });
  expect(documents[0].text).toHaveLength(100);
  expect(placementOf(documents[0], { start: 0, end: 100 })).toMatchObject({ page: 1 });
  expect(placementOf(documents[0], { start: 100, end: 500 })).toBeUndefined();
});

test.skipIf(!encoder)(
  "with an encoder, the queue, appending and the service give the same bytes, though each encodes anew",
  async () => {
    const names = ["otter", "chisel", "heron", "mallet", "badger", "trowel", "ferret", "pliers"];
    const texts = names.map((name, at) => ({ id: name, text: `we drew one ${name}${" and more".repeat(at)}` }));
    const spans = (at: number) => [{ start: 12, end: 12 + names[at].length, label: at % 2 ? "tool" : "beast" }];
    folder.write({ "tagged.jsonl": toJsonLines(texts.slice(0, 4).map((text, at) => ({ ...text, spans: spans(at) }))) });
    for (const { id, text } of texts.slice(4)) folder.write({ [`texts/${id}.txt`]: text });
    const run = (call: string, cache: string) =>
      folder.output([...call.split(" "), "--encoder", encoder!], { env: { GLEANERY_CACHE: folder.path(cache) } });
    await run("learn texts -e tagged.jsonl -j 1 -o meaning.json", "first");
    const alone = await run("extract texts -m meaning.json -j 1 --to jsonl", "first");
    expect(alone).toContain('"confidence"');
    expect(await run(`extract texts -m meaning.json --to jsonl --queue ${server.address}`, "first")).toBe(alone);
    await run("extract texts -m meaning.json --append -o meaning.jsonl", "second");
    expect(folder.read("meaning.jsonl")).toBe(alone);

    // The service gives up in the middle of the encoder's work, and lives.
    const call = ["serve", "-m", "meaning.json", "--encoder", encoder!, "-j", "1", "--timeout", "1.5"];
    const [address] = await folder.start(call, { env: { GLEANERY_TOKEN: "t" } }).printed(/http:\S+(?=\n)/);
    const post = (body: string, query: string) =>
      fetch(`${address}/extract?${query}`, { method: "POST", body, headers: { authorization: "Bearer t" } });
    const endless = Array.from({ length: 30_000 }, (_, at) => `we drew ${at} otters and a heron\n`).join("");
    expect((await post(endless, "lines=true")).status).toBe(504);
    expect(alone.split(/(?<=\n)/)).toContain(await (await post(texts[4].text, "name=texts/badger.txt")).text());
  },
);
