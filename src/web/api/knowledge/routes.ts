import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";
import { changeRoutes } from "./changes.ts";
import { learningRoutes } from "./learning.ts";
import { proposalRoutes } from "./proposals.ts";
import { readingRoutes } from "./reading.ts";

export function knowledgeRoutes(app: Backend) {
  const routes = describedRoutes();
  for (const part of [readingRoutes, changeRoutes, learningRoutes, proposalRoutes]) routes.route("/", part(app));
  return routes;
}
