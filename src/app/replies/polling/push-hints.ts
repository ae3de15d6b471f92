import { and, eq, inArray, sql } from "drizzle-orm";
import { NOW } from "../../../db/database.ts";
import { feeds, shops } from "../../../db/schema/shops.ts";
import type { MarketplaceName, MessageKind } from "../../../domain/marketplace.ts";
import type { App } from "../../app.ts";

/** Anybody can send a hint, so a stream of them must not spend the shop's quota. */
const LEAST_SECONDS_BETWEEN_POLLS = 30;

/** Brings a feed's next poll forward, unless it is waiting out a failure. The content still comes from the API. */
export async function hintAtNews({ db }: App, marketplace: MarketplaceName, accountId: string, kind: MessageKind) {
  const shop = db
    .select({ id: shops.id })
    .from(shops)
    .where(and(eq(shops.marketplace, marketplace), eq(shops.accountId, accountId)));
  const soonest = sql`greatest(${NOW}, ${feeds.hintedAt} + make_interval(secs => ${LEAST_SECONDS_BETWEEN_POLLS}))`;
  await db
    .update(feeds)
    .set({ dueAt: soonest, hintedAt: soonest })
    .where(
      and(
        inArray(feeds.shopId, shop),
        eq(feeds.kind, kind),
        eq(feeds.failing, false),
        sql`${feeds.dueAt} > ${soonest}`,
      ),
    );
}
