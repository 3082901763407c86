import type { JSX } from "preact";
import type { ShownCluster } from "../../server/actions/topics.js";
import { counted, shortened } from "../../text/wording.js";
import { colourAt } from "../fields.js";
import { perform, stepOf } from "../history.js";
import { commit } from "../saving.js";
import { useAnswer } from "../server.js";
import { NameForm } from "../shell/dialogs.js";
import { Empty } from "../shell/parts.js";
import { topicNews } from "./list-controls.js";

const SAMPLE_LENGTH = 160;

/** The pile's other subjects, to name or dismiss. Either makes seeds of the documents shown. */
export function ClusterList({ topics }: { readonly topics: readonly string[] }): JSX.Element {
  const { answer } = useAnswer("topicClusters", {}, topicNews());
  if (answer?.state === "failed") return <div />;
  if (!answer?.items.length) {
    return (
      <Empty
        title={
          answer?.state === "ready" ? "Every cluster has documents that you have answered for" : "Finding the clusters…"
        }
      />
    );
  }
  return (
    <>
      <div class="toolbar">
        <span class="faint">Groups of alike documents. Naming or dismissing one keeps it apart from your topics.</span>
      </div>
      <div class="scroller">
        <ul class="entries">
          {answer.items.map((cluster, place) => (
            <ClusterEntry key={cluster.words.join()} cluster={cluster} place={place} topics={topics} />
          ))}
        </ul>
      </div>
    </>
  );
}

function ClusterEntry({
  cluster,
  place,
  topics,
}: {
  cluster: ShownCluster;
  place: number;
  topics: readonly string[];
}): JSX.Element {
  const { size, words, topic, samples } = cluster;
  const isAnswered = samples.some(({ labels }) => labels);
  const give = (name: string | null): void => {
    const input = { documents: samples.map(({ index, key }) => ({ index, key })), topic: name, has: true };
    const what = name === null ? `dismiss the cluster ${words[0]}` : `give the cluster ${words[0]} the topic ${name}`;
    perform(stepOf(what, ["labelDocuments", input], ["labelDocuments", { ...input, has: false }]));
  };
  const name = async (name: string): Promise<void> => {
    await commit("addTopic", { name });
    give(name);
  };
  return (
    <li class={isAnswered ? "dropped" : undefined}>
      <div class="entry-head">
        <strong dir="auto">{words.join(", ")}</strong>
        <span class="faint">{counted(size, "document")}</span>
        {topic !== null && <span class="badge">so far {topic}</span>}
      </div>
      {samples.map(({ index, opening }) => (
        <p key={index} dir="auto">
          {shortened(opening, SAMPLE_LENGTH)}
        </p>
      ))}
      <fieldset class="entry-head" disabled={isAnswered}>
        {topics.map((own, at) => (
          <button key={own} type="button" class={`toggle ${colourAt(at)}`} onClick={() => give(own)}>
            <bdi>{own}</bdi>
          </button>
        ))}
        <NameForm
          id={`cluster-${place}`}
          label={`Name for ${words[0]}`}
          placeholder="New topic"
          action="Name"
          onName={name}
        />
        <span class="spacer" />
        <button type="button" onClick={() => give(null)}>
          Dismiss
        </button>
      </fieldset>
    </li>
  );
}
