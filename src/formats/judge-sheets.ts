import type { JudgedRule } from "../evaluate/topics/judges.js";
import { InputError } from "../text/input-error.js";
import { type BareRule, printRule, type TopicRule } from "../topics/model.js";
import { parsePattern, printPattern } from "../topics/pattern.js";
import { findColumnIndex } from "./tables/columns.js";
import { readTable } from "./tables/read.js";
import { writeTable } from "./tables/write.js";

interface Verdict extends BareRule {
  readonly relevant: boolean;
}

const NEEDED_COLUMNS = ["topic", "pattern", "relevant"] as const;

/** It shows no precision or coverage, which would sway the judge. */
export function writeJudgeSheet(rules: readonly TopicRule[], output: string): Promise<void> {
  const rows = rules.map(({ topic, pattern, example }) => [topic, pattern, null, example]);
  return writeTable([...NEEDED_COLUMNS, "example"], rows, { output });
}

/** Pairs the rows of two filled sheets, in whatever order each judge left them. */
export async function readJudgements(files: readonly [string, string]): Promise<JudgedRule[]> {
  const sheets = [await readSheet(files[0]), await readSheet(files[1])] as const;
  sheets.forEach((sheet, judge) => {
    const missing = [...sheets[1 - judge]!.keys()].find((rule) => !sheet.has(rule));
    if (missing === undefined) return;
    const problem = `The rule "${missing}" is only on the other judge's sheet.`;
    throw new InputError("sheets-differ", { file: files[judge], problem, fix: "Both must judge the same rules." });
  });
  return Array.from(sheets[0], ([rule, { topic, pattern, relevant }]) => ({
    topic,
    pattern,
    verdicts: [relevant, sheets[1].get(rule)!.relevant],
  }));
}

async function readSheet(file: string): Promise<Map<string, Verdict>> {
  const { columns, rows } = await readTable(file, { textColumn: "pattern" });
  const places = NEEDED_COLUMNS.map((name) => findColumnIndex(columns, name));
  if (places.includes(-1) || rows.length === 0) {
    const problem = `This is not a judge's sheet, with rows under the headings ${NEEDED_COLUMNS.join(", ")}.`;
    throw new InputError("not-a-sheet", { file, problem, fix: "Make one with `gleanery topics judge write`." });
  }
  const verdicts = new Map<string, Verdict>();
  for (const { cells, line } of rows) {
    const [topic, written, answer] = places.map((place) => cells[place]!.trim()) as [string, string, string];
    const rule = { topic, pattern: printPattern(parsePattern(written, { file, line })) };
    const relevant = /^(y|yes|1|true)$/i.test(answer);
    if (!relevant && !/^(n|no|0|false)$/i.test(answer)) {
      const problem = answer === "" ? "This rule has not been judged." : `"${answer}" is not a verdict.`;
      throw new InputError("bad-verdict", { file, line, problem, fix: 'Put yes or no under "relevant".' });
    }
    if (verdicts.get(printRule(rule))?.relevant === !relevant) {
      throw new InputError("bad-verdict", {
        file,
        line,
        problem: "This rule was judged both ways.",
        fix: "Keep one row.",
      });
    }
    verdicts.set(printRule(rule), { ...rule, relevant });
  }
  return verdicts;
}
