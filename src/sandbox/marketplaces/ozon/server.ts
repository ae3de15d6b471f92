import { Hono } from "hono";
import { type ExchangeListener, reportExchanges } from "../../exchange.ts";
import { listen } from "../../listen.ts";
import { photoRoutes } from "../photos.ts";
import { type Account, type Authorized, type OzonShop, openAccount, type ShopOptions } from "./account.ts";
import { accrualRoutes } from "./accruals.ts";
import { cardRoutes } from "./cards.ts";
import { chatRoutes } from "./chats.ts";
import { claimRoutes } from "./claims.ts";
import { authenticate, guard, methodsOf } from "./gateway.ts";
import { postingRoutes } from "./postings.ts";
import { questionRoutes } from "./questions.ts";
import { failure, success } from "./responses.ts";
import { returnRoutes } from "./returns.ts";
import { reviewRoutes } from "./reviews.ts";

interface SandboxOzon {
  url: string;
  openShop(options?: ShopOptions): OzonShop;
  close(): Promise<void>;
}

const FIRST_CLIENT_ID = 730_001;

function api(accounts: Map<string, Account>): Hono<Authorized> {
  return (
    new Hono<Authorized>()
      .use(authenticate(accounts))
      .route("/", reviewRoutes())
      .route("/", questionRoutes())
      .route("/", cardRoutes())
      .route("/", postingRoutes())
      .route("/", returnRoutes())
      .route("/", accrualRoutes())
      .route("/", chatRoutes())
      .route("/", claimRoutes())
      // A role lists its methods whether or not the subscription that they need is paid for.
      .post("/v1/roles", guard(), (c) => {
        const { account } = c.var;
        const roles = account.settings.roles.map((name) => ({ name, methods: methodsOf(account, name) }));
        return success(c, { expires_at: account.keyExpiry().toISOString(), roles });
      })
      .post("/v1/seller/info", guard("seller"), (c) => {
        const { name, subscriptions } = c.var.account.shop;
        return success(c, {
          company: { name, legal_name: `ООО «${name}»`, currency: "RUB" },
          ratings: [],
          // This field cannot express the reviews subscription, so it reflects only the one for questions.
          subscription: {
            is_premium: subscriptions.question,
            type: subscriptions.question ? "PREMIUM_PLUS" : "UNSPECIFIED",
          },
        });
      })
  );
}

export async function startOzon(options: { port?: number; onExchange?: ExchangeListener } = {}): Promise<SandboxOzon> {
  const accounts = new Map<string, Account>();
  const app = new Hono()
    .route("/", photoRoutes())
    .use(reportExchanges(options.onExchange))
    .route("/", api(accounts))
    .notFound(() => failure(404, "there is no such method"));
  return {
    ...(await listen(app, options.port)),
    openShop(shopOptions) {
      const account = openAccount(String(FIRST_CLIENT_ID + accounts.size), shopOptions);
      accounts.set(account.shop.clientId, account);
      return account.shop;
    },
  };
}
