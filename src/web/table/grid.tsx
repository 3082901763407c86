import type { JSX, RefObject } from "preact";
import { useLayoutEffect, useMemo, useRef, useState } from "preact/hooks";
import type { CellView, RowView } from "../../server/protocol.js";
import type { TableQuery } from "../../server/table/query.js";
import { counted } from "../../text/wording.js";
import { focusText } from "../document/document-text.js";
import { colourOf, fields, percent, shortName } from "../fields.js";
import { status, useAnswer } from "../server.js";
import { DocumentName, Matched } from "../shell/parts.js";
import { goTo } from "../shell/route.js";

export interface CellPlace {
  /** The document. */
  readonly index: number;
  readonly field: string;
  /** Where its row stands. No row moves while a cell is open. */
  readonly row: number;
}

interface Props {
  readonly query: TableQuery;
  readonly onSort: (sort: TableQuery["sort"]) => void;
  readonly place: CellPlace | undefined;
  readonly onPlace: (place: CellPlace) => void;
}

const GRID_ID = "grid";
/** In pixels, as in styles/table.css. */
const ROW_HEIGHT = 36;
/** In characters. */
const MATCH_WIDTH = 56;
/** Rows are fetched three pages at a time: that in sight, and one on each side. */
const PAGE = 100;
const MOVES: ReadonlyMap<string, readonly [rows: number, columns: number]> = new Map([
  ["ArrowUp", [-1, 0]],
  ["ArrowDown", [1, 0]],
  ["ArrowLeft", [0, -1]],
  ["ArrowRight", [0, 1]],
]);

export function focusGrid(): void {
  document.getElementById(GRID_ID)?.focus({ preventScroll: true });
}

export function Grid({ query, onSort, place, onPlace }: Props): JSX.Element {
  const { scroller, first, after } = useRowsInSight(ROW_HEIGHT);
  const window = { from: Math.max(0, Math.floor(first / PAGE) - 1) * PAGE, count: 3 * PAGE };
  const { changes, documents } = status.value!;
  const asked = JSON.stringify(query);
  const shown = useRef<{ asked: string; order: string }>(undefined);
  const order = place && shown.current?.asked === asked ? shown.current.order : undefined;
  const { answer, waiting } = useAnswer("rows", { ...query, ...window, order }, changes);
  if (answer && !waiting) shown.current = { asked, order: answer.order };
  const { total = 0, from = 0, rows = [] } = answer ?? {};
  const positions = Array.from({ length: Math.max(0, Math.min(after, total) - first) }, (_, n) => first + n);
  // Measured on the first rows with values, and then kept, so that columns hold still while the user scrolls.
  const hasValues = rows.some(({ cells }) => cells.some(({ text }) => text));
  const measured = useMemo(() => columnWidths(rows), [fields.value, hasValues]);
  const widths = query.search ? [...measured, MATCH_WIDTH] : measured;
  useLayoutEffect(() => scroller.current?.scrollTo({ top: 0 }), [asked]);
  // After a reload or an undoing the open cell may be far off, and its row not yet drawn.
  useLayoutEffect(() => {
    const cell = scroller.current?.querySelector("td[aria-current=true]");
    if (cell) cell.scrollIntoView({ block: "nearest", inline: "nearest" });
    else if (place) scroller.current?.scrollTo({ top: (place.row - 3) * ROW_HEIGHT });
  }, [place?.index, place?.field, total > 0]);

  const move = (event: KeyboardEvent): void => {
    if (event.target !== event.currentTarget) return;
    const step = MOVES.get(event.key);
    if (!step && event.key !== "Enter") return;
    event.preventDefault();
    if (!step) return void focusText();
    const own = rows.findIndex(({ index }) => index === place?.index);
    const row = place ? (own < 0 ? place.row : from + own) + step[0] : 0;
    const field = fields.value[place ? fields.value.indexOf(place.field) + step[1] : 0];
    const index = place && step[0] === 0 ? place.index : rows[row - from]?.index;
    if (index !== undefined && field !== undefined) onPlace({ index, field, row });
  };

  return (
    <div class="card">
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, and the arrows move among its cells */}
      <section ref={scroller} id={GRID_ID} class="grid" tabIndex={0} aria-label="Values" onKeyDown={move}>
        <table aria-rowcount={total + 1} style={{ minWidth: `${widths.reduce((sum, width) => sum + width)}ch` }}>
          <colgroup>
            {widths.map((width, column) => (
              <col key={column} style={{ width: `${width}ch` }} />
            ))}
          </colgroup>
          <Head sort={query.sort} hasMatches={query.search !== ""} onSort={onSort} />
          <tbody>
            <Gap rows={Math.min(first, total)} />
            {positions.map((row) => (
              <Row key={row} row={row} view={rows[row - from]} search={query.search} place={place} onPlace={onPlace} />
            ))}
            <Gap rows={total - after} />
          </tbody>
        </table>
      </section>
      <footer class="faint">
        {answer && total < documents && `${counted(total, "match", "matches")} in `}
        {counted(documents, "document")}
        <span class="spacer" />
        <span class="legend checked">checked by you</span>
        <span class="legend doubtful">needs a look</span>
      </footer>
    </div>
  );
}

