import type { MarketplaceName } from "../../domain/marketplace.ts";
import type { ExchangeListener } from "../exchange.ts";
import { startOzon } from "./ozon/server.ts";
import { startWildberries } from "./wildberries/server.ts";
import { startYandexMarket } from "./yandex-market/server.ts";

/** All three stand-ins, with the settings that point Otklik at them. */
export async function startMarketplaces(listeners: Partial<Record<MarketplaceName, ExchangeListener>> = {}) {
  const servers = {
    wildberries: await startWildberries({ onExchange: listeners.wildberries }),
    ozon: await startOzon({ onExchange: listeners.ozon }),
    yandex_market: await startYandexMarket({ onExchange: listeners.yandex_market }),
  } satisfies Record<MarketplaceName, unknown>;
  return {
    ...servers,
    settings: {
      WILDBERRIES_API_URL: servers.wildberries.url,
      OZON_API_URL: servers.ozon.url,
      YANDEX_MARKET_API_URL: servers.yandex_market.url,
    } satisfies Record<`${Uppercase<MarketplaceName>}_API_URL`, string>,
    close: async () => void (await Promise.all(Object.values(servers).map((server) => server.close()))),
  };
}
