import type { JSX } from "preact";
import { useLayoutEffect, useMemo, useState } from "preact/hooks";
import { leastShareRight } from "../../evaluate/fields/scores.js";
import { settleItems } from "../../fields/items/numbering.js";
import type { SpotCheckView } from "../../server/actions/review.js";
import { sameCell } from "../../text/document.js";
import { counted } from "../../text/wording.js";
import { Cursor } from "../document/cursor.js";
import { DocumentPane, LookSwitch } from "../document/document-pane.js";
import { type Draft, useDraft } from "../document/drafts.js";
import { marksOf } from "../document/marks.js";
import { colourOf, itemColumns } from "../fields.js";
import { perform, stepOf, tell } from "../history.js";
import { useKeys } from "../input.js";
import { commit, refusals, waiting as unsaved } from "../saving.js";
import { status, useAnswer } from "../server.js";
import { DocumentName, Empty } from "../shell/parts.js";
import { goTo } from "../shell/route.js";

type SampleCell = NonNullable<SpotCheckView["sample"]>[number];

/** With none wrong, they show about 90%, 96% and 99% of a large table. */
const SIZES = [30, 75, 300];

/** Goes through a random sample of the cells that passed, and says what it shows of them all. */
export function SpotCheck({ parts }: { readonly parts: JSX.Element }): JSX.Element {
  const { manifest, tags, model, rules } = status.value!.changes;
  const { answer, failure } = useAnswer("spotCheck", {}, [manifest, tags, model, rules, refusals.value]);
  // The cell that has just been judged must not be judged again before the server's list shows that.
  const [judged, setJudged] = useState<SpotCheckView>();
  const sample = answer?.sample ?? [];
  const place = answer?.isCurrent ? sample.findIndex(({ isRight }) => isRight === undefined) : -1;
  const isLeaving = judged === answer || unsaved.value.length > 0;
  const judge = (isRight: boolean): void => {
    if (isLeaving) return;
    const { id, label } = sample[place]!;
    setJudged(answer);
    perform(
      stepOf(
        `call the ${label} of ${id} ${isRight ? "right" : "wrong"}`,
        ["judgeCell", { place, id, isRight }],
        ["judgeCell", { place, id, isRight: null }],
      ),
    );
  };
  return (
    <>
      <div class="toolbar">
        {parts}
        <span class="spacer" />
        {place >= 0 && (
          <label class="meter">
            <span>
              <strong>{place + 1}</strong> of {sample.length}
            </span>
            <progress value={place} max={sample.length} />
          </label>
        )}
      </div>
      {!answer ? (
        <Empty title={failure ?? "Waiting for the finished table…"} />
      ) : place >= 0 ? (
        <Sampled cell={sample[place]!} isLeaving={isLeaving} onJudge={judge} />
      ) : (
        <Outcome view={answer} />
      )}
    </>
  );
}

interface SampledProps {
  readonly cell: SampleCell;
  readonly isLeaving: boolean;
  readonly onJudge: (isRight: boolean) => void;
}

function Sampled(props: SampledProps): JSX.Element {
  const { index, label, item } = props.cell;
  const draft = useDraft(index!);
  return (
    <aside class="card cell-panel" aria-label="Cell" aria-busy={!draft || props.isLeaving}>
      {draft && <OpenSample key={`${index} ${item} ${label}`} draft={draft} {...props} />}
    </aside>
  );
}

function OpenSample({ draft, cell, onJudge }: SampledProps & { draft: Draft }): JSX.Element {
  const view = draft.value;
  const cursor = useMemo(() => new Cursor(view.text), [view.text]);
  // Items are counted as the table counts them. The rest of an item's row shows which one is meant.
  const marks = useMemo(() => {
    const values = marksOf(view, itemColumns.value).map((mark) => ({ ...mark, text: "", confidence: 1 }));
    const numbered = settleItems(view.text, values, itemColumns.value);
    return numbered.filter((value) => (cell.item === undefined ? sameCell(value, cell) : value.item === cell.item));
  }, [view]);
  useLayoutEffect(
    () => cursor.select(marks.find((mark) => sameCell(mark, cell)) ?? { start: 0, end: 0 }, "pick"),
    [marks],
  );
  useKeys({ a: () => onJudge(true), x: () => onJudge(false) });
  return (
    <>
      <header>
        <h2>
          <bdi class={`swatch ${colourOf(cell.label)}`}>{titleOf(cell)}</bdi>{" "}
          <span class="faint">
            <DocumentName id={cell.id} />
          </span>
        </h2>
        <LookSwitch view={view} />
      </header>
      <DocumentPane view={view} isCutOut cursor={cursor} marks={marks} onPick={() => {}} />
      <div class="verdict">
        <div class="answers">
          <p class="faint">The table has</p>
          <p class="claim">{cell.text ? <bdi>{cell.text}</bdi> : <em>no value</em>}</p>
          <button type="button" class="primary" onClick={() => onJudge(true)}>
            <kbd>A</kbd> Right
          </button>
          <button type="button" onClick={() => onJudge(false)}>
            <kbd>X</kbd> Wrong
          </button>
          <p class="faint">Your verdicts change nothing in the table. The wrong cells are listed at the end.</p>
        </div>
      </div>
    </>
  );
}

function titleOf({ label, item }: SampleCell): string {
  return item === undefined ? label : `${label}, row ${item + 1}`;
}

function Outcome({
  view: { passed, sample = [], sentence, isCurrent },
}: {
  readonly view: SpotCheckView;
}): JSX.Element {
  const wrong = sample.filter(({ isRight }) => isRight === false);
  const sizes = [...new Set(SIZES.map((size) => Math.min(size, passed)))].filter(Boolean);
  const best = (size: number): number =>
    Math.floor(100 * leastShareRight({ population: passed, sample: size, wrong: 0 }));
  const copy = (): Promise<void> => navigator.clipboard.writeText(sentence!).then(() => tell("Copied."));
  return (
    <div class="card outcome">
      {sentence ? (
        <>
          <h2>What the spot check shows</h2>
          <blockquote>{sentence}</blockquote>
          {!isCurrent && <p class="note">The table has changed since, so this speaks of the table as it was then.</p>}
          <button type="button" class="primary" onClick={copy}>
            Copy the sentence
          </button>
          {wrong.length > 0 && (
            <ul aria-label="Wrong cells">
              {wrong.map((cell, place) => (
                <li key={place}>
                  <button
                    type="button"
                    class="link"
                    onClick={() => goTo("Table", { document: cell.index, field: cell.label })}
                  >
                    Mend the {titleOf(cell)} of <DocumentName id={cell.id} />
                  </button>
                </li>
              ))}
            </ul>
          )}
        </>
      ) : (
        <>
          <h2>How far can the table be trusted?</h2>
          <p class="faint">
            {counted(passed, "cell")} passed without a doubt. Compare a random sample of them with their documents, and
            get a sentence that you can hand on.
          </p>
          {sample.length > 0 && (
            <p class="note">The table changed before the last sample was finished, so that one no longer counts.</p>
          )}
        </>
      )}
      <div class="sizes">
        {sizes.map((size) => (
          <button key={size} type="button" onClick={() => commit("drawSample", { size })}>
            <strong>Check {size === passed ? `all ${size}` : size}</strong>
            <span class="faint">can show {best(size)}% right</span>
          </button>
        ))}
      </div>
    </div>
  );
}
