import { readConllu } from "../../english/conllu/read.js";
import { InputError } from "../../text/input-error.js";
import { countLineEnds, readBlocks } from "../files/decode.js";
import { FILE_LIMITS, tooLarge } from "../files/limits.js";
import { type Cutter, documentsPart, type Part, unreadable } from "./source.js";

/** Reads one document's lines, which start on `line` of the file. */
function parsedPart(source: string, file: string, line: number): Part {
  const place = line === 1 ? file : `${file}:${line}`;
  try {
    const documents = readConllu(source, file).map(({ id, ...parse }) => {
      const [, ownLine] = (id.startsWith(file) && /^:(\d+)$/.exec(id.slice(file.length))) || [];
      const isNamed = ownLine === undefined || source.includes(id);
      return { id: isNamed ? id : `${file}:${Number(ownLine) + line - 1}`, text: parse.text, parse };
    });
    return documentsPart(documents);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    const fault = { ...error.fault, line: (error.fault.line ?? 1) + line - 1 };
    return documentsPart([unreadable(place, new InputError(error.code, fault))]);
  }
}

/** Streams a file of parses a document at a time, so that a fault in one leaves the others readable. */
export const cutConllu: Cutter = async function* (chunks, { path }, options) {
  let pending = "";
  let line = 1;
  for await (const { text } of readBlocks(chunks, path, options.encoding)) {
    for (const piece of text.split(/^(?=# ?newdoc\b)/m)) {
      if (/^# ?newdoc\b/.test(piece) && pending !== "") {
        yield parsedPart(pending, path, line);
        line += countLineEnds(pending);
        pending = "";
      }
      pending += piece;
    }
    if (pending.length > FILE_LIMITS.parseBytes)
      throw tooLarge("The document", FILE_LIMITS.parseBytes, path, 'Start each document with a line "# newdoc".', line);
  }
  yield parsedPart(pending, path, line);
};
