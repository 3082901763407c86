import { appendFileSync, existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { seededRandom, shuffled } from "../src/numeric/random.js";
import { packageFile } from "../src/package-file.js";
import type { Document } from "../src/text/document.js";
import { type Measurement, measure } from "./measure.js";
import { type Amount, figure, printTiming } from "./table.js";

export interface Settings {
  /** Holds spans/NAME.jsonl, of tagged documents, and topics/NAME.jsonl, of documents with `labels`. */
  readonly data: string;
  readonly long: string;
  readonly short: string;
  readonly news: string;
  readonly paper: string;
  readonly tagged: string;
  readonly draws?: string;
  readonly corpora?: string;
  readonly with?: string;
  readonly requests: string;
  readonly files: string;
  readonly fieldsPeer?: string;
  readonly topicsPeer?: string;
  readonly parsePeer?: string;
}

export type Suite = (bench: Workbench) => Promise<void>;

export const GLEANERY: readonly string[] = [process.execPath, packageFile("dist/cli.js")];

export function jsonLines(records: readonly unknown[]): string {
  return records.map((record) => `${JSON.stringify(record)}\n`).join("");
}

/** A temporary folder in which the suites make their inputs, each once, and run commands. */
export class Workbench {
  readonly folder = mkdtempSync(join(tmpdir(), "gleanery-bench-"));

  constructor(readonly settings: Settings) {
    process.once("exit", () => rmSync(this.folder, { recursive: true, force: true }));
  }

  path(name: string): string {
    return join(this.folder, name);
  }

  write(name: string, content: string | Uint8Array): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), content);
    return name;
  }

  /** @param call Split at its spaces. */
  run(call: string, program: readonly string[] = GLEANERY): ReturnType<typeof measure> {
    return measure([...program, ...call.split(" ")], this.folder);
  }

  /** Prints the time of a call and, if a peer is given, of the same call of the peer just after. */
  async time(job: string, call: string, amount?: Amount, peer?: string): Promise<Measurement> {
    const ours = await this.run(call.replaceAll("{who}", "our"));
    const theirs = peer && (await this.run(call.replaceAll("{who}", "their"), peer.split(" ")));
    printTiming(job, ours, amount, theirs ? `${figure(theirs.seconds / ours.seconds)} × as fast as the peer` : "");
    if (theirs) printTiming("the peer, likewise", theirs, amount);
    return ours;
  }

  corpus(kind: "spans" | "topics", name: string): (Document & { labels?: string[] })[] {
    const lines = readFileSync(join(this.settings.data, kind, `${name}.jsonl`), "utf8").split("\n");
    return shuffled(
      lines.flatMap((line) => (line ? [JSON.parse(line)] : [])),
      seededRandom(0),
    );
  }

  /** The first documents of a corpus, with their tags. */
  tagged(name: string, count = 10): string {
    return this.write(`${name}-tagged-${count}.jsonl`, jsonLines(this.corpus("spans", name).slice(0, count)));
  }

  /** All but the first ten, without their tags. */
  untagged(name: string): string {
    const documents = this.corpus("spans", name).slice(10);
    return this.write(`${name}-untagged.jsonl`, jsonLines(documents.map(({ id, text }) => ({ id, text }))));
  }

  /** Five documents of each topic of the news. */
  seeds(): string {
    const news = this.corpus("topics", this.settings.news).filter(({ labels }) => labels?.length === 1);
    const topics = [...new Set(news.map(({ labels }) => labels![0]))];
    const seeds = topics.flatMap((topic) => news.filter(({ labels }) => labels![0] === topic).slice(0, 5));
    return this.write("seeds.jsonl", jsonLines(seeds));
  }

  /** Goes round a corpus until there is enough of it. Each copy gets its number as a last word, so no two are alike. */
  repeated(kind: "spans" | "topics", name: string, [count, unit]: readonly [number, "MB" | "documents"]): string {
    const file = `${name}-${count}-${unit}.jsonl`;
    if (existsSync(this.path(file))) return file;
    const corpus = this.corpus(kind, name).slice(10);
    for (let number = 0, made = 0; made < count; ) {
      const documents: Document[] = [];
      for (; documents.length < 1000 && made < count; number++) {
        const text = `${corpus[number % corpus.length]!.text} ${number}`;
        documents.push({ id: String(number), text });
        made += unit === "MB" ? Buffer.byteLength(text) / 1e6 : 1;
      }
      appendFileSync(this.path(file), jsonLines(documents));
    }
    return file;
  }

  async model(name: string): Promise<string> {
    const file = `${name}-our.model`;
    if (!existsSync(this.path(file)))
      await this.run(`learn ${this.untagged(name)} --examples ${this.tagged(name)} -o ${file}`);
    return file;
  }
}
