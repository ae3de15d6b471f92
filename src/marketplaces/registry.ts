import type { MarketplaceName } from "../domain/marketplace.ts";
import type { Access } from "../domain/tokens.ts";
import type { MarketplaceWithCases } from "./cases.ts";
import { digestOf } from "./http.ts";
import type { Connection, Credentials } from "./marketplace.ts";
import { ozonAccess } from "./ozon/access.ts";
import { Ozon } from "./ozon/adapter.ts";
import { Wildberries } from "./wildberries/adapter.ts";
import { wildberriesAccess } from "./wildberries/token.ts";
import { yandexMarketAccess } from "./yandex-market/access.ts";
import { YandexMarket } from "./yandex-market/adapter.ts";

interface Adapter {
  connect(connection: Connection): MarketplaceWithCases;
  /** Throws `TokenRefused` for a token that is of no use. */
  access(credentials: Credentials): Promise<Access>;
  /** Verifies a token with the marketplace, where `access` only decodes it offline. Throws as `access` does. */
  confirm?(credentials: Credentials): Promise<void>;
}

export const ADAPTERS: Record<MarketplaceName, Adapter> = {
  wildberries: {
    connect: (connection) => new Wildberries(connection),
    access: async ({ token }) => wildberriesAccess(token),
    // The token's account id is not yet verified, so the ping must not count against that account's rate limit.
    confirm: (credentials) => new Wildberries({ ...credentials, accountId: digestOf(credentials.token) }).ping(),
  },
  ozon: { connect: (connection) => new Ozon(connection), access: ozonAccess },
  yandex_market: { connect: (connection) => new YandexMarket(connection), access: yandexMarketAccess },
};
