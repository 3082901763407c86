import { readFileSync } from "node:fs";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { packageFile } from "../../src/package-file.js";
import { RedisServer } from "../support/redis.js";
import { fromJsonLines, toJsonLines, Workspace } from "../support/workspace.js";
import { conllu } from "./by-hand.js";

const SEEDS = packageFile("examples/news/seeds");
const STORIES = packageFile("examples/news/stories.jsonl");
const stories = fromJsonLines(readFileSync(STORIES, "utf8"));
const GERMAN = "Die Regierung hat am Montag ein neues Gesetz beschlossen, das nicht nur für die Banken gelten soll.";

const here = new Workspace({
  "stories.jsonl": toJsonLines(stories.map(({ id, text }) => ({ id, text }))),
  "unseen.jsonl": toJsonLines([
    { id: "deal", text: "Vantry Group bought a stake in Ludlow Mills on Friday. Shareholders welcomed the deal." },
    { id: "frost", text: "Frost covered the valley, and forecasters expect snow." },
    { id: "empty", text: "" },
  ]),
});
const records = async (call: string) => fromJsonLines(await here.output(`${call} --to jsonl`));

beforeAll(() => here.output(["topics", "learn", "stories.jsonl", "--examples", SEEDS, "-o", "news.json"]));
afterAll(() => here.remove());

test("four seeds for each topic sort the example stories, and leave the others without a topic", async () => {
  const labels = await records("topics label stories.jsonl --model news.json");
  expect(labels.map(({ id }) => id)).toEqual(stories.map(({ id }) => id));
  const right = labels.filter(({ topic }, at) => topic === (stories[at].labels[0] ?? null));
  expect(right.length / stories.length).toBeGreaterThan(0.9);
  expect(await records("topics label stories.jsonl --model news.json --jobs 2")).toEqual(labels);
  const bare = labels.map((label) => ({ ...label, rule: null, sentence: null }));
  expect(await records("topics label stories.jsonl --model news.json --no-reasons")).toEqual(bare);
});

test("an unseen document gets its topic with a listed rule and the sentence", async () => {
  const [deal, frost, empty] = await records("topics label unseen.jsonl --model news.json");
  expect(deal).toMatchObject({ topic: "takeovers", sentence: expect.stringMatching(/Vantry|Shareholders/) });
  const listed = fromJsonLines(await here.output("rules news.json --json"));
  expect(listed).toContainEqual(expect.objectContaining({ label: "takeovers", pattern: deal.rule }));
  expect([frost.topic, empty.topic]).toEqual([null, null]);
  expect(await here.output("rules news.json --label recalls --top 3")).toMatch(/^recalls: the first 3 of \d+ rules\n/);
});

test("events say who did what to whom, and when", async () => {
  const events = await records("topics events unseen.jsonl --model news.json --topics takeovers");
  expect(events[0]).toMatchObject({ id: "deal", subject: "Vantry Group", verb: "buy", date: "Friday", negated: false });
});

test("a worker on the queue gives the same labels and events", async () => {
  const server = await RedisServer.start();
  const worker = here.start(`worker --queue ${server.address} --jobs 1`);
  onTestFinished(async () => {
    worker.child.kill("SIGKILL");
    await server.stop();
  });
  await worker.printed(/Working for/);
  for (const call of ["label", "events"].map((task) => `topics ${task} unseen.jsonl --model news.json`)) {
    expect(await here.output(`${call} --queue ${server.address}`)).toBe(await here.output(call));
  }
});

test("rules can be deleted and added by hand", async () => {
  const kept = here
    .read("news.json")
    .replace(/"rules": \[\n[\s\S]*?\n {2}\]/, '"rules": [{"topic": "recalls", "pattern": "V(expect)"}]');
  here.write({ "edited.json": kept });
  const labels = await records("topics label unseen.jsonl --model edited.json --rules-only");
  expect(labels.map(({ topic, rule }) => [topic, rule])).toEqual([
    [null, null],
    ["recalls", "v(expect)"],
    [null, null],
  ]);
});

