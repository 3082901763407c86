import type { JSX } from "preact";
import type { Findings } from "../../server/actions/patterns.js";
import { counted } from "../../text/wording.js";
import { status, useAnswer } from "../server.js";
import { Passages } from "../shell/passage.js";
import { draftRules, lastSaved, ruleDraft, saveRules } from "./rule-draft.js";

/** The user's own rules, with what they would change. */
export function RuleEditor({ saved, field }: { saved: string; field: string }): JSX.Element {
  const draft = ruleDraft.value;
  const compared = draft ?? lastSaved.value;
  const { answer, failure, waiting } = useAnswer("previewRules", compared, status.value!.changes.model);
  const discard = (): void => {
    ruleDraft.value = undefined;
  };
  return (
    <section class="card rule-editor" aria-label="Your rules">
      <header>
        <h2>Your rules</h2>
        <button type="button" class="quiet" disabled={!draft} onClick={discard}>
          Discard
        </button>
        <button type="button" class="primary" disabled={!draft || !!failure} onClick={saveRules}>
          Save
        </button>
      </header>
      <textarea
        aria-label="Rules"
        spellcheck={false}
        placeholder={`always ${field}: …`}
        value={draft?.text ?? saved}
        onInput={(event) => draftRules(saved, event.currentTarget.value)}
      />
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
      <section class="reasons" tabIndex={0} aria-label="What changes" aria-busy={waiting}>
        {compared && failure && <p class="mistake">{failure}</p>}
        {compared && answer && (
          <>
            <h3>
              {draft ? "What saving would change" : "What your last save changed"}, in{" "}
              {counted(answer.tried, "document")}
            </h3>
            {answer.warnings.slice(0, 3).map((warning) => (
              <p key={warning} class="mistake">
                {warning}
              </p>
            ))}
            <Changes findings={answer.gained} how="added" />
            <Changes findings={answer.lost} how="removed" />
          </>
        )}
        {!(compared && answer) && <RuleHelp field={field} />}
      </section>
    </section>
  );
}

function Changes({ findings, how }: { findings: Findings; how: string }): JSX.Element {
  return (
    <div>
      <h4>
        {counted(findings.count, "value")} {how}
      </h4>
      <Passages passages={findings.passages} />
    </div>
  );
}

function RuleHelp({ field }: { readonly field: string }): JSX.Element {
  const samples = [
    [`always ${field}: Name: [<caps>+]`, "The value is in brackets: here, the capitalised words after “Name:”."],
    [`always ${field}: [<num> (kg | lb)?]`, "A number, and perhaps one of two words."],
    [`never ${field}: To Be Announced`, "These words are no value, wherever they stand."],
    ["list towns: Elsby, Morlow", "Words that rules can call <list:towns>."],
  ];
  return (
    <>
      <p>Rules win over learned patterns. As you type one, you see what it would change.</p>
      {samples.map(([rule, meaning]) => (
        <p key={rule}>
          <code class="pattern">{rule}</code>
          <br />
          <span class="faint">{meaning}</span>
        </p>
      ))}
    </>
  );
}
