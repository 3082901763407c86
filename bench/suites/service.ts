import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { connect } from "node:net";
import { pathToFileURL } from "node:url";
import { packageFile } from "../../src/package-file.js";
import { type Measurement, measure, usageOf } from "../measure.js";
import { figure, printTiming, printTimingHeader } from "../table.js";
import { GLEANERY, type Workbench } from "../workbench.js";

const TOKEN = "for-the-benchmark";
const CONNECTIONS = 16;

/** A request as it goes down the wire, with the status and perhaps the body that it must get. */
type Exchange = readonly [request: Buffer, status: number, body?: string];

function post(body: string, type = "application/json", token = TOKEN): Buffer {
  const head = `POST /extract HTTP/1.1\r\nHost: localhost\r\nAuthorization: Bearer ${token}\r\nContent-Type: ${type}`;
  return Buffer.from(`${head}\r\nContent-Length: ${Buffer.byteLength(body)}\r\n\r\n${body}`);
}

const BAD: readonly Exchange[] = [
  [post("{}", "application/json", "wrong"), 401],
  [post(""), 400],
  [post('{"text": "cut'), 422],
  [post("%PDF-cut", "application/pdf"), 422],
];

/** Speaks HTTP itself, since Node's client would take more of the shared cores than the service's own HTTP does. */
function client(port: number, next: () => Exchange | undefined): Promise<void> {
  const socket = connect({ port, host: "127.0.0.1", noDelay: true });
  let exchange: Exchange | undefined;
  let received: Buffer = Buffer.alloc(0);
  return new Promise((resolve, reject) => {
    function send(): void {
      exchange = next();
      if (exchange) socket.write(exchange[0]);
      else socket.end(resolve);
    }
    socket.on("error", reject).on("connect", send);
    socket.on("data", (data: Buffer) => {
      received = received.length > 0 ? Buffer.concat([received, data]) : data;
      const start = received.indexOf("\r\n\r\n") + 4;
      const head = received.toString("latin1", 0, start);
      if (received.length !== start + Number(/content-length: (\d+)/i.exec(head)?.[1])) return;
      const [, status, body] = exchange!;
      const given = received.toString("utf8", start);
      if (!head.startsWith(`HTTP/1.1 ${status}`) || given !== (body ?? given))
        reject(new Error(`Wrong: ${head}${given}`));
      received = Buffer.alloc(0);
      send();
    });
  });
}

/** The library in a process of its own, timed from when the model is loaded. */
async function throughLibrary(bench: Workbench, model: string, file: string): Promise<Measurement> {
  const script = `
    const { extractFiles, loadModel } = await import("${pathToFileURL(packageFile("dist/node.js"))}");
    const model = await loadModel("${model}");
    const started = performance.now();
    await extractFiles(["${file}"], model, { output: "expected.jsonl", jobs: 2 });
    console.log((performance.now() - started) / 1000);`;
  const run = await measure([process.execPath, bench.write("extract.mjs", script)], bench.folder);
  return { ...run, seconds: Number(run.stdout) };
}

/** Every answer is compared with the library's. */
async function load(bench: Workbench, name: string): Promise<void> {
  const count = Number(bench.settings.requests);
  const model = await bench.model(name);
  const file = bench.repeated("spans", name, [count, "documents"]);
  const library = await throughLibrary(bench, model, file);
  printTiming(
    `\`extractFiles\`, ${name}, two threads`,
    library,
    [count, "documents"],
    `${figure(library.processorSeconds)} CPU seconds`,
  );
  const [documents, results] = [file, "expected.jsonl"].map((path) =>
    readFileSync(bench.path(path), "utf8").split(/(?<=\n)/),
  );

  const env = { ...process.env, GLEANERY_TOKEN: TOKEN };
  const words = [...GLEANERY.slice(1), "serve", "--model", model, "--jobs", "2"];
  const server = spawn(GLEANERY[0]!, words, { cwd: bench.folder, env, stdio: ["ignore", "pipe", "ignore"] });
  async function time(job: string, port: number, exchanges: readonly Exchange[], sent: number): Promise<void> {
    const [started, before] = [performance.now(), usageOf(server)?.processorSeconds ?? 0];
    let at = 0;
    await Promise.all(Array.from({ length: CONNECTIONS }, () => client(port, () => exchanges[at++])));
    const run = { ...usageOf(server), seconds: (performance.now() - started) / 1000 };
    const share = Math.round((100 * sent * library.seconds) / (count * run.seconds));
    const processor = figure(run.processorSeconds && run.processorSeconds - before);
    printTiming(job, run, [sent, "documents"], `${share}% of the library; ${processor} CPU seconds`);
  }
  const inRequestsOf = (size: number): Exchange[] =>
    Array.from({ length: Math.ceil(count / size) }, (_, at) => {
      const [body, expected] = [documents!, results!].map((lines) => lines.slice(at * size, (at + 1) * size).join(""));
      return [post(body!, size > 1 ? "application/x-ndjson" : undefined), 200, expected];
    });
  try {
    const port = Number(new URL(String((await once(server.stdout, "data"))[0])).port);
    await time("`serve`, 100 documents a request", port, inRequestsOf(100), count);
    const singles = inRequestsOf(1);
    await time("one document a request", port, singles, count);
    const mixed = singles.flatMap((exchange, at) =>
      at % 20 === 0 ? [BAD[(at / 20) % BAD.length]!, exchange] : [exchange],
    );
    const tenth = Math.floor(mixed.length / 10);
    await time("with a bad request after every 20: the first tenth", port, mixed.slice(0, tenth), count / 10);
    await time("the other nine", port, mixed.slice(tenth), 0.9 * count);
  } finally {
    server.kill();
  }
}

export async function service(bench: Workbench): Promise<void> {
  printTimingHeader();
  for (const name of [bench.settings.long, bench.settings.short]) await load(bench, name);
}
