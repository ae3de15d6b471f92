import { createHash, timingSafeEqual } from "node:crypto";
import { getConnInfo } from "@hono/node-server/conninfo";
import type { MiddlewareHandler } from "hono";
import { auth } from "hono/utils/basic-auth";
import { createCounters } from "../../db/counters.ts";

const GUESSES = { most: 10, seconds: 60 };
const LOOPBACK_PEER = /^(::1|(::ffff:)?127(\.\d+){3})$/;
const LOOPBACK_HOST = /^(localhost|\[::1\]|127(\.\d+){3})(:\d+)?$/;
const PROXY_HEADERS = ["forwarded", "x-forwarded-for", "x-forwarded-host", "x-forwarded-proto", "x-real-ip", "via"];

const digest = (text: string) => createHash("sha256").update(text).digest();
const matches = (given: string | undefined, secret: string) => timingSafeEqual(digest(given ?? ""), digest(secret));

export function needsHeader(name: string, value: string): MiddlewareHandler {
  return async (context, next) =>
    matches(context.req.header(name), value) ? next() : context.text("Unauthorized", 401);
}

/** A proxy on this machine connects from loopback too, and so does a web page that has pointed its name here. */
export const thisMachineOnly: MiddlewareHandler = async (context, next) => {
  const direct =
    LOOPBACK_PEER.test(getConnInfo(context).remote.address ?? "") &&
    LOOPBACK_HOST.test(context.req.header("host") ?? "") &&
    PROXY_HEADERS.every((name) => context.req.header(name) === undefined);
  return direct ? next() : context.text("Set METRICS_TOKEN to read this from another machine or through a proxy.", 403);
};

/** A browser sends a remembered password with any site's requests, so another site may do no more than link here. */
export const readOnlyFromHere: MiddlewareHandler = async (context, next) => {
  if (!["GET", "HEAD"].includes(context.req.method))
    return context.text("This is read-only.", 405, { allow: "GET, HEAD" });
  const foreign = ["cross-site", "same-site"].includes(context.req.header("sec-fetch-site") ?? "");
  return foreign && context.req.header("sec-fetch-dest") !== "document" ? context.text("Forbidden", 403) : next();
};

/** Basic authentication under any user name. Guesses are counted for all callers together, who may share a proxy. */
export function needsPassword(password: string, onGuess: () => void): MiddlewareHandler {
  // In memory, nothing comes between reading the count and adding to it, however many guesses arrive at once.
  const guesses = createCounters();
  return async (context, next) => {
    const { count, msLeft } = await guesses.get("wrong");
    if (count >= GUESSES.most) {
      return context.text("Too many wrong passwords.", 429, { "retry-after": `${Math.ceil(msLeft / 1000)}` });
    }
    const given = auth(context.req.raw);
    if (matches(given?.password, password)) return next();
    if (given) {
      await guesses.add("wrong", GUESSES.seconds);
      onGuess();
    }
    return context.text("Unauthorized", 401, { "www-authenticate": 'Basic realm="Otklik", charset="UTF-8"' });
  };
}
