import { isStandardOutput, openOutput } from "../../formats/files/output.js";
import { PARSE_FORMATS, type ParseFormat } from "../../formats/names.js";
import type { ParseCount } from "../../run/tasks/parse.js";
import type { WriteTaskOptions } from "../../run/write-task.js";
import { InputError } from "../../text/input-error.js";
import { counted } from "../../text/wording.js";
import { NOT_ENGLISH_FIX } from "../../topics/language.js";
import { note, runToOutput, warn } from "../report.js";

export interface ParseCall extends WriteTaskOptions {
  readonly to?: ParseFormat;
}

function chooseFormat({ to, output }: ParseCall): ParseFormat {
  if (to !== undefined || isStandardOutput(output)) return to ?? "jsonl";
  const format = PARSE_FORMATS.find((name) => output.toLowerCase().endsWith(`.${name}`));
  if (format !== undefined) return format;
  throw new InputError("unknown-format", {
    file: output,
    problem: "The ending names no format that an analysis is written in.",
    fix: "End the name in .jsonl or .conllu, or choose one with --to.",
  });
}

export async function parse(inputs: readonly string[], call: ParseCall): Promise<void> {
  const { output } = call;
  const summary = await runToOutput("parse", chooseFormat(call), inputs, call, (from?: number) =>
    openOutput(output, from),
  );
  const count = (name: ParseCount): number => summary.counts.get(name) ?? 0;
  if (summary.documents === 0) warn("There were no documents.");
  if (count("notEnglish") > 0) {
    warn(`The analysis means little in ${counted(count("notEnglish"), "document")} not in English. ${NOT_ENGLISH_FIX}`);
  }
  const found = [
    counted(count("sentences"), "sentence"),
    counted(count("words"), "word"),
    counted(count("names"), "name"),
  ];
  note(`Read ${counted(summary.documents - summary.unreadable, "document")}: ${found.join(", ")}.`);
  if (!isStandardOutput(output)) note(`Wrote ${output}.`);
}
