import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { serve } from "@hono/node-server";
import { type Context, Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { streamSSE } from "hono/streaming";
import { packageFile } from "../package-file.js";
import { InputError, option, withFlags } from "../text/input-error.js";
import type { Action } from "./actions/action.js";
import { FILES } from "./actions/files.js";
import { PATTERNS } from "./actions/patterns.js";
import { PROGRESS } from "./actions/progress.js";
import { REVIEW } from "./actions/review.js";
import { TABLE } from "./actions/table.js";
import { TAGGING } from "./actions/tagging.js";
import { TOPICS } from "./actions/topics.js";
import { DOWNLOADS } from "./downloads.js";
import { guard, PUBLIC_FILE, strictHeaders } from "./guard.js";
import { hashOf } from "./project/collection.js";
import { storeFile } from "./project/dropped.js";
import { MOST_FILE_MEGABYTES, PICTURE_WIDTHS, type Refusal } from "./protocol.js";
import type { Session } from "./session.js";

/** All that the page can ask for, each at `POST api/NAME`. */
export const API = { ...FILES, ...TAGGING, ...TABLE, ...REVIEW, ...PATTERNS, ...PROGRESS, ...TOPICS };
export type Api = typeof API;

const PAGE_FILES = {
  "index.html": "text/html; charset=utf-8",
  "main.js": "text/javascript; charset=utf-8",
  "style.css": "text/css; charset=utf-8",
  "icon.svg": "image/svg+xml",
  "inter-latin-wght-normal.woff2": "font/woff2",
  "inter-latin-ext-wght-normal.woff2": "font/woff2",
} as const;

/** Room for some 200,000 tags in one document. */
const MOST_REQUEST_MEGABYTES = 16;

/** Every route. None makes a path of anything in the request, so nothing else on the disk can be reached. */
export function createApp(session: Session, token: string, ticket: string): Hono {
  const app = new Hono().use(strictHeaders, guard(token, ticket)).onError(refuse);
  const root = `/${token}`;
  app.get(root, (context) => context.redirect(`${root}/`));
  for (const [name, type] of Object.entries(PAGE_FILES)) {
    const path = PUBLIC_FILE.test(`/${name}`) ? `/${name}` : `${root}/${name === "index.html" ? "" : name}`;
    app.get(path, async (context) =>
      context.body(new Uint8Array(await readFile(packageFile(`dist/page/${name}`))), 200, { "Content-Type": type }),
    );
  }
  app.get(`${root}/status`, (context) =>
    streamSSE(context, async (stream) => {
      const stop = session.follow((status) => void stream.writeSSE({ data: JSON.stringify(status) }));
      await new Promise<void>((resolve) => stream.onAbort(resolve));
      stop();
    }),
  );
  for (const [name, make] of DOWNLOADS) {
    app.get(`${root}/download/${name}`, async (context) => {
      // Watching misses changes on a network drive, or in a folder that has been replaced.
      await session.folder.refresh();
      return context.body(new Uint8Array(await make(session, context.req.query())), 200, {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": `attachment; filename="${name}"`,
      });
    });
  }
  for (const width of PICTURE_WIDTHS) {
    app.get(`${root}/page/:index{[0-9]+}/:place{[0-9]+}/${width}`, async (context) => {
      const { index, place } = context.req.param() as Record<string, string>;
      const picture = await session.pictures.of(session.collection.at(Number(index)), Number(place), width);
      return context.body(new Uint8Array(picture), 200, { "Content-Type": "image/jpeg" });
    });
  }
  app.post(`${root}/upload`, limitedTo(MOST_FILE_MEGABYTES), async (context) => {
    const name = context.req.query("name") ?? "";
    return context.json({
      name,
      file: await storeFile(session.folder.path, name, new Uint8Array(await context.req.arrayBuffer())),
    });
  });
  for (const [name, action] of Object.entries<Action<unknown, unknown>>(API)) {
    app.post(`${root}/api/${name}`, limitedTo(MOST_REQUEST_MEGABYTES), async (context) => {
      const input = action.input.safeParse(await context.req.json().catch(() => undefined));
      if (!input.success) throw badRequest(`Its ${input.error.issues[0]!.path.join(".") || "body"} is not valid.`);
      return context.json((await action.run(input.data, session)) ?? null);
    });
  }
  return app;
}

function limitedTo(megabytes: number): MiddlewareHandler {
  const onError = (): never => {
    throw badRequest(`It is larger than ${megabytes} MB.`);
  };
  return bodyLimit({ maxSize: megabytes * 2 ** 20, onError });
}

function badRequest(cause: string): InputError {
  return new InputError("bad-request", {
    problem: `The server cannot take this request. ${cause}`,
    fix: "Reload the page.",
  });
}

function refuse(error: Error, context: Context): Response {
  if (error instanceof InputError) {
    const { code, message } = error;
    return context.json({ code, message: withFlags(message) } satisfies Refusal, code === "conflict" ? 409 : 400);
  }
  console.error(error);
  const message = "Gleanery failed through a fault of its own. The terminal has the details.";
  return context.json({ code: "our-fault", message } satisfies Refusal, 500);
}

const LOOPBACK = "127.0.0.1";

export interface Addresses {
  readonly address: string;
  /** Leads there one time. It is for a browser's command line, which the machine's other users can read. */
  readonly once: string;
}

/** Below the ports that systems hand out by themselves. */
const USUAL_PORTS = { first: 20_000, count: 12_000 } as const;

/**
 * Serves the page until the process ends, and gives its address. Without a port, a project gets the same one each time
 * if that is free: a browser keeps unsaved changes by port, and the page finds them there after a restart.
 */
export async function servePage(session: Session, port: number | undefined): Promise<Addresses> {
  const [token, ticket] = [randomBytes(16).toString("hex"), randomBytes(16).toString("hex")];
  const { fetch } = createApp(session, token, ticket);
  const listen = async (port: number): Promise<number> => {
    const server = serve({ fetch, hostname: LOOPBACK, port });
    await once(server, "listening").catch(({ code }: NodeJS.ErrnoException) => {
      const problem = `Port ${port} ${code === "EADDRINUSE" ? "is in use" : `cannot be opened (${code})`}.`;
      throw new InputError("no-port", { problem, fix: `Give ${option("port")} another, or leave it out.` });
    });
    return (server.address() as AddressInfo).port;
  };
  const usual = USUAL_PORTS.first + (Number.parseInt(hashOf(resolve(session.folder.path)), 16) % USUAL_PORTS.count);
  const opened = await (port === undefined ? listen(usual).catch(() => listen(0)) : listen(port));
  session.folder.watch();
  if (session.intake.progress) session.pictures.warmUp();
  void session.catchUp();
  return { address: `http://${LOOPBACK}:${opened}/${token}/`, once: `http://${LOOPBACK}:${opened}/${ticket}` };
}
