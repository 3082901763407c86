import { timingSafeEqual } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { availableParallelism } from "node:os";
import { formatByEnding } from "../../formats/documents/formats.js";
import { InputError, option } from "../../text/input-error.js";
import { shortened } from "../../text/wording.js";
import {
  type Answer,
  describeBody,
  type Job,
  ownFault,
  refusal,
  type ServiceLimits,
  type ServicePlan,
} from "./protocol.js";
import { Threads } from "./threads.js";

export interface ServiceOptions extends ServiceLimits {
  readonly token: string;
  readonly host: string;
  readonly port?: number | undefined;
  readonly jobs?: number | undefined;
  /** The OpenAPI description. */
  readonly description: object;
  /** Told of the service's own faults. It is never given a document's text or name. */
  readonly onWarning?: ((message: string) => void) | undefined;
}

const MEGABYTE = 1024 * 1024;
/** The bodies under way may together be as large as this many of the largest. */
const BODIES_HELD = 8;
/** With one thread, a stuck document would hold up all the others until its time is over. */
const LEAST_THREADS = 2;

const METHODS = new Map([
  ["/extract", ["POST"]],
  ["/health", ["GET", "HEAD"]],
  ["/openapi.json", ["GET", "HEAD"]],
]);

/** An array of its own, which can be handed over to a thread. */
function joined(chunks: readonly Uint8Array[], length: number): Uint8Array {
  const bytes = new Uint8Array(length);
  let at = 0;
  for (const chunk of chunks) {
    bytes.set(chunk, at);
    at += chunk.length;
  }
  return bytes;
}

async function fileOfForm(body: Uint8Array, contentType: string): Promise<File> {
  const form = await new Response(body as BodyInit, { headers: { "content-type": contentType } })
    .formData()
    .catch(() => {});
  const files: File[] = [];
  form?.forEach((value) => void (typeof value === "string" || files.push(value)));
  if (files.length === 1) return files[0]!;
  throw new InputError("bad-form", {
    problem: "The form is damaged, or does not hold one file.",
    fix: "Send one file.",
  });
}

async function jobOf(request: IncomingMessage, query: string, received: Uint8Array): Promise<Job> {
  const contentType = request.headers["content-type"] ?? "";
  const file = /^multipart\/form-data/i.test(contentType) ? await fileOfForm(received, contentType) : undefined;
  const { name = file?.name || "-", typed, reading } = describeBody(query, file?.type ?? contentType);
  const body = file ? new Uint8Array(await file.arrayBuffer()) : received;
  if (body.length === 0) {
    throw new InputError("empty-body", { problem: "The body is empty.", fix: 'Send a file, or JSON with "text".' });
  }
  // JSON may bear the name of the file that its text came from.
  const isTyped = typed !== undefined && (typed === "json" || name === "-" || !formatByEnding(name));
  return { name, body, reading: isTyped ? { from: typed, ...reading } : reading };
}

/** A model behind HTTP. */
export class Service {
  readonly #options: ServiceOptions;
  readonly #token: Buffer;
  readonly #threads: Threads;
  readonly #server: Server;
  readonly threads: number;
  #underWay = 0;
  #bytesHeld = 0;

