import { Hono } from "hono";
import { type ExchangeListener, reportExchanges } from "../../exchange.ts";
import { listen } from "../../listen.ts";
import { photoRoutes } from "../photos.ts";
import { type Account, type Authorized, openAccount, type ShopOptions, type YandexMarketShop } from "./account.ts";
import { cardRoutes } from "./cards.ts";
import { attachmentRoutes, chatRoutes } from "./chats.ts";
import { claimRoutes } from "./claims.ts";
import { authenticate, guard } from "./gateway.ts";
import { orderRoutes } from "./orders.ts";
import { questionRoutes } from "./questions.ts";
import { hourly } from "./quotas.ts";
import { failure, json, success } from "./responses.ts";
import { returnRoutes } from "./returns.ts";
import { reviewRoutes } from "./reviews.ts";

interface SandboxYandexMarket {
  url: string;
  openShop(options?: ShopOptions): YandexMarketShop;
  close(): Promise<void>;
}

function api(accounts: Account[]): Hono<Authorized> {
  return new Hono<Authorized>()
    .use(authenticate(accounts))
    .route("/", reviewRoutes())
    .route("/", questionRoutes())
    .route("/", cardRoutes())
    .route("/", orderRoutes())
    .route("/", returnRoutes())
    .route("/", chatRoutes())
    .route("/", claimRoutes())
    .post("/v2/auth/token", guard("read", "account", hourly(100)), (c) =>
      success({ apiKey: { name: "Otklik", authScopes: c.var.account.settings.scopes } }),
    )
    .get("/v2/campaigns", guard("read", "account", hourly(1000)), (c) => {
      const { shop, settings } = c.var.account;
      const business = { id: Number(shop.businessId), name: shop.name };
      const campaigns = Object.entries(shop.campaigns).map(([warehouse, id]) => ({
        id,
        business,
        placementType: warehouse === "seller" ? settings.sellerModel : "FBY",
        apiAvailability: shop.closedCampaigns.has(id) ? "MANUALLY_DISABLED" : settings.apiAvailability,
      }));
      return json({ campaigns, paging: {} });
    });
}

export async function startYandexMarket(
  options: { port?: number; onExchange?: ExchangeListener } = {},
): Promise<SandboxYandexMarket> {
  const accounts: Account[] = [];
  const app = new Hono()
    .route("/", attachmentRoutes(accounts))
    .route("/", photoRoutes())
    .use(reportExchanges(options.onExchange))
    .route("/", api(accounts))
    .notFound(() => failure(404, "there is no such path"));
  return {
    ...(await listen(app, options.port)),
    openShop(shopOptions) {
      const account = openAccount(shopOptions);
      accounts.push(account);
      return account.shop;
    },
  };
}
