import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { Command, Option } from "commander";
import { seedOption } from "../src/cli/options.js";
import { English } from "../src/english/english.js";
import { WEIGHTS_FILES } from "../src/english/weights-file.js";
import { WordReader } from "../src/english/words/word-reader.js";
import { seededRandom } from "../src/numeric/random.js";
import { packageFile } from "../src/package-file.js";
import { buildLexicon } from "./lexicon/index.js";
import { trainNames } from "./names/index.js";
import { trainSyntax } from "./syntax/index.js";
import { writeWeights } from "./write-weights.js";

const PARTS = ["lexicon", "syntax", "names"];

const command = new Command("npm run train --")
  .description("Rebuild the shipped weights. The same data and seed give the same weights.")
  .argument("<data>", "a folder that holds treebanks/ and entities/")
  .argument("<vectors>", "word vectors, as train/export-vectors.py prints them")
  .option("-o, --output <folder>", "where the weights go", packageFile("weights"))
  .addOption(new Option("--only <parts...>", "syntax and names need the lexicon in that folder").choices(PARTS))
  .addOption(seedOption().default(1))
  .parse();
const [data, vectors] = command.args as [string, string];
const { output, only = PARTS, seed } = command.opts<{ output: string; only?: string[]; seed: number }>();

function starts(part: string): boolean {
  if (only.includes(part)) console.error(`Building the ${part}.`);
  return only.includes(part);
}

mkdirSync(output, { recursive: true });
if (starts("lexicon")) await buildLexicon(data, vectors, output, seed);
const { similarWords, censusNames } = new English((file) => gunzipSync(readFileSync(join(output, file))));
const reader = new WordReader(similarWords, censusNames);
// Each part has its own generator, so that one can be rebuilt without the others.
if (starts("syntax")) {
  const weights = await trainSyntax(data, vectors, reader, similarWords, seededRandom(seed));
  writeWeights(join(output, WEIGHTS_FILES.syntax), weights);
}
if (starts("names")) writeWeights(join(output, WEIGHTS_FILES.names), trainNames(data, reader, seededRandom(seed)));
