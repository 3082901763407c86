import axe from "axe-core";
import type { Browser, BrowserContext, Page } from "playwright-core";
import { afterAll, beforeAll, expect, onTestFinished } from "vitest";
import { launchBrowser } from "../support/browser.js";

/** While mending a test, shorten this, and name a folder in `PAGE_SCREENSHOTS` to see the tab as it failed. */
const PATIENCE_MS = Number(process.env.PAGE_PATIENCE_MS ?? 90_000);

/** `expect.poll`, with patience for a busy machine. */
export const eventually = <T>(read: () => T | Promise<T>) => expect.poll(read, { timeout: PATIENCE_MS });

/** One browser for a file's tests; a tab opened `beside` another shares its storage. A test fails if a tab throws, breaks its policy, or asks for anything elsewhere. */
export function useBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    browser = await launchBrowser();
  });
  afterAll(() => browser.close());
  return async function openTab(address: string, beside?: Page) {
    const context: BrowserContext = beside?.context() ?? (await browser.newContext());
    const page = await context.newPage();
    const faults: string[] = [];
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => faults.push(error.message));
    page.on("console", (message) => /Security Policy|Trusted/.test(message.text()) && faults.push(message.text()));
    page.on(
      "request",
      (request) => /^(blob:)?http:\/\/127\.0\.0\.1:/.test(request.url()) || faults.push(request.url()),
    );
    onTestFinished(async ({ task }) => {
      const folder = task.result?.state === "fail" && !page.isClosed() && process.env.PAGE_SCREENSHOTS;
      if (folder) await page.screenshot({ path: `${folder}/${task.name.slice(0, 12).replace(/\W/g, "-")}.png` });
      await context.close();
      expect(faults).toEqual([]);
    });
    await page.goto(address);
    return page;
  };
}

/** Whatever axe finds, of any severity, in light and in dark. */
export async function expectAccessible(page: Page) {
  if (!(await page.evaluate("'axe' in window"))) await page.evaluate(axe.source);
  for (const [colorScheme, options] of [
    ["light", {}],
    ["dark", { runOnly: ["color-contrast"] }],
  ] as const) {
    await page.emulateMedia({ colorScheme });
    const { violations } = await page.evaluate((given) => window.axe.run({ ...given, preload: false }), options);
    expect(violations.flatMap(({ id, nodes }) => nodes.map(({ html }) => `${colorScheme} ${id}: ${html}`))).toEqual([]);
  }
}

export async function download(page: Page, format: string) {
  const [file] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: format }).click()]);
  return file;
}
