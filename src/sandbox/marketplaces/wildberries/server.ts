import { Hono } from "hono";
import { type ExchangeListener, reportExchanges } from "../../exchange.ts";
import { listen } from "../../listen.ts";
import { photoRoutes } from "../photos.ts";
import type { SandboxShop } from "../shop.ts";
import { type Account, type Authorized, openAccount, type ShopOptions } from "./account.ts";
import { cardRoutes } from "./cards.ts";
import { chatRoutes } from "./chats.ts";
import { claimPhotoRoutes, claimRoutes } from "./claims.ts";
import { authenticate, guard } from "./gateway.ts";
import { moscowTime } from "./listing.ts";
import { questionRoutes, questionsOf } from "./questions.ts";
import { problem, success } from "./responses.ts";
import { reviewRoutes, reviewsOf } from "./reviews.ts";
import { salesRoutes } from "./sales.ts";

interface SandboxWildberries {
  /** One origin in place of all the Wildberries hosts. */
  url: string;
  openShop(options?: ShopOptions): SandboxShop;
  close(): Promise<void>;
}

function api(accounts: Account[]): Hono<Authorized> {
  return (
    new Hono<Authorized>()
      .use(authenticate(accounts))
      .route("/", reviewRoutes())
      .route("/", questionRoutes())
      .route("/", cardRoutes())
      .route("/", salesRoutes())
      .route("/", chatRoutes())
      .route("/", claimRoutes())
      .get("/api/v1/new-feedbacks-questions", guard("read", "feedbacks", "feedbacks"), (c) =>
        success(c, {
          hasNewFeedbacks: reviewsOf(c.var.account.shop).some((review) => !review.viewed),
          hasNewQuestions: questionsOf(c.var.account.shop).some((question) => !question.viewed),
        }),
      )
      .get("/api/v1/seller-info", guard("read", "sellerInfo"), (c) => {
        const { shop, sellerId } = c.var.account;
        return c.json({ name: shop.name, sid: sellerId, tin: "000000000000", tradeMark: shop.name });
      })
      // The real /ping checks the category of its host, which a single origin can't tell.
      .get("/ping", guard("read", "ping"), (c) => c.json({ TS: moscowTime(new Date()), Status: "OK" }))
  );
}

export async function startWildberries(
  options: { port?: number; onExchange?: ExchangeListener } = {},
): Promise<SandboxWildberries> {
  const accounts: Account[] = [];
  const app = new Hono()
    .route("/", claimPhotoRoutes(accounts))
    .route("/", photoRoutes())
    .use(reportExchanges(options.onExchange))
    .route("/", api(accounts))
    .notFound((c) => problem(c, 404, "there is no such path"));
  return {
    ...(await listen(app, options.port)),
    openShop(shopOptions) {
      const account = openAccount(shopOptions);
      accounts.push(account);
      return account.shop;
    },
  };
}
