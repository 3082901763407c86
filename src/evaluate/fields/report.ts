import type { Stretch } from "../../text/document.js";
import { counted, excerpt } from "../../text/wording.js";
import { escapeMarkup } from "../markup.js";
import { linePlot, type PlotPoint } from "../plot.js";
import type { Evaluation } from "./evaluation.js";
import type { Marked, Outcome } from "./outcomes.js";
import { type Estimate, MEASURES } from "./scores.js";
import {
  confidenceTable,
  itemTables,
  MISTAKE_NAMES,
  methodSentence,
  outlookSentence,
  percent,
  type ReportTable,
  scoreTable,
} from "./wording.js";

/** Each kind of mark has a line of its own as well as a colour, so that none depends on telling colours apart. */
const REPORT_STYLE = `
body { margin: 0; background: #fafaf7; color: #222; font: 16px/1.5 system-ui, sans-serif }
main { max-width: 56rem; margin: auto; padding: 1.5rem }
h2 { margin-top: 2.5rem; font-size: 1.3rem }
small, sub, th { color: #595959 }
svg { max-width: 100%; height: auto }
.cards { display: flex; flex-wrap: wrap; gap: 1rem }
.cards div { flex: 1 1 12rem; padding: 0.8rem 1rem }
.cards div, details, svg { background: #fff; border: 1px solid #e2e2dc; border-radius: 8px }
.cards b, .cards small { display: block }
.cards b { font-size: 2.2rem; line-height: 1.2 }
table { width: 100%; margin: 1rem 0; border-collapse: collapse; font-size: 0.93rem }
caption { font-weight: 600; text-align: left; padding: 0.3rem 0.5rem }
th, td { padding: 0.25rem 0.5rem; border-bottom: 1px solid #e2e2dc; text-align: left; overflow-wrap: break-word }
th { font-weight: 500 }
.figures { table-layout: fixed; font-variant-numeric: tabular-nums }
.figures :is(th, td) + * { text-align: right }
details { margin: 0.6rem 0; padding: 0.5rem 1rem }
summary { cursor: pointer; font-weight: 600 }
summary small { font-weight: 400 }
pre { white-space: pre-wrap; overflow-wrap: anywhere; font: 0.9rem/1.8 ui-monospace, monospace }
sub { margin: 0 0.3em; font: 0.72rem system-ui, sans-serif; vertical-align: baseline; white-space: nowrap; unicode-bidi: isolate }
mark { color: inherit; border-radius: 2px; padding: 1px 0 }
.right { background: #d9f0e6 }
.missed { background: #d6e9f8; border-bottom: 2px dashed #0072b2 }
.spurious { background: #fbdccb; text-decoration: line-through #d55e00 }
.boundary { background: #fcefb4; border-bottom: 2px solid #b37b00 }
`;

/** Where outcomes overlap, the text shows the last of these. */
const LAYERS: readonly Outcome["kind"][] = ["right", "missed", "spurious", "boundary"];
/** An unmarked stretch longer than twice this keeps only this much at each end. */
const CONTEXT = 400;

interface Stroke extends Stretch {
  readonly kind: Outcome["kind"];
}

/** A value with wrong edges shows in three parts: what only the tag has, what only the value has, and what both do. */
function strokesOf({ kind, tag, found }: Outcome): Stroke[] {
  if (kind !== "boundary") return [{ ...(tag ?? found), kind }];
  return [
    { ...tag, kind: "missed" },
    { ...found, kind: "spurious" },
    { start: Math.max(tag.start, found.start), end: Math.min(tag.end, found.end), kind },
  ];
}

function caption({ kind, tag, found }: Outcome): string {
  const words = [(tag ?? found).label, kind === "right" ? "" : MISTAKE_NAMES[kind], found?.confidence.toFixed(2)];
  return `<sub>${escapeMarkup(words.filter(Boolean).join(" · "))}</sub>`;
}

/** A document's text as HTML, with each outcome marked and then named. */
function highlight({ document: { text }, outcomes }: Marked): string {
  const layers = new Uint8Array(text.length);
  for (const { start, end, kind } of outcomes.flatMap(strokesOf)) {
    for (let at = start; at < end; at++) layers[at] = Math.max(layers[at]!, LAYERS.indexOf(kind) + 1);
  }
  const captions = new Map<number, string>();
  for (const outcome of outcomes) {
    const end = Math.max(outcome.tag?.end ?? 0, outcome.found?.end ?? 0);
    captions.set(end, (captions.get(end) ?? "") + caption(outcome));
  }
  const pieces: string[] = [];
  for (let from = 0, to = 1; to <= text.length; to++) {
    if (to < text.length && layers[to] === layers[from] && !captions.has(to)) continue;
    const kind = LAYERS[layers[from]! - 1];
    const piece = text.slice(from, to);
    pieces.push(kind ? `<mark class="${kind}">${escapeMarkup(piece)}</mark>` : plain(piece), captions.get(to) ?? "");
    from = to;
  }
  return pieces.join("");
}

function plain(text: string): string {
  if (text.length <= 2 * CONTEXT) return escapeMarkup(text);
  return `${escapeMarkup(text.slice(0, CONTEXT))}<small> […] </small>${escapeMarkup(text.slice(-CONTEXT))}`;
}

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
${MEASURES.map((measure) => table(scoreTable(evaluation, measure))).join("\n")}${itemTables(evaluation).map(table).join("")}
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
