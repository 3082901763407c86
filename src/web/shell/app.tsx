import type { Signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { counted } from "../../text/wording.js";
import { message, redo, undo } from "../history.js";
import { useKeys } from "../input.js";
import { PatternsView } from "../patterns/patterns-view.js";
import { ProgressView } from "../progress/progress-view.js";
import { ReviewView } from "../review/review-view.js";
import { obstacle, refusal, retry, saveState, unsavedTyping, waiting } from "../saving.js";
import { connected, notice, status } from "../server.js";
import { TableView } from "../table/table-view.js";
import { TagView } from "../tag/tag-view.js";
import { TopicsView } from "../topics/topics-view.js";
import { DropTarget, StartView } from "./adding.js";
import { KeyHelp } from "./dialogs.js";
import { linkTo, VIEWS, type View, view } from "./route.js";

const CONTENT: Readonly<Record<View, () => JSX.Element>> = {
  Tag: TagView,
  Review: ReviewView,
  Table: TableView,
  Patterns: PatternsView,
  Progress: ProgressView,
  Topics: TopicsView,
};

export function App(): JSX.Element {
  const [helping, setHelping] = useState(false);
  useKeys({ "?": () => setHelping(true), "ctrl+z": undo, "ctrl+shift+z": redo, "ctrl+y": redo });
  const Content = status.value?.documents === 0 ? StartView : CONTENT[view.value];
  return (
    <>
      <header class="top">
        <h1>
          <img src="/icon.svg" alt="" width="26" height="26" />
          Gleanery
        </h1>
        <nav aria-label="Views">
          {VIEWS.map((name) => (
            <a key={name} href={linkTo(name)} aria-current={name === view.value ? "page" : undefined}>
              {name}
            </a>
          ))}
        </nav>
        <Activity />
        <button type="button" class="quiet" onClick={() => setHelping(true)}>
          Keys <kbd>?</kbd>
        </button>
      </header>
      <Alerts />
      <main>
        {status.value && <Content />}
        <Toast />
      </main>
      <DropTarget />
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </>
  );
}

const SAVE_STATES = { saved: "Saved", saving: "Saving…", unsaved: "Not saved", failed: "Not saved" } as const;

function Activity(): JSX.Element {
  const activity = connected.value && status.value?.activity;
  const state = saveState.value;
  return (
    <div class="activity">
      {activity && <span class="busy">{activity}…</span>}
      <span class={`save-state ${state}`} title={status.value?.project}>
        {state === "unsaved" ? `${unsavedTyping.value} not saved` : SAVE_STATES[state]}
      </span>
    </div>
  );
}

/** Each banner but the last two is drawn from its cause, and so goes with it. */
function Alerts(): JSX.Element {
  const problem = status.value?.problem;
  const kept = waiting.value.length;
  const isDown = !connected.value || obstacle.value?.code === "no-server";
  const blocked = !isDown && obstacle.value?.message;
  const dismissible = (message: Signal<string | undefined>): JSX.Element | false =>
    !!message.value && (
      <p>
        <span>{message.value}</span>
        <button
          type="button"
          onClick={() => {
            message.value = undefined;
          }}
        >
          Dismiss
        </button>
      </p>
    );
  return (
    <div class="alerts" role="alert">
      {isDown && (
        <p>
          <span>
            The server does not answer. If it has stopped, run <code>gleanery tag</code> again and open the address that
            it prints. {kept > 0 && `This browser keeps your ${counted(kept, "unsaved change")} until then.`}
          </span>
        </p>
      )}
      {blocked && (
        <p>
          <span>{blocked}</span>
          <button type="button" onClick={retry}>
            Save again
          </button>
        </p>
      )}
      {problem && problem !== blocked && <p>{problem}</p>}
      {dismissible(refusal)}
      {dismissible(notice)}
    </div>
  );
}

function Toast(): JSX.Element {
  const shown = refusal.value ? undefined : message.value;
  return (
    <output class="toast">
      {shown && (
        <p>
          {shown.text}
          {shown.canUndo && (
            <button type="button" onClick={undo}>
              Undo
            </button>
          )}
        </p>
      )}
    </output>
  );
}
