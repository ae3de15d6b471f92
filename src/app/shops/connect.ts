import type { Shop } from "../../db/schema/shops.ts";
import type { MarketplaceName, MessageKind } from "../../domain/marketplace.ts";
import type { AlertTopic } from "../../domain/shops.ts";
import { type Marketplace, MarketplaceError } from "../../marketplaces/marketplace.ts";
import { ADAPTERS } from "../../marketplaces/registry.ts";
import type { App } from "../app.ts";

export function connectionTo(app: App, marketplace: MarketplaceName, token: string, shopId?: number) {
  return {
    token,
    origin: app.options.origins[marketplace],
    counters: app.counters,
    stopping: app.stopping,
    onMalformed: (kind: MessageKind) => app.log.warn({ shopId, kind }, "skipped an item that could not be read"),
  };
}

export function connect(app: App, { id, marketplace, accountId, sealedToken }: Shop): Marketplace {
  if (!sealedToken || !accountId) throw new MarketplaceError("token", "The shop has no token");
  const connection = connectionTo(app, marketplace, app.vault.open(sealedToken), id);
  return ADAPTERS[marketplace].connect({ ...connection, accountId });
}

/** The alert for trouble that will not pass by itself. */
export function alertFor({ problem }: MarketplaceError, kind: MessageKind): AlertTopic | undefined {
  if (problem === "plan") return `${kind}_plan`;
  return problem === "token" || problem === "retired" ? problem : undefined;
}
