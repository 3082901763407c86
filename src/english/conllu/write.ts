import { oneLine, type Parse, type ParsedToken } from "../analysis.js";
import { escapeSpaces } from "./rows.js";

/** One document as CoNLL-U, with its names and its exact spacing in MISC. A document without words gives nothing. */
export function formatConllu(id: string, parse: Parse): string {
  const { text, tokens, sentences, names } = parse;
  const lines = sentences.length > 0 ? [`# newdoc id = ${oneLine(id)}`] : [];
  let name = 0;
  sentences.forEach(({ start, end, firstToken, endToken }, number) => {
    lines.push(
      `# sent_id = ${id.replace(/[\s/]+/g, "_")}-${number + 1}`,
      `# text = ${oneLine(text.slice(start, end))}`,
    );
    for (let index = firstToken; index < endToken; index++) {
      const token = tokens[index]!;
      const sharing = wordsSharingLetters(tokens, index);
      const position = index - firstToken + 1;
      const form = oneLine(text.slice(token.start, token.end));
      const misc = spacing(parse, index, index + Math.max(1, sharing));
      const contracted = sharing !== 1;
      if (sharing > 1) lines.push(`${position}-${position + sharing - 1}\t${form}${"\t_".repeat(7)}\t${column(misc)}`);
      if (contracted) misc.length = 0;
      while (name < names.length && names[name]!.end <= token.start) name++;
      if (name < names.length && names[name]!.start < token.end) {
        misc.unshift(`NER=${names[name]!.start < token.start ? "I" : "B"}-${names[name]!.label}`);
      }
      const head = token.head === null ? 0 : token.head - firstToken + 1;
      const grammar = `${token.pos}\t_\t${token.features ?? "_"}\t${head}\t${token.relation}`;
      lines.push(
        `${position}\t${oneLine(token.form ?? form)}\t${oneLine(token.lemma)}\t${grammar}\t_\t${column(misc)}`,
      );
    }
    lines.push("");
  });
  return lines.map((line) => `${line}\n`).join("");
}

/** How many words are written as this one, as two are in the French `du`; 0 for any but the first of them. */
function wordsSharingLetters(tokens: readonly ParsedToken[], index: number): number {
  const { start } = tokens[index]!;
  if (tokens[index - 1]?.start === start) return 0;
  let count = 1;
  while (tokens[index + count]?.start === start) count++;
  return count;
}

function spacing({ text, tokens }: Parse, index: number, next: number): string[] {
  const { start, end } = tokens[index]!;
  const attributes = index === 0 && start > 0 ? [`SpacesBefore=${escapeSpaces(text.slice(0, start))}`] : [];
  const after = text.slice(end, tokens[next]?.start);
  const isLast = next === tokens.length;
  if (after !== (isLast ? "" : " "))
    attributes.push(after === "" ? "SpaceAfter=No" : `SpacesAfter=${escapeSpaces(after)}`);
  return attributes;
}

function column(attributes: readonly string[]): string {
  return attributes.join("|") || "_";
}
