import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { REFERENCE_FILES, references } from "../support/references.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";

const RENTS: [string, string][] = [
  ["tagged/a.txt", "Rent $<rent>1,200</rent>/mo, view at <hour>2</hour>pm."],
  ["tagged/b.txt", "Rent $<rent>950</rent>/mo, view at <hour>11</hour>am."],
  ...Array.from({ length: 20 }, (_, n): [string, string] => [
    `new/${"aZäIi"[n % 5]}${n}.txt`,
    `Rent $${(800 + 75 * n).toLocaleString("en-US")}/mo, view at ${1 + (n % 11)}${n % 3 ? "pm" : "am"}.`,
  ]),
];
const rents = () => workspace(Object.fromEntries(RENTS));
const rowsOf = (csv: string) => csv.trimEnd().split(/\r?\n/);

test("the model and the table are the same in any order, folder, locale and time zone", async () => {
  const elsewhere = { env: { LC_ALL: "tr_TR.UTF-8", LANG: "tr_TR.UTF-8", TZ: "Pacific/Kiritimati" } };
  const runs = [
    [rents(), {}],
    [rents(), {}],
    [workspace(Object.fromEntries(RENTS.toReversed())), elsewhere],
  ] as const;
  const results = [];
  for (const [w, options] of runs) {
    await w.output("learn new --examples tagged -o model.json", options);
    results.push([w.read("model.json"), await w.output("extract new --examples tagged", options)]);
  }
  expect(results[1]).toEqual(results[0]);
  expect(results[2]).toEqual(results[0]);
  expect(rowsOf(results[0]![1]!)).toContain('new/ä17.txt,"2,075",7,');

  const [w] = runs[0];
  const backwards = RENTS.slice(2)
    .map(([name]) => name)
    .toReversed();
  const model = await w.output(["learn", ...backwards, "-e", "tagged/b.txt", "-e", "tagged/a.txt", "-o", "-"]);
  expect(model).toBe(results[0]![0]);
});

test("a saved model gives what one run gives, also for a folder that holds the examples", async () => {
  const w = rents();
  await w.output("learn new tagged --examples tagged -o model.json");
  const table = await w.output("extract new tagged --model model.json --rows values");
  expect(table).toBe(await w.output("extract new tagged --examples tagged --rows values"));
  expect(table).toMatch(/^tagged\/b.txt,.*950/m);
});

test("the summary counts the documents with each field, and --fields picks a saved model's columns", async () => {
  const w = rents();
  await w.output("learn new --examples tagged -o model.json");
  w.write({ "new/empty.txt": "" });
  const { stdout, stderr } = await w.run("extract new --model model.json --fields hour");
  expect(rowsOf(stdout)[0]).toBe("id,hour,check");
  expect(stderr).toContain("Read 21 documents: hour in 20; nothing found in 1.");
});

test("documents unlike those that the model learned from get a warning, and like ones none", async () => {
  const w = workspace({ ...REFERENCE_FILES, "some.jsonl": references(50), "more.jsonl": references(5000, 50) });
  w.write({ "other.txt": "Mix flour and butter, then leave the dough to rest somewhere cool. ".repeat(20) });
  await w.output("learn some.jsonl --examples tagged -o model.json");
  expect((await w.run("extract more.jsonl --model model.json")).stderr).not.toContain("warning");
  expect((await w.run("extract other.txt --model model.json")).stderr).toMatch(/warning: 1 of 1 document looks unlike/);
});

test("suggest lists untagged documents, with or without examples", async () => {
  const w = rents();
  for (const call of ["suggest new -n 3", "suggest new tagged --examples tagged -n 3"]) {
    const ids = rowsOf(await w.output(call));
    expect(ids).toEqual(Array(3).fill(expect.stringMatching(/^new\/.\d+\.txt$/)));
    expect(new Set(ids).size).toBe(3);
  }
  const { stdout, stderr } = await w.run("suggest new/a0.txt tagged --examples tagged");
  expect([stdout, stderr]).toEqual(["new/a0.txt\n", "There is only 1 document to suggest.\n"]);
});

test("--min-confidence leaves out exactly the values below it", async () => {
  const w = rents();
  const values = async (more: string) =>
    fromJsonLines(await w.output(`extract new tagged -e tagged --to jsonl${more}`)).flatMap(({ spans }) => spans);
  const [all, sure] = [await values(""), await values(" --min-confidence 0.9999")];
  expect(sure).toEqual(all.filter(({ confidence }) => confidence === 1));
  expect([sure.length, all.length]).toEqual([4, 44]);
});

