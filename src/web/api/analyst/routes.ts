import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";
import { needs } from "../roles.ts";
import { answerDetailRoutes } from "./answer-details.ts";
import { askRoutes } from "./asks.ts";
import { definitionRoutes } from "./definitions.ts";
import { metricRoutes } from "./metrics.ts";

export function analystRoutes(app: Backend) {
  const routes = describedRoutes();
  routes.use("/analyst/*", needs(app, "analyse"));
  for (const part of [askRoutes, answerDetailRoutes, metricRoutes, definitionRoutes]) routes.route("/", part(app));
  return routes;
}