/** In characters: room for the heading, and for nine cells in ten. */
function columnWidths(rows: readonly RowView[]): number[] {
  const widthOf = (heading: string, texts: readonly (string | undefined)[]): number => {
    const lengths = texts.flatMap((text) => text?.length || []).sort((a, b) => a - b);
    return 5 + Math.min(36, Math.max(heading.length + 2, lengths[Math.floor(0.9 * lengths.length)] ?? 10));
  };
  return [
    widthOf(
      "Document",
      rows.map(({ id }) => shortName(id)),
    ) - 3,
    ...fields.value.map((field, column) =>
      widthOf(
        field,
        rows.map(({ cells }) => cells[column]?.text),
      ),
    ),
  ];
}

function Gap({ rows }: { readonly rows: number }): JSX.Element | null {
  return rows > 0 ? <tr class="gap" style={{ height: `${rows * ROW_HEIGHT}px` }} /> : null;
}

function Head({
  sort,
  hasMatches,
  onSort,
}: {
  sort: TableQuery["sort"];
  hasMatches: boolean;
  onSort: Props["onSort"];
}): JSX.Element {
  return (
    <thead>
      <tr aria-rowindex={1}>
        <th scope="col">Document</th>
        {fields.value.map((field) => {
          const order = "field" in sort && sort.field === field ? sort.by : undefined;
          const next = order === "descending" ? undefined : order ? "descending" : "ascending";
          return (
            <th key={field} scope="col" aria-sort={order}>
              <button
                type="button"
                title="Sort"
                data-repeats
                onClick={() => onSort(next ? { by: next, field } : { by: "order" })}
              >
                <bdi class={`swatch ${colourOf(field)}`}>{field}</bdi>
              </button>
            </th>
          );
        })}
        {hasMatches && <th scope="col">In the text</th>}
      </tr>
    </thead>
  );
}

interface RowProps extends Pick<Props, "place" | "onPlace"> {
  readonly row: number;
  readonly search: string;
  /** Absent until it has been fetched. */
  readonly view: RowView | undefined;
}

function Row({ row, view, search, place, onPlace }: RowProps): JSX.Element {
  if (!view) return <tr aria-rowindex={row + 2} />;
  const { index, id, remark, cells, match } = view;
  return (
    <tr aria-rowindex={row + 2}>
      <th scope="row">
        <button type="button" tabIndex={-1} onClick={() => goTo("Tag", { document: index })}>
          <DocumentName id={id} search={search} />
        </button>
      </th>
      {remark ? (
        <td class="faint" colSpan={fields.value.length} title={remark}>
          {remark}
        </td>
      ) : (
        fields.value.map((field, column) => (
          <Cell
            key={field}
            cell={cells[column]}
            search={search}
            isCurrent={place?.index === index && place.field === field}
            onClick={() => onPlace({ index, field, row })}
          />
        ))
      )}
      {search && (
        <td class="excerpt">
          <bdi>{match && <Matched text={match.before + match.match + match.after} search={search} />}</bdi>
        </td>
      )}
    </tr>
  );
}

function Cell(props: {
  cell: CellView | undefined;
  search: string;
  isCurrent: boolean;
  onClick: () => void;
}): JSX.Element {
  const { text, confidence = 0, checked, reasons = [] } = props.cell ?? {};
  return (
    // biome-ignore lint/a11y/useKeyWithClickEvents: the grid around it takes the keys
    <td
      class={checked ? "checked" : reasons.length > 0 ? "doubtful" : ""}
      aria-current={props.isCurrent}
      onClick={props.onClick}
      title={checked ? text : `${text || "Nothing found"} (${reasons.join("; ") || `${percent(confidence)} sure`})`}
    >
      <div>
        <bdi>
          <Matched text={text ?? ""} search={props.search} />
        </bdi>
      </div>
    </td>
  );
}

/** Rows drawn beyond each edge, so that a quick scroll shows no gap. */
const SPARE_ROWS = 12;

export interface RowsInSight {
  readonly scroller: RefObject<HTMLDivElement | null>;
  readonly first: number;
  readonly after: number;
}

/** Which of a list of rows of one height are in sight, or nearly. Only those need elements. */
export function useRowsInSight(rowHeight: number): RowsInSight {
  const scroller = useRef<HTMLDivElement>(null);
  const [first, setFirst] = useState(0);
  const [count, setCount] = useState(0);
  useLayoutEffect(() => {
    const element = scroller.current!;
    const measure = (): void => {
      setFirst(Math.max(0, Math.floor(element.scrollTop / rowHeight) - SPARE_ROWS));
      setCount(Math.ceil(element.clientHeight / rowHeight) + 2 * SPARE_ROWS);
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    return () => observer.disconnect();
  }, [rowHeight]);
  return { scroller, first, after: first + count };
}
