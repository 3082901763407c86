import { percent } from "../../../evaluate/fields/wording.js";
import { counted } from "../../../text/wording.js";
import { bestRules, decides, type TopicModel } from "../../../topics/model.js";
import { printJsonLines, printLines, tableLines } from "../../print.js";
import type { RulesCall } from "../rules.js";
import { chooseTopics } from "./choose-topics.js";

const SHOWN_FOR_EACH_TOPIC = 20;
const COLUMNS = ["pattern", "precision %", "coverage", "example"];
const LEGEND =
  "Coverage is the documents that a rule matches. Precision is the share of them that learning put in its topic.";
const MARK_LEGEND = "* A supporting rule: it finds events and explains labels, but --rules-only passes over it.";

/** Lists each topic's first rules or, as JSON Lines, the decision list in its order. */
export function listTopicRules(model: TopicModel, call: RulesCall): Promise<void> {
  const { top = call.json || call.all ? Infinity : SHOWN_FOR_EACH_TOPIC, output } = call;
  const topics = chooseTopics(call.label, model.topics);
  if (call.json) {
    const shown = new Set(topics.flatMap((topic) => bestRules(model, topic, top)));
    const records = model.rules
      .filter((rule) => shown.has(rule))
      .map(({ topic, ...rule }) => ({ label: topic, ...rule }));
    return printJsonLines(records, output);
  }
  const lines = topics.flatMap((topic) => {
    const all = bestRules(model, topic, Infinity);
    const rows = all
      .slice(0, top)
      .map((rule) => [
        rule.pattern + (decides(rule) ? "" : " *"),
        rule.precision && percent(rule.precision),
        rule.coverage,
        rule.example,
      ]);
    const heading = `${topic}: ${rows.length < all.length ? `the first ${top} of ` : ""}${counted(all.length, "rule")}`;
    return [heading, ...(rows.length > 0 ? tableLines(COLUMNS, rows, output) : []), ""];
  });
  const hasMarks = topics.some((topic) => !bestRules(model, topic, top).every(decides));
  return printLines([...lines, LEGEND, ...(hasMarks ? [MARK_LEGEND] : [])], output);
}
