import { cpSync, mkdirSync, renameSync, rmSync, utimesSync } from "node:fs";
import { expect, test } from "vitest";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";
import { BOOKING_FILES, BOOKINGS, bookingValues, serve, spanOf } from "./serving.js";

const TAGS = "gleanery-project/tags.jsonl";
const CALL = "docs --fields guest,room";

test("the command gives the page's table from the project, rules and types included", async () => {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, CALL);
  for (const index of [2, 0, 1]) await server.tag(index, bookingValues(index));
  await server.tag(3, { guest: "Una" }, { partial: true, completeFields: ["guest"] });
  await server.ask("saveRules", { before: "", text: "never room: Wren 8\n" });
  await server.ask("setField", { field: "guest", settings: { single: true, type: "number" } });

  const table = await server.table();
  expect(table).toContain("docs/3.txt,Una,,Rose 7\n");
  expect(table).toContain("docs/7.txt,Ben Tolliver,,\n");
  const extracted = await space.output("extract docs --examples gleanery-project");
  expect(extracted.replaceAll("\r\n", "\n")).toBe(await server.download("table.csv"));
  expect(fromJsonLines(space.read(TAGS)).map(({ id }) => id)).toEqual([0, 1, 2, 3].map((n) => `docs/${n}.txt`));
});

test("a mistake in the rules file lets the page open, but no table be downloaded without them", async () => {
  const space = workspace(BOOKING_FILES);
  await (await serve(space, CALL)).kill();
  const before = "never room: <capz>\n";
  space.write({ "gleanery-project/rules.txt": before });
  const server = await serve(space, CALL);
  expect(await server.table()).toMatch(/not ready to download.*rules\.txt:1: .*capz/);
  await server.ask("saveRules", { before, text: "always room: Room: [<caps> <num>]\n" });
  expect(await server.table()).toContain("docs/0.txt,,Teal 4\n");
});

test("killing the server in the middle of saving loses nothing that was confirmed", async () => {
  const notes = Array.from({ length: 200 }, (_, n) => `Note ${n}`);
  const space = workspace({ "notes.txt": notes.join("\n") });
  const server = await serve(space, "notes.txt --lines --fields word");
  const confirmed: number[] = [];
  const saves = notes.map(async (_, index) => {
    await server.tag(index, { word: "Note" });
    if (confirmed.push(index) === 15) await server.kill();
  });
  await Promise.allSettled(saves);
  expect(confirmed.length).toBeLessThan(notes.length);

  const again = await serve(space, "notes.txt --lines");
  const kept = (await again.ask("tagged")).map(({ index }) => index);
  expect(kept).toEqual(expect.arrayContaining(confirmed));
  await again.tag(199, { word: "199" });
});

test("two servers keep each other's work, and neither saves over a document that it has not seen", async () => {
  const space = workspace(BOOKING_FILES);
  const servers = [await serve(space, CALL), await serve(space, CALL)];
  const { key, tags: before } = await servers[1].ask("document", { index: 0 });
  await Promise.all(BOOKINGS.map((_, index) => servers[index % 2].tag(index, bookingValues(index))));
  const all = space.read(TAGS);
  expect(fromJsonLines(all)).toHaveLength(BOOKINGS.length);

  expect((await servers[1].post("saveTags", { index: 0, key, before, after: { spans: [] } })).status).toBe(409);
  await servers[0].ask("saveRules", { before: "", text: "# mine\n" });
  expect((await servers[1].post("saveRules", { before: "", text: "# theirs\n" })).status).toBe(409);
  expect([space.read(TAGS), space.read("gleanery-project/rules.txt")]).toEqual([all, "# mine\n"]);
});

test("a changed document gets no old tags, which are kept; a renamed one keeps its own", async () => {
  const space = workspace(BOOKING_FILES);
  const first = await serve(space, CALL);
  for (const index of [0, 7]) await first.tag(index, bookingValues(index));
  await first.kill();
  space.write({ "docs/0.txt": `Amended.\n${BOOKING_FILES["docs/0.txt"]}` });
  renameSync(space.path("docs/7.txt"), space.path("docs/9.txt"));

  const server = await serve(space, CALL);
  expect(await server.ask("document", { index: 0 })).toMatchObject({ changed: true, tags: { spans: [] } });
  expect(await server.ask("tagged")).toEqual([
    { index: 0, id: "docs/0.txt", state: "changed" },
    { index: 7, id: "docs/9.txt", state: "finished" },
  ]);
  expect((await server.ask("document", { index: 7 })).tags.spans).toHaveLength(2);
  await server.tag(0, bookingValues(0));
  const records = fromJsonLines(space.read(TAGS));
  expect(new Set(records.map(({ id }) => id)).size).toBe(3);
  expect(records.map(({ text, spans: [{ start, end }] }) => text.slice(start, end))).toEqual([
    "Ila Brenn",
    "Ila Brenn",
    "Ben Tolliver",
  ]);
});

test("tags follow a line that has moved, and the line now in its place has not changed", async () => {
  const space = workspace({ "log.txt": "Ila in\nOro out\n" });
  await (await serve(space, "log.txt --lines --fields who")).tag(0, { who: "Ila" });
  space.write({ "log.txt": "Pim in\nIla in\nOro out\n" });
  expect(await (await serve(space, "log.txt --lines")).ask("tagged")).toMatchObject([{ index: 1, state: "finished" }]);
});

