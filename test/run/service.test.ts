import { once } from "node:events";
import { request } from "node:http";
import { gzipSync } from "node:zlib";
import { afterAll, beforeAll, expect, test } from "vitest";
import { packageFile } from "../../src/package-file.js";
import { drawn, pdfOf } from "../formats/binary-files.js";
import { fromJsonLines, type Running, Workspace } from "../support/workspace.js";

const TOKEN = "not-to-be-printed";
const headers = { authorization: `Bearer ${TOKEN}` };
const TEXT = "🎉 Berth 14, fee 750";
const FILES = {
  "a.txt": TEXT,
  "a.pdf": pdfOf(drawn("Fee 31")),
  "a.csv": "id,text\nx,Fee 5\ny,Fee 6\n",
  "a.jsonl": '{"id":"x","text":"Fee 5"}\n{broken\n',
};
const folder = new Workspace({ ...FILES, rules: "always fee: [<num>]" });

async function start(options: string, env = { GLEANERY_TOKEN: TOKEN }) {
  const running = folder.start(`serve ${options}`, { env });
  const [address] = await running.printed(/http:\S+(?=\n)/);
  const post = (body: BodyInit, query = "", more = {}) =>
    fetch(`${address}/extract${query}`, { method: "POST", body, headers: { ...headers, ...more } });
  return { running, address, post };
}

let service: Awaited<ReturnType<typeof start>>;
beforeAll(async () => {
  service = await start("--rules rules --types fee=number --max-body 1 --backlog 3 --jobs 1");
});
afterAll(() => folder.remove());

/** A request whose body has been asked for and not yet sent. */
async function begun(address: string) {
  const open = request(`${address}/extract`, { method: "POST", headers: { ...headers, expect: "100-continue" } });
  open.on("error", () => {}).flushHeaders();
  await once(open, "continue");
  return open;
}

const saidNothingPrivate = ({ stdout, stderr }: Running) => expect(stdout + stderr).not.toMatch(/Berth|not-to-be/);

test("a file or a text gives the bytes that extract gives", async () => {
  const expected = await folder.run(
    `extract ${Object.keys(FILES).join(" ")} --rules rules --types fee=number --to jsonl`,
  );
  let served = "";
  for (const [name, body] of Object.entries(FILES))
    served += await (await service.post(Buffer.from(body), `?name=${name}`)).text();
  expect(served).toBe(expected.stdout);

  const [ofText, ofPdf] = fromJsonLines(served);
  expect(ofText.spans).toHaveLength(2);
  const form = new FormData();
  form.set("file", new Blob([Buffer.from(FILES["a.pdf"])]), "a.pdf");
  const json = { "content-type": "application/json" };
  for (const [answer, result] of [
    [() => service.post(JSON.stringify({ id: "a.txt", text: TEXT }), "", json), ofText],
    [() => service.post(Buffer.from(JSON.stringify({ id: "a.txt", text: TEXT }))), ofText],
    [() => service.post(gzipSync(TEXT)), { ...ofText, id: "-" }],
    [() => service.post(Buffer.from(FILES["a.pdf"])), { ...ofPdf, id: "-" }],
    [() => service.post(form), ofPdf],
  ]) {
    expect(await (await answer()).json()).toEqual(result);
  }
  const titled = await service.post("Fees\nid,text\nx,5\n", "?from=csv");
  expect(titled.headers.get("gleanery-warning")).toContain("starts in row 2");
  const several = await service.post("1\n2\n", "?lines=true");
  expect([several.headers.get("content-type"), fromJsonLines(await several.text()).length]).toEqual([
    expect.stringContaining("ndjson"),
    2,
  ]);
});

test("bad requests are refused with a code, and harm nothing", async () => {
  const { address, post } = service;
  const json = { "content-type": "application/json" };
  const large = Buffer.alloc(2 ** 20 + 1, "a ");
  const unmeasured = { method: "POST", headers, body: new Blob([large]).stream(), duplex: "half" };
  for (const [answer, status, code] of [
    [() => post(TEXT, "", { authorization: "" }), 401, "unauthorised"],
    [() => post(TEXT, "", { authorization: `Bearer ${TOKEN.toUpperCase()}` }), 401, "unauthorised"],
    [() => fetch(`${address}/openapi.json`), 401, "unauthorised"],
    [() => fetch(`${address}/other`, { headers }), 404, "not-found"],
    [() => fetch(`${address}/extract`, { headers }), 405, "wrong-method"],
    [() => post(""), 400, "empty-body"],
    [() => post(TEXT, "?colour=red"), 400, "unknown-parameter"],
    [() => post(TEXT, "?from=morse"), 400, "unknown-format"],
    [() => post('{"text": "Berth', "", json), 422, "unreadable"],
    [() => post('{"a": "Berth", "b": "14"}', "", json), 400, "unknown-column"],
    [() => post("Berth", "", { "content-type": "multipart/form-data; boundary=x" }), 400, "bad-form"],
    [() => post("%PDF-Berth", "?name=a.pdf"), 422, "unreadable"],
    [() => post(large), 413, "too-large"],
    [() => fetch(`${address}/extract`, unmeasured), 413, "too-large"],
  ] as const) {
    const response = await answer();
    expect([response.status, (await response.json()).error.code]).toEqual([status, code]);
  }
  expect((await post(TEXT)).status).toBe(200);
  saidNothingPrivate(service.running);
});

test("it listens on loopback, is healthy and describes itself", async () => {
  expect(service.address).toMatch(/^http:\/\/127\.0\.0\.1:/);
  expect(await (await fetch(`${service.address}/health`)).json()).toEqual({ status: "ok" });
  const { components, paths } = await (await fetch(`${service.address}/openapi.json`, { headers })).json();
  const { spans } = await (await service.post(TEXT)).json();
  expect(Object.keys(components.schemas.Result.properties.spans.items.properties)).toEqual(
    expect.arrayContaining(Object.keys(spans[0])),
  );
  expect(paths["/extract"].post.responses[413].description).toContain("1 MB");
});

test("a full backlog is refused at once, clients that leave free it, and a stop lets requests finish", async () => {
  const { address, post, running } = service;
  const [kept, ...leaving] = [await begun(address), await begun(address), await begun(address)];
  const refused = await post(TEXT);
  expect([refused.status, refused.headers.get("retry-after")]).toEqual([503, "1"]);
  for (const open of leaving) open.destroy();
  await expect.poll(async () => (await post(TEXT)).status).toBe(200);
  running.child.kill("SIGTERM");
  await running.printed(/Finishing/);
  const [response] = await once(kept.end(TEXT), "response");
  expect([response.statusCode, (await response.toArray()).join("")]).toEqual([200, expect.stringContaining('"750"')]);
  expect((await running.ended).code).toBe(0);
});

test("a topic model labels; a document that takes too long is given up, and the next is answered", async () => {
  const model = packageFile("test/fixtures/frozen/topics-v1.json");
  const { running, address } = await start(`--model ${model} --jobs 1 --timeout 1.5`, { GLEANERY_TOKEN: "" });
  const [, token] = await running.printed(/token for this run is: (\S+)/);
  const post = (body: string) =>
    fetch(`${address}/extract`, { method: "POST", body, headers: { authorization: `Bearer ${token}` } });
  const text = "Tarnco bought the Berth Company on Monday. ";
  const stuck = post(text.repeat(500_000));
  const expected = await folder.output(["topics", "label", "-", "--model", model, "--to", "jsonl"], { input: text });
  expect((await stuck).status).toBe(504);
  expect(await (await post(text)).text()).toBe(expected);
  saidNothingPrivate(running);
});
