import { expect, test } from "vitest";
import { workspace } from "../support/workspace.js";
import { dragOver, marks, nameField, openId, press, saved, showView, turnWith } from "./browsing.js";
import { BOOKING_FILES, bookingValues, serve } from "./serving.js";
import { eventually, useBrowser } from "./tabs.js";

const openTab = useBrowser();
const TAGS = "gleanery-project/tags.jsonl";

async function openBookings(call = "docs --fields guest,room") {
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, call);
  const page = await openTab(server.address);
  await page.locator(".text:focus").waitFor();
  const id = await openId(page);
  const index = Number(id.match(/\d/)![0]);
  const alert = (words: string) => page.getByRole("alert").getByText(words);
  return { space, server, page, id, index, alert, ...bookingValues(index) };
}

test("while a tag is not saved, the page neither moves on nor gives a table without it", async () => {
  const { space, page, id, guest, alert } = await openBookings();
  let isDown = true;
  await page.route("**/api/saveTags", (route) => (isDown ? route.abort() : route.continue()));
  const asked: string[] = [];
  page.on("request", (request) => asked.push(request.url()));
  const failAgain = (act: () => Promise<void>) => Promise.all([page.waitForEvent("requestfailed"), act()]);
  await dragOver(page, guest);
  await failAgain(() => press(page, "1"));
  await alert("does not answer").waitFor();
  await failAgain(() => press(page, "Enter"));
  await showView(page, "Table");
  await failAgain(() => page.getByRole("button", { name: "CSV" }).click());
  await showView(page, "Tag");
  expect([await openId(page), asked.filter((url) => /next$|download/.test(url))]).toEqual([id, []]);

  isDown = false;
  await turnWith(page, "Enter");
  expect(space.read(TAGS)).toContain('"label":"guest"');
  expect(await page.getByRole("alert").innerText()).toBe("");
});

test("finishing a document that was tagged elsewhere meanwhile stays on it, and shows those tags", async () => {
  const { server, page, id, index, room, alert } = await openBookings();
  await server.tag(index, { room }, { partial: true });
  await press(page, "Enter");
  await alert("changed in another tab").waitFor();
  await page.locator("article[aria-busy=false]").waitFor();
  expect([await openId(page), await marks(page)]).toEqual([id, [`room: ${room}`]]);
});

test("a tab left from an earlier start on the same port is told to open the new address", async () => {
  const { space, server, page, alert } = await openBookings();
  await server.kill();
  await serve(space, `docs --port ${new URL(server.address).port}`);
  await press(page, "ArrowRight", "1");
  await alert("It is new at each start").waitFor();
  expect(await page.locator(".save-state").innerText()).toBe("Not saved");
});

test("a number without a field asks for one, and undo does not reach back past a new field", async () => {
  const { page, guest } = await openBookings("docs");
  await dragOver(page, guest);
  await press(page, "1");
  await page.keyboard.type("guest\n");
  await eventually(() => marks(page)).toEqual([`guest: ${guest}`]);
  await turnWith(page, "Enter");
  await nameField(page, "room");
  expect(await page.getByRole("button", { name: "Undo" }).isDisabled()).toBe(true);
});

test("a cell that only a rule fills can be emptied, and a filter goes with its field", async () => {
  const { server, page } = await openBookings();
  await server.tag(0, bookingValues(0));
  await server.ask("saveRules", { before: "", text: "always number: Booking [<num>]" });
  await showView(page, "Table");
  const cell = page.getByRole("row", { name: "0.txt" }).getByRole("cell").nth(2);
  await eventually(() => cell.innerText()).toBe("70");
  await cell.click();
  await page.getByRole("button", { name: "No value" }).click();
  await saved(page);
  expect(await server.download("table.csv")).toContain("docs/0.txt,Ila Brenn,Teal 4,\n");

  await page.getByLabel("Show").selectOption("With room");
  await server.ask("changeField", { field: "room", name: "suite" });
  await page.getByRole("columnheader", { name: "suite" }).waitFor();
  expect(await page.getByLabel("Show").locator("option:checked").innerText()).toBe("All documents");
  await eventually(() => page.locator("tbody th").count()).toBe(8);
});
