// How many cells a user must look at for 95% of a table to be right. The user is simulated, and makes no mistakes.

import { basename, join } from "node:path";
import { VALUE_SEPARATOR } from "../../src/fields/cells.js";
import { ValueFinder } from "../../src/formats/examples/find-value.js";
import type { Place, Queue } from "../../src/server/actions/review.js";
import type { DocumentView, RowView } from "../../src/server/protocol.js";
import type { Value } from "../../src/text/document.js";
import { withCell } from "../../src/web/document/edits.js";
import { type Mark, marksOf, textOf } from "../../src/web/document/marks.js";
import { sameCell } from "../same-cell.js";
import type { Workbench } from "../workbench.js";
import { drawLedger, printMeans } from "./accuracy.js";
import { TagServer } from "./page.js";

const GOAL = 0.95;
/** A fixed number, so that the result does not depend on the machine. The page itself learns as often as it can. */
const ANSWERS_A_MODEL = 20;

/** Keeps what is right of a cell; else takes a rival, else selects the value in the document, else types it. */
async function answer(
  server: TagServer,
  { index, field }: Place,
  wanted: readonly string[],
  isRight: (text: string) => boolean,
): Promise<void> {
  const view = await server.ask<DocumentView>("document", { index });
  const right = (marks: readonly Mark[]): Mark[] =>
    marks.filter((mark) => mark.label === field && isRight(textOf(mark, view.text)));
  let values = right(marksOf(view, []));
  if (values.length === 0 && wanted[0] !== undefined) {
    const { rivals } = await server.ask<{ rivals: Value[] }>("doubts", { index, field });
    const places = new ValueFinder(view).find(wanted[0]).map((place) => ({ ...place, label: field }));
    values = [right([...rivals, ...places])[0] ?? { start: 0, end: 0, label: field, ...places[0], typed: wanted[0] }];
  }
  await server.ask("saveTags", {
    index,
    key: view.key,
    before: view.tags,
    after: withCell(view, view.tags, field, values),
  });
}

async function simulate(bench: Workbench, corpus: string, draw: number): Promise<number[]> {
  const { types, fields, given, all } = drawLedger(bench, corpus, draw);
  const server = new TagServer(bench);
  await server.start(
    join(corpus, "docs"),
    "--examples",
    given,
    "--fields",
    fields.join(),
    "--project",
    `${basename(corpus)}-${draw}`,
  );
  const learned = async (): Promise<unknown> => (await fetch(`${server.address}download/model.json`)).arrayBuffer();
  async function judged(): Promise<(Place & { wanted: string[]; isRight: boolean; doubt: number })[]> {
    const query = { search: "", filter: { show: "all" }, sort: { by: "order" }, from: 0, count: 1000 };
    return (await server.ask<{ rows: RowView[] }>("rows", query)).rows.flatMap(({ index, id, cells }) =>
      fields.map((field, column) => {
        const wanted = all.find(({ file }) => file === basename(id))!.fields[field]!;
        const { text = "", checked, confidence = 0 } = cells[column] ?? {};
        const isRight = text
          ? text.split(VALUE_SEPARATOR).every((value) => wanted.some((other) => sameCell(value, other, types[field])))
          : wanted.length === 0;
        return { index, field, wanted, isRight, doubt: checked || cells.length === 0 ? -1 : 1 - confidence };
      }),
    );
  }
  const shareRight = (cells: readonly { isRight: boolean }[]): number =>
    cells.filter(({ isRight }) => isRight).length / cells.length;
  try {
    await learned();
    let cells = await judged();
    const atStart = shareRight(cells);
    let [inQueue, beyond] = [0, 0];
    while (shareRight(cells) < GOAL) {
      const { next } = await server.ask<Queue>("queue", { skipped: [] });
      // When the queue is empty, the user goes on with the least sure of the cells that passed.
      const cell = next
        ? cells.find(({ index, field }) => index === next.index && field === next.field)!
        : cells.reduce((most, other) => (other.doubt > most.doubt ? other : most));
      if (cell.doubt < 0) break;
      await answer(server, cell, cell.wanted, (text) =>
        cell.wanted.some((other) => sameCell(text, other, types[cell.field])),
      );
      if (next) inQueue++;
      else beyond++;
      if ((inQueue + beyond) % ANSWERS_A_MODEL === 0) await learned();
      cells = await judged();
    }
    return [cells.length, 100 * atStart, inQueue, beyond, 100 * shareRight(cells)];
  } finally {
    server.stop();
  }
}

export function review(bench: Workbench): Promise<void> {
  const headings = ["Cells", "Right at the start", "Looked at in the queue", "and after it", "Right then"];
  return printMeans(
    { settings: { corpora: bench.settings.paper, ...bench.settings } },
    "pages",
    headings,
    3,
    (corpus, draw) => simulate(bench, corpus, draw),
  );
}
