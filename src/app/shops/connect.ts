import { memoize } from "es-toolkit";
import type { Shop } from "../../db/schema/shops.ts";
import type { MarketplaceName, MessageKind } from "../../domain/marketplace.ts";
import type { AlertDetail, AlertTopic } from "../../domain/shops.ts";
import type { MarketplaceWithCases } from "../../marketplaces/cases.ts";
import { MarketplaceClock } from "../../marketplaces/clock.ts";
import { BadAnswer, MarketplaceError } from "../../marketplaces/marketplace.ts";
import { ADAPTERS } from "../../marketplaces/registry.ts";
import type { App } from "../app.ts";

/** Kept by the process, since an adapter lasts for one job. */
export const clockOf = memoize((_: MarketplaceName) => new MarketplaceClock());

export function connectionTo(app: App, marketplace: MarketplaceName, token: string) {
  return {
    token,
    origin: app.options.origins[marketplace],
    counters: app.counters,
    stopping: app.stopping,
    clock: clockOf(marketplace),
  };
}

export function connect(
  app: App,
  { marketplace, accountId, sealedToken }: Shop,
  { background = false } = {},
): MarketplaceWithCases {
  if (!sealedToken || !accountId) throw new MarketplaceError("token", "The shop has no token");
  const connection = connectionTo(app, marketplace, app.vault.open(sealedToken));
  return ADAPTERS[marketplace].connect({ ...connection, accountId, background });
}

/** The alert for trouble that will not pass by itself. */
export function alertFor({ problem }: MarketplaceError, kind: MessageKind): AlertTopic | undefined {
  if (problem === "plan") return `${kind}_plan`;
  return problem === "token" || problem === "retired" ? problem : undefined;
}

export const isRetired = (error: unknown) => error instanceof MarketplaceError && error.problem === "retired";

/** Where a response departs from its known shape, if that is what the error is about. */
export function changedShape(error: unknown): AlertDetail | undefined {
  return error instanceof BadAnswer && error.field ? { fields: [error.field] } : undefined;
}
