import type { JSX } from "preact";
import type { PlacedEvent } from "../../server/actions/topics.js";
import { counted } from "../../text/wording.js";
import { patternAsPhrase } from "../../topics/pattern.js";
import { indirectText } from "../../topics/tables.js";
import { useAnswer } from "../server.js";
import { Downloads } from "../shell/downloads.js";
import { DocumentName, Matched } from "../shell/parts.js";
import { goTo } from "../shell/route.js";
import { topicNews, useListControls } from "./list-controls.js";

interface Props {
  readonly topic: string;
  /** Whether every document was read. The events of a sample are not offered as a file, which would look whole. */
  readonly isWhole: boolean;
}

/** Who did what to whom. */
export function EventList({ topic, isWhole }: Props): JSX.Element {
  const { query, searchBox, more } = useListControls("Search the sentences");
  const { answer } = useAnswer("events", { ...query, topic }, topicNews());
  return (
    <>
      <div class="toolbar">
        {searchBox}
        <span class="faint">
          {answer?.state === "learning" ? "Learning…" : answer?.state === "ready" && counted(answer.total, "event")}
        </span>
        <span class="spacer" />
        {isWhole && <Downloads name="events" query={{ topic, search: query.search }} />}
      </div>
      <div class="scroller">
        <table class="report events">
          <thead>
            <tr>
              {["Who", "Did", "What", "And", "When", "Document"].map((heading) => (
                <th key={heading} scope="col">
                  {heading}
                </th>
              ))}
            </tr>
          </thead>
          {answer?.items.map((event, place) => (
            <EventRows key={place} event={event} search={query.search} />
          ))}
        </table>
        {more(answer?.total ?? 0)}
      </div>
    </>
  );
}

function EventRows({ event, search }: { event: PlacedEvent; search: string }): JSX.Element {
  const { index, id, subject, verb, object, negated, status, date, dateFrom, rule, mentions, sentence, start, end } =
    event;
  return (
    <tbody>
      <tr>
        <td dir="auto">{subject}</td>
        <th scope="row">
          {negated ? `not ${verb}` : verb}
          {status !== "stated" && (
            <>
              {" "}
              <span class="badge">{status}</span>
            </>
          )}
        </th>
        <td dir="auto">{object}</td>
        <td dir="auto">{indirectText(event)}</td>
        <td dir="auto">
          {date}
          {dateFrom === "document" && <span class="faint"> (the document's)</span>}
        </td>
        <td>
          <button
            type="button"
            class="link"
            title={id}
            onClick={() => goTo("Tag", { document: index, at: `${start}-${end}` })}
          >
            <DocumentName id={id} />
          </button>
        </td>
      </tr>
      <tr>
        <td class="faint" colSpan={6} dir="auto">
          <Matched text={sentence} search={search} />
          <div title={rule}>
            Rule: {patternAsPhrase(rule)}
            {mentions > 1 && ` · told ${mentions} times`}
          </div>
        </td>
      </tr>
    </tbody>
  );
}
