import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { ListedPattern } from "../../fields/explain/list-patterns.js";
import { ANY_FIELD } from "../../fields/model.js";
import { offLine } from "../../fields/rules/rule.js";
import { counted } from "../../text/wording.js";
import { colourOf, fields } from "../fields.js";
import { status, useAnswer } from "../server.js";
import { Choices, Empty, ExcerptText, PASSAGES_A_STEP, PassageLink, Passages } from "../shell/parts.js";
import { linkTo, useParameter } from "../shell/route.js";
import { PatternCode, ROLE_NAMES } from "./pattern-code.js";
import { lastSaved, RuleEditor, StopButton } from "./rule-editor.js";

export function PatternsView(): JSX.Element {
  const { changes } = status.value!;
  const { answer: patterns } = useAnswer("patterns", {}, [changes.model, changes.tags]);
  const rules = useAnswer("rules", {}, [changes.rules, lastSaved.value]);
  const [chosen, setChosen] = useParameter("field");
  // Until the server has answered, what this tab has just saved is the latest that is known.
  const saved = rules.waiting && rules.answer !== undefined ? (lastSaved.value?.text ?? rules.answer) : rules.answer;
  if (saved === undefined) return <div />;
  const names = patterns?.some(({ label }) => label === ANY_FIELD) ? [...fields.value, ANY_FIELD] : fields.value;
  const field = names.find((name) => name === chosen) ?? names[0];
  const own = patterns?.filter(({ label }) => label === field) ?? [];
  return (
    <div class="two-columns">
      <section class="card" aria-label="Learned patterns">
        <header>
          <Choices
            names={names}
            chosen={field}
            onChoose={setChosen}
            titleOf={(name) => (name === ANY_FIELD ? "every field" : name)}
            classOf={(name) => (name === ANY_FIELD ? "" : `swatch ${colourOf(name)}`)}
          />
        </header>
        {patterns?.length ? (
          <div class="scroller">
            <Description field={field!} />
            <CommonValues field={field!} />
            {own.length > 0 && <h2 class="section">The strongest patterns</h2>}
            <ul class="entries">
              {own.map((pattern) => (
                <PatternLine key={offLine(pattern)} listed={pattern} saved={saved} />
              ))}
            </ul>
          </div>
        ) : !patterns ? (
          <Empty title="Learning the patterns…" />
        ) : (
          <Empty title="No patterns yet">
            <a href={linkTo("Tag")}>Tag a few values</a>, and the patterns that find them will be listed here.
          </Empty>
        )}
        <footer class="faint">
          A pattern matches a place between two words: [what is before it][what is after it]. Point at a &lt;class&gt;
          for its meaning.
        </footer>
      </section>
      <RuleEditor saved={saved} field={(field !== ANY_FIELD && field) || "name"} />
    </div>
  );
}

function Description({ field }: { readonly field: string }): JSX.Element {
  const { answer = [] } = useAnswer("description", { field }, status.value!.changes.model);
  return (
    <>
      {answer.length > 0 && <h2 class="section">What it goes by</h2>}
      {answer.map((sentence) => (
        <p key={sentence}>{sentence}</p>
      ))}
    </>
  );
}

function CommonValues({ field }: { readonly field: string }): JSX.Element | null {
  const { model, rules } = status.value!.changes;
  const { answer = [] } = useAnswer("commonValues", { field }, [model, rules]);
  const own = answer.filter(({ passage }) => passage.label === field);
  if (own.length === 0) return null;
  return (
    <>
      <h2 class="section">Found most often</h2>
      <ul class="common-values">
        {own.map(({ passage, stop, documents }) => (
          <li key={passage.match}>
            <PassageLink passage={passage} />
            <span class="faint">{counted(documents, "document")}</span>
            {stop && <StopButton stop={stop} title="Stop this value" />}
          </li>
        ))}
      </ul>
    </>
  );
}

function PatternLine({ listed, saved }: { listed: ListedPattern; saved: string }): JSX.Element {
  const { label, role, pattern, right, fires, examples, alike } = listed;
  const [isOpen, setOpen] = useState(false);
  const [shown, setShown] = useState(PASSAGES_A_STEP);
  const { answer } = useAnswer("matches", isOpen ? { label, role, pattern, shown } : undefined);
  const isOn = !saved.split("\n").some((line) => line.trim() === offLine(listed));
  return (
    <li class={isOn ? "learned" : "learned rejected"}>
      <div class="entry-head">
        <span class="role">{ROLE_NAMES[role]}</span>
        <PatternCode pattern={pattern} />
        {alike.length > 0 && <span class="faint">and {alike.length} like it</span>}
      </div>
      <button type="button" class="link faint" data-repeats aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        right {right} of {fires} · matches {isOpen ? "▴" : "▾"}
      </button>
      {isOpen && answer ? (
        <div>
          <p class="faint">
            {counted(answer.count, "match", "matches")} in {counted(answer.tried, "document")}
          </p>
          <Passages findings={answer} onMore={setShown} />
        </div>
      ) : (
        <div>{examples[0] && <ExcerptText excerpt={examples[0]} label={label} />}</div>
      )}
    </li>
  );
}
