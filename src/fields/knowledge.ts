import { FixedVectors } from "../english/fixed-vectors.js";
import { CensusNames, SimilarWords } from "../english/lexicon.js";
import { Recogniser } from "../english/names/recogniser.js";
import { type LoadWeights, readWeights, WEIGHTS_FILES } from "../english/weights-file.js";
import { readText } from "../english/words/read-text.js";
import { WordReader } from "../english/words/word-reader.js";
import type { Knowledge } from "../text/classes/token-class.js";

function lazily<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

/**
 * The knowledge in the package's `weights/` folder. Each file is asked for once, when a pattern first needs it.
 *
 * @example
 * const knowledge = knowledgeFrom((file) => gunzippedFiles.get(file));
 */
export function knowledgeFrom(loadWeights: LoadWeights): Knowledge {
  // Not through `English`, which would bring the parser's code into the bundle that only applies field models.
  const census = lazily(() => new CensusNames(loadWeights(WEIGHTS_FILES.censusNames)));
  const similar = lazily(() => new SimilarWords(loadWeights(WEIGHTS_FILES.similarWords)));
  const reader = lazily(() => new WordReader(similar(), census()));
  const recogniser = lazily(() => new Recogniser(readWeights(loadWeights(WEIGHTS_FILES.names))));
  return {
    censusNames: () => ({
      isFirstName: (word) => census().firstName(word) > 0,
      isLastName: (word) => census().lastName(word) > 0,
    }),
    similarWords: () => (word, level) => {
      const wordClass = similar().classOf(word, level);
      return wordClass < 0 ? undefined : similar().nameOf(level, wordClass);
    },
    fixedVectors: lazily(() => new FixedVectors(loadWeights(WEIGHTS_FILES.fixedVectors))),
    englishNames: () => (text) => recogniser().find(...readText(text, reader())),
  };
}
