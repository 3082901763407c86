import { appendFileSync, rmSync, statSync, truncateSync } from "node:fs";
import { expect, test } from "vitest";
import { parseRules } from "../../src/fields/rules/rules-file.js";
import { type ExtractFilesOptions, extractFiles } from "../../src/run/extract-files.js";
import { drawn, pdfOf } from "../formats/binary-files.js";
import { toJsonLines, workspace } from "../support/workspace.js";

const RULES = "always fee: [<num>]";
const records = (from: number, count: number) =>
  toJsonLines(
    Array.from({ length: count }, (_, at) => ({ id: `r${from + at}`, text: `Pay ${at}${" now".repeat(200)}` })),
  );

function growing(name = "out.csv", shared: ExtractFilesOptions = {}) {
  const folder = workspace({ "d/b.txt": "Pay 12", "d/f.txt": "Pay 30", "d/log.jsonl": records(0, 700) });
  const warnings: string[] = [];
  const run = (output: string, options: ExtractFilesOptions, inputs = ["d"]) =>
    extractFiles(
      inputs.map((input) => folder.path(input)),
      undefined,
      {
        rules: parseRules(RULES),
        output: folder.path(output),
        jobs: 1,
        onWarning: (message) => warnings.push(message),
        ...shared,
        ...options,
      },
    );
  async function append(options: ExtractFilesOptions = {}, inputs?: string[]) {
    let worked = Number.NaN;
    const summary = await run(
      name,
      {
        append: true,
        onAppended: (count) => {
          worked = count;
        },
        ...options,
      },
      inputs,
    );
    return { worked, summary };
  }
  /** Appends, checks the result against a fresh run's, and gives the number of documents that were worked on. */
  async function workedOn(inputs?: string[], all?: string[]) {
    const { worked, summary } = await append({}, inputs);
    const fresh = `fresh.${name.split(".").at(-1)}`;
    expect(summary).toEqual(await run(fresh, {}, all));
    expect(folder.read(name)).toBe(folder.read(fresh));
    return worked;
  }
  return { folder, warnings, run, append, workedOn };
}

test.each([
  ["out.csv", {}],
  ["d/out.jsonl", { types: [["fee", "number"]] }],
] as const)("appending to %s works on what is new or changed, and gives a fresh run's table", async (name, options) => {
  const { folder, workedOn, warnings } = growing(name, options);
  expect(await workedOn()).toBe(702);
  expect(await workedOn()).toBe(0);
  folder.write({ "d/a.txt": "Pay 1", "d/c.txt": "Pay 2", "d/b.txt": "Pay 13", "d/f.txt": "Pay 30" });
  expect(await workedOn()).toBe(3);
  appendFileSync(folder.path("d/log.jsonl"), records(700, 5));
  expect(await workedOn()).toBeLessThan(350);
  folder.write({ "d/broken.pdf": "%PDF-", "d/secret.txt": "Pay 98761234" });
  await workedOn();
  rmSync(folder.path("d/secret.txt"));
  expect(await workedOn()).toBe(1);
  expect(warnings).toEqual([expect.stringMatching(/rows of 1 file that can no longer be found.*secret/)]);
  expect(folder.read(name.replace(/out\.\w+/, ".$&.results"))).not.toContain("98761234");
});

test("the first PDF adds its column of pages to every row", async () => {
  const { folder, workedOn } = growing("out.csv", { rows: "values" });
  await workedOn();
  folder.write({ "d/c.pdf": pdfOf(drawn("Pay 8")) });
  await workedOn();
  expect(folder.read("out.csv")).toMatch(/^.*,page/);
});

test("rows of files that are not named again stay, also from a run that did not append", async () => {
  const { folder, run, workedOn } = growing();
  folder.write({ "e/a.txt": "Pay 5", "f/a.txt": "Pay 6", "g/a.txt": "Pay 7" });
  await run("out.csv", {}, ["e"]);
  await workedOn(["f"], ["e", "f"]);
  expect(await workedOn(["g"], ["e", "f", "g"])).toBe(1);
});

test("another model, other options, an edited table and a loss of rows are refused, and harm nothing", async () => {
  const { folder, run, append, workedOn } = growing();
  const refuses = async (reason: RegExp, ...call: Parameters<typeof append>) => {
    const before = folder.read("out.csv");
    await expect(append(...call)).rejects.toThrow(reason);
    expect(folder.read("out.csv")).toBe(before);
  };
  await run("out.csv", {});
  for (let tries = 0; tries < 2; tries++) await refuses(/drop the rows of 700 documents/, {}, ["d/b.txt"]);
  await workedOn();
  await refuses(/another model/, { rules: parseRules("always fee: [Pay]") });
  await refuses(/other options/, { withText: true });
  await refuses(/from files into a file/, { output: undefined });
  folder.write({ "out.csv": folder.read("out.csv").replace("12", "21") });
  await refuses(/was changed/);
  rmSync(folder.path("out.csv"));
  expect(await workedOn()).toBe(0);
  await run("out.csv", { withText: true });
  expect(await workedOn()).toBe(702);
});

test("a log that is cut off anywhere loses no row", async () => {
  const { folder, workedOn } = growing();
  await workedOn();
  const log = folder.path(".out.csv.results");
  for (const share of [0.9, 0.5, 0.01]) {
    truncateSync(log, Math.floor(statSync(log).size * share));
    expect(await workedOn()).toBeGreaterThan(0);
  }
});

test("a command that is killed keeps the older table and the work that it had done", async () => {
  const folder = workspace({ "d/a.txt": "Pay 12", rules: RULES });
  const call = "extract d --rules rules --append --jobs 1 -o out.csv";
  await folder.output(call);
  const older = folder.read("out.csv");
  folder.write({ "d/log.jsonl": records(0, 15_000) });
  const running = folder.start(call);
  await expect
    .poll(() => statSync(folder.path(".out.csv.results")).size, { interval: 2, timeout: 30_000 })
    .toBeGreaterThan(15_000);
  running.child.kill("SIGKILL");
  await running.ended;
  expect(folder.read("out.csv")).toBe(older);
  const { stderr } = await folder.run(call);
  expect(Number(/Worked on ([\d,]+)/.exec(stderr)![1].replace(",", ""))).toBeLessThan(15_000);
  expect(folder.read("out.csv").match(/^r\d+,\d+/gm)).toHaveLength(15_000);
});
