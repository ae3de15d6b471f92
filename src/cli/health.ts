import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { sql } from "drizzle-orm";
import { Hono } from "hono";
import { UserError } from "../domain/user-error.ts";
import type { Runtime } from "./runtime.ts";

const CHECK_MS = 3000;

/** Serves `/healthz`, which answers 200 while both stores do. Returns the way to stop. */
export async function serveHealth({ app, redis }: Runtime, { port, host }: { port: number; host: string }) {
  const routes = new Hono().get("/healthz", async (context) => {
    const stores = Promise.all([app.db.execute(sql`select 1`), redis?.ping()]).then(
      () => true,
      () => false,
    );
    const ok = await Promise.race([stores, pause(CHECK_MS, false, { ref: false })]);
    return context.json({ ok }, ok ? 200 : 503);
  });
  const server = createServer(getRequestListener(routes.fetch, { overrideGlobalObjects: false })).listen(port, host);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`Could not listen on HTTP_HOST ${host} and HTTP_PORT ${port}: ${error.code}`);
  });
  const address = server.address();
  app.log.info({ host, port: typeof address === "object" ? address?.port : port }, "serving health checks");
  return () => {
    server.close();
    server.closeAllConnections();
  };
}
