import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { resolve } from "node:path";
import { setTimeout } from "node:timers/promises";
import type { Page } from "playwright-core";
import type { DocumentView } from "../../src/server/protocol.js";
import type { Span, TaggedDocument } from "../../src/text/document.js";
import { Offsets } from "../../src/text/offsets.js";
import { launchBrowser } from "../../test/support/browser.js";
import { usageOf } from "../measure.js";
import { printTiming, printTimingHeader } from "../table.js";
import { GLEANERY, type Suite, type Workbench } from "../workbench.js";

/** Quicker than a person, so that the last round of learning may still be running at the next document. */
const PAUSE_MS = 2000;

/** The real command, spoken to as the page does. */
export class TagServer {
  address = "";
  protected server: ChildProcess | undefined;

  constructor(readonly bench: Workbench) {}

  async start(...words: string[]): Promise<void> {
    this.stop();
    const [program, ...command] = GLEANERY;
    const server = spawn(program!, [...command, "tag", ...words], { cwd: this.bench.folder });
    this.server = server;
    const [printed] = await Promise.race([once(server.stdout, "data"), once(server, "close")]);
    if (!Buffer.isBuffer(printed)) throw new Error(`tag ${words.join(" ")} failed: ${server.stderr.read()}`);
    server.stderr.resume();
    this.address = String(printed).trim();
  }

  stop(): void {
    this.server?.kill();
  }

  async ask<Answer>(name: string, input: object): Promise<Answer> {
    const response = await fetch(`${this.address}api/${name}`, { method: "POST", body: JSON.stringify(input) });
    if (!response.ok) throw new Error(await response.text());
    return response.json();
  }
}

/** The same, with a tab on its address. */
class Sitting extends TagServer {
  constructor(
    bench: Workbench,
    readonly tab: Page,
  ) {
    super(bench);
  }

  override async start(...words: string[]): Promise<void> {
    await super.start(...words);
    await this.tab.goto(this.address);
    await this.until("document.querySelector('#document:focus')");
  }

  /** Looks at every frame. The test is sent as text, since the page's policy lets nothing else be compiled. */
  async until(test: string): Promise<void> {
    await this.tab.evaluate(
      `new Promise((done) => (function look() { (${test}) ? done() : requestAnimationFrame(look); })())`,
    );
  }

  async time(job: string, work: () => Promise<unknown>): Promise<void> {
    const started = performance.now();
    await work();
    const seconds = (performance.now() - started) / 1000;
    printTiming(job, { seconds, peakMegabytes: usageOf(this.server!)?.peakMegabytes });
  }
}

/** Saves the open document's true tags, turns to the next, and waits for proposals learned from them. */
async function finishDocument(sitting: Sitting, spansOf: (id: string) => [index: number, Span[]]): Promise<void> {
  const id = (await sitting.tab.locator("article h2 [title]").getAttribute("title"))!;
  const [index, spans] = spansOf(id);
  const { key, tags: before } = await sitting.ask<DocumentView>("document", { index });
  await sitting.ask("saveTags", { index, key, before, after: { spans } });
  await sitting.tab.keyboard.press("s");
  await sitting.until(
    `document.querySelector("article h2 [title]").title !== ${JSON.stringify(id)} && !document.querySelector(".awaiting")`,
  );
}

/** From each key to the end of the frame that shows it, for those pressed while the server was learning. */
async function timeKeys(sitting: Sitting): Promise<void> {
  const { tab } = sitting;
  await tab.evaluate(`window.delays = []; addEventListener("keydown", ({ timeStamp }) => {
    if (document.querySelector(".busy")) {
      requestAnimationFrame(() => setTimeout(() => delays.push((performance.now() - timeStamp) / 1000)));
    }
  })`);
  for (let round = 0; round < 8; round++) {
    for (const key of ["ArrowDown", "Shift+ArrowRight", "1", "Control+z"]) await tab.keyboard.press(key, { delay: 30 });
  }
  await sitting.until("document.querySelector('.saved')");
  const delays = (await tab.evaluate<number[]>("delays")).sort((a, b) => a - b);
  printTiming(`a key while it learns, the median of ${delays.length}`, { seconds: delays[delays.length >> 1]! });
  printTiming("the slowest of those", { seconds: delays.at(-1)! });
}