test("a file damaged while the server runs is named, and not written over", async () => {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, CALL);
  await server.tag(0, bookingValues(0));
  const whole = space.read(TAGS);
  space.write({ [TAGS]: `${whole}<<<<<<< HEAD\n` });
  await expect(server.tag(1, bookingValues(1))).rejects.toThrow(/tags\.jsonl:2: This is not valid JSON/);
  expect(space.read(TAGS)).toContain("<<<<<<< HEAD");

  rmSync(space.path(TAGS));
  mkdirSync(space.path(TAGS));
  await expect(server.tag(1, bookingValues(1))).rejects.toThrow(/This is a folder/);
  rmSync(space.path(TAGS), { recursive: true });
  space.write({ [TAGS]: `\ufeff${whole.replace("\n", "\r\n")}` });
  await server.tag(1, bookingValues(1));
  expect(fromJsonLines(space.read(TAGS))).toHaveLength(2);
});

test("a new field is unknown in the documents finished before it, and fields can be renamed and removed", async () => {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, "docs --fields guest");
  await server.tag(0, { guest: "Ila Brenn" });
  await server.ask("addField", { name: "__proto__" });
  await server.tag(1, { guest: "Oro Vask", ["__proto__"]: "Plum 9" });
  await server.tag(2, { guest: "Pim Sutter", ["__proto__"]: "Fern 2" });
  expect(await server.table()).toContain("id,guest,__proto__\ndocs/0.txt,Ila Brenn,Teal 4\n");

  await server.ask("renameField", { field: "guest", name: "constructor" });
  await server.ask("removeField", { field: "__proto__" });
  const text = BOOKING_FILES["docs/0.txt"];
  expect(fromJsonLines(space.read(TAGS))[0]).toEqual({
    id: "docs/0.txt",
    text,
    spans: [spanOf(text, "constructor", "Ila Brenn")],
  });
});

test("--examples starts a project, and running it again leaves later work alone", async () => {
  const space = workspace({ ...BOOKING_FILES, "docs/0.txt": "Guest: <guest>Ila Brenn</guest>\n" });
  const first = await serve(space, "docs --examples docs/0.txt");
  expect(await first.ask("document", { index: 0 })).toMatchObject({
    text: "Guest: Ila Brenn\n",
    tags: { spans: [{ start: 7, end: 16, label: "guest" }] },
  });
  await first.tag(0, { guest: "Brenn" });
  const corrected = space.read(TAGS);
  await serve(space, "docs --examples docs/0.txt");
  expect(space.read(TAGS)).toBe(corrected);
});

test("examples added to a project say nothing of its other fields, and none is dropped for its id", async () => {
  const text = BOOKING_FILES["docs/5.txt"];
  const more = toJsonLines([{ id: "docs/0.txt", text, spans: [spanOf(text, "guest", "Ada Quill")] }]);
  const space = workspace({ ...BOOKING_FILES, "more.jsonl": more });
  const first = await serve(space, CALL);
  for (const index of [0, 1, 2]) await first.tag(index, bookingValues(index));
  const server = await serve(space, "docs --examples more.jsonl");
  expect((await server.ask("document", { index: 5 })).tags).toMatchObject({ partial: true, completeFields: ["guest"] });
  expect(await server.table()).toContain("docs/5.txt,Ada Quill,Moss 6\n");
  expect(fromJsonLines(space.read(TAGS))).toHaveLength(4);
});

test("a field that only a rule has is found in finished documents too, and its rejections outlive the rule", async () => {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, CALL);
  for (const index of [0, 1, 2]) await server.tag(index, bookingValues(index));
  const rules = "always number: Booking [<num>]\n";
  await server.ask("saveRules", { before: "", text: rules });
  const table = await server.table();
  expect(table).toContain("docs/0.txt,Ila Brenn,Teal 4,70\n");
  expect((await space.output("extract docs --examples gleanery-project --no-check")).replaceAll("\r\n", "\n")).toBe(
    table,
  );

  const rejected = [spanOf(BOOKING_FILES["docs/3.txt"], "number", "73")];
  await server.tag(3, {}, { partial: true, rejected });
  await server.ask("saveRules", { before: rules, text: "" });
  await server.tag(3, bookingValues(3), { rejected });
  expect(fromJsonLines(space.read(TAGS))[3].spans).toHaveLength(2);
});

test("a download follows the files, even after the project's folder has been replaced", async () => {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, "docs");
  renameSync(space.path("gleanery-project"), space.path("old"));
  cpSync(space.path("old"), space.path("gleanery-project"), { recursive: true });
  space.write({ "gleanery-project/rules.txt": "always number: Booking [<num>]\n" });
  expect(await server.table()).toContain("docs/0.txt,70\n");
});

test("a lock that is never given up is named", async () => {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, CALL);
  const [lock, tomorrow] = [space.path("gleanery-project/.lock"), Date.now() / 1000 + 86_400];
  mkdirSync(lock);
  utimesSync(lock, tomorrow, tomorrow);
  await expect(server.tag(0, bookingValues(0))).rejects.toThrow(/\.lock: Another server keeps the project locked/);
});

test("events are not given as a file when they are those of a sample, or could not be learned", async () => {
  const notes = Array.from({ length: 10_001 }, (_, n) => `Note ${n}`).join("\n");
  const space = workspace({ "notes.txt": notes, "zh.txt": "联系人：林小舟，电话见下。".repeat(20) });
  const sampled = await serve(space, "notes.txt --lines --project a");
  expect(await sampled.ask("topics")).toMatchObject({ sample: 10_000 });
  expect(await sampled.download("events.csv")).toMatch(/cannot be downloaded.*sample/);

  const foreign = await serve(space, "zh.txt --project b");
  await foreign.ask("addTopic", { name: "contacts" });
  await foreign.label(0, "contacts");
  expect(await foreign.download("events.csv")).toMatch(/cannot be downloaded.*not English/);
});
