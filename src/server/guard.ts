import { timingSafeEqual } from "node:crypto";
import { readFile } from "node:fs/promises";
import type { MiddlewareHandler } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { packageFile } from "../package-file.js";

/** No script, style, image or request but the page's own; and no way to turn a string into markup. */
export const strictHeaders: MiddlewareHandler = secureHeaders({
  contentSecurityPolicy: {
    defaultSrc: ["'none'"],
    scriptSrc: ["'self'"],
    styleSrc: ["'self'"],
    fontSrc: ["'self'"],
    imgSrc: ["'self'", "data:"],
    connectSrc: ["'self'"],
    baseUri: ["'none'"],
    formAction: ["'none'"],
    frameAncestors: ["'none'"],
    requireTrustedTypesFor: ["'script'"],
  },
  strictTransportSecurity: false,
});

/** Any port will do, so that the page works through `ssh -L`. */
const LOOPBACK_HOST = /^(?:127\.0\.0\.1|localhost|\[::1\])(?::\d+)?$/i;

/** What the page that asks for the token is drawn with. */
export const PUBLIC_FILE = /^\/[\w-]+\.(?:css|svg|woff2)$/;

function startsWithSecret(path: string, secret: string): boolean {
  const [given, wanted] = [Buffer.from(path.split("/")[1] ?? ""), Buffer.from(secret)];
  return given.length === wanted.length && timingSafeEqual(given, wanted);
}

/**
 * Lets a request through only if it names this machine (against DNS rebinding), comes from no other page, and knows
 * the token (against the machine's other users). The token is in the path, since a cookie would go to every port.
 */
export function guard(token: string, ticket: string): MiddlewareHandler {
  let isTicketUsed = false;
  return async (context, next) => {
    const { host = "", origin = `http://${host}` } = context.req.header();
    context.header("Cache-Control", "no-store");
    if (!LOOPBACK_HOST.test(host) || origin !== `http://${host}`) {
      return context.text("Only Gleanery's own page, on this machine, may ask.", 403);
    }
    if (!isTicketUsed && startsWithSecret(context.req.path, ticket)) {
      isTicketUsed = true;
      return context.redirect(`/${token}/`);
    }
    if (!startsWithSecret(context.req.path, token) && !PUBLIC_FILE.test(context.req.path)) {
      return context.html(await readFile(packageFile("dist/page/locked.html"), "utf8"), 403);
    }
    return next();
  };
}