  static async start(plan: ServicePlan, options: ServiceOptions): Promise<Service> {
    const service = new Service(plan, options);
    await service.#open().catch(async (error: unknown) => {
      await service.#threads.close();
      throw error;
    });
    return service;
  }

  private constructor(plan: ServicePlan, options: ServiceOptions) {
    this.#options = options;
    this.#token = Buffer.from(options.token);
    this.#threads = new Threads(plan, options.timeout);
    this.threads = options.jobs ?? Math.max(availableParallelism(), LEAST_THREADS);
    this.#server = createServer((request, response) => this.#handle(request, response, false));
    // A client that asks first is refused before it has sent its body.
    this.#server.on("checkContinue", (request, response) => this.#handle(request, response, true));
    // Longer than proxies keep a connection, so that none is closed just as they use it.
    this.#server.keepAliveTimeout = 75_000;
  }

  get address(): string {
    const { address, family, port } = this.#server.address() as AddressInfo;
    return `http://${family === "IPv6" ? `[${address}]` : address}:${port}`;
  }

  /** Takes no more connections, answers the requests under way, and stops. */
  async close(): Promise<void> {
    const closed = once(this.#server.close(), "close");
    // Connections on which no request has begun, or a refused body still arrives, would never end by themselves.
    const sweep = setInterval(() => this.#underWay === 0 && this.#server.closeAllConnections(), 100);
    await closed;
    clearInterval(sweep);
    await this.#threads.close();
  }

  async #open(): Promise<void> {
    const { host, port = 0 } = this.#options;
    for (const { status, body, trace } of await Promise.all(
      Array.from({ length: this.threads }, () => this.#threads.start()),
    )) {
      if (trace) throw new Error(`A thread could not start: ${trace}`);
      if (status === 200) continue;
      const { code, message } = JSON.parse(String(body)).error;
      throw new InputError(code, { problem: message, fix: "The service was not started." });
    }
    await once(this.#server.listen(port, host), "listening").catch(({ code }: NodeJS.ErrnoException) => {
      const problem = `Nothing can listen on port ${port} of ${host} (${code}).`;
      throw new InputError("no-port", { problem, fix: `Give another ${option("port")} or ${option("host")}.` });
    });
  }

  async #handle(request: IncomingMessage, response: ServerResponse, asksFirst: boolean): Promise<void> {
    const answer = await this.#answer(request, response, asksFirst).catch((error: unknown) =>
      error instanceof InputError ? refusal(400, error.code, error.message) : ownFault(error),
    );
    const { status, body, isLines, warning, trace } = answer;
    if (trace) this.#options.onWarning?.(`A request failed: ${trace}`);
    if (status === 504) this.#options.onWarning?.("A request took too long, and was given up.");
    if (warning) response.setHeader("Gleanery-Warning", shortened(warning, 2000).replace(/[^ -~]/gu, "?"));
    if (status === 401) response.setHeader("WWW-Authenticate", "Bearer");
    if (status === 503) response.setHeader("Retry-After", "1");
    if (!this.#server.listening) response.setHeader("Connection", "close");
    const type = isLines ? "application/x-ndjson; charset=utf-8" : "application/json";
    response.writeHead(status, { "Content-Type": type, "Content-Length": Buffer.byteLength(body) }).end(body);
  }

  #hasToken({ headers: { authorization = "" } }: IncomingMessage): boolean {
    const given = Buffer.from(/^Bearer +(.+)$/i.exec(authorization)?.[1] ?? "", "latin1");
    return given.length === this.#token.length && timingSafeEqual(given, this.#token);
  }

  async #answer(request: IncomingMessage, response: ServerResponse, asksFirst: boolean): Promise<Answer> {
    const [, path = "", query = ""] = /^([^?]*)\??(.*)/.exec(request.url!)!;
    if (path !== "/health" && !this.#hasToken(request))
      return refusal(401, "unauthorised", 'The token is missing or wrong. Send it as "Authorization: Bearer TOKEN".');
    const methods = METHODS.get(path);
    if (!methods) return refusal(404, "not-found", `There is nothing here. Use ${[...METHODS.keys()].join(", ")}.`);
    if (!methods.includes(request.method!)) {
      response.setHeader("Allow", methods.join(", "));
      return refusal(405, "wrong-method", `Use ${methods[0]}.`);
    }
    if (path === "/health") return { status: 200, body: '{"status":"ok"}\n' };
    if (path === "/openapi.json") return { status: 200, body: JSON.stringify(this.#options.description) };

    const stated = Number(request.headers["content-length"] ?? 0);
    const early = this.#pastLimit(stated, stated, this.#underWay + 1);
    if (early) return early;
    if (asksFirst) response.writeContinue();
    const held = { bytes: stated };
    this.#underWay++;
    this.#bytesHeld += stated;
    // A request is under way until its work is done and its answer has left.
    const sent = new Promise((resolve) => response.once("close", resolve));
    try {
      const body = await this.#receive(request, held);
      if (!(body instanceof Uint8Array)) return body;
      return await this.#threads.run(await jobOf(request, query, body), () => !response.destroyed);
    } finally {
      this.#bytesHeld -= held.bytes;
      void sent.then(() => this.#underWay--);
    }
  }

  #pastLimit(length: number, added: number, requests: number): Answer | undefined {
    const { maxBody, backlog } = this.#options;
    if (length > maxBody * MEGABYTE)
      return refusal(413, "too-large", `The body is larger than the limit of ${maxBody} MB.`);
    if (requests <= backlog && this.#bytesHeld + added <= BODIES_HELD * maxBody * MEGABYTE) return undefined;
    return refusal(503, "busy", "Too many requests are under way. Try again in a second.");
  }

  /** A body that did not state its length is measured as it comes. What is left of a refused one is thrown away. */
  #receive(request: IncomingMessage, held: { bytes: number }): Promise<Uint8Array | Answer> {
    return new Promise((resolve) => {
      let chunks: Buffer[] | undefined = [];
      let length = 0;
      request.on("data", (chunk: Buffer) => {
        length += chunk.length;
        chunks?.push(chunk);
        if (!chunks || length <= held.bytes) return;
        const refused = this.#pastLimit(length, length - held.bytes, 0);
        if (refused) {
          chunks = undefined;
          return resolve(refused);
        }
        this.#bytesHeld += length - held.bytes;
        held.bytes = length;
      });
      request.on("end", () => {
        if (chunks) resolve(joined(chunks, length));
        chunks = undefined;
      });
      request.on("error", () => resolve(refusal(400, "cut-short", "The body was cut short.")));
    });
  }
}
