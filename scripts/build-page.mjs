import { build } from "esbuild";
import { writeLicences } from "./licences.mjs";

/** Bundles the tagging page, with its libraries, into dist/page/. */
export async function buildPage() {
  const { metafile } = await build({
    entryPoints: {
      index: "src/web/index.html",
      locked: "src/web/locked.html",
      icon: "src/web/icon.svg",
      main: "src/web/main.tsx",
      style: "src/web/styles/index.css",
    },
    outdir: "dist/page",
    loader: { ".html": "copy", ".svg": "copy", ".woff2": "file" },
    assetNames: "[name]",
    bundle: true,
    minify: true,
    format: "esm",
    metafile: true,
  });
  writeLicences(metafile, "dist/page/LICENCES.txt");
}
