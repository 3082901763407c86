import { exec, spawn } from "node:child_process";
import { cpSync, existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";
import { promisify } from "node:util";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { csvRows } from "../formats/support.js";
import { fromJsonLines, Running, Workspace } from "../support/workspace.js";

const source = new Workspace();
const user = new Workspace({ "package.json": '{ "type": "module" }' });
const tool = (name: string) => `"${resolve("node_modules/.bin", name)}"`;
let packed: string;

async function shell(command: string, cwd = user.folder) {
  const failed = (error: Error & { stdout: string }) => Promise.reject(new Error(`${error.message}\n${error.stdout}`));
  return (await promisify(exec)(command, { cwd }).catch(failed)).stdout;
}

// Packing builds anew, so it is done in a copy: other tests are running what is in dist/.
beforeAll(async () => {
  const files = (await shell("git ls-files -z --cached --others --exclude-standard", ".")).split("\0");
  for (const file of files.filter((file) => existsSync(file) && !file.startsWith("test/")))
    cpSync(file, source.path(file));
  symlinkSync(resolve("node_modules"), source.path("node_modules"), "junction");
  packed = source.path((await shell("npm pack --silent", source.folder)).trim().split("\n").at(-1)!);
  await shell(`npm install --prefer-offline --no-audit --no-fund "${packed}"`);
}, 400_000);

afterAll(async () => {
  await Promise.all([source.remove(), user.remove()]);
});

const EXAMPLES = "node_modules/gleanery/examples";

test("the package is under 20 MB, and publint and attw find nothing wrong", async () => {
  expect(statSync(packed).size).toBeLessThan(20e6);
  await shell(`${tool("publint")} run "${packed}" --strict`);
  await shell(`${tool("attw")} "${packed}" --profile esm-only`);
});

test("the install, with all that it depends on, is under 250 MB", () => {
  const entries = readdirSync(user.path("node_modules"), { recursive: true, encoding: "utf8" });
  const bytes = entries.reduce((total, entry) => total + lstatSync(user.path(`node_modules/${entry}`)).size, 0);
  expect(bytes).toBeGreaterThan(statSync(packed).size);
  expect(bytes).toBeLessThan(250e6);
});

test("every dependency is used", async () => {
  const { dependencies } = JSON.parse(readFileSync("package.json", "utf8"));
  const code = await shell('git grep -h -E "import|require|from" -- src', ".");
  // Types and OCR's data are never imported.
  const libraries = Object.keys(dependencies).filter((name) => !/^@(?:types|tesseract\.js-data)\//.test(name));
  expect(libraries.filter((name) => !new RegExp(`"${name}["/]`).test(code))).toEqual([]);
});

test("the demo runs, and so do threads", async () => {
  expect(await shell("npx gleanery demo")).toContain("8 Wicker Lane");
  const call = `npx gleanery extract ${EXAMPLES}/untagged --examples ${EXAMPLES}/tagged --jobs 2`;
  expect(await shell(call)).toContain("8 Wicker Lane");
});

test("topics are learned and labelled", async () => {
  await shell(
    `npx gleanery topics learn ${EXAMPLES}/news/stories.jsonl --examples ${EXAMPLES}/news/seeds -o topics.json`,
  );
  const labels = fromJsonLines(
    await shell(`npx gleanery topics label ${EXAMPLES}/news/stories.jsonl --model topics.json --to jsonl`),
  );
  expect(new Set(labels.flatMap(({ topic }) => topic ?? [])).size).toBeGreaterThan(1);
});

/** Starts a command that runs until the test ends. */
function serve(call: string) {
  const options = { cwd: user.folder, env: { ...process.env, GLEANERY_TOKEN: "token" } };
  const server = new Running(
    spawn(process.execPath, ["node_modules/gleanery/dist/cli.js", ...call.split(" ")], options),
  );
  onTestFinished(async () => {
    server.child.kill();
    await server.ended;
  });
  return server;
}

test("a ledger teaches a model, and the service reads a scan's items with it", async () => {
  await shell(
    `npx gleanery learn "${EXAMPLES}/invoices/pdf/0*" --examples ${EXAMPLES}/invoices/ledger.csv -o invoices.json`,
  );
  const [address] = await serve("serve --model invoices.json --rows records --jobs 1").printed(/http:\S+(?=\n)/);
  const body = readFileSync(user.path(`${EXAMPLES}/invoices/pdf/11-scan.pdf`));
  const response = await fetch(`${address}/extract`, {
    method: "POST",
    body,
    headers: { authorization: "Bearer token" },
  });
  const [header, ...answers] = csvRows(readFileSync("test/fixtures/invoice-answers.csv", "utf8"));
  const descriptions = answers
    .filter(([file]) => file.endsWith("11-scan.pdf"))
    .map((row) => row[header.indexOf("description")]);
  expect(descriptions.length).toBeGreaterThan(1);
  expect(fromJsonLines(await response.text()).map(({ description }) => description)).toEqual(descriptions);
});

test("the page is served", async () => {
  const server = serve(`tag ${EXAMPLES}/untagged --project project --port 0`);
  const [address] = await server.printed(/http:\/\/(?:127\.0\.0\.1|localhost):\S+(?=\s)/);
  const script = (await (await fetch(address)).text()).match(/<script[^>]* src="([^"]+)"/)![1]!;
  const response = await fetch(new URL(script, address));
  expect([response.status, response.headers.get("content-type")]).toEqual([200, expect.stringContaining("javascript")]);
});

test("a strict TypeScript user gets true types from every entry", async () => {
  const compilerOptions = {
    strict: true,
    module: "nodenext",
    target: "es2023",
    types: [],
    skipLibCheck: false,
    noEmit: true,
  };
  user.write({
    "tsconfig.json": JSON.stringify({ compilerOptions, files: ["use.ts"] }),
    "use.ts": `
      import { learn, type Value } from "gleanery";
      import { Extractor } from "gleanery/apply";
      import { extractFiles, loadModel } from "gleanery/node";
      export const values: Value[] = new Extractor(learn([], [])).extract({ id: "a", text: "b" });
      // @ts-expect-error
      await extractFiles(["a"], await loadModel("b"), { rows: "columns" });`,
  });
  expect(await shell(tool("tsc"))).toBe("");
});
