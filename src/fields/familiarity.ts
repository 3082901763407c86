// Tells when new documents are unlike those that a model learned from, by how much of their wording it has often seen.
import { countEach } from "../numeric/arrays.js";
import { compareText, type Document } from "../text/document.js";
import { wordsOf } from "../text/tokens.js";
import { fold } from "../text/vocabulary.js";
import type { UsualWords } from "./model.js";

const USUAL_WORDS = 200;
/** A word is usual only if this many documents have it. */
const LEAST_DOCUMENTS = 3;
/** Documents that share less than this have no usual wording to depart from. */
const LEAST_SHARE = 0.15;
/** Fewer words than this can be unusual by chance. */
const LEAST_WORDS = 100;
/**
 * Of the share that the model saw. Over eleven corpora, new documents of the same kind had 0.92 or more of it (0.71
 * after learning from only ten), and 105 of 110 pairs of different kinds had less than 0.6.
 */
const UNFAMILIAR_BELOW = 0.6;

/** How many words were looked at, and how many of them were usual. Tallies of several batches add up. */
export interface WordTally {
  readonly words: number;
  readonly usual: number;
}

/** The opening words of up to `count` documents, evenly spread, so that the cost does not grow with the corpus. */
function openings(documents: readonly Document[], count: number): string[][] {
  const step = Math.ceil(documents.length / count);
  return documents
    .filter((_, index) => index % step === 0)
    .map(({ text }) => wordsOf(fold(text.slice(0, 1000))).filter((word) => /^\p{L}/u.test(word)));
}

export function findUsualWords(documents: readonly Document[]): UsualWords | undefined {
  const texts = openings(documents, 200);
  const spread = countEach(texts.flatMap((words) => [...new Set(words)]));
  const common = [...spread].filter(([, count]) => count >= LEAST_DOCUMENTS);
  const usual = new Map(common.sort(([a, ofA], [b, ofB]) => ofB - ofA || compareText(a, b)).slice(0, USUAL_WORDS));
  // A word counts only if it would be usual without the document at hand, as it must be for a new document.
  const all = texts.flat();
  const share = all.filter((word) => (usual.get(word) ?? 0) > LEAST_DOCUMENTS).length / all.length;
  return share >= LEAST_SHARE ? { words: [...usual.keys()].sort(compareText), share: +share.toFixed(3) } : undefined;
}

/** Looks at a few of the documents. */
export function tallyWords(documents: readonly Document[], usual: ReadonlySet<string>): WordTally {
  const all = openings(documents, Math.max(8, documents.length / 50)).flat();
  return { words: all.length, usual: all.filter((word) => usual.has(word)).length };
}

/** A warning, if the tally is of documents unlike those that the model learned from. */
export function unfamiliarity({ share }: UsualWords, { words, usual }: WordTally): string | undefined {
  if (words < LEAST_WORDS || usual / words >= UNFAMILIAR_BELOW * share) return undefined;
  const [there, here] = [share, usual / words].map((part) => `${Math.round(100 * part)}%`);
  return (
    `These documents look unlike those that the model learned from: its usual words made up ${there} of those, ` +
    `and only ${here} of these. Check the results, or tag a few of these and learn again.`
  );
}
