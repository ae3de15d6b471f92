import { once } from "node:events";
import { createServer } from "node:http";
import { setTimeout as pause } from "node:timers/promises";
import { getRequestListener } from "@hono/node-server";
import { sql } from "drizzle-orm";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { hintAtNews } from "../app/shops/push-hints.ts";
import { UserError } from "../domain/user-error.ts";
import { readNotification } from "../marketplaces/notifications.ts";
import { PACKAGE } from "./package.ts";
import type { Runtime } from "./runtime.ts";

const HEALTH_CHECK_MS = 3000;
const LARGEST_NOTIFICATION_BYTES = 512 * 1024;

function routes({ app, redis }: Runtime): Hono {
  return new Hono()
    .get("/healthz", async (context) => {
      const stores = Promise.all([app.db.execute(sql`select 1`), redis?.ping()]).then(
        () => true,
        () => false,
      );
      const ok = await Promise.race([stores, pause(HEALTH_CHECK_MS, false, { ref: false })]);
      return context.json({ ok }, ok ? 200 : 503);
    })
    .post("/notification", bodyLimit({ maxSize: LARGEST_NOTIFICATION_BYTES }), async (context) => {
      const notification = readNotification(await context.req.text());
      if (!notification)
        return context.json({ error: { type: "WRONG_EVENT_FORMAT", message: "Not a notification" } }, 400);
      const { news } = notification;
      // A lost hint costs one poll interval, while failed deliveries get the integration switched off.
      if (news) {
        hintAtNews(app, "yandex_market", news.businessId, news.kind).catch((err) =>
          app.log.warn({ err }, "a hint was lost"),
        );
      }
      return context.json({ version: PACKAGE.version, name: PACKAGE.name, time: new Date().toISOString() });
    });
}

/** Serves health checks and Yandex Market's notifications. Returns the way to stop. */
export async function serveHttp(runtime: Runtime, { port, host }: { port: number; host: string }) {
  const listener = getRequestListener(routes(runtime).fetch, { overrideGlobalObjects: false });
  const server = createServer(listener).listen(port, host);
  await once(server, "listening").catch((error: NodeJS.ErrnoException) => {
    throw new UserError(`Could not listen on HTTP_HOST ${host} and HTTP_PORT ${port}: ${error.code}`);
  });
  const address = server.address();
  runtime.app.log.info({ host, port: typeof address === "object" ? address?.port : port }, "serving HTTP");
  return () => {
    server.close();
    server.closeAllConnections();
  };
}
