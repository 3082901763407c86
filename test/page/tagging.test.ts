import { expect, test } from "vitest";
import { fromJsonLines, workspace } from "../support/workspace.js";
import { dragOver, marks, nameField, openId, press, saved, selectedText, turnWith } from "./browsing.js";
import { BOOKING_FILES, bookingValues, serve } from "./serving.js";
import { eventually, expectAccessible, useBrowser } from "./tabs.js";

const openTab = useBrowser();

async function tagOne(text: string, fields: string) {
  const space = workspace({ "a.txt": text });
  const server = await serve(space, `a.txt --fields ${fields}`);
  const page = await openTab(server.address);
  await page.locator(".text:focus").waitFor();
  /** What is on disk once the page says so. Files count code points. */
  const onDisk = async () => {
    await saved(page);
    const [{ spans = [] } = {}] = fromJsonLines(space.read("gleanery-project/tags.jsonl"));
    return spans.map(({ start, end, label }) => `${label}: ${[...text].slice(start, end).join("")}`);
  };
  return { space, server, page, onDisk };
}

test("the keyboard alone tags nested values and parts of words, and undoes them", async () => {
  const { page, onDisk } = await tagOne("🎉 Gala\r\nVenue: Tarnwick Corn Exchange\r\nCode: XRAY\r\n", "venue,city");
  await press(page, "ArrowRight", "ArrowDown", "ArrowRight", "ArrowRight", "2", "Shift+End", "1");
  await press(page, "ArrowDown", "w", "]", "Shift+ArrowLeft");
  expect(await selectedText(page)).toBe("RA");
  await nameField(page, "short code");
  const all = ["venue: Tarnwick Corn Exchange", "city: Tarnwick", "short_code: RA"];
  expect(await onDisk()).toEqual(all);
  expect(await page.locator("mark[data-label=venue] > mark[data-label=city]").count()).toBe(1);

  await press(page, "Control+z", "Control+z", "Control+z");
  expect(await onDisk()).toEqual(["city: Tarnwick"]);
  await press(page, "Control+Shift+z", "Control+y", "Control+y");
  expect(await onDisk()).toEqual(all);
  await press(page, "k", "x");
  expect(await onDisk()).toEqual([all[0], all[2]]);
  await press(page, "?");
  await page.getByRole("dialog", { name: "Keys" }).waitFor();
  await expectAccessible(page);
});

test("a second number moves a tag to that field, unless its words are selected again; fields change", async () => {
  const { page, onDisk } = await tagOne("Elsby calling.", "team,town,host");
  await press(page, "ArrowRight", "3", "1", "ArrowRight", "ArrowLeft", "2");
  expect(await onDisk()).toEqual(["team: Elsby", "town: Elsby"]);

  await page.getByRole("button", { name: "Change town" }).click();
  await page.getByRole("dialog").getByLabel("Name").fill("city");
  await press(page, "Enter");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await eventually(() => onDisk().then((tags) => tags.toSorted())).toEqual(["city: Elsby", "team: Elsby"]);
  await page.getByRole("button", { name: "Change team" }).click();
  await page.getByRole("button", { name: "Remove the field" }).click();
  await eventually(() => marks(page)).toEqual(["city: Elsby"]);
  expect(await onDisk()).toEqual(["city: Elsby"]);
});

test("a drag snaps to whole words unless Alt is held, and so does what the browser's Find selects", async () => {
  const { page } = await tagOne("Meet at Orvel Hall today.", "place");
  await dragOver(page, "vel Ha");
  expect(await selectedText(page)).toBe("Orvel Hall");
  await page.keyboard.down("Alt");
  await dragOver(page, " Orv");
  await page.keyboard.up("Alt");
  expect(await selectedText(page)).toBe("Orv");
  await page.evaluate("window.find('tod')");
  await eventually(() => selectedText(page)).toBe("today");
});

test("markup stays text, Chinese is cut between characters, and the arrows follow a right-to-left line", async () => {
  const text = '联系人：林小舟，电话见下。\nשלום אילה ברן\n<img src="x" onerror="document.title=1"><b>bold</b>';
  const { page, onDisk } = await tagOne(text, "name");
  await dragOver(page, "林小舟");
  await press(page, "1", "ArrowDown", "ArrowRight", "ArrowLeft", "Shift+ArrowLeft", "1");
  expect(await onDisk()).toEqual(["name: 林小舟", "name: אילה ברן"]);
  const [chinese, hebrew] = await Promise.all((await page.locator("mark").all()).map((mark) => mark.boundingBox()));
  expect(hebrew!.x).toBeGreaterThan(chinese!.x + 200);
  expect(await page.locator(".text").textContent()).toBe(text);
  expect(await page.locator(".text img, .text b").count()).toBe(0);
});

test("proposals are fixed and rejected, a skipped document is partly tagged, and undo goes back to it", async () => {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, "docs --fields guest,room");
  for (const index of [0, 1, 2]) await server.tag(index, bookingValues(index));
  const page = await openTab(server.address);
  const id = await openId(page);
  const { guest, room } = bookingValues(Number(id.match(/\d/)![0]));
  await eventually(() => selectedText(page)).toBe(guest);
  await press(page, "Shift+ArrowLeft", "a", "x");
  await turnWith(page, "s");
  expect(fromJsonLines(space.read("gleanery-project/tags.jsonl"))[3]).toMatchObject({
    id,
    partial: true,
    spans: [{ label: "guest", start: 18, end: 18 + guest.indexOf(" ") }],
    rejected: [{ label: "room" }],
  });
  await turnWith(page, "Control+z");
  expect(await openId(page)).toBe(id);
  expect(await marks(page)).toEqual([`guest: ${guest.split(" ")[0]}`, `room?: ${room}`]);
});
