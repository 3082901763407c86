import { once } from "node:events";
import { appendFileSync, readdirSync } from "node:fs";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { REFERENCE_FILES, references } from "../support/references.js";
import { fromJsonLines, type Running, type Workspace, workspace } from "../support/workspace.js";

const PADDING = " and so on".repeat(50);

test("the output is the same for any number of threads, and in one go or two steps", async () => {
  const w = workspace({ ...REFERENCE_FILES, "docs.jsonl": references(30_000) });
  const learned = await w.run("learn docs.jsonl --examples tagged -o model.json --jobs 2");
  expect(learned.stderr).toContain("a sample of 20,000 texts (seed 0) of the 30,000 documents");
  const expected = await w.output("extract docs.jsonl --model model.json --rows values --jobs 1");
  expect(expected).toContain("QX-29999");
  expect(await w.output("extract docs.jsonl --model model.json --rows values --jobs 3")).toBe(expected);
  expect(await w.output("extract docs.jsonl --examples tagged --rows values")).toBe(expected);
});

test("a pipe too large for memory is learned from and then extracted in full", async () => {
  const input = references(600, 0, ` ${"-".repeat(20)}${" ".repeat(20_000)}`);
  const rows = fromJsonLines(await workspace(REFERENCE_FILES).output("extract - -e tagged --to jsonl", { input }));
  expect(rows.map(({ id }) => id)).toEqual(fromJsonLines(input).map(({ id }) => id));
  expect(rows.at(-1).spans[0].text).toBe("QX-599");
});

test.each([
  ["line ends", "\n"],
  ["spaces", " "],
])("a document of 5 MB with %s is read to its end", async (_, gap) => {
  const text = `Ref: QX-1001${gap}${`Nothing to report today.${gap}`.repeat(200_000)}Ref: QX-9009${gap}`;
  const w = workspace({ ...REFERENCE_FILES, "long.txt": text });
  const [{ spans }] = fromJsonLines(await w.output("extract long.txt --examples tagged --to jsonl"));
  expect(spans).toMatchObject([
    { start: 5, end: 12, text: "QX-1001" },
    { start: 5000018, end: 5000025, text: "QX-9009" },
  ]);
});

test("learning from huge documents takes only their openings", async () => {
  const w = workspace(REFERENCE_FILES);
  for (let n = 0; n < 12; n++) w.write({ [`huge/${n}.txt`]: `Ref: QX-${n}${" ".repeat(20e6)}end` });
  const env = { NODE_OPTIONS: "--max-old-space-size=160" };
  expect(await w.run("learn huge -e tagged -o model.json --jobs 1", { env })).toMatchObject({ code: 0 });
});

/** Makes the command print its live memory, after collecting garbage, twice a second. */
const MEMORY_PROBE = `setInterval(() => {
  gc();
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  console.error("memory", heapUsed + arrayBuffers);
}, 500).unref();`;

async function liveMemory(running: Running) {
  running.stderr = "";
  return Number((await running.printed(/memory \d+\n.*memory (\d+)\n/s))[1]);
}

test("half a million documents with new words are written as they come, in flat memory", async () => {
  const w = workspace({ ...REFERENCE_FILES, "probe.cjs": MEMORY_PROBE });
  await w.output("learn --examples tagged -o model.json");
  const env = { NODE_OPTIONS: "--expose-gc --require ./probe.cjs" };
  const running = w.start("extract - --model model.json --jobs 1 --to csv", { env });
  const memory: number[] = [];
  for (let first = 0; first < 500_000; first += 50_000) {
    if (!running.child.stdin.write(references(50_000, first))) await once(running.child.stdin, "drain");
    if (first === 0 || first === 450_000) {
      await running.printed(new RegExp(`d${first + 35_000},`));
      memory.push(await liveMemory(running));
    }
  }
  running.child.stdin.end();
  const rows = (await running.ended).stdout.trimEnd().split(/\r?\n/).slice(1);
  expect(rows).toHaveLength(500_000);
  expect(rows.find((row, index) => row !== `d${index},QX-${index},`)).toBeUndefined();
  expect(memory[1]).toBeLessThan(memory[0]! * 1.5 + 8e6);
});

