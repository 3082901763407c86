import { countEach } from "../../numeric/arrays.js";
import type { TaggedDocument } from "../../text/document.js";
import { option } from "../../text/input-error.js";
import { tokenise } from "../../text/tokens.js";
import { fold } from "../../text/vocabulary.js";
import { valuesOf } from "./training-set.js";

/** Fewer examples than this can't show which words recur. More are not looked at. */
const EXAMPLES = { fewest: 5, most: 100 };
/** The hint is given if this share of all the values are unforeseen. Tuned on the corpora of docs/meaning.md. */
const LEAST_SHARE = 0.2;
const MOST_FIELDS_NAMED = 3;

/**
 * Says that an encoder would probably help, if it would: where many values are words that no other example has, after
 * a word that no other example has before that field. Patterns can't foresee those, and what the words mean can.
 */
export function meaningHint(examples: readonly TaggedDocument[]): string | undefined {
  if (examples.length < EXAMPLES.fewest) return undefined;
  const values = examples.slice(0, EXAMPLES.most).flatMap((example, number) => {
    const tokens = tokenise(example.text);
    return valuesOf(example).map((span) => {
      const [first, after] = tokens.covering(span);
      const wordAt = (token: number): string => (token < 0 ? "" : fold(tokens.word(token)));
      const written = example.text.slice(span.start, span.end);
      const caption = /^[\p{L}\p{N}]/u.test(wordAt(first - 1))
        ? wordAt(first - 1)
        : `${wordAt(first - 2)} ${wordAt(first - 1)}`;
      const isWords = first < after && /\p{L}/u.test(written) && !/\p{N}/u.test(written);
      return {
        number,
        label: span.label,
        isWords,
        cues: [`${span.label}\n${fold(written)}`, `${span.label}\n\n${caption}`],
      };
    });
  });
  const examplesWith = new Map<string, Set<number>>();
  for (const { cues, number } of values)
    for (const cue of cues) examplesWith.set(cue, (examplesWith.get(cue) ?? new Set()).add(number));
  const unforeseen = values.filter(
    ({ isWords, cues }) => isWords && cues.every((cue) => examplesWith.get(cue)!.size === 1),
  );
  if (unforeseen.length === 0 || unforeseen.length < LEAST_SHARE * values.length) return undefined;
  const fields = [...countEach(unforeseen.map(({ label }) => label))]
    .sort((a, b) => b[1] - a[1])
    .slice(0, MOST_FIELDS_NAMED);
  return `Many values of ${fields.map(([label]) => label).join(", ")} are new words in new places, so ${option("meaning")} would probably help. It needs a download, and is slower.`;
}
