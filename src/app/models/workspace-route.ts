import type { Purpose } from "../../domain/models/budget.ts";
import type { Ledger, Route } from "../../models/gateway.ts";
import type { App } from "../app.ts";
import { storedLedger } from "./ledger.ts";
import { loadChains } from "./routes.ts";

/** The way to the models for a workspace's work that is no stored reply. Past the cap it answers `over_budget`. */
export async function workspaceRoute(
  app: App,
  { workspaceId, shopId, purpose = "replies" }: { workspaceId: number; shopId?: number; purpose?: Purpose },
  extend = (ledger: Ledger) => ledger,
): Promise<Route> {
  return app.gateway.router(await loadChains(app), extend(storedLedger(app.db, { workspaceId, shopId, purpose })));
}
