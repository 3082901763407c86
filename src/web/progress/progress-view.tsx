import type { JSX } from "preact";
import type { FieldQuality } from "../../server/worker/quality.js";
import { counted } from "../../text/wording.js";
import { colourOf, fields, percent } from "../fields.js";
import { perform, stepOf } from "../history.js";
import { status, useAnswer } from "../server.js";
import { Empty, PassageLink } from "../shell/parts.js";
import { linkTo } from "../shell/route.js";

export function ProgressView(): JSX.Element {
  const { tags, rules, quality } = status.value!.changes;
  const { answer } = useAnswer("progress", {}, [tags, rules, quality]);
  if (!answer || (answer.isBusy && answer.scores.length === 0)) {
    return (
      <Empty title="Estimating the quality…">Each tagged document is scored by a model that has not seen it.</Empty>
    );
  }
  if (answer.scores.length === 0) {
    return (
      <div class="progress-view">
        <Empty title="Too early to tell">
          {answer.problem} <a href={linkTo("Tag")}>Go on tagging</a>
        </Empty>
        <MeaningSwitch />
      </div>
    );
  }
  const place = ({ field }: FieldQuality): number => (field === undefined ? -1 : fields.value.indexOf(field));
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls
    <section class="progress-view" tabIndex={0} aria-label="Progress" aria-busy={answer.isBusy}>
      <div class="guide">
        <h2>
          {answer.isBusy
            ? `Still estimating. So far these figures rest on ${counted(answer.scored, "document")}.`
            : (answer.outlook ?? "Tag a few more documents to see whether more would help.")}
        </h2>
        <p>
          Each tagged document is scored by a model that has not seen it. The figure is F1: high only if few values are
          missed and few are wrong. Stop when the curves are level, or high enough for you. {answer.notes.join(" ")}
        </p>
      </div>
      <MeaningSwitch />
      <div class="scores">
        {answer.scores
          .toSorted((a, b) => place(a) - place(b))
          .map((score) => (
            <ScoreCard key={score.field ?? ""} score={score} />
          ))}
      </div>
      {answer.slips.length > 0 && (
        <div class="card">
          <header>
            <h2>Your tags may have slipped here</h2>
          </header>
          <ul class="scroller entries">
            {answer.slips.map(({ reason, ...passage }, slip) => (
              <li key={slip}>
                <p>
                  <bdi class={`swatch ${colourOf(passage.label)}`}>{passage.label}</bdi>: {reason}
                </p>
                <PassageLink passage={passage} />
              </li>
            ))}
          </ul>
        </div>
      )}
    </section>
  );
}

function MeaningSwitch(): JSX.Element {
  const { meaning } = status.value!;
  const toggle = (): void =>
    perform(
      stepOf(
        `switch meaning ${meaning ? "off" : "on"}`,
        ["setMeaning", { meaning: !meaning }],
        ["setMeaning", { meaning }],
      ),
    );
  return (
    <label class="card meaning">
      <input type="checkbox" checked={meaning} onChange={toggle} />
      <span>
        <strong>Also learn from what words mean.</strong>{" "}
        <span class="faint">
          It helps with prose, where no caption marks a value, and makes learning slower. A language model is fetched
          once; none of your text is sent. The figures below are without it.
        </span>
      </span>
    </label>
  );
}

function ScoreCard({ score }: { readonly score: FieldQuality }): JSX.Element {
  const { field, f1, right, found, tagged, curve } = score;
  return (
    <section class={field === undefined ? "card score" : `card score ${colourOf(field)}`}>
      <h3>{field === undefined ? "All fields" : <bdi class="swatch">{field}</bdi>}</h3>
      <p>
        <strong>{tagged + found > 0 ? percent(f1.value) : "–"}</strong>{" "}
        <span class="faint">
          likely {percent(f1.low)} to {percent(f1.high)}
        </span>
      </p>
      <Curve points={curve} />
      <p class="faint">
        Found {right} of {counted(tagged, "value")}
        {found > right && `, and ${counted(found - right, "wrong one")}`}.
      </p>
    </section>
  );
}

const FRAME = { left: 44, right: 290, top: 8, bottom: 108 } as const;

/** F1 by the number of tagged documents, within its range. Each step doubles the documents. */
export function Curve({ points }: { readonly points: FieldQuality["curve"] }): JSX.Element {
  const { left, right, top, bottom } = FRAME;
  const x = (step: number): number => left + (right - left) * (points.length > 1 ? step / (points.length - 1) : 0.5);
  const y = (share: number): number => bottom - (bottom - top) * share;
  const line = (edge: "value" | "low" | "high"): string[] => points.map(({ f1 }, step) => `${x(step)},${y(f1[edge])}`);
  const spoken = points.map(({ documents, f1 }) => `${percent(f1.value)} from ${documents}`).join(", ");
  return (
    <svg class="curve" viewBox="0 0 304 146" role="img" aria-label={`By tagged documents: ${spoken}`}>
      {[0, 0.5, 1].map((share) => (
        <g key={share}>
          <path d={`M${left} ${y(share)}H${right}`} />
          <text x={left - 9} y={y(share) + 4} text-anchor="end">
            {percent(share)}
          </text>
        </g>
      ))}
      <polygon points={[...line("low"), ...line("high").reverse()].join(" ")} />
      <polyline points={line("value").join(" ")} />
      {points.map(({ documents, f1 }, step) => (
        <g key={documents}>
          <circle cx={x(step)} cy={y(f1.value)} r="3.5" />
          <text x={x(step)} y={bottom + 17} text-anchor="middle">
            {documents}
          </text>
        </g>
      ))}
      <text x={(left + right) / 2} y={bottom + 34} text-anchor="middle">
        documents learned from
      </text>
    </svg>
  );
}
