import { readdir, readFile } from "node:fs/promises";
import { Hono } from "hono";
import { secureHeaders } from "hono/secure-headers";
import { getMimeType } from "hono/utils/mime";
import { listen } from "../listen.ts";
import { type Demo, demoApi } from "./api.ts";
import { sameOriginOnly } from "./same-origin.ts";

const PUBLIC = new URL("./public/", import.meta.url);

export async function startDemoPage(
  options: Demo & { port?: number; signInLink?(): Promise<string | undefined> },
): Promise<{ url: string; close(): Promise<void> }> {
  const app = new Hono()
    .use(secureHeaders({ contentSecurityPolicy: { defaultSrc: ["'self'"], frameAncestors: ["'none'"] } }))
    .use(sameOriginOnly)
    .route("/api", demoApi(options))
    .get("/web", async (c) => c.redirect((await options.signInLink?.()) ?? "/"));

  // A route per file, so that no request ever names a path on disk.
  for (const name of await readdir(PUBLIC)) {
    const content = await readFile(new URL(name, PUBLIC), "utf8");
    const headers = { "Content-Type": getMimeType(name) ?? "text/plain", "Cache-Control": "no-store" };
    app.get(name === "index.html" ? "/" : `/${name}`, (c) => c.body(content, 200, headers));
  }
  return listen(app, options.port);
}
