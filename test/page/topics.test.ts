import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { packageFile } from "../../src/package-file.js";
import { fromJsonLines, toJsonLines, workspace } from "../support/workspace.js";
import { press, saved } from "./browsing.js";
import { serve } from "./serving.js";
import { download, eventually, expectAccessible, useBrowser } from "./tabs.js";

const openTab = useBrowser();

test("from a few documents with a topic to judged rules and a table of events", async () => {
  const news = readFileSync(packageFile("examples/news/stories.jsonl"), "utf8");
  const space = workspace({ "news.jsonl": news });
  const server = await serve(space, "news.jsonl");
  const page = await openTab(`${server.address}#topics`);
  const show = (part: string) => page.getByRole("button", { name: part, exact: true }).click();
  const entry = (text: string) => page.getByRole("listitem").filter({ hasText: text });

  for (const topic of ["takeovers", "recalls"]) {
    await page.getByLabel("New topic").fill(topic);
    await press(page, "Enter");
    await page.getByRole("button", { name: `Change ${topic}` }).waitFor();
    const seeds = fromJsonLines(news).filter(({ labels }) => labels.includes(topic));
    for (const { id } of seeds.slice(0, 4)) {
      await page.getByLabel("Search").fill(id);
      await entry(id).getByRole("button", { name: topic }).click();
      await entry(id).getByRole("button", { name: topic, pressed: true }).waitFor();
    }
  }
  await page.getByLabel("Search").fill("recalled");
  await page.getByText("seems to be recalls").first().waitFor();
  await expectAccessible(page);

  await page.locator(".busy").waitFor({ state: "hidden" });
  await show("Rules");
  const rules = page.getByRole("listitem");
  const rejected = (await server.download("events.csv")).match(/,recalls,([^,]*v\(recall\)[^,]*),/)![1];
  await page.getByLabel("Search").fill(rejected);
  const unwanted = rules.filter({ has: page.getByText(rejected, { exact: true }) });
  await unwanted.getByRole("button", { name: /given this topic/ }).click();
  await eventually(() => unwanted.locator("p", { hasText: "recall" }).count()).toBeGreaterThan(1);
  await unwanted.getByRole("button", { name: "Reject" }).click();
  await page.getByLabel("Search").fill("");
  await page.locator(".busy").waitFor({ state: "hidden" });
  const wanted = rules
    .filter({ hasNot: page.getByText(rejected, { exact: true }) })
    .filter({ hasNotText: "no longer" })
    .last();
  const accepted = await wanted.locator("code").innerText();
  await wanted.getByRole("button", { name: "Accept" }).click();
  await wanted.getByRole("button", { name: "Accept", pressed: true }).waitFor();
  await saved(page);
  await expectAccessible(page);

  await server.kill();
  await page.goto(`${(await serve(space, "news.jsonl")).address}#topics`);
  await show("Events");
  await page.getByLabel("Search").fill("Harrow Robotics");
  await eventually(() => page.locator("tbody tr").allInnerTexts()).toContainEqual(
    expect.stringMatching(/^Lindqvist Group\tbuy\ta minority stake/),
  );
  await expectAccessible(page);
  const events = readFileSync(await (await download(page, "CSV")).path(), "utf8");
  expect(events).toMatch(/^story-04,takeovers,.*,Lindqvist Group,buy,/m);
  expect(events.trim().split("\n")).toHaveLength(1 + (await page.locator("tbody").count()));
  await page
    .getByText(/^Rule: .*buys/)
    .first()
    .waitFor();
  await page.getByRole("button", { name: "story-04" }).first().click();
  await eventually(() => page.url()).toMatch(/#tag\?document=3&at=0-\d+/);

  await space.output("topics learn news.jsonl --examples gleanery-project -o topics.json");
  const learned = fromJsonLines(await space.output("rules topics.json --json")).map(({ pattern }) => pattern);
  expect(learned[0]).toBe(accepted);
  expect(learned).not.toContain(rejected);
  await page.goBack();
  await show("Documents");
  const topics = readFileSync(await (await download(page, "JSON Lines")).path(), "utf8");
  expect(topics).toBe(await space.output("topics label news.jsonl -m topics.json --to jsonl"));
});

test("clusters are named and dismissed, questions are answered, and no list claims to be empty after an error", async () => {
  const news = readFileSync(packageFile("examples/news/stories.jsonl"), "utf8");
  const manifest = { format: "gleanery-project", version: 1, fields: [], topics: ["recalls", "deals"], closed: true };
  const space = workspace({
    "news.jsonl": news,
    "gleanery-project/gleanery-project.json": JSON.stringify({
      ...manifest,
      accepted: [{ topic: "deals", pattern: "s(ORG) v(acquire) o(ORG)" }],
      rejected: [],
    }),
    "gleanery-project/topic-seeds.jsonl": toJsonLines(
      fromJsonLines(news)
        .filter(({ labels }) => labels[0] === "recalls")
        .slice(0, 4),
    ),
  });
  const page = await openTab(`${(await serve(space, "news.jsonl")).address}#topics?part=Events`);
  const show = (part: string) => page.getByRole("button", { name: part, exact: true }).first().click();
  const seeds = () =>
    fromJsonLines(space.read("gleanery-project/topic-seeds.jsonl")).map(({ labels }) => labels.join());

  await page.getByText("is the only topic").waitFor();
  expect(await page.getByText("0 events").count()).toBe(0);
  await show("Rules");
  expect(await page.getByText("No phrasing stands out").count()).toBe(0);
  await page.getByLabel("Every document has one of these").click();
  await show("deals");
  await page.getByText("COMPANY acquires COMPANY").waitFor();

  await show("Clusters");
  const jobs = page
    .getByRole("listitem")
    .filter({ has: page.locator("strong", { hasText: /appoint|chief|succeed/ }) })
    .first();
  await jobs.waitFor();
  await expectAccessible(page);
  await jobs.getByPlaceholder("New topic").fill("jobs");
  await press(page, "Enter");
  await eventually(seeds).toContain("jobs");
  await page.locator(".busy").waitFor({ state: "hidden" });
  await page.getByRole("button", { name: "Dismiss", disabled: false }).last().click();
  await eventually(seeds).toContain("");
  await page.keyboard.press("Control+z");
  await eventually(seeds).not.toContain("");

  await show("Worth asking");
  const first = page.getByRole("listitem").first();
  const asked = await first.locator("p").innerText();
  await first.getByRole("button", { name: "None" }).click();
  await first.getByRole("button", { name: "None", pressed: true }).waitFor();
  await page.locator(".busy").waitFor({ state: "hidden" });
  expect(await first.locator("p").innerText()).toBe(asked);
  await expectAccessible(page);
  await show("recalls");
  await show("Rules");
  await page.locator("li code").first().waitFor();
  const order = await page.locator("li code").allInnerTexts();
  await page.getByRole("button", { name: "Reject" }).nth(1).click();
  await page.getByRole("button", { name: "Reject", pressed: true }).waitFor();
  await page.locator(".busy").waitFor({ state: "hidden" });
  expect((await page.locator("li code").allInnerTexts()).slice(0, order.length)).toEqual(order);
});
