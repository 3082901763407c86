import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";

/** Writes the licence of each package that esbuild copied into a bundle, as those licences require. */
export function writeLicences(metafile, file) {
  const folders = Object.keys(metafile.inputs).flatMap(
    (path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? [],
  );
  const texts = [...new Set(folders)].sort().map((folder) => {
    const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
    if (!licence) throw new Error(`${folder} has no licence file, so it can't be bundled.`);
    // The stop lists have authors and licences of their own.
    const files = [`${folder}/${licence}`, `${folder}/dist/3rd-party.txt`].filter(existsSync);
    return [`# ${folder.replace(/^.*node_modules\//, "")}`, ...files.map((path) => readFileSync(path, "utf8"))].join(
      "\n\n",
    );
  });
  writeFileSync(file, texts.join("\n\n"));
}