test("seeds in a table give the same rules as seeds in folders", async () => {
  const rows = ["appointments", "recalls", "takeovers"].flatMap((topic) =>
    [1, 2, 3, 4].map((file) => `${topic};"${readFileSync(`${SEEDS}/${topic}/${file}.txt`, "utf8").trim()}"`),
  );
  here.write({ "seeds.csv": ["Topic;Text", ...rows].join("\r\n") });
  await here.output("topics learn stories.jsonl --examples seeds.csv -o table.json");
  expect(JSON.parse(here.read("table.json")).rules).toEqual(JSON.parse(here.read("news.json")).rules);
});

test("another language works through CoNLL-U, from a seed rule", async () => {
  const sentences = [
    "Orvel//PROPN/2/nsubj/B-ORG kaufte/kaufen/VERB/0/root Tarnco//PROPN/2/obj/B-ORG",
    "Regen//NOUN/2/nsubj fiel/fallen/VERB/0/root",
  ];
  here.write({
    "german.conllu": sentences.map((sentence, at) => `# newdoc id = d${at}\n${conllu(sentence)}`).join(""),
    "german.rules": "kauf: s(ORG) v(kaufen)\n",
  });
  await here.output("topics learn german.conllu --seed-rules german.rules -o german.json");
  expect(await records("topics events german.conllu --model german.json")).toMatchObject([
    { id: "d0", topic: "kauf", subject: "Orvel", verb: "kaufen", object: "Tarnco" },
  ]);
});

test.each([
  ["stories.jsonl", 2, "--examples or --seed-rules"],
  ["stories.jsonl --seed-rules one.rules --method cotrain --criterion gini", 2, "collins, riloff, chi2, mi"],
  ["stories.jsonl --seed-rules broken.rules", 1, 'broken.rules:2: "verb" is not a role'],
  ["stories.jsonl --seed-rules idle.rules", 1, 'idle.rules:1: The seed rule "a: v(bought)" matches nothing'],
  ["stories.jsonl --seed-rules cases.rules", 1, 'both "Deals" and "deals"'],
  ["stories.jsonl --seed-rules one.rules --closed", 1, "is the only topic"],
  ["stories.jsonl --examples folders", 1, '"b" has no seeds'],
  ["german.txt --seed-rules one.rules", 1, "CoNLL-U"],
])("topics learn %s is refused", async (call, code, cause) => {
  here.write({
    "one.rules": "a: v(buy)",
    "broken.rules": "\na: verb(buy)",
    "cases.rules": "Deals: v(buy)\ndeals: v(acquire)",
    "idle.rules": "a: v(bought)",
    "german.txt": GERMAN,
    "folders/a/1.txt": "Rain fell.",
    "folders/b/1.txt": "12 34",
  });
  expect(await here.run(`topics learn ${call} -o refused.json`)).toMatchObject({
    code,
    stderr: expect.stringContaining(cause),
  });
  expect(here.has("refused.json")).toBe(false);
});

test("with many topics, the summary names the largest and counts the rest", async () => {
  const seeds = stories.slice(0, 30).map(({ id, text }, at) => ({ id, text, labels: [`t${Math.max(at, 9)}`] }));
  here.write({ "many.jsonl": toJsonLines(seeds) });
  await here.output("topics learn many.jsonl --examples many.jsonl -o many.json");
  const { stderr } = await here.run("topics label many.jsonl --model many.json");
  expect(stderr).toMatch(/30 documents: 0 with no topic, 10 t9(, 1 t\d+){11} and 9 more\./);
});

test("evaluating compares every method and criterion, in a table and a plot", async () => {
  const call = ["topics", "evaluate", STORIES, "--seeds", "3", "--closed", "--plot", "curves.svg", "--to", "jsonl"];
  const { stdout, stderr } = await here.run(call);
  const rows = fromJsonLines(stdout);
  expect(stderr).toContain("60 unseen documents, by 5 folds");
  expect(new Set(rows.map(({ method, criterion }) => method + criterion)).size).toBe(9);
  expect(rows[0]["model F1"]).toBeGreaterThan(90);
  expect(rows[0].F1).toBeGreaterThan(rows.at(-1).F1);
  expect(here.read("curves.svg").match(/<polyline/g)).toHaveLength(9);
});

