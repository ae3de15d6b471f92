import type { MarketplaceName } from "../domain/marketplace.ts";
import type { Access, Connection, Credentials, Marketplace } from "./marketplace.ts";
import { ozonAccess } from "./ozon/access.ts";
import { Ozon } from "./ozon/adapter.ts";
import { Wildberries } from "./wildberries/adapter.ts";
import { wildberriesAccess } from "./wildberries/token.ts";
import { yandexMarketAccess } from "./yandex-market/access.ts";
import { YandexMarket } from "./yandex-market/adapter.ts";

interface Adapter {
  connect(connection: Connection): Marketplace;
  /** Throws a `UserError` for a token that is of no use. */
  access(credentials: Credentials): Promise<Access>;
}

export const ADAPTERS: Record<MarketplaceName, Adapter> = {
  wildberries: {
    connect: (connection) => new Wildberries(connection),
    access: async ({ token }) => wildberriesAccess(token),
  },
  ozon: { connect: (connection) => new Ozon(connection), access: ozonAccess },
  yandex_market: { connect: (connection) => new YandexMarket(connection), access: yandexMarketAccess },
};
