import type { JSX } from "preact";
import { useRef, useState } from "preact/hooks";
import type { Listing, RuleWithVerdict, Verdict } from "../../server/actions/topics.js";
import { Search } from "../../server/search.js";
import { counted } from "../../text/wording.js";
import { patternAsPhrase } from "../../topics/pattern.js";
import { percent } from "../fields.js";
import { perform, stepOf } from "../history.js";
import { useAnswer } from "../server.js";
import { Empty } from "../shell/parts.js";
import { topicNews, useListControls } from "./list-controls.js";

const VERDICTS: readonly (readonly [Verdict, action: string])[] = [
  ["accepted", "Accept"],
  ["rejected", "Reject"],
];

/** A topic's rules, best first, to accept or reject. */
export function RuleList({ topic }: { readonly topic: string }): JSX.Element {
  const { query, searchBox, more } = useListControls("Search the rules");
  const { answer, waiting } = useAnswer("topicRules", { topic }, topicNews());
  const all = useStillList(answer);
  const wanted = new Search(query.search);
  const rules = all.filter(({ pattern }) => wanted.test(pattern, patternAsPhrase(pattern)));
  if (all.length === 0) {
    if (waiting || answer?.state === "learning") return <Empty title="Learning the rules…" />;
    return answer?.state === "ready" ? (
      <Empty title="No phrasing stands out yet">Give the topic to a few more documents.</Empty>
    ) : (
      <div />
    );
  }
  return (
    <>
      <div class="toolbar">
        {searchBox}
        <span class="faint">A rejected rule takes its near-copies with it, and counts against its documents.</span>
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

type ListedRule = RuleWithVerdict & { readonly isDropped?: boolean };

/** A verdict changes what is learned. Once one is given, rules keep their places, so that none moves under the pointer. */
function useStillList(answer: Listing<RuleWithVerdict> | undefined): ListedRule[] {
  const shown = useRef({ rules: new Map<string, ListedRule>(), verdicts: "", isStill: false }).current;
  if (!answer) return [];
  const verdicts = JSON.stringify(
    answer.items.flatMap(({ pattern, verdict }) => (verdict ? pattern + verdict : [])).sort(),
  );
  shown.isStill ||= shown.rules.size > 0 && verdicts !== shown.verdicts;
  shown.verdicts = verdicts;
  const before = new Map(shown.rules);
  if (!shown.isStill) shown.rules.clear();
  for (const [pattern, rule] of shown.rules)
    shown.rules.set(pattern, { ...rule, verdict: null, isDropped: answer.state === "ready" || rule.isDropped });
  for (const rule of answer.items)
    shown.rules.set(rule.pattern, { ...before.get(rule.pattern), ...rule, isDropped: false });
  return [...shown.rules.values()];
}

function RuleLine({ rule }: { readonly rule: ListedRule }): JSX.Element {
  const { topic, pattern, precision, coverage = 0, sentences = [], verdict, isDropped } = rule;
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
    <li class={isDropped ? "dropped" : (verdict ?? undefined)}>
      <div class="entry-head">
        <strong dir="auto">{patternAsPhrase(pattern)}</strong>
        <code class="faint">{pattern}</code>
        {isDropped && <span class="badge">no longer learned</span>}
        {precision !== undefined && (
          <button type="button" class="link faint" data-repeats aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
            {counted(coverage, "document")}
            {!isDropped && verdict !== "rejected" && `, ${percent(precision)} given this topic`} {isOpen ? "▴" : "▾"}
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
