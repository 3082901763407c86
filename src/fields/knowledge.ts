import { English } from "../english/english.js";
import type { LoadWeights } from "../english/weights-file.js";
import type { Knowledge } from "../text/classes/token-class.js";

/**
 * The knowledge in the package's `weights/` folder. Each file is asked for once, when a pattern first needs it.
 *
 * @example
 * const knowledge = knowledgeFrom((file) => gunzippedFiles.get(file));
 */
export function knowledgeFrom(loadWeights: LoadWeights): Knowledge {
  const english = new English(loadWeights);
  return {
    censusNames: () => ({
      isFirstName: (word) => english.censusNames.firstName(word) > 0,
      isLastName: (word) => english.censusNames.lastName(word) > 0,
    }),
    similarWords: () => (word, level) => {
      const wordClass = english.similarWords.classOf(word, level);
      return wordClass < 0 ? undefined : english.similarWords.nameOf(level, wordClass);
    },
    englishNames: () => (text) => english.properNames(text),
  };
}
