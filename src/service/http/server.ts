import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";
import type { Logger } from "pino";
import { UserError } from "../../domain/user-error.ts";

/** Time at shutdown to acknowledge an accepted update, which Telegram would otherwise deliver again. */
const LAST_ANSWERS_MS = 1000;

/** Hono's limit on a body of no stated length copies the request, and Node can copy only one of its own making. */
function copyable(request: Request): Request {
  const { url, method, headers } = request;
  if (["GET", "HEAD"].includes(method) || headers.has("content-length")) return request;
  return new Request(url, { method, headers, body: request.body, signal: request.signal, duplex: "half" });
}

interface Place {
  port: number;
  host: string;
  /** Nobody has asked for this port, so another will do if it is taken. */
  orFreePort?: boolean;
}

/** Returns the port that it got, and a function that stops it. */
export async function serveHttp(routes: Hono, { port, host, orFreePort }: Place, log: Logger) {
  const listener = getRequestListener((request, env) => routes.fetch(copyable(request), env), {
    overrideGlobalObjects: false,
  });
  const server = createServer(listener).listen(port, host);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    if (orFreePort) return once(server.listen(0, host), "listening");
    throw new UserError(`Could not listen on HTTP_HOST ${host} and HTTP_PORT ${port}: ${error.code}`);
  });
  const address = server.address();
  const served = typeof address === "object" && address ? address.port : port;
  log.info({ host, port: served }, "serving HTTP");
  async function stop(): Promise<void> {
    await Promise.race([once(server.close(), "close"), pause(LAST_ANSWERS_MS, undefined, { ref: false })]);
    server.closeAllConnections();
  }
  return { port: served, stop };
}
