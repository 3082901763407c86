import { explain, type Question } from "../../fields/explain/explain.js";
import type { Explanation } from "../../fields/explain/explanation.js";
import type { Extractor } from "../../fields/extractor.js";
import { checkOutput, type ReadOptions, readDocuments, type SourceDocument } from "../../formats/index.js";
import { encoderFor } from "../../run/encoder/meaning.js";
import type { Document } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { Offsets } from "../../text/offsets.js";
import { quote } from "../../text/wording.js";
import { openExtractor } from "../model-call.js";
import type { ExtractorCall } from "../options.js";
import { printJsonLines, printLines } from "../print.js";
import { encoderReports, reportUnread } from "../report.js";

export interface ExplainCall extends ExtractorCall, ReadOptions, Question {
  readonly examples?: readonly string[];
  readonly id?: string;
  readonly json?: boolean;
}

type Explained = readonly [Document, readonly Explanation[]];

/** Explanations are for reading, and nobody reads those of more documents than this. */
const MOST_DOCUMENTS = 200;

/** Reads a stream, since `--id` may pick one document out of millions. */
async function chosenDocuments(input: string, call: ExplainCall): Promise<Document[]> {
  let chosen: SourceDocument[] = [];
  let firstId: string | undefined;
  for await (const documents of readDocuments([input], call)) {
    firstId ??= documents[0]?.id;
    chosen = chosen.concat(documents.filter(({ id }) => call.id === undefined || id === call.id));
    if (chosen.length > MOST_DOCUMENTS) break;
  }
  if (chosen.length === 0 || chosen.length > MOST_DOCUMENTS) {
    const count = chosen.length > 0 ? `are more than ${MOST_DOCUMENTS} documents` : "is no document";
    throw new InputError("which-document", {
      file: input,
      problem: `There ${count}${call.id === undefined ? "" : ` with the id ${quote(call.id)}`}.`,
      fix: firstId === undefined ? "Check the path." : `Choose one with --id, such as ${quote(firstId)}.`,
    });
  }
  for (const { id, problem } of chosen) if (problem) reportUnread(`${id}: ${problem}`);
  return chosen.filter(({ unreadable }) => !unreadable);
}

/** Among several documents, those that don't hold the value are passed over, unless none does. */
function explainAll(extractor: Extractor, documents: readonly Document[], question: Question): Explained[] {
  let absence: InputError | undefined;
  const explained = documents.flatMap((document): Explained[] => {
    try {
      return [[document, explain(extractor, document, question)]];
    } catch (error) {
      if (!(error instanceof InputError) || error.code !== "value-not-in-document") throw error;
      absence ??= error;
      return [];
    }
  });
  if (absence && explained.length === 0) throw absence;
  return explained;
}

function recordsOf([{ id, text }, explanations]: Explained): object[] {
  const offsets = new Offsets(text);
  return explanations.map(({ reason, rivals, ...explanation }) => ({
    id,
    ...offsets.inCodePoints(explanation),
    reason: reason.cause === "tag" ? { ...reason, tag: offsets.inCodePoints(reason.tag) } : reason,
    rivals: rivals.map((rival) => offsets.inCodePoints(rival)),
  }));
}

function linesOf([{ id }, explanations]: Explained): string[] {
  if (explanations.length === 0) return [id, "Nothing was found. Ask why not with --value TEXT.", ""];
  return [id, ...explanations.flatMap(({ lines }) => [...lines, ""])];
}

export async function explainValues(input: string, call: ExplainCall): Promise<void> {
  const exclude = [call.model, call.rules].flatMap((file) => file ?? []);
  await checkOutput(call.output, [input, ...exclude, ...(call.examples ?? [])]);
  const extractor = await openExtractor(call, call.examples);
  const documents = await chosenDocuments(input, { ...call, exclude, removeTags: extractor.model?.tagNames });
  const encode = await encoderFor(extractor, { ...call, ...encoderReports() });
  const explained = explainAll(extractor, await encode(documents), call);
  if (call.json) await printJsonLines(explained.flatMap(recordsOf), call.output);
  else await printLines(explained.flatMap(linesOf).slice(0, -1), call.output);
}
