import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";
import { complaintRoutes } from "./complaints.ts";
import { gapRoutes } from "./gaps.ts";
import { statsRoutes } from "./stats.ts";

export function reportsRoutes(app: Backend) {
  const routes = describedRoutes();
  for (const part of [statsRoutes, complaintRoutes, gapRoutes]) routes.route("/", part(app));
  return routes;
}
