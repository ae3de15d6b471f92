import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";
import { modeRoutes } from "./modes.ts";
import { pauseRoutes } from "./pause.ts";
import { settingsRoutes } from "./settings.ts";
import { setupRoutes } from "./setups.ts";
import { statusRoutes } from "./status.ts";
import { templateRoutes } from "./templates.ts";
import { voiceRoutes } from "./voice.ts";
import { wordingRoutes } from "./wordings.ts";

const PARTS = [
  setupRoutes,
  statusRoutes,
  settingsRoutes,
  pauseRoutes,
  modeRoutes,
  voiceRoutes,
  wordingRoutes,
  templateRoutes,
];

export function shopsRoutes(app: Backend) {
  const routes = describedRoutes();
  for (const part of PARTS) routes.route("/", part(app));
  return routes;
}
