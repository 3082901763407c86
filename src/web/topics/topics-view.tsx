import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TopicsOverview } from "../../server/actions/topics.js";
import { counted } from "../../text/wording.js";
import { colourAt } from "../fields.js";
import { change, commit } from "../saving.js";
import { status, useAnswer } from "../server.js";
import { NameDialog, NameForm } from "../shell/dialogs.js";
import { Choices, Empty } from "../shell/parts.js";
import { goTo, useParameter } from "../shell/route.js";
import { ClusterList } from "./cluster-list.js";
import { EventList } from "./event-list.js";
import { topicNews } from "./list-controls.js";
import { RuleList } from "./rule-list.js";
import { QuestionList, SeedList } from "./seed-list.js";

const PARTS = ["Documents", "Worth asking", "Clusters", "Rules", "Events"] as const;

export function TopicsView(): JSX.Element {
  const { answer } = useAnswer("topics", {}, topicNews());
  const [chosen, setChosen] = useParameter("topic");
  const [named] = useParameter("part");
  const part = PARTS.find((name) => name === named) ?? "Documents";
  const setPart = (name: string): void => goTo("Topics", { topic: chosen, part: name });
  if (!answer) return <div />;
  const topic = answer.topics.find(({ name }) => name === chosen) ?? answer.topics[0];
  const names = answer.topics.map(({ name }) => name);
  return (
    <div class="two-columns topics-view">
      <TopicPanel overview={answer} chosen={topic?.name} onChoose={setChosen} />
      <section class="card" aria-label={part}>
        <header>
          <Choices names={PARTS} chosen={part} onChoose={setPart} />
        </header>
        {answer.problem && <p class="note">{answer.problem}</p>}
        {!topic ? (
          <Empty title="Sort a pile of English news or reports, and list who did what to whom">
            Name a topic, and give it to three to five documents. Gleanery finds the others, the phrasings that mark
            them, and the events.
          </Empty>
        ) : part === "Documents" ? (
          <SeedList topics={names} topic={topic.name} isWhole={!answer.sample} />
        ) : part === "Worth asking" ? (
          <QuestionList topics={names} />
        ) : part === "Clusters" ? (
          <ClusterList topics={names} />
        ) : topic.seeds === 0 && (part === "Events" || topic.verdicts === 0) ? (
          <Empty title={`No document has the topic ${topic.name} yet`}>Give it to a few, under Documents.</Empty>
        ) : part === "Rules" ? (
          <RuleList key={topic.name} topic={topic.name} />
        ) : (
          <EventList topic={topic.name} isWhole={!answer.sample} />
        )}
      </section>
    </div>
  );
}

interface PanelProps {
  readonly overview: TopicsOverview;
  readonly chosen: string | undefined;
  readonly onChoose: (topic: string) => void;
}

function TopicPanel({ overview: { topics, closed, sample }, chosen, onChoose }: PanelProps): JSX.Element {
  const [editing, setEditing] = useState<string>();
  const { meaning } = status.value!;
  const add = (name: string): Promise<void> => commit("addTopic", { name }).then(() => onChoose(name));
  return (
    <aside class="field-panel" aria-label="Topics">
      <h2>Topics</h2>
      {topics.map(({ name, seeds, documents }, place) => (
        <div key={name} class={`field ${colourAt(place)} ${name === chosen ? "chosen" : ""}`}>
          <div class="field-head">
            <button type="button" aria-pressed={name === chosen} onClick={() => onChoose(name)}>
              <bdi class="swatch">{name}</bdi>
            </button>
            <button type="button" class="icon" aria-label={`Change ${name}`} onClick={() => setEditing(name)}>
              ⋯
            </button>
          </div>
          <p class="faint">
            {seeds} given by you{documents > 0 && `, ${counted(documents, "document")} in all`}
          </p>
        </div>
      ))}
      <NameForm id="new-topic" label="New topic" placeholder="New topic" action="Add" onName={add} />
      {(topics.length > 1 || closed) && (
        <label class="switch">
          <input
            type="checkbox"
            checked={closed}
            onChange={() => change("closeTopics", { closed: !closed }, "close the topics")}
          />
          Every document has one of these
        </label>
      )}
      {topics.length > 0 && (
        <label
          class="switch"
          title="Uses a pretrained encoder, which is fetched once. Slower, and works in other languages."
        >
          <input
            type="checkbox"
            checked={meaning}
            onChange={() => change("setMeaning", { meaning: !meaning }, `switch meaning ${meaning ? "off" : "on"}`)}
          />
          Also learn from meaning
        </label>
      )}
      {sample && (
        <p class="faint">
          This view reads a sample of {counted(sample, "document")}. For all of them, give the project to{" "}
          <code>gleanery topics learn</code> as <code>--examples</code>.
        </p>
      )}
      {editing && <NameDialog kind="topic" name={editing} onClose={() => setEditing(undefined)} />}
    </aside>
  );
}
