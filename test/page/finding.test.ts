// Right orders and figures, and never getting lost.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { Search } from "../../src/server/search.js";
import { realEncoder } from "../support/encoder.js";
import { toJsonLines, workspace } from "../support/workspace.js";
import { dragOver, openId, press, saved, selectedText, showView, turnWith } from "./browsing.js";
import { BOOKING_FILES, bookingValues, serve, spanOf } from "./serving.js";
import { TAGS, useProject } from "./shared-project.js";
import { eventually, expectAccessible, useBrowser } from "./tabs.js";

const FOLDER = "archive/of/the/northern/office/with/a/very/long/name/indeed/and/then/some/more/to/be/sure";
const ADS = [
  ["£1,025", "2 March 2027", "Zoë Müller"],
  ["£310", "14 January 2027", "Ila Brenn"],
  ["£95", "1 December 2026", "Oro Vask"],
  ["£640", "30 April 2027", "Pim Sutter"],
];
const adText = ([rent, day, who]: string[]) => `Rent: ${rent}\nFrom: ${day}\nAsk for ${who}.\n`;
const FILES = {
  ...Object.fromEntries(ADS.map((ad, n) => [`${FOLDER}/202${n}/ad.txt`, adText(ad)])),
  [`${FOLDER}/emoji.txt`]: "Go 🇳🇴🇸🇪 👩‍👩‍👧 now",
  [`${FOLDER}/long.txt`]: `${"Nothing of note, at some length, on one of a great many lines.\n".repeat(1500)}Rent: £7\n${"More.\n".repeat(3000)}`,
};
const RULES = "always rent: Rent: [£ <num> (, <num>)?]\nalways day: From: [<num> <caps> <num>]\n";

const openTab = useBrowser();
const project = useProject(FILES, "archive");
const column = (page: Page, n: number) => page.locator(`tbody tr > :nth-child(${n})`).allInnerTexts();

async function begin(place: string, rules = RULES) {
  await project.reset([]);
  await project.server.ask("saveRules", { before: "", text: rules });
  return openTab(`${project.server.address}#${place}`);
}

/** Tagged documents that are not among the project's own, as `--examples` brings them. */
function addExamples(count: number) {
  const examples = Array.from({ length: count }, (_, n) => {
    const text = adText([`£${400 + 7 * n}`, `${n + 1} May 2027`, "Una Drell"]);
    return { id: `old/${n}`, text, spans: [spanOf(text, "rent", `£${400 + 7 * n}`)] };
  });
  project.space.write({ [TAGS]: toJsonLines(examples) });
  return project.learned();
}

test("amounts and dates sort by what they mean", async () => {
  const page = await begin("table");
  await page.getByRole("button", { name: "rent" }).click();
  await eventually(() => column(page, 2)).toEqual(["£7", "£95", "£310", "£640", "£1,025", ""]);
  await page.getByRole("button", { name: "day" }).dblclick();
  await eventually(() => column(page, 3)).toEqual([3, 0, 1, 2].map((n) => ADS[n][1]).concat("", ""));
});

test("a missed value is marked when the examples are other documents, and the order holds while one works down it", async () => {
  await project.reset(["rent"]);
  await addExamples(10);
  const page = await openTab(`${project.server.address}#table?sort=doubt`);
  await page.getByRole("row", { name: "emoji.txt" }).locator("td.doubtful").waitFor();
  await page.locator(".busy").waitFor({ state: "hidden" });
  const order = await column(page, 1);
  await page.locator("td").first().click();
  for (const name of order.slice(0, 3)) {
    await page.getByLabel("Cell").getByText(name.split("/").at(-1)!).waitFor();
    await press(page, "a");
    await page.locator("td.checked[aria-current=true]").waitFor();
    await press(page, "ArrowDown");
  }
  await page.getByLabel("Cell").getByText(order[3].split("/").at(-1)!).waitFor();
  expect(await column(page, 1)).toEqual(order);
  expect(await page.locator("tbody tr:has(.checked) th").allInnerTexts()).toEqual(order.slice(0, 3));
});

test("Progress asks for no more tags when nearly all is right", async () => {
  await project.reset(["rent"]);
  await addExamples(6);
  const page = await openTab(`${project.server.address}#progress`);
  await page.getByText("Nearly every value in these documents is right").waitFor();
  await expectAccessible(page);
});

test("every change that a rule would make can be seen", async () => {
  const page = await begin("patterns", "");
  await page.getByLabel("Rules", { exact: true }).fill("always word: [(rent | from | ask | for | <num>)]");
  await page.getByRole("button", { name: /^Show more of the 3\d$/ }).click();
  await eventually(() => page.locator("li .passage").count()).toBeGreaterThan(30);
  await page.getByRole("button", { name: "Discard" }).click();
});

test("clicks and arrows keep flags and joined emoji whole", async () => {
  const page = await begin("tag?document=4");
  await page.locator(".text:focus").waitFor();
  for (const _ of ["by words", "by characters"]) {
    await dragOver(page, "Go");
    for (const expected of ["🇳🇴", "🇸🇪", "👩‍👩‍👧"]) {
      await press(page, "ArrowRight");
      expect(await selectedText(page)).toBe(expected);
    }
    await press(page, "[", "Shift+ArrowLeft", "w");
    expect(await selectedText(page)).toBe("🇸🇪");
  }
  const { x, y, width, height } = await page.evaluate(() =>
    [...CSS.highlights.get("selection")!][0].getBoundingClientRect().toJSON(),
  );
  await press(page, "Escape");
  await page.mouse.click(x + 0.3 * width, y + height / 2);
  expect(await selectedText(page)).toBe("🇸🇪");
});

