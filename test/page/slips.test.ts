// Ordinary slips of the hand, and mishaps of the machine, must never lose or invent a tag.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { seededRandom } from "../../src/numeric/random.js";
import {
  clickTwice,
  dragOver,
  marks,
  nameField,
  openId,
  press,
  saved,
  selectedText,
  showView,
  turnWith,
} from "./browsing.js";
import { BOOKING_FILES, bookingValues } from "./serving.js";
import { TAGS, useProject } from "./shared-project.js";
import { eventually, useBrowser } from "./tabs.js";

const openTab = useBrowser();
const project = useProject({ ...BOOKING_FILES, "docs/9.pdf": "%PDF-1.7\nnothing more" }, "docs");
const { space, onDisk, records } = project;

const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });
const alert = (page: Page, words: string) => page.getByRole("alert").getByText(words).waitFor();
const cellOf = (page: Page, row: number, column: number) =>
  page
    .getByRole("row", { name: `${row}.txt` })
    .getByRole("cell")
    .nth(column);

/** A project in which the first few bookings are finished, and a tab on some place in it. */
async function begin(finished: number, place = "tag?document=5") {
  await project.reset(["guest", "room"]);
  for (let index = 0; index < finished; index++) await project.server.tag(index, bookingValues(index));
  await project.learned();
  const page = await openTab(`${project.server.address}#${place}`);
  if (place.startsWith("tag")) await page.locator(".text:focus").waitFor();
  return page;
}

test("removing a field or a topic can be undone, even after other work", async () => {
  const page = await begin(3);
  const before = space.read(TAGS);
  await button(page, "Change guest").click();
  await clickTwice(button(page, "Remove the field"));
  expect(await onDisk(page, "docs/0.txt")).toEqual(["room: Teal 4"]);
  await page.getByRole("status").getByRole("button", { name: "Undo" }).click();
  await saved(page);
  expect(space.read(TAGS)).toBe(before);
  await press(page, "Control+y");
  await saved(page);
  await project.server.tag(0, { room: "Teal" });
  await page.reload();
  await button(page, "Put back guest, with its tags").click();
  expect(await onDisk(page, "docs/0.txt")).toEqual(["guest: Ila Brenn", "room: Teal"]);

  await project.server.ask("addTopic", { name: "stays" });
  await project.server.label(2, "stays");
  const seeds = space.read("gleanery-project/topic-seeds.jsonl");
  await showView(page, "Topics");
  await button(page, "Change stays").click();
  await clickTwice(button(page, "Remove the topic"));
  await saved(page);
  expect(space.read("gleanery-project/topic-seeds.jsonl")).toBe("");
  await press(page, "Control+z");
  await saved(page);
  expect(space.read("gleanery-project/topic-seeds.jsonl")).toBe(seeds);
});

test("a double click finishes one document, and removes one value", async () => {
  const page = await begin(3);
  await clickTwice(button(page, /^Accept 2 and finish/), () =>
    page.locator("article h2", { hasNotText: "5.txt" }).waitFor(),
  );
  await saved(page);
  expect(records().map(({ id }) => id)).toEqual([0, 1, 2, 5].map((n) => `docs/${n}.txt`));

  await page.goto(`${project.server.address}#tag?document=0`);
  await page.locator("#document", { hasText: "Booking 70" }).waitFor();
  await dragOver(page, "Paid");
  await press(page, "1");
  await clickTwice(button(page, "Remove Ila Brenn"), () => saved(page));
  expect(await onDisk(page, "docs/0.txt")).toEqual(["room: Teal 4", "guest: Paid"]);
});

test("a document that could not be read cannot be finished, and stands in the way of no save", async () => {
  const page = await begin(0, "table");
  await button(page, "9.pdf").click();
  await button(page, /^Next/).waitFor();
  await turnWith(page, "Enter");
  await press(page, "ArrowRight", "1");
  expect(await onDisk(page, await openId(page))).toEqual(["guest: Booking"]);
  expect(records()).toHaveLength(1);
});

