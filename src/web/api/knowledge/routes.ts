import type { Backend } from "../../../app/app.ts";
import { describedRoutes } from "../context.ts";

export function knowledgeRoutes(_app: Backend) {
  return describedRoutes();
}
