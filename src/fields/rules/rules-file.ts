import { ROLES, type Role } from "../model.js";
import { parsePattern, printPattern } from "../pattern.js";
import { parseConstraint } from "./constraint.js";
import type { Constraint, Rule, Rules, SwitchedOff } from "./rule.js";
import { badRule, type Place, parseRulePattern, QUOTED } from "./rule-pattern.js";
import { isSpacyFile, spacyStatements } from "./spacy.js";

/** `keyword name: body` */
const STATEMENT = new RegExp(
  String.raw`^(always|never|check|list|off\s+(\w+)\s+of)\s(\s*${QUOTED}\s*|[^:"]+):(.*)$`,
  "is",
);
const ENTRIES = new RegExp(String.raw`\s*${QUOTED}\s*(?=,|$)|[^,]+`, "g");
const FORMS =
  'Start the line with "always FIELD:", "never FIELD:", "check FIELD:", "list NAME:", "off start of FIELD:" (or inside, or end), or "#".';

/**
 * Reads a rules file, or a spaCy pattern file. `file` is its name in messages.
 *
 * @example
 * const rules = parseRules("always room: Room: [<caps> <num>]");
 * new Extractor(undefined, { rules }).extract({ id: "a", text: "Room: Teal 4" })[0].text // "Teal 4"
 */
export function parseRules(text: string, file?: string): Rules {
  const lines = text.replace(/^\ufeff/, "").split(/\r\n?|\n/);
  const rules: Rule[] = [];
  const off: SwitchedOff[] = [];
  const constraints: Constraint[] = [];
  const lists = new Map<string, string[]>();
  let openList: string[] | undefined;
  for (const [index, source] of (isSpacyFile(lines) ? spacyStatements(lines, file) : lines).entries()) {
    const place = { file, line: index + 1 };
    const line = source.trim();
    if (line === "" || line.startsWith("#")) continue;
    const [, keyword = "", role, name = "", body] = STATEMENT.exec(line) ?? [];
    if (body === undefined) {
      if (!openList || !/^\s/.test(source)) throw badRule(place, `"${line.slice(0, 40)}" is not a rule.`, FORMS);
      addEntries(openList, line, place);
      continue;
    }
    const label = unquote(name, place);
    if (label === "") throw badRule(place, "The name before the colon is missing.", FORMS);
    const kind = keyword.toLowerCase();
    openList = kind === "list" ? (lists.get(label) ?? []) : undefined;
    if (openList) {
      lists.set(label, addEntries(openList, body, place));
    } else if (kind === "always" || kind === "never") {
      rules.push({ verdict: kind, label, pattern: body.trim(), ...place, ...parseRulePattern(body, place) });
    } else if (kind === "check") {
      const entriesOf = (written: string): string[] => addEntries([], written, place);
      constraints.push(parseConstraint(label, body, place, (written) => unquote(written, place), entriesOf));
    } else {
      if (!ROLES.includes(role as Role)) throw badRule(place, `"${role}" is not start, inside or end.`, FORMS);
      off.push({ label, role: role as Role, pattern: printPattern(parsePattern(body.trim(), place)), ...place });
    }
  }
  for (const { demand, line } of constraints) {
    if (demand.kind === "in list" && !lists.has(demand.list))
      throw badRule({ file, line }, `There is no list "${demand.list}".`, `Add a line "list ${demand.list}: a, b".`);
  }
  return { rules, off, constraints, wordLists: Array.from(lists, ([name, entries]) => ({ name, entries })) };
}

function addEntries(list: string[], written: string, place: Place): string[] {
  for (const entry of written.match(ENTRIES) ?? []) if (entry.trim() !== "") list.push(unquote(entry, place));
  return list;
}

function unquote(written: string, place: Place): string {
  const text = written.trim();
  try {
    return text.startsWith('"') ? (JSON.parse(text) as string) : text;
  } catch {
    throw badRule(place, `${text} is not a well-formed quoted text.`, 'Close the quote, and write \\" for one inside.');
  }
}
