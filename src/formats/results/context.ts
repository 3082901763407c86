import { shownText } from "../../fields/cells.js";
import { pageAt } from "../../text/boxes.js";
import { excerpt } from "../../text/wording.js";
import { CONTEXT_SHEET } from "../names.js";
import type { Row } from "../tables/cell.js";
import type { Sheet } from "../tables/excel-writer.js";
import type { Result } from "./format.js";
import type { ResultLayout } from "./layout.js";
import { DOUBTFUL_BELOW, keepSingle, roundedConfidence } from "./rows.js";

const CHARACTERS_EACH_SIDE = 50;
/** The sheet is for a person to check, and nobody reads further. */
const MOST_ROWS = 50_000;

/** Each value between the words around it, so that it can be checked without opening its document. */
export async function contextSheet(
  results: AsyncIterable<Result> | Iterable<Result>,
  layout: ResultLayout,
): Promise<Sheet> {
  const columns = ["id", "field", "before", "value", "after", "confidence", ...(layout.hasPages ? ["page"] : [])];
  const rows: Row[] = [];
  const sheet = { name: CONTEXT_SHEET, columns, rows };
  for await (const [document, values] of results) {
    for (const { label, text, start, end, confidence } of keepSingle(values, layout.single)) {
      if (rows.length === MOST_ROWS) {
        rows.push([`Only the first ${MOST_ROWS} values are shown here. The table has them all.`]);
        return sheet;
      }
      const { before, after } = excerpt(document.text, { start, end }, CHARACTERS_EACH_SIDE);
      const value = { value: shownText(text), doubtful: confidence < DOUBTFUL_BELOW };
      rows.push([document.id, label, before, value, after, roundedConfidence(confidence), pageAt(document, start)]);
    }
  }
  return sheet;
}
