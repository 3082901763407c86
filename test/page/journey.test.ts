import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readTable } from "../../src/formats/index.js";
import { fromJsonLines, workspace } from "../support/workspace.js";
import { dragOver, marks, nameField, openId, press, saved, selectedText, showView, turnWith } from "./browsing.js";
import { BOOKING_FILES, BOOKINGS, bookingValues, serve } from "./serving.js";
import { download, eventually, expectAccessible, useBrowser } from "./tabs.js";

const openTab = useBrowser();

const ODD_ONE = "docs/8.txt";
const FILES = { ...BOOKING_FILES, [ODD_ONE]: "Booking 78\nGuest: Eda Lorn\nRoom: Oak 5\nMoved to Ash 1.\n" };

test("from an empty project to a downloaded table", async () => {
  const space = workspace(FILES);
  const server = await serve(space, "docs");
  const page = await openTab(server.address);
  await page.getByText("get a table from all 9 documents").waitFor();
  await expectAccessible(page);
  const openBooking = async () => {
    if ((await openId(page)) === ODD_ONE) await turnWith(page, "s");
    return bookingValues(Number((await openId(page)).match(/\d/)![0]));
  };

  for (const [field, value] of Object.entries(await openBooking())) {
    await dragOver(page, value);
    await nameField(page, field);
  }
  await turnWith(page, "Enter");
  for (const _ of [2, 3]) {
    for (const [place, value] of Object.values(await openBooking()).entries()) {
      await dragOver(page, value);
      await press(page, String(place + 1));
    }
    await turnWith(page, "Enter");
  }

  const { guest, room } = await openBooking();
  await eventually(() => marks(page)).toEqual([`guest?: ${guest}`, `room?: ${room}`]);
  await press(page, "a");
  await eventually(() => marks(page)).toEqual([`guest: ${guest}`, `room?: ${room}`]);
  await expectAccessible(page);
  await turnWith(page, "Enter");

  await showView(page, "Table");
  const cell = page.getByRole("row", { name: "8.txt" }).getByRole("cell").nth(1);
  await cell.click();
  await dragOver(page, "Oak 5");
  await page.getByRole("heading", { name: /^Why (not )?.?Oak 5/ }).waitFor();
  await page.getByText("The patterns behind it").click();
  await page.getByRole("heading", { name: "Learned from" }).waitFor();
  await expectAccessible(page);
  await dragOver(page, "Ash 1");
  await page.getByRole("button", { name: "Use the selection: Ash 1" }).click();
  await eventually(() => cell.innerText()).toBe("Ash 1");
  await saved(page);

  await server.kill();
  await page.getByText("The server does not answer").waitFor();
  await page.goto(`${(await serve(space, "docs")).address}#table`);
  const rows = [...BOOKINGS, ["Eda Lorn", "Ash 1"]].map((values, n) => [`docs/${n}.txt`, ...values]);
  for (const [format, name] of [
    ["CSV", "table.csv"],
    ["Excel", "table.xlsx"],
  ]) {
    const file = await download(page, format);
    expect(file.suggestedFilename()).toBe(name);
    await file.saveAs(space.path(name));
    const table = await readTable(space.path(name));
    expect([table.columns, ...table.rows.map(({ cells }) => cells)].map((row) => row.slice(0, 3))).toEqual([
      ["id", "guest", "room"],
      ...rows,
    ]);
  }
  const lines = fromJsonLines(readFileSync(await (await download(page, "JSON Lines")).path(), "utf8"));
  expect(lines.map(({ id, spans }) => [id, ...spans.map(({ text }) => text)])).toEqual(rows);
});

test("the table is searched, filtered, sorted and corrected by keys; patterns and rules change it", async () => {
  const space = workspace({ ...BOOKING_FILES, "docs/8.txt": "Closed for the winter.\n" });
  const server = await serve(space, "docs --fields guest,room");
  for (const index of [0, 1, 2, 3]) await server.tag(index, bookingValues(index));
  const page = await openTab(`${server.address}#table`);
  const column = (n: number) => page.locator(`tbody tr > :nth-child(${n})`).allInnerTexts();

  await page.getByLabel("Most doubtful first").check();
  await eventually(async () => (await column(1))[0]).toBe("8.txt");
  await page.getByRole("button", { name: "room" }).click();
  await eventually(() => column(3)).toEqual([...BOOKINGS.map(([, room]) => room).sort(), ""]);
  await page.getByLabel("Show").selectOption("Without guest");
  await eventually(() => column(1)).toEqual(["8.txt"]);
  await page.getByLabel("Show").selectOption("All documents");
  await page.getByLabel("Search").fill("ada  QUILL");
  await eventually(() => column(2)).toEqual(["Ada Quill"]);

  await page.getByLabel("Values").focus();
  await press(page, "ArrowDown");
  await eventually(() => selectedText(page)).toBe("Ada Quill");
  await press(page, "Enter", "]", "Enter");
  await eventually(() => column(2)).toEqual(["Quill"]);
  await press(page, "Control+z");
  await eventually(() => column(2)).toEqual(["Ada Quill"]);

  await showView(page, "Patterns");
  await page
    .getByRole("button", { name: /· matches/ })
    .first()
    .click();
  await page.getByText(/\d+ matches in 9 documents/).waitFor();
  await expectAccessible(page);
  const rules = page.getByLabel("Rules", { exact: true });
  await page
    .getByRole("listitem")
    .filter({ hasText: "Guest: Ben" })
    .getByRole("button", { name: "Stop this value" })
    .click();
  await eventually(() => rules.inputValue()).toBe('never guest: "Ben Tolliver"\n');
  expect(await server.table()).toContain("docs/7.txt,,Wren 8\n");
  await press(page, "Control+z");
  await eventually(() => rules.inputValue()).toBe("");
  for (const sample of await page.getByLabel("What changes").getByRole("button").all())
    await sample.dispatchEvent("click");
  await page.getByText("What saving would change").waitFor();
  await rules.fill("never guest: <capz>");
  await page.getByLabel("What changes").getByText(/capz/).waitFor();
  await rules.fill("never guest: Ada Quill\nalways season: the [winter]");
  await eventually(() => page.getByLabel("What changes").locator("h4, mark").allInnerTexts()).toEqual([
    "1 value added",
    "winter",
    "1 value removed",
    "Ada Quill",
  ]);
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("What your last save changed").waitFor();
  expect(await server.table()).toMatch(/^docs\/5.txt,,Moss 6,\n.*^docs\/8.txt,,,winter\n/ms);

  await showView(page, "Progress");
  await page.getByText("Found 8 of 8 values.").waitFor();
  await page.getByText("Still estimating").waitFor({ state: "hidden" });
  expect(await page.getByRole("img", { name: /^By tagged documents: .* 100% from 3$/ }).count()).toBe(3);
  await expectAccessible(page);
});

test("a table of 100,000 rows has elements only for those in sight", async () => {
  const lines = Array.from({ length: 100_000 }, (_, n) => `Ref ${n}`);
  const server = await serve(workspace({ "refs.txt": lines.join("\n") }), "refs.txt --lines");
  await server.ask("saveRules", { before: "", text: "always ref: Ref [<num>]" });
  const page = await openTab(`${server.address}#table`);
  await page.getByRole("cell", { name: "5", exact: true }).waitFor();
  await page.getByLabel("Values").evaluate((grid) => grid.scrollTo({ top: grid.scrollHeight }));
  await page.getByRole("cell", { name: "99999" }).waitFor();
  expect(await page.locator("tr").count()).toBeLessThan(60);
});
