import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TopicDocument } from "../../server/actions/topics.js";
import { counted } from "../../text/wording.js";
import { colourAt } from "../fields.js";
import { perform, stepOf } from "../history.js";
import { call, useAnswer } from "../server.js";
import { DocumentName, Matched } from "../shell/parts.js";
import { topicNews, useListControls } from "./list-controls.js";

/** The documents, to search through and give topics to. */
export function SeedList({ topics, topic }: { topics: readonly string[]; topic: string }): JSX.Element {
  const { query, searchBox, more } = useListControls("Search the documents");
  const [only, setOnly] = useState(false);
  const { answer } = useAnswer("topicDocuments", { ...query, topic: only ? topic : undefined }, topicNews());
  return (
    <>
      <div class="toolbar">
        {searchBox}
        <label class="switch">
          <input type="checkbox" checked={only} onChange={() => setOnly(!only)} />
          Only those about {topic}
        </label>
        <span class="spacer" />
        <span class="faint">{answer && counted(answer.total, "document")}</span>
      </div>
      <div class="scroller">
        <ul class="entries">
          {answer?.documents.map((document) => (
            <Entry key={document.index} document={document} topics={topics} search={query.search} />
          ))}
        </ul>
        {more(answer?.total ?? 0)}
      </div>
    </>
  );
}

function Entry({
  document,
  topics,
  search,
}: {
  document: TopicDocument;
  topics: readonly string[];
  search: string;
}): JSX.Element {
  const { index, key, id, opening, isLonger, labels, guess } = document;
  const [whole, setWhole] = useState<string>();
  const toggle = (topic: string): void => {
    const has = !labels.includes(topic);
    const input = { index, key, topic, has };
    const what = has ? `give ${id} the topic ${topic}` : `take the topic ${topic} from ${id}`;
    perform(stepOf(what, ["labelDocument", input], ["labelDocument", { ...input, has: !has }]));
  };
  return (
    <li>
      <div class="entry-head">
        <span class="faint">
          <DocumentName id={id} search={search} />
        </span>
        {guess && labels.length === 0 && <span class="badge">seems to be {guess}</span>}
        <span class="spacer" />
        {topics.map((topic, place) => (
          <button
            key={topic}
            type="button"
            class={`toggle ${colourAt(place)}`}
            aria-pressed={labels.includes(topic)}
            onClick={() => toggle(topic)}
          >
            <bdi>{topic}</bdi>
          </button>
        ))}
      </div>
      <p dir="auto" class={whole ? "whole" : undefined}>
        <Matched text={whole ?? opening} search={search} />
        {isLonger && !whole && (
          <button type="button" class="link" onClick={async () => setWhole((await call("document", { index })).text)}>
            … read on
          </button>
        )}
      </p>
    </li>
  );
}
