import type { JSX } from "preact";
import { useState } from "preact/hooks";
import { save, saveState } from "../document/drafts.js";
import { useKeys } from "../input.js";
import { PatternsView } from "../patterns/patterns-view.js";
import { ProgressView } from "../progress/progress-view.js";
import { changesOut, connected, notice, status } from "../server.js";
import { TableView } from "../table/table-view.js";
import { TagView } from "../tag/tag-view.js";
import { TopicsView } from "../topics/topics-view.js";
import { KeyHelp } from "./dialogs.js";
import { linkTo, VIEWS, type View, view } from "./route.js";

const CONTENT: Readonly<Record<View, () => JSX.Element>> = {
  Tag: TagView,
  Table: TableView,
  Patterns: PatternsView,
  Progress: ProgressView,
  Topics: TopicsView,
};

export function App(): JSX.Element {
  const [helping, setHelping] = useState(false);
  useKeys({ "?": () => setHelping(true) });
  const Content = CONTENT[view.value];
  return (
    <>
      <header class="top">
        <h1>
          <img src="icon.svg" alt="" width="26" height="26" />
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
      <main>
        <Alerts />
        {status.value && <Content />}
      </main>
      {helping && <KeyHelp onClose={() => setHelping(false)} />}
    </>
  );
}

const SAVE_STATES = { saved: "Saved", saving: "Saving…", failed: "Not saved" } as const;

function Activity(): JSX.Element {
  const activity = connected.value && status.value?.activity;
  const state = changesOut.value > 0 ? "saving" : saveState.value;
  return (
    <div class="activity">
      {activity && <span class="busy">{activity}…</span>}
      <span class={`save-state ${state}`} title={status.value?.project}>
        {SAVE_STATES[state]}
      </span>
    </div>
  );
}

function Alerts(): JSX.Element {
  const problem = status.value?.problem;
  const dismiss = (): void => {
    notice.value = undefined;
  };
  return (
    <div class="alerts" role="alert">
      {!connected.value && (
        <p>
          The server has stopped, so nothing more can be saved. Run <code>gleanery tag</code> again, and open the
          address that it prints.
        </p>
      )}
      {problem && problem !== notice.value && <p>{problem}</p>}
      {notice.value && (
        <p>
          {notice.value}
          <button type="button" onClick={saveState.value === "failed" ? save : dismiss}>
            {saveState.value === "failed" ? "Save again" : "Dismiss"}
          </button>
        </p>
      )}
    </div>
  );
}
