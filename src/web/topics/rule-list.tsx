import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { RuleWithVerdict, Verdict } from "../../server/actions/topics.js";
import { Search } from "../../server/search.js";
import { counted } from "../../text/wording.js";
import { percent } from "../fields.js";
import { perform, stepOf } from "../history.js";
import { useAnswer } from "../server.js";
import { Empty } from "../shell/parts.js";
import { topicNews, useListControls } from "./list-controls.js";

interface Props {
  readonly topic: string;
  readonly isBusy: boolean;
}

const VERDICTS: readonly (readonly [Verdict, action: string])[] = [
  ["accepted", "Accept"],
  ["rejected", "Reject"],
];

/** A topic's rules, best first, to accept or reject. */
export function RuleList({ topic, isBusy }: Props): JSX.Element {
  const { query, searchBox, more } = useListControls("Search the rules");
  const { answer = [], waiting } = useAnswer("topicRules", { topic }, topicNews());
  const wanted = new Search(query.search);
  const rules = answer.filter(({ pattern }) => wanted.test(pattern));
  if (answer.length === 0) {
    return isBusy || waiting ? (
      <Empty title="Learning the rules…" />
    ) : (
      <Empty title="No phrasing stands out yet">Give the topic to a few more documents.</Empty>
    );
  }
  return (
    <>
      <div class="toolbar">
        {searchBox}
        <span class="faint">
          s is the subject, v the verb, o the object, io an indirect object, n a noun and m its modifier.
        </span>
      </div>
      <div class="scroller">
        <ol class="entries">
          {rules.slice(0, query.count).map((rule) => (
            <RuleLine key={rule.pattern} rule={rule} />
          ))}
        </ol>
        {more(rules.length)}
      </div>
    </>
  );
}

function RuleLine({ rule }: { readonly rule: RuleWithVerdict }): JSX.Element {
  const { topic, pattern, precision, coverage = 0, sentences = [], verdict } = rule;
  const [isOpen, setOpen] = useState(false);
  const judge = (choice: Verdict): void =>
    perform(
      stepOf(
        `judge the rule ${pattern}`,
        ["judgeRule", { topic, pattern, verdict: choice }],
        ["judgeRule", { topic, pattern, verdict }],
      ),
    );
  return (
    <li class={verdict ?? undefined}>
      <div class="entry-head">
        <code class="pattern">{pattern}</code>
        {precision !== undefined && (
          <button type="button" class="link faint" data-repeats aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {counted(coverage, "document")}, {percent(precision)} on the topic {isOpen ? "▴" : "▾"}
          </button>
        )}
        <span class="spacer" />
        {VERDICTS.map(([choice, action]) => (
          <button
            key={action}
            type="button"
            class="toggle"
            aria-pressed={choice === verdict}
            onClick={() => judge(choice === verdict ? null : choice)}
          >
            {action}
          </button>
        ))}
      </div>
      {sentences.slice(0, isOpen ? undefined : 1).map((sentence) => (
        <p key={sentence} dir="auto">
          {sentence}
        </p>
      ))}
    </li>
  );
}
