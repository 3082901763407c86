import { afterAll, beforeAll, expect, test } from "vitest";
import { Workspace } from "../support/workspace.js";
import { BOOKING_FILES, serve, statusOf } from "./serving.js";

const space = new Workspace({ ...BOOKING_FILES, "private.txt": "Not a document.", "blank/a.txt": " \n" });
let server: Awaited<ReturnType<typeof serve>>;
let root: string;

beforeAll(async () => {
  server = await serve(space, "docs --fields guest");
  root = new URL(server.address).pathname;
});
afterAll(() => space.remove());

test("the address is on loopback, and carries a long token", () => {
  expect(server.running.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}\/\n$/);
});

test("nothing is served without the token", async () => {
  expect(await statusOf(server.address, root)).toBe(200);
  const wrong = `/${"0".repeat(32)}/`;
  for (const path of [
    "/",
    "/main.js",
    wrong,
    `${wrong}status`,
    `${wrong}download/table.csv`,
    `/${"%C3%A9".repeat(32)}/`,
  ]) {
    expect(await statusOf(server.address, path), path).toBe(403);
  }
  expect(await statusOf(server.address, "/api/tagged", {}, "POST")).toBe(403);
});

test.each([
  [{ host: "shop.example" }, 403],
  [{ host: "127.0.0.1.shop.example" }, 403],
  [{ origin: "http://shop.example" }, 403],
  [{ origin: "null" }, 403],
  [{ host: "localhost:8000", origin: "http://localhost:8001" }, 403],
  [{ host: "localhost:8000", origin: "http://localhost:8000" }, 200],
])("the headers %o get %i", async (headers, status) => {
  expect(await statusOf(server.address, root, headers)).toBe(status);
});

test("no path leads to another file", async () => {
  for (const path of ["private.txt", "../private.txt", "..%2fcli.js", "download/..%2fprivate.txt", "api/constructor"]) {
    expect([403, 404], path).toContain(await statusOf(server.address, root + path));
  }
});

test("the page may load only its own files, and its address is not passed on", async () => {
  const { headers } = await fetch(server.address);
  expect(headers.get("content-security-policy")).toMatch(/^default-src 'none'; script-src 'self'; style-src 'self';/);
  expect(headers.get("referrer-policy")).toBe("no-referrer");
  expect(headers.get("cache-control")).toBe("no-store");
});

test.each([
  ["document", { index: 8 }, "no-document"],
  ["document", { index: "0" }, "bad-request"],
  ["saveTags", undefined, "bad-request"],
  ["saveTags", { after: { spans: [{ start: 5, end: 900, label: "guest" }] } }, "span-outside-text"],
  ["saveTags", { after: { spans: [{ start: 0, end: 7, label: "other" }] } }, "conflict"],
  ["saveTags", { key: "of another text", after: { spans: [] } }, "no-document"],
  ["addField", { name: "<b>" }, "bad-name"],
  ["addField", { name: "guest" }, "bad-name"],
  ["saveRules", { before: "", text: "always guest: [<capz>]" }, "bad-pattern"],
])("%s refuses %j, and saves nothing", async (name, input, code) => {
  const { index, key, tags: before } = await server.ask("document", { index: 0 });
  await expect(server.ask(name, input && { index, key, before, ...input })).rejects.toThrow(new RegExp(`^${code}: `));
  expect(space.read("gleanery-project/tags.jsonl") + space.read("gleanery-project/rules.txt")).toBe("");
});

test("a wrong call names its cause", async () => {
  const { port } = new URL(server.address);
  space.write({ "many.txt": "a\n".repeat(400_001) });
  for (const [call, cause] of [
    [`docs --port ${port}`, `Port ${port} is in use`],
    ["docs --project docs", "This folder holds other files"],
    ["many.txt --lines --project unmade", "The page takes up to 400,000 documents"],
    ["blank --project unmade", "There is no text to tag"],
  ]) {
    expect(await space.run(`tag ${call}`)).toMatchObject({ code: 1, stderr: expect.stringContaining(cause) });
  }
  expect(space.has("unmade")).toBe(false);
});