test("proposals that come late do not move the pick", async () => {
  const page = await begin(3);
  // The next document comes with an older model's proposals, which lack the first value. The newer ones are held back.
  let letThrough = () => {};
  const held = new Promise<void>((resolve) => {
    letThrough = resolve;
  });
  let isFirst = true;
  await page.route("**/api/document", async (route) => {
    const view = await (await route.fetch()).json();
    const paid = { start: view.text.indexOf("Paid"), end: view.text.indexOf(" in"), label: "guest", confidence: 0.5 };
    const stale = isFirst && { found: [view.found.at(-1), paid], foundIsCurrent: false };
    isFirst = false;
    if (!stale) await held;
    await route.fulfill({ json: { ...view, foundIsCurrent: true, ...stale } });
  });
  await press(page, "Enter", "j");
  await eventually(() => selectedText(page)).toBe("Paid");
  letThrough();
  await eventually(async () => (await marks(page)).length).toBe(3);
  await press(page, "x");
  expect(await onDisk(page, await openId(page), "rejected")).toEqual(["guest: Paid"]);
});

test("a field may be chosen before its words, or after them", async () => {
  const page = await begin(0);
  await button(page, "1 guest").click();
  await page.getByText("Now select the words for guest").waitFor();
  await dragOver(page, "Ada Quill");
  await button(page, "2 room").click();
  await dragOver(page, "Moss 6");
  await dragOver(page, "Paid");
  await button(page, "1 guest").click();
  expect(await onDisk(page, "docs/5.txt")).toEqual(["guest: Ada Quill", "room: Moss 6", "guest: Paid"]);
});

test("moved edges are what Enter saves, and other words are what A saves in the table", async () => {
  const page = await begin(3);
  await eventually(() => selectedText(page)).toBe("Ada Quill");
  await press(page, "]");
  await turnWith(page, "Enter");
  expect(await onDisk(page, "docs/5.txt")).toEqual(["guest: Quill", "room: Moss 6"]);

  await showView(page, "Table");
  await cellOf(page, 6, 1).click();
  await eventually(() => selectedText(page)).toBe("Iris 3");
  await dragOver(page, "full");
  await press(page, "a");
  expect(await onDisk(page, "docs/6.txt")).toEqual(["room: full"]);
});

test("Enter after a click on Undo finishes the document, and undoes no more", async () => {
  const page = await begin(3);
  await turnWith(page, "Enter");
  const second = await openId(page);
  await press(page, "x");
  await page.locator("article").getByRole("button", { name: "Undo" }).click();
  await turnWith(page, "Enter");
  await saved(page);
  const finished = records().filter(({ partial }) => !partial);
  expect(finished.map(({ id }) => id)).toEqual(expect.arrayContaining(["docs/5.txt", second]));
});

test("an undo shows what it undid, or says that it cannot, and never reaches past that", async () => {
  const page = await begin(3, "table");
  for (const row of [5, 6]) {
    await cellOf(page, row, 0).click();
    await page.locator("#document", { hasText: `Booking 7${row}` }).waitFor();
    await dragOver(page, "Paid");
    await press(page, "a");
    await saved(page);
  }
  const other = await openTab(`${project.server.address}#table?document=6&field=room`);
  await eventually(() => selectedText(other)).toBe("Iris 3");
  await press(other, "a");
  await saved(other);
  const both = space.read(TAGS);

  await press(page, "Control+z");
  await alert(page, "Could not undo “settle guest in 6.txt”");
  expect(space.read(TAGS)).toBe(both);
  await press(page, "Control+z");
  await page.getByText("Undone: settle guest in 5.txt").waitFor();
  await page.locator("#document", { hasText: "Booking 75" }).waitFor();
  expect(await onDisk(page, "docs/5.txt")).toEqual([]);
  expect(await onDisk(page, "docs/6.txt")).toEqual(["room: Iris 3", "guest: Paid"]);
});

