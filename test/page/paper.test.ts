// The page for PDFs and scans: dropping files, tagging on the picture, items, the review queue and the spot check.
import { chmodSync, readdirSync, readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import readWorkbook from "read-excel-file/node";
import { expect, test } from "vitest";
import { leastShareRight } from "../../src/evaluate/fields/scores.js";
import { readTable } from "../../src/formats/index.js";
import { packageFile } from "../../src/package-file.js";
import { sameValue } from "../../src/values/index.js";
import { fromJsonLines, workspace } from "../support/workspace.js";
import { dragOnPage, nameField, openId, press, saved, selectedText, showView } from "./browsing.js";
import { BOOKING_FILES, bookingValues, serve } from "./serving.js";
import { download, eventually, expectAccessible, useBrowser } from "./tabs.js";

const openTab = useBrowser();
const INVOICES = packageFile("examples/invoices");
const button = (page: Page, name: string | RegExp) => page.getByRole("button", { name, exact: true });

/** Drops files on the page as a browser does, by name and content. */
async function drop(page: Page, files: Record<string, string | Uint8Array>) {
  const encoded = Object.entries(files).map(([name, content]) => [name, Buffer.from(content).toString("base64")]);
  await page.locator("main > *:not(output)").first().waitFor();
  await page.locator("main").evaluate((main, all) => {
    const dataTransfer = new DataTransfer();
    for (const [name, content] of all)
      dataTransfer.items.add(new File([Uint8Array.from(atob(content), (unit) => unit.charCodeAt(0))], name));
    main.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  }, encoded);
}

const itemRows = (page: Page) =>
  page
    .locator(".items tbody tr")
    .evaluateAll((rows) =>
      rows.map((row) => [...row.querySelectorAll("td:not(.row-actions)")].map((cell) => cell.textContent).join(" | ")),
    );

test("from an empty page to a right Excel file with items, from PDFs and a scan", async () => {
  const space = workspace();
  const server = await serve(space, "--no-open");
  const page = await openTab(server.address);
  await page.getByText("Drop your documents here").waitFor();
  await expectAccessible(page);
  await page.getByLabel("Choose a folder").setInputFiles(`${INVOICES}/pdf`);
  await page.getByRole("img", { name: "Page 1" }).evaluate((picture: HTMLImageElement) => picture.decode());
  await page.goto(`${server.address}#tag?document=0`);
  await eventually(() => openId(page)).toBe("pdf/01.pdf");

  // The first invoice is tagged on its picture. One row of its items is enough for the others.
  const own = {
    vendor: "Alder & Finch Ltd",
    invoice: "AF-20447",
    date: "7 January 2026",
    net: "£117.25",
    tax: "£23.45",
    total: "£140.70",
  };
  for (const [field, words] of Object.entries(own)) {
    await dragOnPage(page, words);
    await nameField(page, field);
  }
  for (const [column, words] of Object.entries({
    description: "Linen napkins, white",
    quantity: " 15 ",
    price: "£1.85",
    amount: "£27.75",
  })) {
    await dragOnPage(page, words);
    await nameField(page, column, "i");
  }
  const rows = [
    "Linen napkins, white | 15 | £1.85 | £27.75",
    "Tea towels, striped | 14 | £3.20 | £44.80",
    "Table runner | 3 | £14.90 | £44.70",
  ];
  await eventually(() => itemRows(page)).toEqual(rows);
  await press(page, "Enter");
  await eventually(() => openId(page)).not.toBe("pdf/01.pdf");

  await drop(page, { "ledger.csv": readFileSync(`${INVOICES}/ledger.csv`) });
  await page.getByText("ledger.csv gave 5 examples; 1 more had tags already.").waitFor();
  await server.download("table.csv");

  // On the scan: a row is removed, which breaks the sum, and is added again, with one cell mended and one typed.
  await page.goto(`${server.address}#tag?document=10`);
  await page.reload();
  await eventually(() => itemRows(page)).toContain("Paring knife | 21 | 8.90 | 186.90");
  await expectAccessible(page);
  await button(page, "Remove row 1").click();
  await page.getByText("Does not add up: sum of amount = net").waitFor();
  await button(page, "Add a row").click();
  await dragOnPage(page, "Paring knife");
  for (const [key, words] of [
    ["8", " 21 "],
    ["9", "186.90"],
    ["0", "8.90"],
  ]) {
    await dragOnPage(page, words);
    await press(page, key);
  }
  await page.locator("td.broken").waitFor();
  await page.locator(".items tbody tr").first().getByRole("button").nth(3).click();
  await dragOnPage(page, "186.90");
  await button(page, "Choose the price of row 1").click();
  await dragOnPage(page, "8.90");
  await page.getByText("Does not add up").waitFor({ state: "hidden" });
  await page.locator(".items tbody tr").first().getByRole("button").first().click();
  await press(page, "t");
  await page.getByRole("dialog").getByLabel("Value").fill("Paring knife, 9 cm");
  await press(page, "Enter");
  await eventually(async () => (await itemRows(page))[0]).toBe("Paring knife, 9 cm | 21 | 8.90 | 186.90");
  await press(page, "+", "v", "ArrowDown");
  await page.locator(".text.aligned").waitFor();
  expect(await selectedText(page)).not.toBe("");
  await press(page, "Escape", "v", "Enter");
  await eventually(() => openId(page)).not.toBe("pdf/11-scan.pdf");

  await button(page, "Change total").click();
  await page.getByRole("combobox", { name: "Type" }).selectOption("An amount of money");
  await page.getByLabel("only one value").check();
  await press(page, "Escape");
  await showView(page, "Table");
  await (await download(page, "Excel")).saveAs(space.path("table.xlsx"));
  const answers = await readTable(packageFile("test/fixtures/invoice-answers.csv"));
  const wanted = answers.rows.map(({ cells }) =>
    Object.fromEntries(answers.columns.map((column, at) => [column, cells[at]])),
  );
  wanted.find(({ file }) => file === "11-scan.pdf")!.description = "Paring knife, 9 cm";
  const [documents, items] = (await readWorkbook(space.path("table.xlsx"))).map(({ data: [header, ...data] }) =>
    data.map((row) => Object.fromEntries(header.map((column, at) => [column, row[at]]))),
  );
  expect([documents.length, items.length]).toEqual([16, wanted.length]);
  const typeOf = (column: string) =>
    column === "date" ? "date" : ["vendor", "invoice", "description"].includes(column) ? "text" : "money";
  const written = (cell: unknown) => (cell instanceof Date ? cell.toISOString().slice(0, 10) : String(cell));
  const wrong = wanted.flatMap(({ file, ...cells }, row) => {
    const found = { ...documents.find(({ id }) => id === `pdf/${file}`), ...items[row] };
    return Object.entries(cells)
      .filter(([column, cell]) => !sameValue(written(found[column]), cell, typeOf(column)))
      .map(([column]) => `${file} ${column}: ${found[column]}`);
  });
  expect(wrong).toEqual([]);
  expect(Object.values(documents[0])).toContain(140.7);

  await (await download(page, "Model")).saveAs(space.path("model.json"));
  expect(await space.output(["extract", `${INVOICES}/pdf/16.pdf`, "--model", "model.json"])).toContain(
    wanted.at(-1)!.invoice,
  );
}, 400_000);

test("dropped files stay in the project, under names of its own, and what cannot be added is told", async () => {
  const space = workspace({ "private.txt": "Guest: Ila Brenn", browser: '#!/bin/sh\necho "$1" > opened\n' });
  chmodSync(space.path("browser"), 0o755);
  const running = space.start("tag", {
    env: { BROWSER: space.path("browser"), XDG_CURRENT_DESKTOP: "X-Generic", DISPLAY: "", WAYLAND_DISPLAY: "" },
  });
  const [address] = await running.printed(/http:\S+(?=\n)/);
  let first = address;
  if (process.platform === "linux") {
    await eventually(() => space.has("opened") && space.read("opened")).toMatch(/^http:.*\n/);
    first = space.read("opened").trim();
    expect(first).not.toContain(new URL(address).pathname.slice(1, -1));
  }
  const page = await openTab(first);
  if (first !== address) expect((await fetch(first)).status).toBe(403);

  await drop(page, { "a/../../up.txt": "One", "a.txt": "Two", ".DS_Store": "x" });
  await page.getByText("of 2 documents").waitFor();
  await drop(page, { "a.txt": "Three" });
  await page.getByText("of 3 documents").waitFor();
  await drop(page, { "a.txt": "Two", "b.pdf": "%PDF-1.7 broken" });
  await page.getByText("of 4 documents").waitFor();
  await page.locator("main").evaluate((main) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(Object.defineProperty(new File([], "huge.pdf"), "size", { value: 2 ** 30 }));
    main.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
  });
  await page.getByText("huge.pdf was not added. It is larger than 100 MB.").waitFor();
  await press(page, "Escape");
  await button(page, "+ Add files").click();
  await page
    .getByLabel("Choose a ledger")
    .setInputFiles({ name: "l.csv", mimeType: "text/csv", buffer: Buffer.from("file,guest\nprivate.txt,Ila Brenn\n") });
  await page.getByText(/^l\.csv: .*names none of the documents/).waitFor();

  expect(readdirSync(space.path("gleanery-project/documents")).join(" ")).toMatch(
    /^(?:[0-9a-f]{24}\.(?:txt|pdf) ?){4}$/,
  );
  running.child.kill("SIGKILL");
  const again = await serve(space, "--no-open");
  await again.ask("saveRules", { before: "", text: "always word: <caps>" });
  expect((await again.download("table.csv")).split("\n").map((line) => line.split(",", 2).join())).toEqual([
    "id,word",
    "a.txt,Two",
    "a/../../up.txt,One",
    "a (2).txt,Three",
    "b.pdf,",
    "",
  ]);
});

