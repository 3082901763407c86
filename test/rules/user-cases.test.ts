import { expect, test } from "vitest";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";

const NAMES = ["Ila Brenn", "Una Drell", "Teo Marn", "Ada Quill", "Bo Fenn"];
const tagged = (id, text, value, label = "speaker") => ({
  id,
  text,
  spans: [{ start: text.indexOf(value), end: text.indexOf(value) + value.length, label }],
});
const speakers = NAMES.map((name, n) => tagged(`t${n}`, `Speaker: ${name}`, name));

async function spansOf(w, call) {
  const rows = fromJsonLines(await w.output(`${call} --to jsonl`));
  return Object.fromEntries(rows.map(({ id, spans }) => [id, spans]));
}

const textsOf = async (w, call) =>
  Object.fromEntries(Object.entries(await spansOf(w, call)).map(([id, spans]) => [id, spans.map(({ text }) => text)]));

test("rejections, corrections and rules stick", async () => {
  const [a, b, c] = ["To Be Announced", "Ila Brenn Room 4", "Oro Vask"].map((rest, n) => ({
    id: "abc"[n],
    text: `Speaker: ${rest}`,
  }));
  const w = workspace({
    "docs.jsonl": toJsonLines([a, b, c]),
    "more.jsonl": toJsonLines([{ id: "d", text: "Speaker: Pim Sutter" }]),
    "tags.jsonl": toJsonLines([
      ...speakers,
      { ...a, spans: [], partial: true, rejected: tagged("a", a.text, "To Be Announced").spans },
      { ...tagged("b", b.text, "Ila Brenn"), partial: true },
    ]),
    "my.rules": "never speaker: Pim Sutter\n",
  });
  const right = { a: [], b: ["Ila Brenn"], c: ["Oro Vask"] };
  expect(await textsOf(w, "extract docs.jsonl --examples tags.jsonl")).toEqual(right);
  await w.output("learn docs.jsonl more.jsonl --examples tags.jsonl -o m.json");
  expect(await textsOf(w, "extract docs.jsonl more.jsonl --model m.json")).toEqual({ ...right, d: ["Pim Sutter"] });
  expect(await textsOf(w, "extract docs.jsonl more.jsonl --examples tags.jsonl --rules my.rules")).toEqual({
    ...right,
    d: [],
  });
  expect(await w.output(["explain", "docs.jsonl", "--model", "m.json", "--value", "to be announced"])).toContain(
    "was rejected",
  );
  expect(await w.output("explain more.jsonl --model m.json --rules my.rules")).toContain(
    "Your rule at my.rules:1 removed it",
  );
});

test("each value has a confidence, and a threshold keeps the surer", async () => {
  const lunches = ["Lunch with Cy Holt", "Tea with Di Lomax", "A walk with Ed Orme", "Dinner with Flo Pask", "No more"];
  const examples = speakers.map((example, n) => ({ ...example, text: `${example.text}\n${lunches[n]}` }));
  examples[0].spans = [...examples[0].spans, ...tagged("", examples[0].text, "Cy Holt").spans];
  const w = workspace({
    "tags.jsonl": toJsonLines(examples),
    "one.jsonl": toJsonLines(speakers.slice(0, 1)),
    "a.txt": "Speaker: Oro Vask",
    "b.txt": "Lunch with Pim Sutter",
  });
  const spans = await spansOf(w, "extract a.txt b.txt --examples tags.jsonl");
  const [sure, doubtful] = [spans["a.txt"][0].confidence, spans["b.txt"][0]?.confidence ?? 0];
  expect(sure).toBeGreaterThan(doubtful);
  expect(sure).toBeLessThan(1);
  const between = `extract a.txt b.txt --examples tags.jsonl --min-confidence ${(sure + doubtful) / 2}`;
  expect(await textsOf(w, between)).toEqual({ "a.txt": ["Oro Vask"], "b.txt": [] });
  expect((await spansOf(w, "extract a.txt --examples one.jsonl"))["a.txt"][0].confidence).toBeLessThan(0.9);
});

const ROOMS = {
  "tags.jsonl": toJsonLines(
    ["Plum 9", "Gold 12", "Sage 3"].map((room, n) => tagged(`t${n}`, `Room: ${room}\nDesk - Oak ${n}`, room, "room")),
  ),
  "a.txt": "Room: Teal 4",
  "b.txt": "Room - Teal 4",
  "my.rules": "always room: Room: [<caps> <num>]\n",
};