test("settling a cell of a rule's column changes that cell alone, for the command too", async () => {
  const page = await begin(3, "table");
  await project.server.ask("saveRules", { before: "", text: "always number: Booking [<num>]" });
  const before = await project.learned();
  await cellOf(page, 6, 2).click();
  await eventually(() => selectedText(page)).toBe("76");
  await press(page, "a", "ArrowDown");
  await eventually(() => selectedText(page)).toBe("77");
  await press(page, "x");
  await saved(page);
  const after = await project.learned();
  expect(after).toBe(before.replace("Wren 8,77", "Wren 8,"));
  expect((await space.run("extract docs --examples gleanery-project")).stdout.replaceAll("\r\n", "\n")).toBe(after);

  await page.goto(`${project.server.address}#tag?document=5`);
  await page.getByText("3 finished").waitFor();
  await page.locator("#document", { hasText: "Booking 75" }).waitFor();
  await turnWith(page, "Enter");
  await page.getByText("4 finished").waitFor();
  expect(await onDisk(page, "docs/5.txt")).toEqual(["guest: Ada Quill", "room: Moss 6"]);
});

test("whatever is not on disk is not called saved, and a banner goes with its cause", async () => {
  const page = await begin(0);
  const state = () => page.locator(".save-state").innerText();
  space.write({ [TAGS]: "{ damaged" });
  await press(page, "ArrowRight", "1", "Enter");
  await alert(page, "not valid JSON");
  expect([await state(), await openId(page)]).toEqual(["Not saved", "docs/5.txt"]);
  space.write({ [TAGS]: "" });
  expect(await onDisk(page, "docs/5.txt")).toEqual(["guest: Booking"]);
  await eventually(() => page.getByRole("alert").innerText()).toBe("");

  await showView(page, "Patterns");
  await page.getByLabel("Rules", { exact: true }).fill("never guest: Paid");
  await eventually(state).toBe("Rules not saved");
  await button(page, "Discard").click();

  await project.server.ask("addTopic", { name: "stays" });
  await page.setViewportSize({ width: 400, height: 400 });
  await showView(page, "Topics");
  await page.route("**/api/labelDocument", (route) => route.abort());
  await page.getByRole("listitem").last().getByRole("button", { name: "stays" }).click();
  await alert(page, "keeps your 1 unsaved change");
  expect((await page.getByRole("alert").boundingBox())!.y).toBeGreaterThan(0);
  expect(await state()).toBe("Not saved");
  await page.unroute("**/api/labelDocument");
  await saved(page);
  expect(space.read("gleanery-project/topic-seeds.jsonl")).toContain("stays");
});

test("a tab never saves over what it has not seen, and gives no table without its changes", async () => {
  const page = await begin(0);
  await page.route("**/api/tags", (route) => route.abort());
  await project.server.tag(5, { room: "Moss 6" }, { partial: true });
  await press(page, "Enter");
  await alert(page, "changed in another tab");
  await page.unroute("**/api/tags");
  await project.server.tag(4, {});
  await eventually(() => marks(page)).toEqual(["room: Moss 6"]);
  expect(await openId(page)).toBe("docs/5.txt");

  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  await page.route("**/api/saveTags", (route) => route.abort());
  await press(page, "ArrowRight", "1");
  await showView(page, "Table");
  await Promise.all([page.waitForEvent("requestfailed"), button(page, "CSV").click()]);
  expect(asked.filter((url) => url.includes("download"))).toEqual([]);
});

test("a new field is explained, all proposals can be rejected, and undoing goes back past the field", async () => {
  const page = await begin(3);
  const before = space.read(TAGS);
  await eventually(() => selectedText(page)).toBe("Ada Quill");
  await button(page, "Reject all").click();
  expect(await onDisk(page, "docs/5.txt", "rejected")).toEqual(["guest: Ada Quill", "room: Moss 6"]);
  await nameField(page, "state");
  await page.getByText("3 of them not yet for state").waitFor();
  await page.getByText("3 finished", { exact: true }).waitFor();
  await press(page, "Control+z", "Control+z");
  await saved(page);
  expect(space.read(TAGS)).toBe(before);
});

