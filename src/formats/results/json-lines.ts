import type { CellCheck } from "../../fields/checks/checker.js";
import { pageAt } from "../../text/boxes.js";
import type { Value } from "../../text/document.js";
import { Offsets } from "../../text/offsets.js";
import type { SourceDocument } from "../documents/source.js";
import { ByteWriter } from "./byte-writer.js";
import type { Result, ResultLayout, RowTally } from "./layout.js";
import { type Normalise, roundedConfidence } from "./rows.js";

const OPENING = Buffer.from('{"id":');
const SPANS = Buffer.from(',"spans":[');
const FIRST_START = Buffer.from('{"start":');
const NEXT_START = Buffer.from('},{"start":');
const END = Buffer.from(',"end":');
const SPAN_CLOSING = Buffer.from("}");
const FIRST_CHECK = Buffer.from('],"check":[{');
const NEXT_CHECK = Buffer.from("},{");
const CLOSING = Buffer.from("]}\n");

/** By thousandths, since printing a fraction is slow. */
const confidences = new Array<Buffer | undefined>(1001).fill(undefined);

function confidenceBytes(confidence: number): Buffer {
  const thousandths = Math.round(confidence * 1000);
  confidences[thousandths] ??= Buffer.from(`,"confidence":${roundedConfidence(confidence)}`);
  return confidences[thousandths];
}

function extraKeys({ columns, problem }: SourceDocument): string {
  return JSON.stringify({ columns: columns && Object.fromEntries(columns), problem }).slice(1);
}

/** Asked once for each document, just before it is written, so that its values are garbage while that costs least. */
export type ResultOf = (document: SourceDocument, index: number) => Result;

/** Writes a line of JSON for each document. This is the hot path of a large run, so it builds no strings or objects. */
export function jsonLinesFormatter(
  { withText }: ResultLayout,
  normalise?: Normalise,
): (documents: readonly SourceDocument[], resultOf: ResultOf, tally: RowTally) => Uint8Array {
  const out = new ByteWriter();
  const labels = new Map<string, Buffer>();
  const knownChecks = new Map<string, Map<string, Buffer>>();

  function labelBytes(label: string): Buffer {
    const bytes = Buffer.from(`,"label":${JSON.stringify(label)},"text":`);
    labels.set(label, bytes);
    return bytes;
  }

  function writeSpans(document: SourceDocument, values: readonly Value[]): void {
    const offsets = new Offsets(document.text);
    let opening = FIRST_START;
    for (const value of values) {
      out.bytes(opening);
      out.wholeNumber(offsets.toCodePoint(value.start));
      out.bytes(END);
      out.wholeNumber(offsets.toCodePoint(value.end));
      out.bytes(labels.get(value.label) ?? labelBytes(value.label));
      out.quoted(value.text);
      out.bytes(confidenceBytes(value.confidence));
      if (value.item !== undefined) out.text(`,"item":${value.item}`);
      if (document.pages) out.text(`,"page":${pageAt(document, value.start)}`);
      if (value.box) out.text(`,"box":${JSON.stringify(value.box)}`);
      const typed = normalise?.(document, value);
      if (typed) out.text(`,${JSON.stringify({ normalised: typed.meaning, currency: typed.currency }).slice(1, -1)}`);
      opening = NEXT_START;
    }
    out.bytes(SPAN_CLOSING);
  }

  function writeCheck(field: string, reason: string): void {
    const known = knownChecks.get(field) ?? knownChecks.set(field, new Map()).get(field)!;
    // A reason that quotes a rival will hardly come again, so only what precedes it is kept.
    const key = reason.endsWith("'") ? "" : reason;
    let bytes = known.get(key);
    if (bytes === undefined) {
      bytes = Buffer.from(`"field":${JSON.stringify(field)},"reason":${key && JSON.stringify(key)}`);
      if (known.size < 100) known.set(key, bytes);
    }
    out.bytes(bytes);
    if (key === "") out.quoted(reason);
  }

  function writeChecks(checks: readonly CellCheck[]): void {
    let opening = FIRST_CHECK;
    for (const { field, item, reasons } of checks) {
      out.bytes(opening);
      writeCheck(field, reasons.length === 1 ? reasons[0]! : reasons.join("; "));
      if (item !== undefined) out.text(`,"item":${item}`);
      opening = NEXT_CHECK;
    }
    out.bytes(SPAN_CLOSING);
  }

  return (documents, resultOf, tally) => {
    tally.rows += documents.length;
    documents.forEach((document, index) => {
      const [, values, checks] = resultOf(document, index);
      out.bytes(OPENING);
      out.quoted(document.id);
      if (withText) out.text(`,"text":${JSON.stringify(document.text)}`);
      out.bytes(SPANS);
      if (values.length > 0) writeSpans(document, values);
      if (checks.length > 0) {
        tally.rowsToCheck++;
        writeChecks(checks);
      }
      if (document.columns || document.problem !== undefined) out.text(`],${extraKeys(document)}\n`);
      else out.bytes(CLOSING);
    });
    return out.take();
  };
}
