import { MARKETPLACE_TITLES, type MarketplaceName } from "../domain/marketplace.ts";
import { UserError } from "../domain/user-error.ts";
import type { Access, Connection, Marketplace } from "./marketplace.ts";
import { Wildberries } from "./wildberries/adapter.ts";
import { wildberriesAccess } from "./wildberries/token.ts";

interface Adapter {
  connect(connection: Connection): Marketplace;
  /** Throws a `UserError` for a token that is of no use. */
  access(credentials: Omit<Connection, "accountId"> & { clientId?: string }): Promise<Access>;
}

const ADAPTERS: Partial<Record<MarketplaceName, Adapter>> = {
  wildberries: {
    connect: (connection) => new Wildberries(connection),
    access: async ({ token }) => wildberriesAccess(token),
  },
};

export function adapterFor(marketplace: MarketplaceName): Adapter {
  const adapter = ADAPTERS[marketplace];
  if (adapter) return adapter;
  throw new UserError(`${MARKETPLACE_TITLES[marketplace]} shops can only be fed by files: add one with --no-token.`);
}
