import { createReadStream } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import type { Finder } from "../../src/fields/finder.js";
import { meaningHint } from "../../src/fields/learn/meaning-hint.js";
import { passagesOf } from "../../src/fields/meaning/encode.js";
import { FixedScores } from "../../src/fields/meaning/fixed-scores.js";
import { packNumbers, unpackNumbers } from "../../src/fields/meaning/model.js";
import { VectorScorer } from "../../src/fields/meaning/vector-scorer.js";
import { Scorer } from "../../src/fields/scorer.js";
import { Extractor, explain, formatModel, learn, parseModel } from "../../src/index.js";
import { seededRandom } from "../../src/numeric/random.js";
import { shippedKnowledge } from "../../src/run/model-files.js";
import { Tokens } from "../../src/text/tokens.js";
import { realEncoder, SMALL_ENCODER } from "../support/encoder.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";

const real = await realEncoder();

// Beasts and tools stand in the same places, so only what the words mean tells them apart.
const BEASTS =
  "dog cat horse cow pig sheep goat rabbit fox wolf bear deer lion tiger monkey zebra donkey camel otter badger".split(
    " ",
  );
const TOOLS =
  "hammer saw drill wrench shovel knife axe chisel spade rake ladder pliers screwdriver clamp trowel crowbar mallet scissors spanner hoe".split(
    " ",
  );
const OPENINGS = [
  "we drew",
  "they photographed",
  "ila described",
  "nobody noticed",
  "zoe painted",
  "i imagined",
  "you mentioned",
  "he spotted",
  "she sketched",
  "oren recalled",
];

function sentence(n: number) {
  const pair = [
    ["beast", BEASTS[n % 20]],
    ["tool", TOOLS[(n * 7) % 20]],
  ];
  let text = OPENINGS[n % 10];
  const spans = (n % 4 < 2 ? pair : pair.reverse()).map(([label, word], at) => {
    text += `${at ? " and" : ""} one ${word}`;
    return { start: text.length - word.length, end: text.length, label };
  });
  return { id: `s${n}`, text: `${text} on day ${n}`, spans };
}
const ALL = Array.from({ length: 20 }, (_, n) => sentence(n));
const [EXAMPLES, OTHERS] = [ALL.slice(0, 8), ALL.slice(8)];
const FILES = {
  "tagged.jsonl": toJsonLines(EXAMPLES),
  "docs.jsonl": toJsonLines(OTHERS.map(({ id, text }) => ({ id, text }))),
};

function shareRight(output: string) {
  const found = fromJsonLines(output);
  return (
    OTHERS.filter(({ spans }, n) => JSON.stringify(spans) === JSON.stringify(found[n].spans, ["start", "end", "label"]))
      .length / OTHERS.length
  );
}

test("vectors' scores are the dot products with the tokens on each side", () => {
  const random = seededRandom(1);
  for (const fields of [1, 2, 5]) {
    const scorer = new VectorScorer(fields, 3);
    for (const { at } of scorer.terms) scorer.weights.set([random(), random(), random()], at);
    const vectors = { rows: Int32Array.of(1, -1, 0, 1), values: Float32Array.from({ length: 6 }, random) };
    const sums = new Float32Array(5 * scorer.width);
    scorer.addTo(sums, vectors);
    sums.forEach((sum, at) => {
      const [position, slot] = [Math.floor(at / scorer.width), at % scorer.width];
      const dot = (side: number, row = vectors.rows[position - side] ?? -1) =>
        row < 0
          ? 0
          : [0, 1, 2].reduce(
              (total, k) => total + vectors.values[3 * row + k] * scorer.weights[3 * (side * scorer.width + slot) + k],
              0,
            );
      expect(sum).toBeCloseTo(dot(0) + dot(1), 5);
    });
  }
  expect([...unpackNumbers(packNumbers([-2.5, 0.25, 1000]))]).toEqual([-2.5, 0.25, expect.closeTo(65.5, 1)]);
});

test("by default, the shipped vectors reach new words, through the scorer's cache as without it", () => {
  const knowledge = shippedKnowledge;
  const model = parseModel(formatModel(learn(EXAMPLES, [], { knowledge })));
  const extractor = new Extractor(model, { knowledge });
  expect(shareRight(toJsonLines(OTHERS.map((document) => ({ spans: extractor.extract(document) }))))).toBeGreaterThan(
    0.9,
  );
  expect(explain(extractor, OTHERS[0])[0].sentences.join()).toMatch(/mean something like/);

  const fixed = new FixedScores(model.vectorWeights!, model.fields, knowledge);
  const [both, patterns] = [new Scorer(model, knowledge, fixed), new Scorer(model, knowledge)];
  for (const document of [...OTHERS, { id: "a", text: "Zebra, zebra: 12 港 qzxv" }]) {
    const tokens = both.read(document);
    patterns.read(document);
    const ofWord = (scorer: Scorer, token: number) =>
      scorer.scoreAt(token)[0] + scorer.scoreAt(token + 1)[2 * model.fields.length];
    for (let token = 0; token < tokens.count; token++) {
      const { weight } = fixed.evidenceFor(tokens, { ...tokens.stretch(token, token + 1), label: model.fields[0] })!;
      expect(ofWord(both, token) - ofWord(patterns, token)).toBeCloseTo(weight, 3);
    }
  }
});

