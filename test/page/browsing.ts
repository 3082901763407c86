import type { Locator, Page } from "playwright-core";
import { wordBoxes } from "../../src/text/boxes.js";

/** Where some words of the open document are on the screen: the left edge of the first, and the right of the last. */
function edgesOf(page: Page, words: string) {
  return page.locator(".text").evaluate((root, wanted) => {
    const start = root.textContent.indexOf(wanted);
    if (start < 0) throw new Error(`The document does not hold ${wanted}`);
    const characters: [Node, number][] = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      for (let at = 0; at < walker.currentNode.textContent!.length; at++) characters.push([walker.currentNode, at]);
    }
    const [first, last] = [start, start + wanted.length - 1].map((place) => {
      const [node, at] = characters[place];
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + 1);
      return range.getBoundingClientRect();
    });
    return [
      { x: first.left + 1, y: first.top + first.height / 2 },
      { x: last.right - 1, y: last.top + last.height / 2 },
    ];
  }, words);
}

export async function dragOver(page: Page, words: string) {
  const [from, to] = await edgesOf(page, words);
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.mouse.move(to.x, to.y, { steps: 2 });
  await page.mouse.up();
}

export async function press(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

export function selectedText(page: Page) {
  return page.evaluate(() => [...(CSS.highlights.get("selection") ?? [])].join(""));
}

/** Each mark as `field: words`, with `?` after the field of a proposal. */
export function marks(page: Page) {
  return page
    .locator(".text mark")
    .evaluateAll((all) =>
      all.map((mark) => `${mark.dataset.label}${mark.matches(".proposal") ? "?" : ""}: ${mark.textContent}`),
    );
}

export function openId(page: Page) {
  return page.locator("article h2 [title]").getAttribute("title") as Promise<string>;
}

export async function nameField(page: Page, name: string, key = "f") {
  await press(page, key);
  await page.keyboard.type(name);
  await press(page, "Enter");
  await page.getByRole("button", { name: `Change ${name.replace(" ", "_")}`, exact: true }).waitFor();
  await page.locator("#document:focus").waitFor();
}

/** Presses a key that turns to another document, and waits for that and its proposals. */
export async function turnWith(page: Page, key: string) {
  const before = await openId(page);
  await press(page, key);
  await page.waitForFunction((id) => document.querySelector("article h2 [title]")?.title !== id, before);
  await page.getByText("New proposals are coming").waitFor({ state: "hidden" });
}

export function saved(page: Page) {
  return page.locator(".save-state.saved").waitFor();
}

export function showView(page: Page, name: string) {
  return page.getByRole("navigation").getByRole("link", { name, exact: true }).click();
}

/** Two clicks that the browser takes to be a quarter of a second apart, however long `between` lasts. */
export async function clickTwice(target: Locator, between: () => Promise<unknown> = async () => {}) {
  await target.scrollIntoViewIfNeeded();
  const { x, y, width, height } = (await target.boundingBox())!;
  const session = await target.page().context().newCDPSession(target.page());
  const now = Date.now() / 1000;
  for (const timestamp of [now, now + 0.25]) {
    for (const type of ["mousePressed", "mouseReleased"] as const) {
      const place = { x: x + width / 2, y: y + height / 2 };
      await session.send("Input.dispatchMouseEvent", { type, ...place, button: "left", clickCount: 1, timestamp });
    }
    if (timestamp === now) await between();
  }
  await session.detach();
}

/** Drags over some words on the picture of the open document: the `nth` place where its text has them. */
export async function dragOnPage(page: Page, words: string, nth = 0) {
  const index = Number(new URLSearchParams(page.url().split("?")[1]).get("document"));
  const answer = await fetch(new URL("api/document", page.url()), { method: "POST", body: JSON.stringify({ index }) });
  const { text, paper } = await answer.json();
  const start = text.split(words, nth + 1).join(words).length;
  const boxes = wordBoxes({ ...paper, words: Int32Array.from(paper.words) }, { start, end: start + words.length });
  const sheet = page.locator(".sheet").first();
  const { width, height } = paper.sizes[0];
  await sheet.evaluate(
    (own, share) => own.parentElement!.scrollTo({ top: share * own.clientHeight - 80 }),
    boxes[0].top / height,
  );
  const frame = (await sheet.boundingBox())!;
  const [from, to] = [boxes[0], boxes.at(-1)!].map(({ left, right, top, bottom }) => [
    frame.x + (frame.width * (left + right)) / 2 / width,
    frame.y + (frame.height * (top + bottom)) / 2 / height,
  ]);
  await page.mouse.move(from[0], from[1]);
  await page.mouse.down();
  await page.mouse.move(to[0], to[1], { steps: 2 });
  await page.mouse.up();
}
