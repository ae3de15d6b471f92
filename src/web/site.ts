import { compact } from "es-toolkit";
import { Hono, type MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { Forbidden } from "../app/access/actor.ts";
import { createWebAuth } from "../app/access/web-auth.ts";
import type { App, Backend } from "../app/app.ts";
import { UserError } from "../domain/user-error.ts";
import { ATTACHMENT_PATH, confineAttachment } from "./api/attachments.ts";
import { notFound, problem } from "./api/context.ts";
import { UPLOAD_PATH } from "./api/files/upload.ts";
import { apiRoutes } from "./api.ts";
import { pageRoutes } from "./pages.ts";
import { API_PATH, AUTH_PATH } from "./paths.ts";
import { signInRoutes } from "./sign-in.ts";

/** The longest reply, with every letter escaped, takes under a third of this. */
const LARGEST_BODY_BYTES = 64 * 1024;
/** Where the marketplaces keep buyers' photos. One from elsewhere is shown as a link. */
const PHOTO_HOSTS = [
  "wb.ru",
  "wbbasket.ru",
  "wbcontent.net",
  "wbstatic.net",
  "ozon.ru",
  "ozone.ru",
  "ozonusercontent.com",
  "yandex.net",
];

/** An origin that replaces a marketplace's hosts replaces those of its photos too. */
const policyFor = (replaced: Served["marketplaceOrigins"]) => ({
  defaultSrc: ["'self'"],
  imgSrc: [
    "'self'",
    "data:",
    ...PHOTO_HOSTS.map((host) => `https://*.${host}`),
    ...compact(Object.values(replaced)).map((url) => new URL(url).origin),
  ],
  objectSrc: ["'none'"],
  baseUri: ["'none'"],
  formAction: ["'self'"],
  frameAncestors: ["'none'"],
});

const limitSmallBody = bodyLimit({
  maxSize: LARGEST_BODY_BYTES,
  // The rest of the body stays unread, so a proxy must not send the next request down the same connection.
  onError() {
    throw problem(413, "too_large", `A body may have ${LARGEST_BODY_BYTES} bytes.`, { connection: "close" });
  },
});

/** An upload has a larger limit, which its route applies once the caller is known. Until then none of it is read. */
const limitBody: MiddlewareHandler = async (context, next) => {
  const { method, path } = context.req;
  if (method !== "POST" || path !== `${API_PATH}${UPLOAD_PATH}`) return limitSmallBody(context, next);
  await next();
  if (!context.res.ok) context.header("connection", "close");
};

/** Hono's own refusals, such as that of broken JSON, are plain text. */
function asProblem(error: Error): HTTPException | undefined {
  if (error instanceof Forbidden) return notFound();
  if (error instanceof UserError) return problem(422, "refused", error.message);
  if (!(error instanceof HTTPException)) return undefined;
  return error.res ? error : problem(error.status, "bad_request", error.message);
}

interface Served {
  version: string;
  /** The public address. Without one, the pages work on this machine only. */
  url?: string;
  port?: number;
  marketplaceOrigins: App["options"]["origins"];
}

/** The pages, signing in and the API. */
export function createSite(app: Backend, { version, url, port, marketplaceOrigins }: Served) {
  const origins: [string, ...string[]] = url ? [url] : [`http://localhost:${port}`, `http://127.0.0.1:${port}`];
  const auth = createWebAuth(app, AUTH_PATH, origins);
  const contentSecurityPolicy = policyFor(marketplaceOrigins);
  const site = new Hono()
    .use(ATTACHMENT_PATH, confineAttachment)
    .use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }));

  site.use("/api/*", limitBody, async (context, next) => {
    // A browser adds its cookie to any site's request, and names that site. It adds no token by itself.
    const { method } = context.req;
    const [origin, cookie, token] = ["origin", "cookie", "authorization"].map((name) => context.req.header(name));
    const mayBeForged = !["GET", "HEAD"].includes(method) && token === undefined && (origin ?? cookie) !== undefined;
    if (mayBeForged && !origins.includes(origin ?? "")) {
      throw problem(403, "other_site", `Open Otklik at ${origins[0]}, or set WEB_URL to the address that you use.`);
    }
    await next();
    context.header("cache-control", "no-store");
  });
  site.route(AUTH_PATH, signInRoutes(app, auth));
  site.route("/", apiRoutes(app, auth, API_PATH, version));
  site.route("/", pageRoutes());

  site.notFound(() => notFound().getResponse());
  // Hono would print the whole error, which can quote a query's parameters.
  return site.onError((err) => {
    const known = asProblem(err);
    if (!known) app.log.warn({ err }, "a web request failed");
    return (known ?? problem(500, "failed", "The request failed. The log says why.")).getResponse();
  });
}
