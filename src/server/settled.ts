import type { Scope } from "../fields/span-index.js";
import { isComplete, type TaggedDocument } from "../text/document.js";

/** Whether the document's tags are all the values of a field. Nobody has looked for one outside the scope. */
export function isSettled(document: TaggedDocument, field: string, scope: Scope): boolean {
  return scope.fields.includes(field) && isComplete(document, field);
}
