import { signal } from "@preact/signals";
import type { JSX } from "preact";
import { useState } from "preact/hooks";
import type { TableQuery } from "../../server/table/query.js";
import { redo, undo } from "../document/drafts.js";
import { fields } from "../fields.js";
import { useKeys } from "../input.js";
import { Downloads } from "../shell/downloads.js";
import { Empty } from "../shell/parts.js";
import { linkTo } from "../shell/route.js";
import { CellPanel } from "./cell-panel.js";
import { type CellPlace, Grid } from "./grid.js";

type Filter = TableQuery["filter"];

const EVERYTHING: TableQuery = { search: "", filter: { show: "all" }, sort: { by: "order" } };

/** It outlives the view, so that a look at a document does not lose the search. */
const query = signal(EVERYTHING);

// A filter on a field that has been renamed or removed would hide rows, and not be shown.
fields.subscribe((names) => {
  const { search, filter, sort } = query.peek();
  const isGone = [filter, sort].some((part) => "field" in part && !names.includes(part.field));
  if (isGone) query.value = { ...EVERYTHING, search };
});

function refine(part: Partial<TableQuery>): void {
  query.value = { ...query.value, ...part };
}

export function TableView(): JSX.Element {
  const [place, setPlace] = useState<CellPlace>();
  useKeys({ "ctrl+z": undo, "ctrl+shift+z": redo, "ctrl+y": redo });
  if (fields.value.length === 0) {
    return (
      <Empty title="No columns yet">
        <a href={linkTo("Tag")}>Tag a document</a>, and the table will fill with the values of all the others.
      </Empty>
    );
  }
  return (
    <div class="table-view">
      <Toolbar />
      <div class="table-and-panel">
        <Grid query={query.value} onSort={(sort) => refine({ sort })} place={place} onPlace={setPlace} />
        {place && <CellPanel place={place} onClose={() => setPlace(undefined)} />}
      </div>
    </div>
  );
}

function filters(): [name: string, filter: Filter][] {
  return [
    ["All documents", { show: "all" }],
    ["Not finished", { show: "unfinished" }],
    ["Finished", { show: "finished" }],
    ["Could not be read", { show: "problems" }],
    ...fields.value.flatMap((field): [string, Filter][] => [
      [`With ${field}`, { show: "filled", field }],
      [`Without ${field}`, { show: "empty", field }],
    ]),
  ];
}

function Toolbar(): JSX.Element {
  const { search, filter, sort } = query.value;
  return (
    <div class="toolbar">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search names and texts"
        dir="auto"
        value={search}
        onInput={(event) => refine({ search: event.currentTarget.value })}
      />
      <select
        aria-label="Show"
        value={JSON.stringify(filter)}
        onChange={(event) => refine({ filter: JSON.parse(event.currentTarget.value) })}
      >
        {filters().map(([name, choice]) => (
          <option key={name} value={JSON.stringify(choice)}>
            {name}
          </option>
        ))}
      </select>
      <label class="switch">
        <input
          type="checkbox"
          checked={sort.by === "doubt"}
          onChange={(event) => refine({ sort: { by: event.currentTarget.checked ? "doubt" : "order" } })}
        />
        Most doubtful first
      </label>
      <span class="spacer" />
      <Downloads name="table" />
    </div>
  );
}
