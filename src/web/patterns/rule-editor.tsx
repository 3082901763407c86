import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { StopRule } from "../../fields/explain/stop-rules.js";
import type { Findings } from "../../server/actions/patterns.js";
import { counted } from "../../text/wording.js";
import { perform, stepOf, tell } from "../history.js";
import { commit, unsavedTyping } from "../saving.js";
import { status, useAnswer } from "../server.js";
import { PASSAGES_A_STEP, Passages } from "../shell/parts.js";

/** A change to the text of the rules. */
export interface RuleChange {
  readonly before: string;
  readonly text: string;
}

/** What has been typed and not saved. It outlives the view. */
export const ruleDraft = signal<RuleChange | undefined>(undefined);
/** The last change that this tab saved, to show what it did. */
export const lastSaved = signal<RuleChange | undefined>(undefined);

ruleDraft.subscribe((draft) => {
  unsavedTyping.value = draft && "Rules";
});

export function draftRules(saved: string, text: string): void {
  const before = ruleDraft.value?.before ?? saved;
  ruleDraft.value = text === before ? undefined : { before, text };
}

export async function saveRules(): Promise<void> {
  const draft = ruleDraft.value;
  if (!draft) return;
  await commit("saveRules", draft);
  lastSaved.value = draft;
  const text = ruleDraft.value?.text ?? draft.text;
  ruleDraft.value = undefined;
  draftRules(draft.text, text);
}

/** Adds a rule that stops a wrong value, in every document. */
export function StopButton({ stop: { rule, about }, title }: { stop: StopRule; title: string }): JSX.Element {
  const stop = (): void => {
    perform(
      stepOf(
        `add the rule ${rule}`,
        ["setRule", { line: rule, isPresent: true }],
        ["setRule", { line: rule, isPresent: false }],
      ),
    );
    lastSaved.value = undefined;
    tell(`A new rule: ${about}.`, { canUndo: true });
  };
  // Rules that are being typed could then no longer be saved.
  return (
    <button type="button" class="link stop" disabled={ruleDraft.value !== undefined} onClick={stop}>
      {title}
    </button>
  );
}

/** The user's own rules, with what they would change. */
export function RuleEditor({ saved, field }: { saved: string; field: string }): JSX.Element {
  const draft = ruleDraft.value;
  const compared = draft ?? lastSaved.value;
  const [shown, setShown] = useState(PASSAGES_A_STEP);
  const { answer, failure, waiting } = useAnswer(
    "previewRules",
    compared && { ...compared, shown },
    status.value!.changes.model,
  );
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
            <Changes findings={answer.gained} how="added" onMore={setShown} />
            <Changes findings={answer.lost} how="removed" onMore={setShown} />
          </>
        )}
        <RuleHelp
          field={field}
          onChoose={(rule) => draftRules(saved, `${(draft?.text ?? saved).replace(/(?<=[^\n])$/, "\n")}${rule}\n`)}
        />
      </section>
    </section>
  );
}

function Changes({
  findings,
  how,
  onMore,
}: {
  findings: Findings;
  how: string;
  onMore: (shown: number) => void;
}): JSX.Element {
  return (
    <div>
      <h4>
        {counted(findings.count, "value")} {how}
      </h4>
      <Passages findings={findings} onMore={onMore} />
    </div>
  );
}

function RuleHelp({ field, onChoose }: { field: string; onChoose: (rule: string) => void }): JSX.Element {
  const samples = [
    [`always ${field}: Name: [<caps>+]`, "The value is in brackets: here, the capitalised words after “Name:”."],
    ["always deposit: Deposit ... [<in:money>+]", "The first amount after a word. A new name makes a new column."],
    ["always due: Due (: | on)? [<in:date>+]", "A date, after one of two words or neither."],
    [String.raw`always order: [<regex:/PO-\d{6}/>]`, "Whatever a regular expression matches."],
    [`never ${field}: To Be Announced`, "These words are no value, wherever they stand."],
    [
      `check ${field}: required`,
      "Marks a cell for a look. Also: is a date, between 0 and 99, one of a, b, or = net + tax.",
    ],
    ["list towns: Elsby, Morlow", "Words that rules can call <list:towns>."],
  ] as const;
  return (
    <div class="rule-help">
      <p>Rules win over learned patterns. Click one to start from it, and see what it would change as you type.</p>
      {samples.map(([rule, meaning]) => (
        <button key={rule} type="button" class="passage" onClick={() => onChoose(rule)}>
          <code class="pattern">{rule}</code>
          <br />
          <span class="faint">{meaning}</span>
        </button>
      ))}
    </div>
  );
}