test("a reader that takes nothing stops the reading", async () => {
  const running = workspace(REFERENCE_FILES).start("extract - --rules ref.rules --with-text --jobs 2");
  running.child.stdout.pause();
  const block = references(500, 0, PADDING);
  let sent = 0;
  for (let taken = true; taken && sent < 40e6; sent += block.length) {
    running.child.stdin.write(block);
    taken = await Promise.race([once(running.child.stdin, "drain").then(() => true), sleep(3000, false)]);
  }
  expect(sent).toBeLessThan(8e6);
  running.child.stdout.resume();
  running.child.stdin.end();
  const { code, stdout } = await running.ended;
  expect([code, stdout.trimEnd().split("\n").length - 1]).toEqual([0, (500 * sent) / block.length]);
});

/** A clock that runs a thousand times too fast brings a checkpoint after each batch. */
const HURRIED = {
  "hurry.cjs": "const now = performance.now.bind(performance); performance.now = () => now() * 1000;",
  "docs.jsonl": `{broken\n${references(12_000, 0, PADDING)}`,
};

async function interrupt(w: Workspace, call: string, output: string, signal: NodeJS.Signals) {
  const running = w.start(`${call} --jobs 1 -o ${output}`, { env: { NODE_OPTIONS: "--require ./hurry.cjs" } });
  while (!w.has(`${output}.partial.json`) && running.child.exitCode === null) await sleep(2);
  running.child.kill(signal);
  return running.ended;
}

test.each([
  ["out.csv", "SIGINT", ""],
  ["out.jsonl", "SIGKILL", ""],
  ["out.tsv", "SIGKILL", " --types ref=number"],
] as const)("a run into %s stopped by %s resumes with no row lost or doubled", async (output, signal, more) => {
  const w = workspace({ ...REFERENCE_FILES, ...HURRIED, [output]: "older" });
  const call = `extract docs.jsonl --rules ref.rules${more}`;
  const whole = await w.run(`${call} -o whole/${output}`);
  const stopped = await interrupt(w, call, output, signal);
  expect(w.read(output)).toBe("older");
  if (signal === "SIGINT") expect([stopped.code, stopped.stderr]).toEqual([130, expect.stringContaining("--resume")]);
  const partials = () => readdirSync(w.folder).filter((name) => name.endsWith(".partial"));
  for (const name of partials()) appendFileSync(w.path(name), "half a ro");
  const resumed = await w.run(`${call} --jobs 2 -o ${output} --resume`);
  expect(w.read(output)).toBe(w.read(`whole/${output}`));
  expect([resumed.code, whole.code]).toEqual([3, 3]);
  expect(resumed.stderr).toContain("Read 12,000 documents: ref in 12,000.");
  // The broken first line belongs to a batch that is not done again.
  expect(resumed.stderr).not.toContain("docs.jsonl:1");
  expect(w.has(`${output}.partial.json`) || w.has(`${output}.partial`)).toBe(false);
});

test("a run is not resumed with other options or changed documents", async () => {
  const w = workspace({ ...REFERENCE_FILES, ...HURRIED });
  const call = "extract docs.jsonl --rules ref.rules";
  await interrupt(w, call, "out.csv", "SIGKILL");
  const refusal = { code: 1, stderr: expect.stringContaining("other documents, options") };
  expect(await w.run(`${call} -o out.csv --resume --with-text`)).toMatchObject(refusal);
  w.write({ "docs.jsonl": references(3) });
  expect(await w.run(`${call} -o out.csv --resume`)).toMatchObject(refusal);
  expect(await w.run(`${call} --resume`)).toMatchObject({ code: 1, stderr: expect.stringContaining("give -o") });
  await w.output(`${call} -o out.csv`);
  expect(w.read("out.csv").trimEnd().split("\n")).toHaveLength(4);
});
