import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import type { AddressInfo } from "node:net";
import { resolve } from "node:path";
import { serve } from "@hono/node-server";
import { type Context, Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { streamSSE } from "hono/streaming";
import { packageFile } from "../package-file.js";
import { InputError, option, withFlags } from "../text/input-error.js";
import type { Action } from "./actions/action.js";
import { PATTERNS } from "./actions/patterns.js";
import { PROGRESS } from "./actions/progress.js";
import { TABLE } from "./actions/table.js";
import { TAGGING } from "./actions/tagging.js";
import { TOPICS } from "./actions/topics.js";
import { DOWNLOADS } from "./downloads.js";
import { guard, PUBLIC_FILES, strictHeaders } from "./guard.js";
import { hashOf } from "./project/collection.js";
import type { Refusal } from "./protocol.js";
import type { Session } from "./session.js";

/** All that the page can ask for, each at `POST api/NAME`. */
export const API = { ...TAGGING, ...TABLE, ...PATTERNS, ...PROGRESS, ...TOPICS };
export type Api = typeof API;

const PAGE_FILES = {
  "index.html": "text/html; charset=utf-8",
  "main.js": "text/javascript; charset=utf-8",
  "style.css": "text/css; charset=utf-8",
  "icon.svg": "image/svg+xml",
} as const;

/** Room for some 200,000 tags in one document. */
const MOST_REQUEST_BYTES = 16 * 2 ** 20;

/** Every route. None takes a file's name from the request, so nothing else on the disk can be reached. */
export function createApp(session: Session, token: string): Hono {
  const app = new Hono().use(strictHeaders, guard(token)).onError(refuse);
  const root = `/${token}`;
  app.get(root, (context) => context.redirect(`${root}/`));
  for (const [name, type] of Object.entries(PAGE_FILES)) {
    const path = PUBLIC_FILES.includes(`/${name}`) ? `/${name}` : `${root}/${name === "index.html" ? "" : name}`;
    app.get(path, async (context) =>
      context.body(await readFile(packageFile(`dist/page/${name}`), "utf8"), 200, { "Content-Type": type }),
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
    app.get(`${root}/download/${name}`, async (context) =>
      context.body(new Uint8Array(await make(session, context.req.query())), 200, {
        "Content-Type": "application/octet-stream",
        "Content-Disposition": `attachment; filename="${name}"`,
      }),
    );
  }
  const tooLarge = (): never => {
    throw badRequest("It is larger than 16 MB.");
  };
  for (const [name, action] of Object.entries<Action<unknown, unknown>>(API)) {
    app.post(`${root}/api/${name}`, bodyLimit({ maxSize: MOST_REQUEST_BYTES, onError: tooLarge }), async (context) => {
      const input = action.input.safeParse(await context.req.json().catch(() => undefined));
      if (!input.success) throw badRequest(`Its ${input.error.issues[0]!.path.join(".") || "body"} is not valid.`);
      return context.json((await action.run(input.data, session)) ?? null);
    });
  }
  return app;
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

/** Below the ports that systems hand out by themselves. */
const USUAL_PORTS = { first: 20_000, count: 12_000 } as const;

/**
 * Serves the page until the process ends, and gives its address. Without a port, a project gets the same one each time
 * if that is free: a browser keeps unsaved changes by port, and the page finds them there after a restart.
 */
export async function servePage(session: Session, port: number | undefined): Promise<string> {
  const token = randomBytes(16).toString("hex");
  const { fetch } = createApp(session, token);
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
  void session.catchUp();
  return `http://${LOOPBACK}:${opened}/${token}/`;
}
