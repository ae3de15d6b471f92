import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";

export function noticesRoutes(_app: Backend) {
  return describedRoutes();
}
