import { and, eq, lte } from "drizzle-orm";
import { inSeconds, NOW } from "../../db/database.ts";
import { type Feed, feeds, type Shop, shops } from "../../db/schema/shops.ts";
import { MarketplaceError } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { connect } from "../shops/connect.ts";
import { backoff } from "../timing.ts";
import { readBack, recoverAttempts } from "./read-back.ts";
import { sendApproved } from "./send-approved.ts";

const LONGEST_BACKOFF_SECONDS = 10 * 60;

/** One round of a shop's publishing. Work goes by shop, because one read of the marketplace serves many replies. */
export async function publishDue(app: App, shopId: number): Promise<void> {
  const due = await app.db
    .select({ shop: shops, feed: feeds })
    .from(feeds)
    .innerJoin(shops, eq(shops.id, feeds.shopId))
    .where(and(eq(feeds.shopId, shopId), lte(feeds.publishAfter, NOW)));
  for (const { shop, feed } of due) await publishFeed(app, shop, feed);
}

/** Reviews and questions back off apart, so that a lapsed plan for one does not stop the other. */
async function publishFeed(app: App, shop: Shop, feed: Feed): Promise<void> {
  const thisFeed = eq(feeds.id, feed.id);
  try {
    await recoverAttempts(app, feed);
    const marketplace = connect(app, shop);
    const read = await readBack(app, marketplace, feed);
    const sent = shop.pausedBy === null && (await sendApproved(app, marketplace, shop, feed));
    if (feed.publishFailures > 0) await app.db.update(feeds).set({ publishFailures: 0 }).where(thisFeed);
    if (read || sent) app.wake("publish", shop.id);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.warn({ shopId: shop.id, kind: feed.kind, err: error }, "publishing is put off");
    const told = error instanceof MarketplaceError ? error.waitSeconds : 0;
    await app.db
      .update(feeds)
      .set({
        publishAfter: inSeconds(told || backoff(feed.publishFailures, LONGEST_BACKOFF_SECONDS)),
        publishFailures: told ? undefined : feed.publishFailures + 1,
      })
      .where(thisFeed);
  }
}
