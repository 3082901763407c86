import { once } from "node:events";
import { readFileSync } from "node:fs";
import type { AddressInfo } from "node:net";
import { gzipSync } from "node:zlib";
import { serve } from "@hono/node-server";
import { serveStatic } from "@hono/node-server/serve-static";
import { Hono } from "hono";
import type { Browser } from "playwright-core";
import { afterAll, beforeAll, expect, test } from "vitest";
import { readAllDocuments, readExamples } from "../../src/formats/index.js";
import { Extractor, learn, shippedEnglish, shippedKnowledge } from "../../src/node.js";
import { launchBrowser } from "../support/browser.js";
import { workspace } from "../support/workspace.js";

let server: ReturnType<typeof serve>;
let browser: Browser;

beforeAll(async () => {
  server = serve({ fetch: new Hono().use(serveStatic({ root: "." })).fetch, hostname: "127.0.0.1", port: 0 });
  await once(server, "listening");
  browser = await launchBrowser();
});

afterAll(async () => {
  await browser.close();
  server.close();
});

async function openExample() {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/examples/browser/index.html`);
  return page;
}

test("the bundle that only applies is under 100 KB gzipped", () => {
  expect(gzipSync(readFileSync("dist/apply.js")).length).toBeLessThan(100_000);
});

test("the example page applies a model that the command learned, and explains a wrong file", async () => {
  const w = workspace({ "other.json": "{}" });
  await w.output([
    "learn",
    `${process.cwd()}/examples/untagged`,
    "-e",
    `${process.cwd()}/examples/tagged`,
    "-o",
    "model.json",
  ]);
  const page = await openExample();
  await page.setInputFiles("#model", w.path("model.json"));
  await page.getByRole("cell", { name: "40 Heron Street", exact: true }).waitFor();
  await page.fill("#text", (await page.inputValue("#text")).replace("£565", "£610"));
  expect(await page.getByRole("row", { name: "rent" }).innerText()).toContain("£610");
  await page.setInputFiles("#model", w.path("other.json"));
  await page.getByText("other.json").waitFor();
  expect(await page.locator("#values tr").count()).toBe(0);
});

test("learning, applying and parsing in the browser give what they give in Node", async () => {
  const { documents: examples } = await readExamples(["examples/tagged"]);
  const documents = (await readAllDocuments(["examples/untagged"])).slice(0, 20);
  const sentence = "Fenwick Mills was acquired by Orvel Group.";
  const page = await openExample();
  // A string, since the test runner would rewrite the import in a function.
  const inBrowser = await page.evaluate(`(async ([examples, documents, sentence]) => {
    const { English, Extractor, fetchWeights, formatModel, knowledgeFrom, learn, parseModel } = await import("/dist/index.js");
    const weights = await fetchWeights("/weights/", { parser: true });
    const knowledge = knowledgeFrom(weights);
    const extractor = new Extractor(parseModel(formatModel(learn(examples, documents, { knowledge }))), { knowledge });
    const values = documents.map((document) => extractor.extract(document).map(({ label, text }) => [label, text]));
    return { values, parse: new English(weights).parse(sentence) };
  })(${JSON.stringify([examples, documents, sentence])})`);
  const options = { knowledge: shippedKnowledge };
  const extractor = new Extractor(learn(examples, documents, options), options);
  const values = documents.map((document) => extractor.extract(document).map(({ label, text }) => [label, text]));
  expect(values[0]).toContainEqual(["address", "8 Wicker Lane"]);
  expect(inBrowser).toEqual({ values, parse: shippedEnglish.parse(sentence) });
});
