import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { readAllDocuments } from "../../src/formats/index.js";
import { renderPage } from "../../src/formats/pages/picture.js";
import { measure } from "../measure.js";
import { figure, printHeader, printRow } from "../table.js";
import type { Workbench } from "../workbench.js";

/** Prints the processor's seconds in all of the shell's children. */
const POPPLER =
  'command -v pdftotext >/dev/null || exit 0; for f in "$0"/*.pdf; do pdftotext -bbox "$f" /dev/null; done; times';
const RENDERED = 10;

async function popplerSeconds(folder: string): Promise<number | undefined> {
  const { stdout } = await measure(["sh", "-c", POPPLER, folder], folder);
  const times = [...stdout.matchAll(/(\d+)m([\d.]+)s/g)].slice(2);
  return times.length > 0
    ? times.reduce((sum, [, minutes, seconds]) => sum + 60 * Number(minutes) + Number(seconds), 0)
    : undefined;
}

/** The slowest of some first pages, once the libraries are loaded. */
async function renderMilliseconds(files: readonly string[]): Promise<number> {
  const times: number[] = [];
  for (const { id, boxes } of await readAllDocuments(files.slice(0, RENDERED + 1))) {
    const started = performance.now();
    await renderPage(readFileSync(id), id, { page: 1, width: 1400, turn: boxes?.sizes[0]?.turn });
    times.push(performance.now() - started);
  }
  return Math.max(...times.slice(1));
}

/** One rule stands for the model, so that the time is that of reading. OCR starts with an empty cache. */
export async function pages(bench: Workbench): Promise<void> {
  const root = resolve(bench.settings.data, "pages");
  const names =
    bench.settings.corpora?.split(",") ?? readdirSync(root).filter((name) => existsSync(join(root, name, "docs")));
  const rules = bench.write("total.rules", "always total: Total [<num>]\n");
  const usual = process.env.GLEANERY_CACHE;
  process.env.GLEANERY_CACHE = bench.path("cache");
  printHeader(
    "Corpus",
    "Seconds",
    "Peak MB",
    "Again, on one thread: CPU seconds",
    "`pdftotext -bbox`",
    "Drawing a page, ms",
  );
  for (const name of names) {
    const folder = join(root, name, "docs");
    const files = readdirSync(folder).map((file) => join(folder, file));
    const first = await bench.run(`extract ${folder} --rules ${rules} -o out.csv`);
    const again = await bench.run(`extract ${folder} --rules ${rules} -o out.csv --jobs 1`);
    const peer = files[0]!.endsWith(".pdf") ? await popplerSeconds(folder) : undefined;
    const drawing = files[0]!.endsWith(".hocr") ? undefined : await renderMilliseconds(files);
    printRow(name, ...[first.seconds, first.peakMegabytes, again.processorSeconds, peer, drawing].map(figure));
  }
  if (usual === undefined) delete process.env.GLEANERY_CACHE;
  else process.env.GLEANERY_CACHE = usual;
}
