import { join } from "node:path";
import { WEIGHTS_FILES } from "../../src/english/weights-file.js";
import { seededRandom } from "../../src/numeric/random.js";
import { readTrainingRows } from "../syntax/treebank.js";
import { Tally } from "../tally.js";
import { writeWeights } from "../write-weights.js";
import { buildCensusNames } from "./census-names.js";
import { buildSimilarWords } from "./similar-words.js";
import { readVectors } from "./vectors.js";

const WORDS = 200_000;

/** Writes the Census names and the classes of similar words. The other models must then be trained again. */
export async function buildLexicon(
  dataFolder: string,
  vectorsFile: string,
  outFolder: string,
  seed: number,
): Promise<void> {
  const rows = readTrainingRows(dataFolder).flat();
  const familiar = new Set(new Tally(rows.map(({ form }) => form.toLowerCase())).ranked(2));
  const similar = buildSimilarWords(await readVectors(vectorsFile, WORDS), familiar, seededRandom(seed));
  writeWeights(join(outFolder, WEIGHTS_FILES.similarWords), similar);
  writeWeights(join(outFolder, WEIGHTS_FILES.censusNames), buildCensusNames());
}
