import type { Row } from "../../src/english/conllu/rows.js";
import { type Random, shuffled } from "../../src/numeric/random.js";

const COUNTS = { headlines: 1200, relativeClauses: 900 };
const MAX_WORDS = { headline: 16, host: 20, clause: 7 };

/** A word whose head is another node, so that words can be moved about without counting. */
interface Node {
  row: Row;
  head: Node | undefined;
}

/** Rewrites some of the treebanks' sentences into two shapes that are common in news and scarce there. */
export function makeVariations(sentences: readonly Row[][], random: Random): Row[][] {
  const statements = shuffled(sentences, random).filter((rows) => subjectOf(toNodes(rows)) !== undefined);
  const headlines = statements.filter(
    (rows) => rows.length <= MAX_WORDS.headline && subjectOf(toNodes(rows))!.row.pos !== "PRON",
  );
  const clauses = statements.map((rows) => verbAndObject(toNodes(rows))).filter((nodes) => nodes.length > 0);
  const hosts = statements
    .filter((rows) => rows.length <= MAX_WORDS.host)
    .map(toNodes)
    .filter(hasPlainSubject);
  return [
    ...headlines.slice(0, COUNTS.headlines).map((rows) => asHeadline(toNodes(rows))),
    ...hosts
      .slice(0, Math.min(clauses.length, COUNTS.relativeClauses))
      .map((host, index) => withRelativeClause(host, clauses[index]!, random)),
  ].map(toRows);
}

function toNodes(rows: readonly Row[]): Node[] {
  const nodes = rows.map((row): Node => ({ row, head: undefined }));
  for (const node of nodes) node.head = nodes[node.row.head - 1];
  return nodes;
}

function toRows(nodes: readonly Node[]): Row[] {
  return nodes.map(({ row, head }) => ({ ...row, head: head ? nodes.indexOf(head) + 1 : 0 }));
}

function ofMainVerb(nodes: readonly Node[], relation: string): Node | undefined {
  return nodes.find(({ row, head }) => row.relation === relation && head?.row.head === 0 && head.row.pos === "VERB");
}

function subjectOf(nodes: readonly Node[]): Node | undefined {
  return ofMainVerb(nodes, "nsubj");
}

/** The index after the last word that depends on `top`. */
function phraseEnd(nodes: readonly Node[], top: Node): number {
  const isUnder = (node: Node | undefined): boolean => node !== undefined && (node === top || isUnder(node.head));
  return nodes.findLastIndex(isUnder) + 1;
}

/** Without articles or a full stop. */
function asHeadline(nodes: readonly Node[]): Node[] {
  const isDropped = (node: Node): boolean =>
    /^(?:the|an?|\.)$/i.test(node.row.form) && !nodes.some(({ head }) => head === node);
  const [first, ...rest] = nodes.filter((node) => !isDropped(node));
  const { form } = first!.row;
  first!.row = { ...first!.row, form: form[0]!.toUpperCase() + form.slice(1) };
  return [first!, ...rest];
}

/** What lies between the subject and the end of the object, if that is a short, whole phrase; or else nothing. */
function verbAndObject(nodes: readonly Node[]): Node[] {
  const object = ofMainVerb(nodes, "obj");
  const words = object ? nodes.slice(phraseEnd(nodes, subjectOf(nodes)!), phraseEnd(nodes, object)) : [];
  const isWhole = words.every(({ row, head }) => row.pos !== "PUNCT" && (head === undefined || words.includes(head)));
  return isWhole && words.length <= MAX_WORDS.clause ? words : [];
}

function hasPlainSubject(nodes: readonly Node[]): boolean {
  const subject = subjectOf(nodes)!;
  const end = phraseEnd(nodes, subject);
  const isShort = nodes.slice(nodes.indexOf(subject) + 1, end).every(({ row }) => row.relation === "flat");
  return /^(?:NOUN|PROPN)$/.test(subject.row.pos) && isShort && /^(?:VERB|AUX|ADV)$/.test(nodes[end]?.row.pos ?? "");
}

/** Puts ", which" and the clause and "," after the host's subject. */
function withRelativeClause(host: readonly Node[], clause: readonly Node[], random: Random): Node[] {
  const subject = subjectOf(host)!;
  const verb = clause.find(({ head }) => head === undefined)!;
  const word = (form: string, pos: string, finePos: string, relation: string): Node => ({
    row: { ...verb.row, form, lemma: form, pos, finePos, relation },
    head: verb,
  });
  const pronoun = random() < 0.5 ? word("which", "PRON", "WDT", "nsubj") : word("who", "PRON", "WP", "nsubj");
  const comma = (): Node => word(",", "PUNCT", ",", "punct");
  verb.head = subject;
  verb.row = { ...verb.row, relation: "acl:relcl" };
  return host.toSpliced(phraseEnd(host, subject), 0, comma(), pronoun, ...clause, comma());
}
