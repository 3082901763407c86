import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { Place } from "../../server/actions/review.js";
import { counted } from "../../text/wording.js";
import { fields } from "../fields.js";
import { useKeys } from "../input.js";
import { save } from "../saving.js";
import { call, status, useAnswer, useRefining } from "../server.js";
import { Downloads } from "../shell/downloads.js";
import { Choices, Empty } from "../shell/parts.js";
import { goTo, linkTo, route, view } from "../shell/route.js";
import { CellPanel } from "../table/cell-panel.js";
import { SpotCheck } from "./spot-check.js";

const PARTS = ["Doubtful cells", "Spot check"] as const;

/** The cells that were passed over in this tab, and how many were answered. */
const skipped = signal<readonly Place[]>([]);
const answered = signal(0);

function showPart(part: (typeof PARTS)[number]): void {
  goTo("Review", { part: part === "Spot check" ? "spot-check" : undefined });
}

export function ReviewView(): JSX.Element {
  const isSpotCheck = route.value.parameters.part === "spot-check";
  if (fields.value.length === 0) {
    return (
      <Empty title="Nothing to review yet">
        <a href={linkTo("Tag")}>Tag a few documents</a>. The cells that are then in doubt come here, one by one.
      </Empty>
    );
  }
  const parts = <Choices names={PARTS} chosen={PARTS[Number(isSpotCheck)]} onChoose={showPart} />;
  return <div class="review-view">{isSpotCheck ? <SpotCheck parts={parts} /> : <ReviewQueue parts={parts} />}</div>;
}

/** The address names the open cell, which stays however the queue changes behind it. */
function ReviewQueue({ parts }: { readonly parts: JSX.Element }): JSX.Element {
  const { changes, activity, reading, documents } = status.value!;
  const { document, field = "" } = route.value.parameters;
  const place =
    Number(document) < documents && fields.value.includes(field) ? { index: Number(document), field } : undefined;
  const [isLeaving, setLeaving] = useState(false);
  const { answer, waiting } = useAnswer("queue", { skipped: [...skipped.value] }, [
    changes.tags,
    changes.table,
    changes.model,
    changes.rules,
  ]);
  const open = (next: Place | undefined, how: "push" | "replace"): void => {
    if (view.peek() === "Review") goTo("Review", { document: next?.index, field: next?.field }, how);
  };
  useEffect(() => {
    if (!place && !waiting && answer?.next) open(answer.next, "replace");
  }, [answer, waiting, !place]);

  const moveOn = async (): Promise<void> => {
    setLeaving(true);
    try {
      await save();
      open((await call("queue", { skipped: [...skipped.value] })).next, "push");
    } finally {
      setLeaving(false);
    }
  };
  const skip = (): void => {
    if (!place || isLeaving) return;
    skipped.value = [...skipped.value, place];
    void moveOn();
  };
  useKeys({ s: skip });
  useRefining();
  const goOver = (): void => {
    skipped.value = [];
  };
  const settled = (): void => {
    answered.value++;
    void moveOn();
  };

  return (
    <>
      <div class="toolbar">
        {parts}
        <span class="spacer" />
        {answer && (
          <label class="meter">
            <span>
              <strong>{answer.left}</strong> left
            </span>
            <progress value={answered.value} max={Math.max(1, answered.value + answer.left)} />
          </label>
        )}
      </div>
      {place ? (
        <CellPanel {...place} isLeaving={isLeaving} onSettled={settled}>
          <button type="button" class="quiet" onClick={skip}>
            Skip <kbd>S</kbd>
          </button>
        </CellPanel>
      ) : !answer || answer.next || activity || reading ? (
        <Empty title={answered.value > 0 ? "Learning from your answers…" : "Looking for doubtful cells…"} />
      ) : (
        <div class="card outcome">
          <h2>
            {answer.skipped > 0
              ? `Only the ${counted(answer.skipped, "cell")} that you skipped remain`
              : "No cell is left in doubt"}
          </h2>
          <p class="faint">To know how many of the cells that passed are right, look at a random few.</p>
          <p class="toolbar">
            {answer.skipped > 0 && (
              <button type="button" onClick={goOver}>
                Go over those
              </button>
            )}
            <button type="button" onClick={() => showPart("Spot check")}>
              Make a spot check
            </button>
          </p>
          <Downloads name="table" />
        </div>
      )}
    </>
  );
}
