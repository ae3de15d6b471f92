import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { getRequestListener } from "@hono/node-server";
import type { Hono } from "hono";

/** Serves `app` on loopback, on a free port unless one is given. Closing drops open connections. */
export async function listen(app: Hono, port = 0): Promise<{ url: string; close(): Promise<void> }> {
  // Hono would otherwise replace the global Request and Response that the real clients in this process use.
  const server = createServer(getRequestListener(app.fetch, { overrideGlobalObjects: false }));
  // Closing an idle connection can race with a client reusing it, which would be a fault that nobody asked for.
  server.keepAliveTimeout = 0;
  await once(server.listen(port, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