test("a seeded walk of clicks, double clicks and keys in two tabs leaves the files as the page shows them", async () => {
  const first = await begin(2);
  const tabs = [first, await openTab(`${project.server.address}#tag?document=5`, first)];
  const random = seededRandom(Number(process.env.WALK_SEED ?? 1));
  const any = <T>(list: readonly T[]) => list[Math.floor(random() * list.length)];
  const keys = [
    ..."12ajkx]sb",
    "Enter",
    "ArrowRight",
    "ArrowDown",
    "Shift+ArrowRight",
    "Shift+X",
    "Control+z",
    "Control+y",
  ];
  const targets =
    ".text mark, .text div, article footer button, .value button, .field-head > :first-child, .document-list button";

  /** The open document's tags as the page draws them, and as the files hold them, while the page says "Saved". */
  async function shownAndStored(page: Page) {
    const shown = await page.evaluate(() => ({
      state: document.querySelector(".save-state")!.textContent,
      id: document.querySelector<HTMLElement>("article h2 [title]")?.title,
      finished: !!document.querySelector("article .badge.good"),
      tags: [
        ...new Set(
          [...document.querySelectorAll<HTMLElement>("mark.tag")].map(
            ({ dataset }) => `${dataset.label} ${dataset.start}`,
          ),
        ),
      ].sort(),
    }));
    const record = records().find(({ id }) => id === shown.id);
    const tags = (record?.spans ?? []).map(({ label, start }) => `${label} ${start}`).sort();
    const stored = { state: "Saved", id: shown.id, finished: !!record && !record.partial, tags };
    // A refusal is told, and stays until it is dismissed.
    if (shown.state === "Not saved") await button(page, "Dismiss").first().dispatchEvent("click");
    return JSON.stringify(shown) === JSON.stringify(stored) ? "alike" : { shown, stored };
  }

  const versions = new Set<string>();
  // What a step does depends on whether proposals have come by then, so the walk goes on until it has changed enough.
  const steps = Number(process.env.WALK_STEPS ?? 120);
  for (let step = 1; step <= (versions.size > 5 ? steps : 5 * steps); step++) {
    const [page, kind, place, key] = [any(tabs), random(), random(), any(keys)];
    if (kind < 0.6) await press(page, key);
    else {
      const centres = await page
        .locator(targets)
        .evaluateAll((all) =>
          all
            .map((each) => each.getBoundingClientRect())
            .map(({ x, y, width, height }) => [x + Math.min(width / 2, 30), y + height / 2]),
        );
      const [x, y] = centres[Math.floor(place * centres.length)];
      await page.mouse.click(x, y, { clickCount: kind < 0.85 ? 1 : 2 });
    }
    if (step % 10 > 0) continue;
    for (const tab of tabs) await eventually(() => shownAndStored(tab)).toBe("alike");
    versions.add(space.read(TAGS));
  }
  expect(versions.size).toBeGreaterThan(5);
});

test("tags made while the server is down are saved after it restarts, whether or not their tab is still open", async () => {
  const page = await begin(0);
  const closed = await openTab(`${project.server.address}#tag?document=6`, page);
  await closed.locator(".text:focus").waitFor();
  await project.server.kill();
  await press(page, "ArrowRight", "1", "ArrowRight", "2");
  await press(closed, "ArrowRight", "2");
  await alert(page, "keeps your 2 unsaved changes");
  await alert(closed, "keeps your 1 unsaved change");
  await closed.close();

  space.write({ "docs/00.txt": "A document that moves all the others down the list." });
  await project.start();
  const reloaded = page.waitForEvent("load");
  await openTab(project.server.address, page);
  await eventually(() => records().map(({ id, spans }) => [id, spans.length])).toEqual([
    ["docs/5.txt", 2],
    ["docs/6.txt", 1],
  ]);
  await reloaded;
  await page.locator(".text:focus").waitFor();
  expect(page.url()).toContain(project.server.address);
});
