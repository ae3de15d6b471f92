import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";

export function reportsRoutes(_app: Backend) {
  return describedRoutes();
}