test("why and why not, for a rule", async () => {
  const w = workspace(ROOMS);
  await w.output("learn --examples tags.jsonl -o m.json");
  const why = await w.output("explain a.txt --model m.json --rules my.rules --examples tags.jsonl");
  for (const part of ['"Teal 4" at 6–12', "my.rules:1", "Room: [<caps> <num>]", '"Plum 9" in t0'])
    expect(why).toContain(part);
  const whyNot = await w.output(["explain", "b.txt", "--rules", "my.rules", "--value", "Teal 4"]);
  expect(whyNot).toMatch(/is not a value[\s\S]*Room: \[<caps> <num>\].*expected `:` and found `-`/);
});

test("why and why not, for learned patterns", async () => {
  const w = workspace(ROOMS);
  await w.output("learn a.txt b.txt --examples tags.jsonl -o m.json");
  const why = await w.output("explain a.txt --model m.json --examples tags.jsonl --top 6");
  expect(why).toMatch(/"Teal 4" at 6–12 is a value[\s\S]*follows "Room:"[\s\S]*t0: Room: «Plum 9»[\s\S]*start +\[/);
  expect(await w.output("explain a.txt --model m.json --min-confidence 1")).toContain(
    "under the threshold of 1 that you set",
  );

  const model = JSON.parse(w.read("m.json"));
  const flat = { lengths: [0], after: [0, 0], rightAfter: [0, 0] };
  const patterns = [
    ["room", "start", -6, "[][]"],
    ["room", "end", -6, "[][]"],
    ["room", "start", 9, "[room :][<caps> <num>]"],
    ["room", "end", 7, "[<caps> <num>][]"],
  ];
  w.write({ "one.json": JSON.stringify({ ...model, patterns, priors: [{ ...model.priors[0], ...flat }] }) });
  const ask = (file, ...more) => w.output(["explain", file, "--model", "one.json", "--value", "teal  4", ...more]);
  expect(await ask("b.txt")).toMatch(/is not a value[\s\S]*\[room :\]\[<caps> <num>\].*expected `:` and found `-`/);
  expect(fromJsonLines(await ask("a.txt", "--json"))).toMatchObject([
    { id: "a.txt", start: 6, end: 12, isValue: true, scores: { start: 3, inside: 0, end: 1 } },
  ]);
  w.write({ "off.rules": "off start of room: [Room:][<caps> <num>]\n" });
  expect(await ask("a.txt", "--rules", "off.rules")).toMatch(/is not a value[\s\S]*switched off: off start of room/);
});

test("a mistake in a hand-edited pattern names the file, the line and the word", async () => {
  const w = workspace({
    "a.txt": "ship zx9 today",
    "my.rules": "# codes\n\nalways code: ship [<alpah_num>+]\n",
    "bad.jsonl": '{"label": "code", "pattern": [{"LOWRE": "zx9"}]}\n',
    "good.jsonl": '{"label": "code", "pattern": [{"LOWER": "zx9"}]}\n',
  });
  expect(await w.run("extract a.txt --rules my.rules")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/my\.rules:3: <alpah_num>/),
  });
  expect(await w.run("extract a.txt --rules bad.jsonl")).toMatchObject({
    code: 1,
    stdout: "",
    stderr: expect.stringMatching(/bad\.jsonl:1: .*LOWRE/),
  });
  await w.output("rules --from-spacy good.jsonl -o good.rules");
  for (const file of ["good.jsonl", "good.rules"]) {
    expect(await textsOf(w, `extract a.txt --rules ${file}`)).toEqual({ "a.txt": ["zx9"] });
  }
});

test("`rules` lists the plainest pattern with its record, and --json has every pattern in order", async () => {
  const w = workspace(ROOMS);
  await w.output("learn a.txt --examples tags.jsonl -o m.json");
  expect(await w.output("rules m.json --top 3 --examples tags.jsonl")).toMatch(
    /start +\[room (:|<\*>)\]\[\] +\+\S+ +3 +3 .*Room: «/,
  );
  const lines = fromJsonLines(await w.output("rules m.json a.txt b.txt --json"));
  expect(lines.map(({ label, role, weight, pattern }) => [label, role, weight, pattern])).toEqual(
    JSON.parse(w.read("m.json")).patterns.map((row) => row.slice(0, 4)),
  );
  expect(lines.find(({ pattern, role }) => pattern === "[room :][]" && role === "start")).toMatchObject({
    fires: 3,
    right: 3,
    firesInDocuments: 1,
  });
  expect(await w.output("rules m.json --all")).toContain("Weight by tokens in the value");
  expect((await w.run("rules m.json --label rom")).stderr).toContain("Choose among: room");
});
