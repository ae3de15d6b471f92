import type { MiddlewareHandler } from "hono";
import { hasJsonType } from "../connection.ts";

const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d+)?$/;

/**
 * Any site open in the same browser can send requests to loopback. The Host check stops one that points its own
 * name here; the Origin check and the JSON type stop forms and scripts.
 */
export const sameOriginOnly: MiddlewareHandler = async (c, next) => {
  const host = c.req.header("host") ?? "";
  const origin = c.req.header("origin");
  if (!LOOPBACK_HOST.test(host)) return c.json({ error: "Open this page at 127.0.0.1 or localhost." }, 403);
  if (origin !== undefined && origin !== `http://${host}`) {
    return c.json({ error: "Only the demo page itself may call this." }, 403);
  }
  if (c.req.method === "POST" && !hasJsonType(c)) return c.json({ error: "Send JSON." }, 415);
  return next();
};
