import type { HttpBindings } from "@hono/node-server";
import { once } from "es-toolkit";
import { Hono } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { timeout } from "hono/timeout";
import type { App } from "../../app/app.ts";
import { followTotals } from "../../app/operations/monitoring/totals.ts";
import { hintAtNews } from "../../app/replies/polling/push-hints.ts";
import type { Webhook } from "../../bot/webhook.ts";
import { readNotification } from "../../marketplaces/notifications.ts";
import { SITE_PATHS } from "../../web/paths.ts";
import { PACKAGE } from "../package.ts";
import type { Runtime } from "../runtime.ts";
import type { Settings } from "../settings.ts";
import { needsHeader, needsPassword, readOnlyFromHere, thisMachineOnly } from "./access.ts";
import { type Loops, watchHealth } from "./health.ts";
import type { MetricSources } from "./prometheus.ts";

const LARGEST_NOTIFICATION_BYTES = 512 * 1024;
/** The longest message, escaped and quoting another as long, takes about a tenth of this. */
const LARGEST_UPDATE_BYTES = 1024 * 1024;
const DASHBOARD_PATH = "/queues";
const DASHBOARD_MS = 15_000;

/** The rest of the body stays unread, so a proxy must not send the next request down the same connection. */
const atMost = (maxSize: number) =>
  bodyLimit({ maxSize, onError: (context) => context.text("Payload Too Large", 413, { connection: "close" }) });

function notificationRoutes(app: App): Hono {
  return new Hono().post("/notification", atMost(LARGEST_NOTIFICATION_BYTES), async (context) => {
    const notification = readNotification(await context.req.text());
    if (!notification)
      return context.json({ error: { type: "WRONG_EVENT_FORMAT", message: "Not a notification" } }, 400);
    const { news } = notification;
    // Answer success even if the hint fails: a lost hint costs one poll interval, while failed deliveries get the
    // integration switched off.
    if (news) {
      hintAtNews(app, "yandex_market", news).catch((err) => app.log.warn({ err }, "a hint was lost"));
    }
    return context.json({ version: PACKAGE.version, name: PACKAGE.name, time: new Date().toISOString() });
  });
}

function webhookRoutes({ url, secret, receive }: Webhook): Hono {
  const statuses = { taken: 200, malformed: 400, not_now: 503 } as const;
  return new Hono().post(
    new URL(url).pathname,
    needsHeader("x-telegram-bot-api-secret-token", secret),
    atMost(LARGEST_UPDATE_BYTES),
    async (context) => context.body(null, statuses[await receive(await context.req.text())]),
  );
}

function metricRoutes(app: App, sources: MetricSources, token?: string): Hono {
  const scraper = once(async () => (await import("./prometheus.ts")).prometheus(app, sources));
  const guard = token ? needsHeader("authorization", `Bearer ${token}`) : thisMachineOnly;
  return new Hono().get("/metrics", guard, async () => (await scraper())());
}

function dashboardRoutes({ app, queues }: Runtime, password: string): Hono {
  const board = once(async () => (await import("../../jobs/dashboard.ts")).dashboard(queues, DASHBOARD_PATH));
  // The page would otherwise fetch its fonts from Google.
  const contentSecurityPolicy = {
    defaultSrc: ["'self'"],
    styleSrc: ["'self'", "'unsafe-inline'"],
    imgSrc: ["'self'", "data:"],
    frameAncestors: ["'none'"],
  };
  const withSlash = new Hono().get(`${DASHBOARD_PATH}/`, (context) => context.redirect(DASHBOARD_PATH));
  return withSlash.all(
    `${DASHBOARD_PATH}/*`,
    secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }),
    readOnlyFromHere,
    needsPassword(password, () => app.log.warn("a wrong password was given to the queue dashboard")),
    // Commands wait for Redis for as long as it is away.
    timeout(DASHBOARD_MS),
    // A look at a queue would open it again after it has been closed.
    async (context) =>
      app.stopping.aborted ? context.text("Stopping", 503) : (await board()).fetch(context.req.raw, context.env),
  );
}

function webRoutes(app: App): Hono<{ Bindings: HttpBindings }> {
  const site = once(async (port?: number) =>
    (await import("../../web/site.ts")).createSite(app, {
      version: PACKAGE.version,
      url: app.options.webUrl,
      port,
      marketplaceOrigins: app.options.origins,
    }),
  );
  return new Hono<{ Bindings: HttpBindings }>().on("ALL", SITE_PATHS, async ({ req, env }) =>
    (await site(env.incoming.socket.localPort)).fetch(req.raw, env),
  );
}

/** Everything that is served on HTTP_PORT. The site, the metrics' library and the dashboard are loaded when first asked for. */
export async function routes(
  runtime: Runtime,
  { metricsToken, dashboardPassword }: NonNullable<Settings["http"]>,
  loops: Loops,
  webhook?: Webhook,
): Promise<Hono> {
  const { app } = runtime;
  const health = watchHealth(runtime, loops);
  const all = new Hono()
    .route("/", health.routes)
    .route("/", metricRoutes(app, { totals: await followTotals(app.db), checks: health.checks }, metricsToken))
    .route("/", notificationRoutes(app));
  if (webhook) all.route("/", webhookRoutes(webhook));
  if (dashboardPassword) all.route("/", dashboardRoutes(runtime, dashboardPassword));
  // Last, so that a webhook may have any path.
  all.route("/", webRoutes(app));
  // Hono would print the whole error, which can quote a query's parameters.
  return all.onError((err, context) => {
    if (err instanceof HTTPException) return err.getResponse();
    app.log.warn({ err }, "an HTTP request failed");
    return context.text("Internal Server Error", 500);
  });
}
