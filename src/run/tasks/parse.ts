import { formatConllu } from "../../english/conllu/write.js";
import type { SourceDocument } from "../../formats/index.js";
import type { ParseFormat } from "../../formats/names.js";
import { ByteWriter } from "../../formats/results/byte-writer.js";
import { writeParseLine } from "../../formats/results/parse-lines.js";
import { isPlainlyNotEnglish } from "../../topics/language.js";
import { shippedEnglish } from "../english.js";
import type { Work } from "./task.js";

export type ParseCount = "sentences" | "words" | "names" | "notEnglish";

export async function parseTask(format: ParseFormat): Promise<Work<Uint8Array>> {
  const out = new ByteWriter();
  return (documents: SourceDocument[]) => {
    const counts: Record<ParseCount, number> = { sentences: 0, words: 0, names: 0, notEnglish: 0 };
    for (const { id, text, parse: given } of documents) {
      const parse = given ?? shippedEnglish.parse(text);
      if (format === "conllu") out.text(formatConllu(id, parse));
      else writeParseLine(out, id, parse);
      counts.sentences += parse.sentences.length;
      counts.words += parse.tokens.length;
      counts.names += parse.names.length;
      if (!given && isPlainlyNotEnglish(text)) counts.notEnglish++;
    }
    return { chunk: out.take(), counts: new Map(Object.entries(counts)) };
  };
}