test("a short document is encoded whole, and a long one only where it may have values", () => {
  const page = "The tide came in and went out again. ".repeat(30);
  const text = `${page.repeat(40)}Ask for Brenn. ${page.repeat(40)}`;
  const start = text.indexOf("Brenn");
  const finder = vi.fn(() => ({ weigh: () => [{ start, end: start + 5, probability: 0.1 }] }) as unknown as Finder);
  const wordsOf = (some: string) =>
    passagesOf({ id: "a", text: some }, new Tokens(), finder).map(({ words }) => words.join(""));
  expect(wordsOf(page).join("")).toBe(` ${page.trim()}`);
  expect(finder).not.toHaveBeenCalled();
  expect(wordsOf(text)).toEqual([expect.stringMatching(/^ (The|Ask) .*Brenn.*\.$/)]);
});

test("an encoder is suggested for new words in new places, and not for captioned values", () => {
  const tagged = (before: (n: number) => string) =>
    BEASTS.slice(0, 8).map((word, n) => ({
      id: word,
      text: before(n) + word,
      spans: [{ start: before(n).length, end: before(n).length + word.length, label: "beast" }],
    }));
  expect(meaningHint(tagged((n) => `${OPENINGS[n]} `))).toMatch(/beast .*meaning/);
  expect(meaningHint(tagged((n) => `${OPENINGS[n]} kind: `))).toBeUndefined();
});

/** Loaded into the command: logs every connection that it opens, and can hide the runtime. */
const WATCH = `const net = require("node:net"), Module = require("node:module");
const { connect } = net.Socket.prototype;
net.Socket.prototype.connect = function (...given) {
  const { host, port } = given.flat()[0];
  require("node:fs").appendFileSync("connections", host + ":" + port + "\\n");
  return connect.apply(this, given);
};
const resolve = Module._resolveFilename;
Module._resolveFilename = function (name, ...rest) {
  if (process.env.HIDE === name) throw new Error("Cannot find module '" + name + "'");
  return resolve.call(this, name, ...rest);
};`;
const NODE_OPTIONS = "--require ./watch.cjs";

test("without the runtime, the message names the package, and nothing is fetched", async () => {
  const folder = workspace({ ...FILES, "watch.cjs": WATCH, connections: "" });
  const env = { NODE_OPTIONS, HIDE: "onnxruntime-node", GLEANERY_CACHE: folder.path("cache") };
  const { code, stderr } = await folder.run("extract docs.jsonl -e tagged.jsonl --meaning", { env });
  expect([code, stderr, folder.read("connections")]).toEqual([
    1,
    expect.stringMatching(/npm install .*onnxruntime-node/),
    "",
  ]);
});

describe.skipIf(!real)("with a real encoder", () => {
  test("the model is fetched once, nothing else is sent, and the saved model finds and explains values", async () => {
    const requests: string[] = [];
    const hub = createServer((request, response) => {
      requests.push(
        `${request.method} ${request.url} ${Object.keys(request.headers).filter((name) => !/^(?:host|connection|accept|sec-fetch|user-agent)/.test(name))}`,
      );
      createReadStream(join(real!, basename(request.url!))).pipe(response);
    });
    await new Promise<void>((listening) => hub.listen(0, "127.0.0.1", listening));
    onTestFinished(() => void hub.close());
    const address = `127.0.0.1:${(hub.address() as AddressInfo).port}`;
    const folder = workspace({ ...FILES, "watch.cjs": WATCH });
    const env = {
      NODE_OPTIONS,
      HF_ENDPOINT: `http://${address}`,
      HF_TOKEN: "secret",
      GLEANERY_CACHE: folder.path("cache"),
    };

    await folder.output(`learn docs.jsonl -e tagged.jsonl --encoder ${SMALL_ENCODER} -j 1 -o model.json`, { env });
    const output = await folder.output("extract docs.jsonl -m model.json -j 2 --to jsonl", { env });
    expect(shareRight(output)).toBeGreaterThan(0.9);
    expect(await folder.output("explain docs.jsonl -m model.json --id s12 --value lion", { env })).toMatch(
      new RegExp(`used like «(${BEASTS.join("|")})» in your example \\d`, "i"),
    );

    const files = ["config.json", "tokenizer.json", "model.safetensors"];
    expect(requests).toEqual(
      files.map((file) => `GET /sentence-transformers/${SMALL_ENCODER}/resolve/${basename(real!)}/${file} `),
    );
    expect(new Set(folder.read("connections").trim().split("\n"))).toEqual(new Set([address]));
    const model = parseModel(folder.read("model.json"));
    expect(model.meaning!.encoder.name).toBe(SMALL_ENCODER);
    expect(folder.read("model.json")).not.toMatch(/lion|cache/);
    expect(() => new Extractor(model, { knowledge: shippedKnowledge }).extract(OTHERS[0])).toThrow(
      /learned with the encoder/,
    );
  }, 120_000);

  test("a distilled model needs no encoder, and suggest and evaluate take one from a folder", async () => {
    const folder = workspace({ ...FILES, "watch.cjs": WATCH });
    const env = { GLEANERY_CACHE: folder.path("cache") };
    const run = (call: string) => folder.output([...call.split(" "), "--encoder", real!], { env });
    await run("learn docs.jsonl -e tagged.jsonl --distil -j 1 -o model.json");
    const hidden = { env: { NODE_OPTIONS, HIDE: "onnxruntime-node" } };
    expect(shareRight(await folder.output("extract docs.jsonl -m model.json --to jsonl", hidden))).toBeGreaterThan(0.5);
    expect(await run("suggest docs.jsonl -e tagged.jsonl -n 2 -j 1")).toMatch(/^s\d+\ns\d+\n$/);
    expect(JSON.parse(await run("evaluate tagged.jsonl --no-curve --json")).overall.exact.f1.value).toBeGreaterThan(
      0.8,
    );
  }, 120_000);
});