async function tagTen(sitting: Sitting): Promise<void> {
  const { bench, tab } = sitting;
  const { long } = bench.settings;
  const documents = bench.corpus("spans", long) as TaggedDocument[];
  const fields = new Set(documents.flatMap(({ spans }) => spans.map(({ label }) => label)));
  const files = documents.map(({ text }, index) => bench.write(`page/${String(index).padStart(6, "0")}.txt`, text));
  const spansOf = (id: string): [number, Span[]] => {
    const { text, spans } = documents[files.indexOf(id)]!;
    return [files.indexOf(id), spans.map((span) => new Offsets(text).inUnits(span))];
  };
  await sitting.time(`from the command to a usable page, ${long}`, () =>
    sitting.start("page", "--fields", [...fields].join()),
  );
  for (let finished = 1; finished < 10; finished++) {
    await finishDocument(sitting, spansOf);
    if (finished < 9) await setTimeout(PAUSE_MS);
  }
  await timeKeys(sitting);
  await sitting.time("from the tenth document to new proposals", () => finishDocument(sitting, spansOf));
  await sitting.time("from there to the full model", () => sitting.until("!document.querySelector('.busy')"));
  for (const [view, shown] of Object.entries({ Table: "td", Patterns: ".learned", Progress: ".score" })) {
    await sitting.time(`the ${view} view`, async () => {
      await tab.evaluate(`location.hash = "${view.toLowerCase()}"`);
      await sitting.until(`document.querySelector("${shown}")`);
    });
  }
  await sitting.time("from there to its whole curves", () => sitting.until("!document.querySelector('.busy')"));
}

async function scrollLongTable(sitting: Sitting): Promise<void> {
  const { bench, tab } = sitting;
  const { short } = bench.settings;
  const call = [bench.repeated("spans", short, [100_000, "documents"]), "--examples", bench.tagged(short)];
  await sitting.time(`from the command to a usable page, 100,000 of ${short}`, () =>
    sitting.start(...call, "--project", "long"),
  );
  await sitting.until("!document.querySelector('.busy')");
  await sitting.time("their first rows", async () => {
    await tab.evaluate("location.hash = 'table'");
    await sitting.until("document.querySelector('td bdi:not(:empty)')");
  });
  await sitting.time("all their rows", () => sitting.until("!document.querySelector('.busy')"));
  const frames = await tab.evaluate<number[]>(`(async () => {
    const times = [];
    for (let frame = 0; frame < 300; frame++) {
      document.querySelector(".grid").scrollTop += 150;
      times.push(await new Promise(requestAnimationFrame));
    }
    return times.slice(1).map((time, frame) => (time - times[frame]) / 1000).sort((a, b) => a - b);
  })()`);
  printTiming("a frame while scrolling, 95th percentile", { seconds: frames[Math.floor(0.95 * frames.length)]! });
  const query = { search: "", filter: { show: "all" }, sort: { by: "doubt" }, from: 0, count: 300 };
  await sitting.time("sorting them by doubt", () => sitting.ask("rows", query));
  await sitting.time("downloading them as CSV", async () =>
    (await fetch(new URL("download/table.csv", tab.url()))).text(),
  );
}

const TURNS = 20;

/** Times a key from its press to the frame in which a test passes and the page in sight has its picture. */
async function timeTurn(sitting: Sitting, key: string, test: string): Promise<number> {
  const started = performance.now();
  await sitting.tab.keyboard.press(key);
  await sitting.until(test);
  await untilDrawn(sitting);
  return (performance.now() - started) / 1000;
}

async function untilDrawn(sitting: Sitting): Promise<void> {
  await sitting.tab.evaluate("document.querySelector('.sheet img[fetchpriority=high]').decode()");
  await sitting.tab.evaluate("new Promise(requestAnimationFrame)");
}

/** A user opens a folder of PDFs, and at once goes through documents and their pages, a second on each. */
async function turnPages(sitting: Sitting): Promise<void> {
  const { bench, tab } = sitting;
  const { data, paper } = bench.settings;
  await sitting.time(`from the command to the picture of the first page, ${paper}`, async () => {
    await sitting.start(resolve(data, "pages", paper, "docs"), "--project", "paper");
    await untilDrawn(sitting);
  });
  const shown = (selector: string): string => `document.querySelector("${selector}").textContent`;
  const differs = async (selector: string): Promise<string> =>
    `${shown(selector)} !== ${JSON.stringify(await tab.evaluate(shown(selector)))}`;
  const turns = { "a page turn": [] as number[], "a turn to the next document": [] as number[] };
  for (let turn = 0; turn < 2 * TURNS; turn++) {
    await setTimeout(1000);
    const hasMore = turn % 4 !== 3 && (await tab.locator("[aria-label='Next page']:enabled").count()) > 0;
    if (hasMore) turns["a page turn"].push(await timeTurn(sitting, "PageDown", await differs(".page-controls")));
    else turns["a turn to the next document"].push(await timeTurn(sitting, "s", await differs("article h2")));
  }
  for (const [job, times] of Object.entries(turns)) {
    times.sort((a, b) => a - b);
    printTiming(`${job}, the median of ${times.length}`, { seconds: times[times.length >> 1]! });
    printTiming("the slowest of those", { seconds: times.at(-1)! });
  }
}

function inBrowser(...parts: readonly ((sitting: Sitting) => Promise<void>)[]): Suite {
  return async (bench) => {
    const browser = await launchBrowser();
    const sitting = new Sitting(bench, await browser.newPage());
    printTimingHeader();
    try {
      for (const part of parts) await part(sitting);
    } finally {
      sitting.stop();
      await browser.close();
    }
  };
}

export const page = inBrowser(tagTen, scrollLongTable);
export const pageOnPaper = inBrowser(turnPages);