test("the queue goes through the doubtful cells, and the spot check ends in a sentence", async () => {
  const odd = {
    "docs/8.txt": "Booking 78\nGuest: Eda Lorn\nRoom: Oak 5\nRoom: Ash 1\nPaid in full.\n",
    "docs/9.txt": "Booking 79\nRoom: Elm 2\nPaid in full.\n",
  };
  const space = workspace({ ...BOOKING_FILES, ...odd });
  const server = await serve(space, "docs --fields guest,room");
  for (const index of [0, 1, 2, 3, 4]) await server.tag(index, bookingValues(index));
  await server.ask("setField", { field: "room", settings: { single: true } });
  await server.ask("saveRules", {
    before: "",
    text: "check guest: required\ncheck room: one of Teal 4, Plum 9, Fern 2, Rose 7, Sage 1, Moss 6, Iris 3, Wren 8, Elm 2\n",
  });
  await server.download("table.csv");
  const page = await openTab(`${server.address}#review?document=8&field=room`);
  await page.getByText("Needs a look:").waitFor();
  await page.getByText("2 left").waitFor();
  const rival = page.getByRole("button", { name: /^1 (Oak 5|Ash 1)/ });
  const [room] = (await rival.innerText()).match(/Oak 5|Ash 1/)!;
  await expectAccessible(page);
  await press(page, "1");
  await page.locator("#document", { hasText: "Booking 79" }).waitFor();
  await page.getByText("1 left").waitFor();
  await press(page, "t");
  await page.keyboard.type("Zed Logo\n");
  await page.getByText("No cell is left in doubt").waitFor();
  const table = await server.table();
  expect(table).toContain(`docs/8.txt,Eda Lorn,${room}\ndocs/9.txt,Zed Logo,Elm 2\n`);
  expect(fromJsonLines(space.read("gleanery-project/tags.jsonl")).at(-1).overrides).toEqual([
    { start: 0, end: 0, label: "guest", text: "Zed Logo" },
  ]);

  await button(page, "Make a spot check").click();
  await button(page, /^Check all 8/).click();
  for (let judged = 1; judged <= 8; judged++) {
    await page.getByText(`${judged} of 8`).waitFor();
    await page.locator(".cell-panel[aria-busy=false]").waitFor();
    expect(await selectedText(page)).toBe(await page.locator(".claim").innerText());
    if (judged === 3) await page.reload();
    await page.locator(".claim").waitFor();
    await press(page, judged === 2 ? "x" : "a");
  }
  await page.getByText(/^87% of the 8 cells that passed the automatic check are right\..* 1 was wrong\.$/).waitFor();
  await expectAccessible(page);
  await saved(page);
  expect(await server.table()).toBe(table);
  await server.ask("saveRules", { before: await server.ask("rules"), text: "never room: Wren 8\n" });
  await page.getByText("The table has changed since").waitFor();
});

test("the spot check's bound is the exact one, and holds in 95 of 100 samples whatever the truth", () => {
  expect(leastShareRight({ population: 1_000_000, sample: 75, wrong: 0 })).toBeCloseTo(0.05 ** (1 / 75), 4);
  // Every sample of 5 from 12, by brute force.
  const samples = Array.from({ length: 2 ** 12 }, (_, bits) => bits).filter(
    (bits) => bits.toString(2).split("1").length === 6,
  );
  const bounds = [0, 1, 2, 3, 4, 5].map((wrong) => leastShareRight({ population: 12, sample: 5, wrong }));
  for (let inAll = 0; inAll <= 12; inAll++) {
    const wrongIn = (bits: number) => (bits & (2 ** inAll - 1)).toString(2).split("1").length - 1;
    for (const wrong of [0, 1, 2, 3, 4, 5]) {
      const chance = samples.filter((bits) => wrongIn(bits) <= wrong).length / samples.length;
      expect(bounds[wrong] <= 1 - inAll / 12 + 1e-9, `${wrong} of ${inAll}`).toBe(chance > 0.05);
    }
  }
});
