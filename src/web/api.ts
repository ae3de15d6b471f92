import { once } from "es-toolkit";
import type { MiddlewareHandler } from "hono";
import { bodyLimit } from "hono/body-limit";
import { HTTPException } from "hono/http-exception";
import { secureHeaders } from "hono/secure-headers";
import { Forbidden } from "../app/access/actor.ts";
import { holderOfToken } from "../app/access/sign-in.ts";
import type { Backend } from "../app/app.ts";
import { accountRoutes } from "./api/account.ts";
import { describedRoutes, notFound, problem, type SignedIn } from "./api/context.ts";
import { inboxRoutes } from "./api/inbox.ts";
import { searchRoutes } from "./api/search.ts";

/** The longest reply, with every letter escaped, takes under a third of this. */
const LARGEST_BODY_BYTES = 64 * 1024;
/** For one person, over all their tokens. */
const RATE = { requests: 6000, seconds: 60 };

/** No cookie counts, so another site's page can't make a request in a person's name. */
function authenticate(app: Backend): MiddlewareHandler<SignedIn> {
  return async (context, next) => {
    const [, token] = /^Bearer +(\S{1,200})$/i.exec(context.req.header("authorization") ?? "") ?? [];
    const actor = token === undefined ? undefined : await holderOfToken(app, token);
    if (!actor) {
      const how = "Send a token from `otklik api-token create` as `Authorization: Bearer TOKEN`.";
      throw problem(401, "unauthorized", how, { "www-authenticate": "Bearer" });
    }
    const { count, msLeft } = await app.counters.add(`api:${actor.personId}`, RATE.seconds);
    if (count > RATE.requests) {
      const wait = { "retry-after": `${Math.ceil(msLeft / 1000)}` };
      throw problem(429, "too_many", `A person may make ${RATE.requests} requests a minute.`, wait);
    }
    context.set("actor", actor);
    await next();
  };
}

const limitBody = bodyLimit({
  maxSize: LARGEST_BODY_BYTES,
  // The rest of the body stays unread, so a proxy must not send the next request down the same connection.
  onError() {
    throw problem(413, "too_large", `A body may have ${LARGEST_BODY_BYTES} bytes.`, { connection: "close" });
  },
});

/** Hono's own refusals, such as that of broken JSON, are plain text. */
function asProblem(error: Error): HTTPException | undefined {
  if (error instanceof Forbidden) return notFound();
  if (!(error instanceof HTTPException)) return undefined;
  return error.res ? error : problem(error.status, "bad_request", error.message);
}

/** The HTTP API, under `path`. Its document is made from the schemas that check its requests. */
export function createApi(app: Backend, path: string, version: string) {
  const api = describedRoutes().basePath(path);
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  const document = once(() =>
    api.getOpenAPIDocument({ openapi: "3.0.3", info: { title: "Otklik", version }, security: [{ token: [] }] }),
  );

  const contentSecurityPolicy = { defaultSrc: ["'none'"], frameAncestors: ["'none'"] };
  api.use(secureHeaders({ contentSecurityPolicy, strictTransportSecurity: false }), async (context, next) => {
    await next();
    context.header("cache-control", "no-store");
  });
  api.get("/openapi.json", (context) => context.json(document()));
  api.use(authenticate(app), limitBody);
  for (const routes of [inboxRoutes, searchRoutes, accountRoutes]) api.route("/", routes(app));

  api.notFound(() => notFound().getResponse());
  // Hono would print the whole error, which can quote a query's parameters.
  return api.onError((err) => {
    const known = asProblem(err);
    if (!known) app.log.warn({ err }, "an API request failed");
    return (known ?? problem(500, "failed", "The request failed. The log says why.")).getResponse();
  });
}
