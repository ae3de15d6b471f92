import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";
import { historyRoutes } from "./history.ts";
import { salesRoutes } from "./sales.ts";
import { stepRoutes } from "./steps.ts";
import { uploadRoutes } from "./upload.ts";

export function filesRoutes(app: Backend) {
  const routes = describedRoutes();
  for (const part of [uploadRoutes, stepRoutes, salesRoutes, historyRoutes]) routes.route("/", part(app));
  return routes;
}
