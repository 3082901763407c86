import { chooseAnnotationFormat, writeExamples } from "../../formats/convert.js";
import { checkOutput, type ExampleOptions, readExamples, type TableOptions } from "../../formats/index.js";
import { sum } from "../../numeric/arrays.js";
import { counted } from "../../text/wording.js";
import { note, warn } from "../report.js";

export async function convert(inputs: readonly string[], options: ExampleOptions & TableOptions): Promise<void> {
  const format = chooseAnnotationFormat(options);
  await checkOutput(options.output, inputs, format === "inline" || format === "brat");
  const { documents } = await readExamples(inputs, { ...options, untagged: true, onWarning: warn });
  await writeExamples(documents, { ...options, onWarning: warn });
  const spans = sum(documents.map((document) => document.spans.length));
  note(`Converted ${counted(documents.length, "document")} with ${counted(spans, "span")} to ${format}.`);
}
