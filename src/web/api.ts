import { once } from "es-toolkit";
import type { MiddlewareHandler } from "hono";
import { holderOfToken } from "../app/access/sign-in.ts";
import type { WebAuth } from "../app/access/web-auth.ts";
import type { Backend } from "../app/app.ts";
import { accountRoutes } from "./api/account.ts";
import { analystRoutes } from "./api/analyst/routes.ts";
import { attachmentRoutes } from "./api/attachments.ts";
import { budgetRoutes } from "./api/budget/routes.ts";
import { describedRoutes, limitRate, problem, type SignedIn } from "./api/context.ts";
import { filesRoutes } from "./api/files/routes.ts";
import { inboxRoutes } from "./api/inbox.ts";
import { inboxDetailRoutes } from "./api/inbox-details.ts";
import { knowledgeRoutes } from "./api/knowledge/routes.ts";
import { modelsRoutes } from "./api/models/routes.ts";
import { noticesRoutes } from "./api/notices/routes.ts";
import { peopleRoutes } from "./api/people/routes.ts";
import { productsRoutes } from "./api/products/routes.ts";
import { reportsRoutes } from "./api/reports/routes.ts";
import { searchRoutes } from "./api/search.ts";
import { shopsRoutes } from "./api/shops/routes.ts";
import { tokenRoutes } from "./api/tokens.ts";

const AREAS = [
  inboxRoutes,
  inboxDetailRoutes,
  attachmentRoutes,
  searchRoutes,
  productsRoutes,
  knowledgeRoutes,
  reportsRoutes,
  analystRoutes,
  filesRoutes,
  shopsRoutes,
  peopleRoutes,
  budgetRoutes,
  modelsRoutes,
  noticesRoutes,
  accountRoutes,
  tokenRoutes,
];

/** For one person, over all their tokens and browsers. */
const RATE = { most: 6000, seconds: 60 };

/** A request with a wrong token is refused even if it has a session's cookie. */
function authenticate(app: Backend, auth: WebAuth): MiddlewareHandler<SignedIn> {
  return async (context, next) => {
    const header = context.req.header("authorization");
    const [, token = ""] = /^Bearer +(\S{1,200})$/i.exec(header ?? "") ?? [];
    const actor = await (header === undefined ? auth.actorOf(context.req.raw.headers) : holderOfToken(app, token));
    if (!actor) {
      const how = "Sign in, or send a token from `otklik api-token create` as `Authorization: Bearer TOKEN`.";
      throw problem(401, "unauthorized", how, { "www-authenticate": "Bearer" });
    }
    await limitRate(app, `api:${actor.personId}`, RATE);
    context.set("actor", actor);
    await next();
  };
}

/** The HTTP API, under `path`. Its document is made from the schemas that check its requests. */
export function apiRoutes(app: Backend, auth: WebAuth, path: string, version: string) {
  const api = describedRoutes().basePath(path);
  api.openAPIRegistry.registerComponent("securitySchemes", "token", { type: "http", scheme: "bearer" });
  const document = once(() =>
    api.getOpenAPIDocument({ openapi: "3.0.3", info: { title: "Otklik", version }, security: [{ token: [] }] }),
  );
  api.get("/openapi.json", (context) => context.json(document()));
  api.use(authenticate(app, auth));
  for (const routes of AREAS) api.route("/", routes(app));
  return api;
}
