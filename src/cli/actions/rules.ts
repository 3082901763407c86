import { signed } from "../../fields/explain/describe.js";
import { type ChoiceWeight, listChoiceWeights } from "../../fields/explain/describe-choice.js";
import {
  describeField,
  describePriors,
  describeWordGroups,
  exampleCountOf,
  isShort,
} from "../../fields/explain/describe-model.js";
import {
  compareForReading,
  listPatterns,
  type PatternReport,
  reportPatterns,
} from "../../fields/explain/list-patterns.js";
import { describeItems, listItemWeights } from "../../fields/items/wording.js";
import { describeVectors } from "../../fields/meaning/scores.js";
import { ANY_FIELD, checkFields, type FieldModel } from "../../fields/model.js";
import { parseModel } from "../../fields/model-file.js";
import { ruleLine } from "../../fields/rules/rule.js";
import { parseRules } from "../../fields/rules/rules-file.js";
import { checkOutput, readTextFile, saveFile } from "../../formats/index.js";
import { FIELD_SAMPLE } from "../../run/learn-from-files.js";
import { shippedKnowledge } from "../../run/model-files.js";
import { sampleDocuments } from "../../run/sample.js";
import { storedFormatOf } from "../../text/stored-json.js";
import { counted, shortened } from "../../text/wording.js";
import { parseTopicModel, TOPIC_MODEL } from "../../topics/model-file.js";
import { withPassages } from "../model-call.js";
import { printJsonLines, printLines, tableLines } from "../print.js";
import { note, runReports } from "../report.js";
import { listTopicRules } from "./topics/apply.js";

export interface RulesCall {
  readonly examples?: readonly string[];
  readonly label?: readonly string[];
  readonly top?: number;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly fromSpacy?: boolean;
  readonly output?: string;
}

export async function rules(file: string, inputs: readonly string[], call: RulesCall): Promise<void> {
  await checkOutput(call.output, [file, ...inputs, ...(call.examples ?? [])]);
  const text = await readTextFile(file);
  if (call.fromSpacy) {
    const lines = parseRules(text, file).rules.map((rule) => `${ruleLine(rule)}\n`);
    return saveFile(call.output ?? "-", lines.join(""));
  }
  if (storedFormatOf(text) === TOPIC_MODEL.format) return listTopicRules(parseTopicModel(text, file), inputs, call);
  return listFieldPatterns(await withPassages(parseModel(text, file), call.examples, inputs), inputs, call);
}

type Listed = PatternReport & { readonly alike?: readonly string[] };

/** How much of an example's context a row shows on each side. */
const CONTEXT = 16;

/** Rows take turns among their examples, or one document would fill the column. */
function exampleOf({ examples }: Listed, row: number): string {
  const example = examples[row % examples.length];
  if (!example) return "";
  return `${[...example.before].slice(-CONTEXT).join("")}«${shortened(example.match, 2 * CONTEXT)}»${[...example.after].slice(0, CONTEXT).join("")}`;
}

function tableOf(listed: readonly Listed[], output: string | undefined): string[] {
  const hasPassages = listed.some(({ examples }) => examples.length > 0);
  const columns: [string, (pattern: Listed, row: number) => string | number | undefined][] = [
    ["role", ({ role }) => role],
    ["pattern", ({ pattern }) => pattern],
    ["weight", ({ weight }) => signed(weight)],
    ["fires", ({ fires }) => fires],
    ["right", ({ right }) => right],
    ["in documents", ({ firesInDocuments }) => firesInDocuments],
    ["alike", ({ alike }) => alike?.length],
    ["example", (pattern, row) => (hasPassages ? exampleOf(pattern, row) : undefined)],
  ];
  const shown = columns.filter(([, cell]) => listed[0] && cell(listed[0], 0) !== undefined);
  const rows = listed.map((pattern, row) => shown.map(([, cell]) => cell(pattern, row)!));
  return rows.length > 0
    ? tableLines(
        shown.map(([name]) => name),
        rows,
        output,
      )
    : [];
}

