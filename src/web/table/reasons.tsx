import type { JSX } from "preact";
import type { Evidence } from "../../fields/explain/explanation.js";
import type { Span } from "../../text/document.js";
import { percent } from "../fields.js";
import { PatternCode, ROLE_NAMES } from "../patterns/pattern-code.js";
import { StopButton } from "../patterns/rule-editor.js";
import { status, useAnswer } from "../server.js";
import { ExcerptText } from "../shell/parts.js";

const MOST_EXAMPLES = 2;

/** Why the selected words are a value of the field, or why they are not: in plain words, and one step further in as patterns. */
export function Reasons({ index, span }: { index: number; span: Span | undefined }): JSX.Element {
  const { model, rules, tags } = status.value!.changes;
  const { answer, waiting } = useAnswer("why", span && { index, span }, [model, rules, tags]);
  const examples = new Map(answer?.for.flatMap(({ examples }) => examples).map((example) => [example.id, example]));
  return (
    <section class="reasons" aria-label="Why" aria-busy={waiting}>
      {!span && <p class="faint">If the document has a value, select it: to see why it was missed, or to use it.</p>}
      {span && answer && (
        <>
          <h3>
            {answer.isValue ? "Why " : "Why not "}
            <q dir="auto">{answer.text}</q>{" "}
            {answer.reason.cause === "patterns" && <span class="badge">{percent(answer.confidence ?? 0)} sure</span>}
          </h3>
          {answer.sentences.map((sentence) => (
            <p key={sentence}>{sentence}</p>
          ))}
          {answer.stops.length > 0 && (
            <details>
              <summary>Stop this value, in other documents too</summary>
              {answer.stops.map((stop) => (
                <p key={stop.rule}>
                  <StopButton stop={stop} title={stop.about} />
                </p>
              ))}
            </details>
          )}
          {answer.for.length + answer.against.length > 0 && (
            <details>
              <summary>The patterns behind it</summary>
              <EvidenceList title="For" evidence={answer.for} />
              <EvidenceList title="Against" evidence={answer.against} />
              {examples.size > 0 && <h4>Learned from</h4>}
              {[...examples.values()].slice(0, MOST_EXAMPLES).map((example) => (
                <p key={example.id} title={example.id}>
                  <ExcerptText excerpt={example} label={answer.label} />
                </p>
              ))}
            </details>
          )}
        </>
      )}
    </section>
  );
}

function EvidenceList({ title, evidence }: { title: string; evidence: readonly Evidence[] }): JSX.Element | null {
  // The pattern that matches everywhere is only the weight from which the others start.
  const shown = evidence.filter(({ pattern }) => pattern !== "[][]");
  if (shown.length === 0) return null;
  return (
    <>
      <h4>{title}</h4>
      <ul>
        {shown.map(({ role, pattern, right, fires }) => (
          <li key={role + pattern} class="evidence">
            <span class="faint">{ROLE_NAMES[role]}</span>
            <PatternCode pattern={pattern} />
            <span class="faint">
              right {right} of {fires}
            </span>
          </li>
        ))}
      </ul>
    </>
  );
}
