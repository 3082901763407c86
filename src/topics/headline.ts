import type { Parse, Phrase } from "../english/analysis.js";
import { fold } from "../text/vocabulary.js";
import { type RuleMatch, rolesOf } from "./events.js";
import { sentenceText } from "./frames.js";

const CLOSING_MARK = /[.!?]["'”’)]*$/;
/** Shorter words, such as "the" and "its", are common to unrelated phrases. */
const LONG_WORD = /\p{L}{4,}/gu;

/** Leaves out each event of a headline that its story tells again, with fuller names. A person's rules keep them all. */
export function withoutHeadlineRepeats(parse: Parse, events: readonly RuleMatch[]): readonly RuleMatch[] {
  const [headline] = parse.sentences;
  if (!headline || CLOSING_MARK.test(sentenceText(parse, headline))) return events;
  const inStory = events.filter(({ frame }) => frame.sentence !== headline);
  return events.filter(
    (event) => event.frame.sentence !== headline || event.rule.given || !inStory.some((told) => retells(told, event)),
  );
}

/** The same doer, and the same deed or the same object. */
function retells(told: RuleMatch, announced: RuleMatch): boolean {
  const [long, short] = [rolesOf(told.frame), rolesOf(announced.frame)];
  if (told.rule.topic !== announced.rule.topic || long.negated !== short.negated) return false;
  const doer = short.subject && fold(short.subject.text).split(/\s/)[0]!;
  if (
    !doer ||
    !fold(long.subject?.text ?? "")
      .split(/\s/)
      .includes(doer)
  )
    return false;
  return long.verb === short.verb || longWordsOf(short.object).some((word) => longWordsOf(long.object).includes(word));
}

function longWordsOf(phrase: Phrase | null): string[] {
  return fold(phrase?.text ?? "").match(LONG_WORD) ?? [];
}
