import type { JSX } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { TopicDocument } from "../../server/actions/topics.js";
import { counted } from "../../text/wording.js";
import { colourAt } from "../fields.js";
import { perform, stepOf } from "../history.js";
import { call, useAnswer } from "../server.js";
import { Downloads } from "../shell/downloads.js";
import { DocumentName, Empty, Matched } from "../shell/parts.js";
import { topicNews, useListControls } from "./list-controls.js";

interface Props {
  readonly topics: readonly string[];
  readonly topic: string;
  /** Whether every document was read. The topics of a sample are not offered as a file, which would look whole. */
  readonly isWhole: boolean;
}

/** The documents, to search through and give topics to. */
export function SeedList({ topics, topic, isWhole }: Props): JSX.Element {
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
        <span class="faint">{answer && counted(answer.total, "document")}</span>
        <span class="spacer" />
        {isWhole && <Downloads name="topics" />}
      </div>
      <div class="scroller">
        <Entries documents={answer?.items} topics={topics} search={query.search} />
        {more(answer?.total ?? 0)}
      </div>
    </>
  );
}

/** The documents whose topic is most worth asking. They stay as they are while the user answers, until more are wanted. */
export function QuestionList({ topics }: Pick<Props, "topics">): JSX.Element {
  const [among, setAmong] = useState<number[]>();
  const { answer: fresh, waiting } = useAnswer("topicQuestions", among ? undefined : {}, topicNews());
  useEffect(() => {
    if (!among && !waiting && fresh?.state === "ready") setAmong([...fresh.items]);
  }, [among, waiting, fresh]);
  const { answer } = useAnswer("topicDocuments", among && { search: "", count: among.length, among }, topicNews());
  if (!among) return fresh?.state === "failed" ? <div /> : <Empty title="Choosing the documents…" />;
  return (
    <>
      <div class="toolbar">
        <span class="faint">Your answers for these teach the most. “None” teaches as much as a topic does.</span>
      </div>
      <div class="scroller">
        <Entries documents={answer?.items} topics={topics} search="" />
        <button type="button" class="more" onClick={() => setAmong(undefined)}>
          Choose again
        </button>
      </div>
    </>
  );
}

function Entries({
  documents = [],
  ...rest
}: {
  documents?: readonly TopicDocument[] | undefined;
  topics: readonly string[];
  search: string;
}): JSX.Element {
  return (
    <ul class="entries">
      {documents.map((document) => (
        <Entry key={document.index} document={document} {...rest} />
      ))}
    </ul>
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
  const { index, key, id, opening, isLonger, labels, guesses } = document;
  const [whole, setWhole] = useState<string>();
  const isNone = labels?.length === 0;
  const toggle = (topic: string | null): void => {
    const has = topic === null ? !isNone : !labels?.includes(topic);
    const input = { index, key, topic, has };
    const name = topic === null ? "no topic" : `the topic ${topic}`;
    const before = isNone ? { ...input, topic: null, has: true } : { ...input, has: !has };
    perform(
      stepOf(
        has ? `give ${id} ${name}` : `take ${name} from ${id}`,
        ["labelDocument", input],
        ["labelDocument", before],
      ),
    );
  };
  return (
    <li>
      <div class="entry-head">
        <span class="faint">
          <DocumentName id={id} search={search} />
        </span>
        {guesses.length > 0 && !labels && <span class="badge">seems to be {guesses.join(" and ")}</span>}
        <span class="spacer" />
        {topics.map((topic, place) => (
          <button
            key={topic}
            type="button"
            class={`toggle ${colourAt(place)}`}
            aria-pressed={labels?.includes(topic) ?? false}
            onClick={() => toggle(topic)}
          >
            <bdi>{topic}</bdi>
          </button>
        ))}
        <button
          type="button"
          class="toggle"
          title="It has none of these topics"
          aria-pressed={isNone}
          disabled={Boolean(labels?.length)}
          onClick={() => toggle(null)}
        >
          None
        </button>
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
