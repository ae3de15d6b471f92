import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";
import { pauseRoutes } from "./pause.ts";
import { settingsRoutes } from "./settings.ts";
import { setupRoutes } from "./setups.ts";
import { statusRoutes } from "./status.ts";

const PARTS = [setupRoutes, statusRoutes, settingsRoutes, pauseRoutes];

export function shopsRoutes(app: Backend) {
  const routes = describedRoutes();
  for (const part of PARTS) routes.route("/", part(app));
  return routes;
}