test("a word list is kept in the model, and is not read as a document", async () => {
  const w = workspace({
    ...REFERENCE_FILES,
    "new/a.txt": "Ref: QX-5",
    "new/towns.txt": "Elsby\r\n\r\n Tarnwick Bay \r\n",
  });
  const { stderr } = await w.run("learn new -e tagged --word-list towns=new/towns.txt -o model.json");
  expect(stderr).toContain("and 1 document.");
  expect(JSON.parse(w.read("model.json")).wordLists).toEqual([{ name: "towns", entries: ["Elsby", "Tarnwick Bay"] }]);
});

test("fields and words may have the names of JavaScript's own properties", async () => {
  const example = (id: string, a: string, b: string) => ({
    id,
    text: `valueOf: ${a}\n__proto__ toString: ${b}`,
    spans: [
      { start: 9, end: 9 + a.length, label: "__proto__" },
      { start: 30 + a.length, end: 30 + a.length + b.length, label: "constructor" },
    ],
  });
  const w = workspace({
    "tagged.jsonl": toJsonLines([example("a", "teal", "14"), example("b", "plum", "9"), example("c", "fern", "250")]),
    "new.jsonl": toJsonLines([{ id: "__proto__", text: example("", "constructor", "77").text }]),
  });
  await w.output("learn new.jsonl -e tagged.jsonl -o model.json");
  const { stdout, stderr } = await w.run("extract new.jsonl --model model.json --no-check");
  expect(rowsOf(stdout)).toEqual(["id,__proto__,constructor", "__proto__,constructor,77"]);
  expect(stderr).toContain("__proto__ in 1, constructor in 1");
});

test.each([
  ["extract new --examples tagged -o new/a0.txt", "new/a0.txt"],
  ["extract new/a0.txt --examples tagged --to csv -o new/a0.txt", "new/a0.txt"],
  ["extract new --model model.json --to jsonl -o model.json", "model.json"],
  ["learn new --examples tagged/a.txt -o tagged/a.txt", "tagged/a.txt"],
  ["learn new --examples new -o model.json", "model.json"],
  ["extract new --model new/a0.txt -o table.csv", "table.csv"],
  ["extract missing --examples tagged -o table.csv", "table.csv"],
])("`%s` fails with a message and harms nothing", async (call, file) => {
  const w = rents();
  w.write({ "table.csv": "older" });
  await w.output("learn --examples tagged -o model.json");
  const before = [w.read(file), readdirSync(w.folder, { recursive: true })];
  const { code, stderr } = await w.run(call);
  expect(code).toBe(1);
  expect(stderr).toMatch(/^error: /m);
  expect([w.read(file), readdirSync(w.folder, { recursive: true })]).toEqual(before);
});

test("an id can't send commands to the terminal", async () => {
  const w = workspace({
    ...REFERENCE_FILES,
    "docs.jsonl": toJsonLines([{ id: "a", text: "b" }, { id: "\u001b[2Jc" }]),
  });
  const { code, stderr } = await w.run("extract docs.jsonl --rules ref.rules");
  expect([code, stderr]).toEqual([3, expect.stringContaining("not read: \ufffd[2Jc")]);
});

test("a reader that closes the pipe ends the run quietly", async () => {
  const running = workspace({ ...REFERENCE_FILES, "docs.jsonl": references(100_000) }).start(
    "extract docs.jsonl --rules ref.rules",
  );
  await running.printed(/QX-0/);
  running.child.stdout.destroy();
  expect(await running.ended).toMatchObject({ code: 0, stderr: "" });
});

test("Ctrl-C leaves no output and no temporary file", async () => {
  const w = workspace({ ...REFERENCE_FILES, "temporary/.keep": "" });
  const env = { TMPDIR: w.path("temporary"), TEMP: w.path("temporary") };
  const running = w.start("extract - --rules ref.rules -o out.xlsx", { env });
  running.child.stdin.write(`{"id":"x"}\n${references(30_000)}`.replace(/^(.*\n)(.*\n)/, "$2$1"));
  await running.printed(/not read/);
  running.child.kill("SIGINT");
  expect((await running.ended).code).toBe(130);
  expect([readdirSync(w.folder).sort(), readdirSync(env.TEMP)]).toEqual([
    ["ref.rules", "tagged", "temporary"],
    [".keep"],
  ]);
});
