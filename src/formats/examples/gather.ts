// Puts the examples of all the files together, and settles what each of them says about each field.

import { compareSpans, type Span, sameSpan, type TaggedDocument } from "../../text/document.js";
import { InputError } from "../../text/input-error.js";
import { type Example, type ExampleOptions, placeText, warnAt } from "./example.js";

export function allSpans({ spans, alternatives = [] }: TaggedDocument): Span[] {
  return [...spans, ...alternatives.flat()];
}

function saysNothing(example: Example): boolean {
  return allSpans(example).length === 0 && !example.rejected?.length && !example.unsureFields?.length;
}

/** Another tool's ids are unique only within one export, and repeat there when several people tagged one text. */
function withUniqueIds(examples: readonly Example[], options: ExampleOptions): Example[] {
  const byId = new Map<string, Example>();
  for (const example of examples) {
    const { id, place } = example;
    const earlier = byId.get(id);
    if (earlier === undefined) byId.set(id, example);
    else if (!example.imported || !earlier.imported) {
      const problem = `The id "${id}" is also that of the example at ${placeText(earlier.place)}.`;
      throw new InputError("duplicate-id", {
        ...place,
        problem,
        fix: "Give each example its own id, or remove one of them.",
      });
    } else if (earlier.text !== example.text) byId.set(placeText(place), { ...example, id: placeText(place) });
    else if (!saysNothing(example)) {
      if (!saysNothing(earlier))
        warnAt(options, place, `This text was also tagged at ${placeText(earlier.place)}. The later tags are used.`);
      byId.set(id, example);
    }
  }
  return [...byId.values()];
}

/** The example as the library knows it, with no key that says nothing. */
export function settleExample(example: Example, fields: readonly string[], options: ExampleOptions): TaggedDocument {
  const { id, text, pages, firstPage, boxes, fieldOrder, place, onlyFields, unsureFields = [] } = example;
  const wanted = ({ label }: Span): boolean => options.fields?.includes(label) ?? true;
  const tidy = (list: readonly Span[] = []): Span[] =>
    list
      .filter(wanted)
      .sort(compareSpans)
      .filter((span, index, sorted) => {
        if (text.slice(span.start, span.end).trim() !== "")
          return index === 0 || !sameSpan(span, sorted[index - 1]!) || span.item !== sorted[index - 1]!.item;
        warnAt(options, place, `The ${span.label} tag is skipped: it holds no text.`);
        return false;
      });
  const rejected = tidy(example.rejected);
  const alternatives = (example.alternatives ?? []).map(tidy).filter((group) => group.length > 0);
  const isUnknown = options.partial || (example.imported && !options.complete && saysNothing(example));
  const known = isUnknown ? [] : example.partial ? (example.completeFields ?? []) : (onlyFields ?? fields);
  const completeFields = known.filter(
    (field) => !unsureFields.includes(field) && (options.fields?.includes(field) ?? true),
  );
  const partial = isUnknown || example.partial || fields.some((field) => !completeFields.includes(field));
  return {
    id,
    text,
    ...(pages && { pages }),
    ...(firstPage && { firstPage }),
    ...(boxes && { boxes }),
    ...(fieldOrder && { fieldOrder }),
    spans: tidy(example.spans),
    ...(partial && { partial }),
    ...(partial && completeFields.length > 0 && { completeFields }),
    ...(rejected.length > 0 && { rejected }),
    ...(alternatives.length > 0 && { alternatives }),
    ...(example.overrides?.length && { overrides: example.overrides }),
  };
}

export function fieldsOf(examples: readonly Omit<Example, "place">[]): string[] {
  return [
    ...new Set(
      examples.flatMap((example) => [...allSpans(example).map(({ label }) => label), ...(example.unsureFields ?? [])]),
    ),
  ];
}

export function gatherExamples(examples: readonly Example[], options: ExampleOptions): TaggedDocument[] {
  const fields = options.fields ?? fieldsOf(examples);
  return withUniqueIds(examples, options).map((example) => settleExample(example, fields, options));
}
