/** The queue of the cells that need a look, and the spot check of those that passed. */
import { randomInt } from "node:crypto";
import * as z from "zod/mini";
import { leastShareRight } from "../../evaluate/fields/scores.js";
import type { SpotCheck } from "../../formats/project/manifest.js";
import { seededRandom, shuffled } from "../../numeric/random.js";
import type { Value } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { counted, withCommas } from "../../text/wording.js";
import { hashOf } from "../project/collection.js";
import { rememberLast } from "../remember.js";
import type { Session } from "../session.js";
import type { Cells, SingleCell } from "../table/cells.js";
import { action, conflict, count, nothing } from "./action.js";

const place = z.object({ index: count, field: z.string() });
export type Place = z.infer<typeof place>;

export interface Queue {
  readonly left: number;
  readonly skipped: number;
  /** The least likely to be right. A document's items are looked at together, under the first of their columns. */
  readonly next: Place | undefined;
}

const MOST_RIVALS = 3;

async function queue({ skipped }: { skipped: Place[] }, session: Session): Promise<Queue> {
  const filling = session.table.fill(session.checker);
  // Later, the older model's rows will do until the newer has reached them.
  if (session.table.version === 0) await filling;
  const { cells, collection, overlay } = session;
  const passedOver = new Set(skipped.map(({ index, field }) => `${index} ${field}`));
  const chances = new Map<string, Place & { chance: number }>();
  for (const index of collection.documents.keys()) {
    if (!/\S/.test(collection.at(index).text)) continue;
    for (const { field: own, chance } of cells.openChecks(index)) {
      const field = overlay.itemColumns.includes(own) ? overlay.itemColumns[0]! : own;
      const key = `${index} ${field}`;
      if (chance < (chances.get(key)?.chance ?? Infinity)) chances.set(key, { index, field, chance });
    }
  }
  const open = [...chances].filter(([key]) => !passedOver.has(key)).map(([, cell]) => cell);
  const next = open.reduce((least, cell) => (cell.chance < least!.chance ? cell : least), open[0]);
  return {
    left: open.length,
    skipped: chances.size - open.length,
    next: next && { index: next.index, field: next.field },
  };
}

/** Why a cell needs a look, and what else it may be. For a column of items, the same of all their cells. */
function doubts({ index, field }: Place, session: Session): { reasons: string[]; rivals: Value[] } {
  const { checker, collection, overlay, table } = session;
  const { itemColumns } = overlay;
  void table.fill(checker);
  table.hurry([index]);
  const isItems = itemColumns.includes(field);
  const checks = session.cells
    .openChecks(index)
    .filter((check) => (isItems ? itemColumns.includes(check.field) : check.field === field));
  const reasons = checks.flatMap(({ field, item, reasons }) =>
    reasons.map((reason) => (item === undefined ? reason : `row ${item + 1}, ${field}: ${reason}`)),
  );
  const cell = isItems ? undefined : checker.checkAll(collection.at(index)).cells.find((own) => own.field === field);
  return { reasons: [...new Set(reasons)], rivals: cell?.rivals?.slice(0, MOST_RIVALS) ?? [] };
}

export interface SpotCheckView {
  /** How many cells passed, and so can be sampled. */
  readonly passed: number;
  /** Absent until a sample has been drawn. */
  readonly sample: readonly (SpotCheck["cells"][number] & { readonly index: number | undefined })[] | undefined;
  /** Whether the cells that passed are still those that it was drawn from. */
  readonly isCurrent: boolean;
  /** Once every cell of the sample has been judged. */
  readonly sentence: string | undefined;
}

const passedCells = rememberLast((cells: Cells, { collection }: Session, _version: number) => {
  const all = collection.documents.flatMap(({ id, text }, index): (SingleCell & { id: string })[] =>
    /\S/.test(text) ? cells.passed(index).map((cell) => ({ id, ...cell })) : [],
  );
  return {
    all,
    digest: hashOf(
      all
        .map((cell) => JSON.stringify(cell))
        .sort()
        .join("\n"),
    ),
  };
});

function sentenceOf({ passed, cells, day }: SpotCheck): string {
  const wrong = cells.filter(({ isRight }) => !isRight).length;
  const share = leastShareRight({ population: passed, sample: cells.length, wrong });
  // Rounded down, so that it never claims too much.
  const percent = share >= 0.99 ? Math.floor(1000 * share + 1e-9) / 10 : Math.floor(100 * share + 1e-9);
  const found = wrong === 0 ? "none was wrong" : `${wrong} ${wrong === 1 ? "was" : "were"} wrong`;
  const cellsMeant = `of the ${counted(passed, "cell")} that passed the automatic check`;
  return cells.length === passed
    ? `${percent}% ${cellsMeant} are right. All were compared with their documents on ${day}, and ${found}.`
    : `At least ${percent}% ${cellsMeant} are right, with 95% confidence. A random sample of ${withCommas(cells.length)} was compared with the documents on ${day}, and ${found}.`;
}

async function viewSpotCheck(_: unknown, session: Session): Promise<SpotCheckView> {
  await session.complete();
  const { all, digest } = passedCells(session.cells, session, session.table.version);
  const { spotCheck } = session.folder.contents.manifest;
  const indexes = new Map(session.collection.documents.map(({ id }, index) => [id, index]));
  return {
    passed: all.length,
    sample: spotCheck?.cells.map((cell) => ({ ...cell, index: indexes.get(cell.id) })),
    isCurrent: spotCheck?.digest === digest,
    sentence: spotCheck?.cells.every(({ isRight }) => isRight !== undefined) ? sentenceOf(spotCheck) : undefined,
  };
}

async function drawSample({ size }: { size: number }, session: Session): Promise<void> {
  await session.complete();
  const { all, digest } = passedCells(session.cells, session, session.table.version);
  if (all.length === 0)
    throw new InputError("nothing-passed", { problem: "No cell has passed.", fix: "Tag more documents." });
  const cells = shuffled(all, seededRandom(randomInt(2 ** 31))).slice(0, size);
  const spotCheck = { day: new Date().toLocaleDateString("sv"), digest, passed: all.length, cells };
  await session.folder.change(({ manifest }) => ({ manifest: { ...manifest, spotCheck } }));
}

/** A verdict changes no tag, so the table stays the one that the sample was drawn from. */
function judgeCell(
  { place, id, isRight }: { place: number; id: string; isRight: boolean | null },
  { folder }: Session,
): Promise<void> {
  return folder.change(({ manifest }) => {
    const { spotCheck } = manifest;
    const cell = spotCheck?.cells[place];
    if (cell?.id !== id) throw conflict("The sample", "The page now shows the new one.");
    const cells = spotCheck!.cells.with(place, { ...cell, isRight: isRight ?? undefined });
    return { manifest: { ...manifest, spotCheck: { ...spotCheck!, cells } } };
  });
}

export const REVIEW = {
  queue: action(z.object({ skipped: z.array(place) }), queue),
  doubts: action(place, doubts),
  spotCheck: action(nothing, viewSpotCheck),
  drawSample: action(z.object({ size: count.check(z.gte(1), z.lte(1000)) }), drawSample),
  judgeCell: action(z.object({ place: count, id: z.string(), isRight: z.nullable(z.boolean()) }), judgeCell),
};