/** The first `count` of a field's weights. */
function choiceLines(weights: readonly ChoiceWeight[], count: number, output: string | undefined): string[] {
  const rows = weights
    .slice(0, count)
    .map(({ meaning, pattern, weight, examples }) => [meaning || pattern, signed(weight), examples]);
  const which = rows.length < weights.length ? `the ${rows.length} that matter most of` : "all";
  return [
    `${weights[0]!.label}: ${which} ${counted(weights.length, "weight")} for its candidates`,
    ...tableLines(["evidence", "weight", "examples"], rows, output),
    "",
  ];
}

export async function listFieldPatterns(whole: FieldModel, inputs: readonly string[], call: RulesCall): Promise<void> {
  const { top, output } = call;
  const labels = [...whole.fields, ...(whole.patterns.some(({ label }) => label === ANY_FIELD) ? [ANY_FIELD] : [])];
  const fields = call.label ?? labels;
  checkFields(fields, labels);
  const model = { ...whole, patterns: whole.patterns.filter(({ label }) => fields.includes(label)) };
  const reading = { ...FIELD_SAMPLE, output, removeTags: model.tagNames, ...runReports("Reading") };
  const sample = inputs.length > 0 ? await sampleDocuments(inputs, reading) : undefined;
  if (sample) note(`Counted matches in ${sample.documents.length} of ${counted(sample.total, "document")}.`);
  const options = { top, documents: sample?.documents, knowledge: shippedKnowledge };
  if (call.json && top) return printJsonLines(listPatterns(model, options), output);
  const itemWeights = listItemWeights(model).filter(({ label }) => !call.label || fields.includes(label));
  const choiceWeights = fields.flatMap((field) => listChoiceWeights(model, field));
  if (call.json) return printJsonLines([...reportPatterns(model, options), ...choiceWeights, ...itemWeights], output);

  const sizeOf = (field: string): number => model.patterns.filter(({ label }) => label === field).length;
  const isWhole = call.all || (top === undefined && isShort(model));
  const listed: Listed[] = isWhole
    ? reportPatterns(model, options).sort(compareForReading)
    : listPatterns(model, options);
  const gists = fields.flatMap((field) => {
    const sentences = field === ANY_FIELD ? [] : describeField(model, field, options);
    return sentences.length > 0 ? [field, ...sentences.map((sentence) => `  ${sentence}`), ""] : [];
  });
  const sections = fields.flatMap((field) => {
    const own = listed.filter(({ label }) => label === field);
    if (model.items?.table && model.items.columns.includes(field)) return [];
    const weights = listChoiceWeights(model, field);
    const choice = weights.length > 0 ? choiceLines(weights, isWhole ? weights.length : (top ?? 12), output) : [];
    if (choice.length > 0 && (!isWhole || sizeOf(field) === 0)) return choice;
    return [
      ...choice,
      `${field === ANY_FIELD ? `${field} (these count for every field)` : field}: ${isWhole ? "all" : `the ${own.length} that matter most of`} ${counted(sizeOf(field), "pattern")}`,
      ...tableOf(own, output),
      ...(isWhole && field !== ANY_FIELD ? describePriors(model, field).map((line) => `  ${line}`) : []),
      "",
    ];
  });
  const legend = [
    `[before][after] matches the place between two tokens. "fires" and "right" count in the ${counted(exampleCountOf(model), "example")}.${model.wholeExamples ? "" : " --examples shows passages of them."}`,
    isWhole
      ? "A pattern with a negative weight speaks against a value, and is right where there is none. [][] matches everywhere."
      : '"alike" patterns fire in the same places, and are folded in. --all lists every pattern.',
  ];
  await printLines(
    [
      ...gists,
      ...describeVectors(model),
      ...describeItems(model, fields),
      ...sections,
      ...(isWhole ? describeWordGroups(model) : []),
      ...(listed.length > 0 ? legend : []),
    ],
    output,
  );
}
