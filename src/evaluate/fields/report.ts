import { counted, excerpt } from "../../text/wording.js";
import { escapeMarkup } from "../markup.js";
import { linePlot, type PlotPoint } from "../plot.js";
import type { Evaluation } from "./evaluation.js";
import { highlight } from "./highlight.js";
import type { Estimate } from "./interval.js";
import type { Marked } from "./outcomes.js";
import { REPORT_STYLE } from "./report-style.js";
import { MEASURES } from "./scores.js";
import { confidenceTable, methodSentence, outlookSentence, percent, type ReportTable, scoreTable } from "./wording.js";

/** Past these, a browser struggles and nobody reads on. The JSON output has everything. */
const MOST_DOCUMENTS = 300;
const MOST_SLIPS = 300;
const MOST_PLOTTED_FIELDS = 6;
const PERCENT_TICKS = [0, 20, 40, 60, 80, 100];

/** One HTML page with the scores, plots and highlighted documents. It has no script and loads nothing. */
export function evaluationReport(evaluation: Evaluation): string {
  const { precision, recall, f1 } = evaluation.overall.exact;
  return `<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>Gleanery evaluation</title>
<style>${REPORT_STYLE}</style>
<main>
<h1>How good is the table?</h1>
${[methodSentence(evaluation), ...evaluation.notes].map(paragraph).join("")}
<div class="cards">${[
    card("F1", f1, "the two beside it in one figure"),
    card("Precision", precision, "of the values found are exactly right"),
    card("Recall", recall, "of the tagged values were found"),
  ].join("")}</div>
<h2>Scores</h2>
${MEASURES.map((measure) => table(scoreTable(evaluation, measure))).join("\n")}
${curveSection(evaluation)}
${confidenceSection(evaluation)}
${slipSection(evaluation)}
${documentSection(evaluation)}
</main>
</html>
`;
}

function paragraph(text: string): string {
  return `<p>${escapeMarkup(text)}</p>`;
}

function card(name: string, { value, low, high }: Estimate, meaning: string): string {
  return `<div>${name}<b>${percent(value)}%</b>${meaning}<small>likely ${percent(low)}–${percent(high)}%</small></div>`;
}

function table({ title, columns, rows }: ReportTable): string {
  const row = (cells: readonly (string | number)[], tag: string): string =>
    `<tr>${cells.map((cell) => `<${tag}>${escapeMarkup(String(cell))}</${tag}>`).join("")}</tr>`;
  const body = rows.map((cells) => row(cells, "td")).join("\n");
  return `<table class="figures"><caption>${escapeMarkup(title)}</caption>\n${row(columns, "th")}\n${body}</table>`;
}

function withBar(x: number, { value, low, high }: Estimate): PlotPoint {
  return { x, y: 100 * value, low: 100 * low, high: 100 * high };
}

function curveSection(evaluation: Evaluation): string {
  const { curve, fields } = evaluation;
  const outlook = outlookSentence(evaluation);
  if (!outlook) return "";
  const overall = curve.map(({ documents, overall }) => withBar(documents, overall.exact.f1));
  const weakest = fields
    .map(({ field, exact }, index) => ({ field, index, f1: exact.f1.value }))
    .sort((a, b) => a.f1 - b.f1)
    .slice(0, fields.length > 1 ? MOST_PLOTTED_FIELDS : 0);
  const plot = linePlot({
    title: `F1 by tagged documents${fields.length > MOST_PLOTTED_FIELDS ? ", with the weakest fields" : ""}`,
    x: { label: "Tagged documents learned from", ticks: curve.map(({ documents }) => documents), logarithmic: true },
    y: { label: "F1, by exact span", ticks: PERCENT_TICKS },
    series: [
      { name: "all fields", points: overall },
      ...weakest.map(({ field, index }) => ({
        name: field,
        points: curve.map((point) => ({ x: point.documents, y: 100 * point.fields[index]!.exact.f1.value })),
      })),
    ],
  });
  return `<h2>Would more tags help?</h2>\n${paragraph(outlook)}\n${plot}`;
}

function confidenceSection(evaluation: Evaluation): string {
  const scores = evaluation.byConfidence.filter(({ found }) => found > 0);
  const plot = linePlot({
    title: "Trading recall for precision",
    x: { label: "Least confidence kept" },
    y: { label: "Percent", ticks: PERCENT_TICKS },
    series: (["precision", "recall"] as const).map((name) => ({
      name,
      points: scores.map((score) => withBar(score.minConfidence, score[name])),
    })),
  });
  return `<h2>Keeping only the surer values</h2>\n${plot}\n${table(confidenceTable(evaluation))}`;
}

function andMore(total: number, shown: number, noun: string): string {
  return total > shown ? paragraph(`The JSON output has the other ${counted(total - shown, noun)}.`) : "";
}

function slipSection({ slips, marked }: Evaluation): string {
  if (slips.length === 0) return "";
  const texts = new Map(marked.map(({ document }) => [document.id, document.text]));
  const rows = slips.slice(0, MOST_SLIPS).map((slip) => {
    const { before, match, after } = excerpt(texts.get(slip.id)!, slip);
    const place = `${escapeMarkup(before)}<mark class="boundary">${escapeMarkup(match)}</mark>${escapeMarkup(after)}`;
    const cells = [escapeMarkup(slip.id), escapeMarkup(slip.label), place, escapeMarkup(slip.reason)];
    return `<tr>${cells.map((cell) => `<td dir="auto">${cell}</td>`).join("")}</tr>`;
  });
  return `<h2>Tags worth a second look</h2>
<table><tr><th>document</th><th>field</th><th>place</th><th>why</th></tr>
${rows.join("\n")}</table>${andMore(slips.length, MOST_SLIPS, "place")}`;
}

function documentSection({ marked, mistakes }: Evaluation): string {
  const errors = ({ outcomes }: Marked): number => outcomes.filter(({ kind }) => kind !== "right").length;
  const sections = marked
    .toSorted((a, b) => errors(b) - errors(a))
    .slice(0, MOST_DOCUMENTS)
    .map((each) => {
      const summary = `${escapeMarkup(each.document.id)} <small>${errors(each) ? counted(errors(each), "error") : "all right"}</small>`;
      return `<details${errors(each) ? " open" : ""}><summary>${summary}</summary><pre dir="auto">${highlight(each)}</pre></details>`;
    });
  return `<h2>${counted(mistakes.length, "error")} in ${counted(marked.length, "document")}</h2>
<p><mark class="right">right</mark> <mark class="missed">tagged, not found</mark> <mark class="spurious">found, not tagged</mark>
<mark class="boundary">found, but with other edges than its tag</mark></p>
${sections.join("\n")}${andMore(marked.length, MOST_DOCUMENTS, "document")}`;
}