test("in a long text the picked value is on the screen", async () => {
  const page = await begin("tag?document=5");
  await eventually(() => selectedText(page)).toBe("£7");
  const isInSight = () =>
    page.locator("mark").evaluate(async (mark) => {
      for (const _ of [1, 2, 3]) await new Promise(requestAnimationFrame);
      const { x, y, height } = mark.getBoundingClientRect();
      return document.elementFromPoint(x + 4, y + height / 2) === mark;
    });
  expect(await isInSight()).toBe(true);
  await page.setViewportSize({ width: 375, height: 500 });
  await page.locator(".text").evaluate((text) => text.scrollTo({ top: 0 }));
  await press(page, "j");
  expect(await isInSight()).toBe(true);
});

test("Back and reloading keep the document, the cell and the search; names stay apart; matches are marked", async () => {
  const page = await begin("tag?document=1");
  await page.locator(".text:focus").waitFor();
  expect(await page.locator("article h2").textContent()).toBe("2021/ad.txt");
  await turnWith(page, "s");
  const second = await openId(page);
  await page.reload();
  expect(await openId(page)).toBe(second);
  await page.goBack();
  await eventually(() => openId(page)).toBe(`${FOLDER}/2021/ad.txt`);

  await showView(page, "Table");
  await page.getByLabel("Search").fill("MULLER march zoe");
  await eventually(() => page.locator("tbody th").allTextContents()).toEqual(["2020/ad.txt"]);
  await page.locator("td").first().click();
  await page
    .getByRole("button", { name: "2020/ ad.txt" })
    .or(page.getByRole("button", { name: "2020/ad.txt" }))
    .click();
  await page.goBack();
  await page.reload();
  await eventually(() => selectedText(page)).toBe("£1,025");
  expect(await page.getByLabel("Search").inputValue()).toBe("MULLER march zoe");
  await eventually(() => page.locator("td mark").allInnerTexts()).toEqual(["March", "March", "Zoë", "Müller"]);
  expect(await page.evaluate(() => [...CSS.highlights.get("search")!].map(String))).toEqual(["March", "Zoë", "Müller"]);
  await saved(page);
});

test.each([
  ["cafe", "Le Cafe\u0301 du Port", ["Cafe\u0301"]],
  ["łódź ØRE", "ore from Lodz", ["ore", "Lodz"]],
  ["(a+) 1.5", "x (a+) 1.5 105", ["(a+)", "1.5"]],
  ["한국", "한국어", ["한국"]],
])("a search for %s", (query, text, found) => {
  expect(new Search(query).matches(text).map(({ start, end }) => text.slice(start, end))).toEqual(found);
  expect([new Search(query).test(text), new Search(`${query} absent`).test(text)]).toEqual([true, false]);
});

test("nothing is cut off or spills over in a narrow window, or at twice the size", async () => {
  await project.reset(["rent"]);
  await addExamples(3);
  await project.server.ask("addTopic", { name: "lettings" });
  const page = await openTab(project.server.address);
  const views = {
    "tag?document=0": ".text",
    "table?document=0&field=rent": ".reasons h3",
    "review?document=4&field=rent": ".answers",
    "review?part=spot-check": ".sizes",
    patterns: ".learned",
    progress: ".score",
    topics: ".entries",
  };
  for (const [place, sign] of Object.entries(views)) {
    await page.goto(`${project.server.address}#${place}`);
    await page.locator(sign).first().waitFor();
    for (const [width, height] of [
      [375, 700],
      [500, 700],
      [640, 360],
    ]) {
      await page.setViewportSize({ width, height });
      const spilling = await page.locator("body :is(a, button, p, h2, h3, input, select, label)").evaluateAll((all) =>
        all.flatMap((element) => {
          const own = element.getBoundingClientRect();
          const card = element.parentElement!.closest(".card, .guide, .field, .top");
          const { left, right, bottom } = (card ?? document.body).getBoundingClientRect();
          const scrolls = element.closest(".grid, .scroller, .reasons, .text");
          const isOut =
            own.left < left - 1 ||
            own.right > Math.min(right, innerWidth) + 1 ||
            (card && !scrolls && own.bottom > bottom + 1);
          return own.width > 0 && isOut && !element.closest(".grid") ? [element.outerHTML.slice(0, 80)] : [];
        }),
      );
      expect(spilling, `${place} at ${width}`).toEqual([]);
    }
  }
});

test("the page without a token says what to do, in the page's own style", async () => {
  const page = await openTab(new URL(project.server.address).origin);
  await page.getByRole("heading", { name: "This address does not open the page" }).waitFor();
  expect(await page.locator("main").evaluate((main) => getComputedStyle(main).textAlign)).toBe("center");
  await expectAccessible(page);
});

test("learning with meaning is switched on and off on the page, and an encoder that is not there is named", async () => {
  const encoder = await realEncoder();
  const space = workspace(BOOKING_FILES);
  const server = await serve(space, `docs --fields guest,room --encoder ${encoder ?? "absent"}`);
  for (const index of [0, 1, 2]) await server.tag(index, bookingValues(index));
  expect(await server.table()).toMatch(encoder ? /docs\/7.txt,Ben Tolliver,Wren 8/ : /Learning failed/);
  const withMeaning = await server.download("model.json");
  const page = await openTab(`${server.address}#progress`);
  await page.getByRole("checkbox", { name: /what words mean/, checked: true }).click();
  await saved(page);
  expect(await server.table()).toContain("docs/7.txt,Ben Tolliver,Wren 8");
  expect(await server.download("model.json")).not.toBe(withMeaning);
  expect(space.read("gleanery-project/gleanery-project.json")).not.toContain("meaning");
});
