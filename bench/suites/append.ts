import { readFileSync } from "node:fs";
import { drawn, pdfOf } from "../../test/formats/binary-files.js";
import { figure, printTiming, printTimingHeader } from "../table.js";
import type { Workbench } from "../workbench.js";

function asPdf(text: string): Uint8Array {
  const lines = text.replace(/[^\n -~]|[()\\]/g, " ").split("\n");
  return pdfOf(lines.map((line, row) => drawn(line, `0.3 0 0 0.3 2 ${196 - 4 * row}`)).join(""));
}

/** A hundredth more files than the output has, against a fresh run on all of them. */
export async function append(bench: Workbench): Promise<void> {
  const { long } = bench.settings;
  const count = Number(bench.settings.files);
  const model = await bench.model(long);
  const corpus = bench.corpus("spans", long);
  printTimingHeader();
  for (const ending of ["txt", "pdf"]) {
    const add = (from: number, to: number): void => {
      for (let number = from; number < to; number++) {
        const text = `${corpus[number % corpus.length]!.text} ${number}`;
        bench.write(`${ending}/${number}.${ending}`, ending === "pdf" ? asPdf(text) : text);
      }
    };
    const call = `extract ${ending} --model ${model} -o`;
    add(0, count);
    printTiming(
      `The first \`--append\`, ${figure(count)} .${ending} files`,
      await bench.run(`${call} ${ending}.csv --append`),
    );
    add(count, Math.round(1.01 * count));
    const fresh = await bench.run(`${call} fresh.csv`);
    printTiming(`A fresh run, with ${count / 100} more`, fresh);
    const appended = await bench.run(`${call} ${ending}.csv --append`);
    const processor = `${figure(appended.processorSeconds)} CPU seconds against ${figure(fresh.processorSeconds)}`;
    printTiming(
      "`--append` of those",
      appended,
      undefined,
      `${figure(appended.seconds / fresh.seconds)} of its time; ${processor}`,
    );
    if (!readFileSync(bench.path("fresh.csv")).equals(readFileSync(bench.path(`${ending}.csv`))))
      throw new Error("Appending gave another table than a fresh run.");
  }
}
