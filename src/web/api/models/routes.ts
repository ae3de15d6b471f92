import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";
import { catalogueRoutes } from "./catalogue.ts";
import { evaluationRoutes } from "./evaluations.ts";
import { findingRoutes } from "./findings.ts";
import { quoteRoutes } from "./quotes.ts";
import { taskRoutes } from "./tasks.ts";

export function modelsRoutes(app: Backend) {
  const routes = describedRoutes();
  for (const part of [taskRoutes, catalogueRoutes, quoteRoutes, evaluationRoutes, findingRoutes]) {
    routes.route("/", part(app));
  }
  return routes;
}
