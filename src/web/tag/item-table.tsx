import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { brokenSums, printIdentity } from "../../fields/items/identities.js";
import { byItem } from "../../fields/items/records.js";
import { counted } from "../../text/wording.js";
import { focusText } from "../document/document-text.js";
import { isProposal, type Mark, textOf } from "../document/marks.js";
import { colourOf, itemColumns } from "../fields.js";
import type { AnnotationState } from "./annotation.js";

/** A statement may have thousands. All are drawn in the document. */
const MOST_ROWS = 300;

/** The document's line items, to add to, remove from and mend. */
export function ItemTable({ open }: { readonly open: AnnotationState }): JSX.Element | null {
  const { text, identities } = open.draft.value;
  const [marks, current, armed] = [open.marks.value, open.current.value, open.armed.value];
  const scroller = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => {
    scroller.current?.querySelector("[aria-current=true]")?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [current]);
  const columns = itemColumns.value;
  if (columns.length === 0) return null;

  const placeOf = (cells: readonly Mark[]): number => cells.at(-1)!.start || Infinity;
  const rows = byItem(marks).sort((a, b) => placeOf(a) - placeOf(b) || 0);
  const values = [
    ...marks.filter(({ item }) => item === undefined),
    ...rows.flatMap((cells, item) => cells.map((cell) => ({ ...cell, item }))),
  ];
  const broken = brokenSums(
    { identities },
    values.map((mark) => ({ ...mark, text: textOf(mark, text), confidence: 1 })),
  );
  const faultOf = (row: number, label: string): string | undefined => {
    const trial = broken.find(({ item, identity }) => item === row && identity.result === label);
    return trial && `Does not add up: ${printIdentity(trial.identity)}`;
  };
  const arm = (label: string, item: number): void => {
    open.armed.value = { label, item };
    focusText();
  };
  const isNewRow = armed?.item !== undefined && !marks.some(({ item }) => item === armed.item);

  const drawRow = (cells: readonly Mark[], row: number): JSX.Element => {
    const item = cells[0]?.item ?? armed!.item!;
    return (
      <tr key={item}>
        {columns.map((label) => {
          const own = cells.filter((cell) => cell.label === label);
          const fault = faultOf(row, label);
          const isCurrent = armed ? armed.label === label && armed.item === item : own.some((cell) => cell === current);
          return (
            <td
              key={label}
              class={`${colourOf(label)} ${own.some(isProposal) ? "proposed" : ""} ${fault ? "broken" : ""}`}
            >
              <button
                type="button"
                dir="auto"
                title={fault}
                aria-current={isCurrent}
                aria-label={own.length > 0 ? undefined : `Choose the ${label} of row ${row + 1}`}
                onClick={() => {
                  if (own[0]) open.pick(own[0]);
                  arm(label, item);
                }}
              >
                {own.map((cell) => textOf(cell, text)).join(" ")}
              </button>
            </td>
          );
        })}
        <td class="row-actions">
          {cells.some(isProposal) && (
            <button
              type="button"
              class="icon"
              aria-label={`Accept row ${row + 1}`}
              onClick={() => open.acceptRow(cells)}
            >
              ✓
            </button>
          )}
          {cells.length > 0 && (
            <button
              type="button"
              class="icon"
              aria-label={`Remove row ${row + 1}`}
              onClick={() => open.removeRow(cells)}
            >
              ✕
            </button>
          )}
        </td>
      </tr>
    );
  };

  return (
    <section class="items" aria-label="Line items">
      <header>
        <h3>{counted(rows.length, "line item")}</h3>
        {[...new Set(broken.map(({ identity }) => printIdentity(identity)))].map((sum) => (
          <span key={sum} class="badge warning">
            Does not add up: {sum}
          </span>
        ))}
        {rows.length === 0 && <span class="faint">Tag the cells of one row, and the others are proposed.</span>}
        <span class="spacer" />
        {rows.length > 0 && open.draft.value.tags.partial && (
          <button type="button" class="link" onClick={() => open.askForProposals()}>
            Propose rows
          </button>
        )}
        <button type="button" class="link" onClick={() => arm(columns[0]!, open.newItem())}>
          Add a row
        </button>
      </header>
      <div ref={scroller} class="item-rows">
        {(rows.length > 0 || isNewRow) && (
          <table>
            <thead>
              <tr>
                {columns.map((label) => (
                  <th key={label} scope="col">
                    <bdi class={`swatch ${colourOf(label)}`}>{label}</bdi>
                  </th>
                ))}
                <td />
              </tr>
            </thead>
            <tbody>{[...rows.slice(0, MOST_ROWS), ...(isNewRow ? [[]] : [])].map(drawRow)}</tbody>
          </table>
        )}
        {rows.length > MOST_ROWS && <p class="faint">and {rows.length - MOST_ROWS} more</p>}
      </div>
    </section>
  );
}
