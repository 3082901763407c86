// Bundles src/ into dist/. Declarations are written apart, by `npm run build`, since tests need none.
import { readFile, rm } from "node:fs/promises";
import { build } from "esbuild";
import { buildCli } from "./build-cli.mjs";
import { buildPage } from "./build-page.mjs";
import { writeLicences } from "./licences.mjs";

const { dependencies } = JSON.parse(await readFile("package.json", "utf8"));

const forNode = {
  outdir: "dist",
  bundle: true,
  // What nearly every run loads is a development dependency, and so bundled: Node is slow to load many small files.
  // So is zod, which is installed only because the declarations name its types.
  external: Object.keys(dependencies).filter((name) => name !== "zod"),
  mainFields: ["module", "main"],
  metafile: true,
  format: "esm",
  platform: "node",
  target: "node20",
};

/** An action may share a file with the declaration of an option. It has no use for commander itself. */
const withoutCommander = {
  name: "without-commander",
  setup: (steps) => steps.onResolve({ filter: /^commander$/ }, () => ({ external: true, sideEffects: false })),
};

await rm("dist", { recursive: true, force: true });
const cli = await buildCli(forNode);
const { metafile } = await build({
  ...forNode,
  entryPoints: {
    ...cli.actions,
    index: "src/index.ts",
    node: "src/node.ts",
    thread: "src/run/thread.ts",
    "ocr-thread": "src/formats/ocr/recognise.ts",
    "service-thread": "src/server/service/thread.ts",
    "page-worker": "src/server/worker/thread.ts",
  },
  splitting: true,
  plugins: [withoutCommander],
});
for (const [file, { imports }] of Object.entries(metafile.outputs)) {
  if (imports.some(({ path }) => path === "commander"))
    throw new Error(`${file} uses commander, which is not shipped.`);
}
// One file with nothing else to fetch. Its libraries are among those above, so it needs no licences of its own.
await build({
  entryPoints: ["src/apply.ts"],
  outdir: "dist",
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2023",
});
writeLicences({ inputs: { ...cli.inputs, ...metafile.inputs } }, "dist/LICENCES.txt");
await buildPage();
