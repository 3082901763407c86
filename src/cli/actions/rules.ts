import { parseModel } from "../../fields/model-file.js";
import { parseRules } from "../../fields/rules/rules-file.js";
import { ruleLine } from "../../fields/rules/statement.js";
import { checkOutput, readTextFile, saveFile } from "../../formats/index.js";
import { storedFormatOf } from "../../text/stored-json.js";
import { parseTopicModel, TOPIC_MODEL } from "../../topics/model-file.js";
import { listFieldPatterns } from "./field-patterns.js";
import { listTopicRules } from "./topics/apply.js";

export interface RulesCall {
  readonly label?: readonly string[];
  readonly top?: number;
  readonly all?: boolean;
  readonly json?: boolean;
  readonly fromSpacy?: boolean;
  readonly output?: string;
}

export async function rules(file: string, inputs: readonly string[], call: RulesCall): Promise<void> {
  await checkOutput(call.output, [file, ...inputs]);
  const text = await readTextFile(file);
  if (call.fromSpacy) {
    const lines = parseRules(text, file).rules.map((rule) => `${ruleLine(rule)}\n`);
    return saveFile(call.output ?? "-", lines.join(""));
  }
  if (storedFormatOf(text) === TOPIC_MODEL.format) return listTopicRules(parseTopicModel(text, file), call);
  return listFieldPatterns(parseModel(text, file), inputs, call);
}
