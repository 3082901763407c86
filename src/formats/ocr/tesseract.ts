// Tesseract, compiled to WebAssembly, and its languages. Nothing here can reach the network.

import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { InputError, option } from "../../text/input-error.js";
import type { PlacedWord } from "../pages/rows.js";
import type { Grey } from "./ink.js";

/** The part of tesseract.js-core that we use. It has no declarations of its own. */
interface Core {
  readonly FS: { writeFile(path: string, bytes: Uint8Array): void };
  readonly TessBaseAPI: new () => {
    Init(folder: null, languages: string, engine: number): number;
    SetVariable(name: string, value: string): boolean;
    /** Reads the file `/input`. */
    SetImageFile(exifOrientation: number, angle: number): number;
    Recognize(monitor: null): number;
    GetTSVText(page: number): string;
  };
}

const NEURAL_ENGINE = 1;
/** Tesseract's numbers for its ways of finding lines. */
const SEGMENTATION = { block: "6", line: "7" };
const WORD_LEVEL = "5";

const require = createRequire(import.meta.url);

/** The data of each language in a list such as `deu+eng`. A package may lie beside ours, or in the user's project. */
export function languageFiles(languages: string): Map<string, string> {
  const fileOf = (code: string): string => {
    const name = `@tesseract.js-data/${code}`;
    const folders = [
      ...(require.resolve.paths(name) ?? []),
      ...(createRequire(join(process.cwd(), "x")).resolve.paths(name) ?? []),
    ];
    const isCode = /^[a-z]{3}(?:_[a-z]+){0,2}$/.test(code);
    const file = folders
      .map((folder) => join(folder, name, "4.0.0_best_int", `${code}.traineddata.gz`))
      .find(existsSync);
    if (isCode && file) return file;
    throw new InputError("unknown-language", {
      problem: isCode ? `OCR's data for the language "${code}" is not installed.` : `OCR knows no language "${code}".`,
      fix: isCode
        ? `Run "npm install ${name}", with --global if Gleanery was installed so.`
        : `Give ${option("ocrLanguage")} Tesseract's code of three letters, such as deu, fra or chi_sim, or several joined with +.`,
    });
  };
  return new Map(languages.split(/[+,]/).map((code) => [code, fileOf(code)]));
}

/** Gives the lines of a picture, or of a strip that is known to be one line. Boxes count its pixels. */
export type LineReader = (picture: Grey, layout: keyof typeof SEGMENTATION) => PlacedWord[][];

export async function startTesseract(languages: string): Promise<LineReader> {
  const core: Core = await require("tesseract.js-core/tesseract-core-simd-lstm.js")({ print() {}, printErr() {} });
  const files = languageFiles(languages);
  for (const [code, file] of files) core.FS.writeFile(`${code}.traineddata`, gunzipSync(readFileSync(file)));
  const api = new core.TessBaseAPI();
  if (api.Init(null, [...files.keys()].join("+"), NEURAL_ENGINE) !== 0) throw new Error("Tesseract did not start.");
  api.SetVariable("user_defined_dpi", "300");
  return ({ pixels, width, height }, layout) => {
    api.SetVariable("tessedit_pageseg_mode", SEGMENTATION[layout]);
    // Trying each doubtful line as white on black doubles its time, and once is enough.
    api.SetVariable("tessedit_do_invert", layout === "block" ? "1" : "0");
    core.FS.writeFile("/input", Buffer.concat([Buffer.from(`P5\n${width} ${height}\n255\n`), pixels]));
    api.SetImageFile(1, 0);
    api.Recognize(null);
    const lines = new Map<string, PlacedWord[]>();
    for (const row of api.GetTSVText(0).split("\n")) {
      const [level, , block, paragraph, line, , ...rest] = row.split("\t");
      const text = rest.pop()?.replace(/\s/g, "");
      if (level !== WORD_LEVEL || !text) continue;
      const [left, top, across, down, confidence] = rest.map(Number) as [number, number, number, number, number];
      const key = `${block} ${paragraph} ${line}`;
      if (!lines.has(key)) lines.set(key, []);
      lines.get(key)!.push({ text, left, top, right: left + across, bottom: top + down, legibility: confidence / 100 });
    }
    return [...lines.values()];
  };
}
