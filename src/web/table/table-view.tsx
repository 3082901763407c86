import type { JSX } from "preact";
import type { TableQuery } from "../../server/table/query.js";
import { fields } from "../fields.js";
import { useKeys } from "../input.js";
import { status, useRefining } from "../server.js";
import { Downloads } from "../shell/downloads.js";
import { Empty } from "../shell/parts.js";
import { linkTo, type Route, route, setParameters } from "../shell/route.js";
import { CellPanel } from "./cell-panel.js";
import { type CellPlace, focusGrid, Grid } from "./grid.js";

type Filter = TableQuery["filter"];

/** As the address spells it: `filled:rent`. */
const spelled = ({ show, ...more }: Filter): string => ("field" in more ? `${show}:${more.field}` : show);

/** A filter or an order by a field that has been renamed or removed would not be shown, and so is dropped. */
function queryIn({ search = "", show, sort }: Route["parameters"]): TableQuery {
  const [by = "", ...rest] = sort?.split(":") ?? [];
  const field = rest.join(":");
  const byField = (by === "ascending" || by === "descending") && fields.value.includes(field);
  return {
    search,
    filter: filters().find(([, filter]) => spelled(filter) === show)?.[1] ?? { show: "all" },
    sort: byField ? { by, field } : { by: by === "doubt" ? by : "order" },
  };
}

function setSort(sort: TableQuery["sort"]): void {
  setParameters({ sort: "field" in sort ? `${sort.by}:${sort.field}` : sort.by === "doubt" ? sort.by : undefined });
}

function setPlace(place: CellPlace | undefined): void {
  setParameters({ document: place?.index, field: place?.field, row: place?.row, at: undefined });
}

export function TableView(): JSX.Element {
  const { parameters } = route.value;
  const { document, field = "", row } = parameters;
  const query = queryIn(parameters);
  const isOpen = Number(document) < status.value!.documents && fields.value.includes(field);
  const place = isOpen ? { index: Number(document), field, row: Number(row) || 0 } : undefined;
  useRefining();
  useKeys({ escape: focusGrid });
  if (fields.value.length === 0) {
    return (
      <Empty title="No columns yet">
        <a href={linkTo("Tag")}>Tag a document</a>, and the table will fill with the values of all the others.
      </Empty>
    );
  }
  return (
    <div class="table-view">
      <Toolbar query={query} />
      <div class="table-and-panel">
        <Grid query={query} onSort={setSort} place={place} onPlace={setPlace} />
        {place && (
          <CellPanel index={place.index} field={place.field} search={query.search} onSettled={focusGrid}>
            <button type="button" class="icon" aria-label="Close" onClick={() => setPlace(undefined)}>
              ✕
            </button>
          </CellPanel>
        )}
      </div>
    </div>
  );
}

function filters(): [name: string, filter: Filter][] {
  return [
    ["All documents", { show: "all" }],
    ["With a cell to check", { show: "doubtful" }],
    ["Not finished", { show: "unfinished" }],
    ["Finished", { show: "finished" }],
    ["Could not be read", { show: "problems" }],
    ...fields.value.flatMap((field): [string, Filter][] => [
      [`With ${field}`, { show: "filled", field }],
      [`Without ${field}`, { show: "empty", field }],
    ]),
  ];
}

function Toolbar({ query: { search, filter, sort } }: { readonly query: TableQuery }): JSX.Element {
  return (
    <div class="toolbar">
      <input
        type="search"
        aria-label="Search"
        placeholder="Search names and texts"
        dir="auto"
        value={search}
        onInput={(event) => setParameters({ search: event.currentTarget.value })}
      />
      <select
        aria-label="Show"
        value={spelled(filter)}
        onChange={(event) => setParameters({ show: event.currentTarget.value })}
      >
        {filters().map(([name, choice]) => (
          <option key={name} value={spelled(choice)}>
            {name}
          </option>
        ))}
      </select>
      <label class="switch">
        <input
          type="checkbox"
          checked={sort.by === "doubt"}
          onChange={(event) => setSort({ by: event.currentTarget.checked ? "doubt" : "order" })}
        />
        Most doubtful first
      </label>
      <span class="spacer" />
      <Downloads name="table" />
    </div>
  );
}