test("two judges' sheets are written, never overwritten, and read back in any order", async () => {
  const write = "topics judge write ila.csv oro.csv --model news.json --topics recalls --top 4";
  await here.output(write);
  expect((await here.run(write)).stderr).toContain("may hold a judge's work");
  const score = ["topics", "judge", "score", "ila.csv", "oro.csv", "--examples", STORIES];
  expect((await here.run(score)).stderr).toContain("ila.csv:2: This rule has not been judged");
  const [header, ...rows] = here.read("ila.csv").trimEnd().split(/\r?\n/);
  const filled = (answers: string[]) => rows.map((row, at) => row.replace(",,", `,${answers[at]},`));
  here.write({
    "ila.csv": [header, ...filled(["yes", "Y", "no", "yes"])].join("\n"),
    "oro.csv": [header, ...filled(["no", "1", "No", "yes"]).reverse()].join("\n"),
  });
  const { stderr } = await here.run(score);
  expect(stderr).toContain("Agreement: 75.0% of 4 rules (kappa 0.50)");
  expect(stderr).toContain("Precision: 75.0%, with 1 disagreement");
});

test("a model holds no sentence, path or word of one untagged document, and examples come from named documents", async () => {
  const saved = here.read("news.json");
  expect(stories.filter(({ text }) => saved.includes(text.slice(0, 30)))).toEqual([]);
  expect(saved).not.toMatch(/\.txt|story-|"cider"|"morlow"/);
  const [rule] = fromJsonLines(await here.output("rules news.json stories.jsonl --json --top 1"));
  expect(stories.some(({ text }) => text.includes(rule.example))).toBe(true);
  expect(await here.output("topics label unseen.jsonl -m news.json")).toContain("takeovers");
});

test("clusters are listed as a table of seeds, in which a name makes a topic and a dash none", async () => {
  const two = ["takeovers", "recalls"].flatMap((topic) => ["--examples", `${SEEDS}/${topic}`]);
  const { stderr } = await here.run(["topics", "clusters", "stories.jsonl", ...two, "-o", "clusters.csv"]);
  expect(stderr).toMatch(/\d clusters without seeds/);
  const filled = here
    .read("clusters.csv")
    .replace(/^("[^"]*",\d+,\w*),,/gm, (_, start) => `${start},${/appoint|chief|succeed/.test(start) ? "jobs" : "-"},`);
  here.write({ "filled.csv": filled });
  await here.output(["topics", "learn", "stories.jsonl", ...two, "--examples", "filled.csv", "-o", "named.json"]);
  const { topics, seeds } = JSON.parse(here.read("named.json"));
  expect(topics).toEqual(["jobs", "recalls", "takeovers"]);
  expect(seeds).toContainEqual({ topic: null, fingerprint: expect.any(String) });
});

test("suggest knows topic seeds from tagged fields, and a document gets each topic that it has", async () => {
  const seeds = stories.slice(0, 12);
  here.write({
    "answers.jsonl": toJsonLines(seeds),
    "both.txt": `${readFileSync(`${SEEDS}/takeovers/1.txt`, "utf8")}${readFileSync(`${SEEDS}/recalls/1.txt`, "utf8")}`,
  });
  const asked = await here.output("suggest stories.jsonl --examples answers.jsonl -n 4");
  expect(asked).toBe(await here.output("topics suggest stories.jsonl --examples answers.jsonl -n 4"));
  expect(asked).toMatch(/^(story-(1[3-9]|[2-8]\d)\n){4}$/);
  const [{ topic, topics }] = await records("topics label both.txt --model news.json");
  expect([topics[0], topics.toSorted()]).toEqual([topic, ["recalls", "takeovers"]]);
});
