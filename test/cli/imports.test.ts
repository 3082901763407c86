import { readdirSync, readFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { posix } from "node:path";
import type { Command } from "commander";
import { build, type Metafile } from "esbuild";
import { beforeAll, expect, test } from "vitest";
import { createProgram } from "../../src/cli/program.js";
import { option, withFlags } from "../../src/text/input-error.js";

/** A file may import from its own layer and from those after it. */
const LAYERS = [
  ["src/cli/"],
  ["src/server/", "src/web/"],
  ["src/index.ts", "src/node.ts", "src/apply.ts", "src/fetch-weights.ts"],
  ["src/run/"],
  ["src/formats/"],
  ["src/package-file.ts", "package.json"],
  ["src/evaluate/"],
  ["src/fields/", "src/topics/"],
  ["src/english/", "src/encoder/"],
  ["src/values/"],
  ["src/text/"],
  ["src/numeric/"],
];
const layerOf = (file: string) => LAYERS.findIndex((starts) => starts.some((start) => file.startsWith(start)));

let graph: Metafile["inputs"];

beforeAll(async () => {
  const files = readdirSync("src", { recursive: true, encoding: "utf8" }).filter((file) =>
    /(?<!\.d)\.tsx?$/.test(file),
  );
  const { metafile } = await build({
    entryPoints: files.map((file) => `src/${file}`),
    bundle: true,
    splitting: true,
    packages: "external",
    platform: "node",
    format: "esm",
    outdir: "unwritten",
    write: false,
    metafile: true,
  });
  graph = metafile.inputs;
});

function edges() {
  return Object.entries(graph).flatMap(([from, { imports }]) => imports.map((edge) => ({ from, ...edge })));
}

/** The files and packages that loading `entry` loads at once. */
function loadedWith(entry: string) {
  const loaded = new Set([entry]);
  for (const file of loaded) {
    for (const { path, kind } of graph[file]?.imports ?? []) if (kind === "import-statement") loaded.add(path);
  }
  expect(loaded.size).toBeGreaterThan(1);
  return [...loaded];
}

test("every file has a layer, and imports point down", () => {
  expect(Object.keys(graph).filter((file) => layerOf(file) < 0)).toEqual([]);
  expect(edges().filter(({ from, path, external }) => !external && layerOf(path) < layerOf(from))).toEqual([]);
});

test("nothing from evaluate/ down uses Node's modules", () => {
  const core = edges().filter(({ from }) => layerOf(from) >= layerOf("src/evaluate/"));
  expect(core.filter(({ path }) => isBuiltin(path))).toEqual([]);
});

test("applying never imports learning", () => {
  const applying = edges().filter(({ from }) => /^src\/(fields|topics)\/(?!learn\/|index\.ts)/.test(from));
  expect(applying.filter(({ path }) => path.includes("/learn/"))).toEqual([]);
});

test("help loads only the declarations of the commands", () => {
  const needed =
    /^(src\/cli\/(?!actions\/)|commander$|node:|package\.json|.*\/(input-error|wording|files\/errors|names|settings)\.ts$)/;
  expect(loadedWith("src/cli/main.ts").filter((file) => !needed.test(file))).toEqual([]);
});

const SOURCES = new Map(
  readdirSync("src", { recursive: true, encoding: "utf8" })
    .filter((file) => /\.tsx?$/.test(file))
    .map((file) => [posix.join("src", file.replaceAll("\\", "/")), readFileSync(`src/${file}`, "utf8")]),
);

test("no files import each other in a circle, not even for types", () => {
  const stem = (file: string) => file.replace(/\.[jt]sx?$/, "");
  const left = new Map(
    Array.from(SOURCES, ([file, source]) => [
      stem(file),
      Array.from(source.matchAll(/(?:from |import\()"(\.[^"]*)"/g), ([, path]) => stem(posix.join(file, "..", path))),
    ]),
  );
  // What imports nothing that is left, or is imported by nothing that is left, is in no circle.
  for (let size = Infinity; left.size < size; ) {
    size = left.size;
    const imported = new Set([...left.values()].flat());
    for (const [file, imports] of left)
      if (!imported.has(file) || !imports.some((path) => left.has(path))) left.delete(file);
  }
  expect([...left.keys()]).toEqual([]);
});

test("messages below cli/ name options and no flags, and each option has its flag", () => {
  const flagsOf = (command: Command): string[] => [
    ...command.options.flatMap(({ long, short }) => [long!, short ?? []].flat()),
    ...command.commands.flatMap(flagsOf),
  ];
  const flags = new Set(flagsOf(createProgram()));
  const below = [...SOURCES].filter(([file]) => !/^src\/(?:cli\/|web\/|text\/input-error)/.test(file));
  // A whole command to run may have its flags.
  const lines = below
    .flatMap(([, source]) => source.split("\n"))
    .filter((line) => !/^\s*(?:\/?\*|\/\/)|gleanery \w/.test(line));
  expect(
    lines.filter((line) =>
      line.match(/(?<=[ "`(])--?[a-z][a-z-]*/g)?.some((word) => flags.has(word) && /["`]/.test(line)),
    ),
  ).toEqual([]);
  const named = lines.flatMap((line) => Array.from(line.matchAll(/\boption\("(\w+)"(, false)?/g)));
  expect(named.length).toBeGreaterThan(20);
  expect(
    named.map(([, name, off]) => withFlags(option(name, off ? false : undefined))).filter((flag) => !flags.has(flag)),
  ).toEqual([]);
});
