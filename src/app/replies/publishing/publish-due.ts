import { and, eq, sql } from "drizzle-orm";
import { inSeconds } from "../../../db/database.ts";
import { prepared } from "../../../db/prepared.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { hasBacklog, isDueToPublish } from "../../../db/queries/due-work.ts";
import { type Feed, feeds, type Shop, shops } from "../../../db/schema/shops.ts";
import { backoff } from "../../../domain/time.ts";
import { MarketplaceError } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { connect, isRetired } from "../../shops/connect.ts";
import { readBack, recoverAttempts } from "./read-back.ts";
import { SEND_BATCH, sendApproved } from "./send-approved.ts";

const LONGEST_BACKOFF_SECONDS = 10 * 60;

/** Long enough for a backlog's drafts to gather, so that a round's two reads serve many sends. */
const GATHER_SECONDS = 3;

const openFeeds = prepared((db) =>
  db
    .select({ shop: shops, feed: feeds, backlog: hasBacklog(db, shops.id) })
    .from(feeds)
    .innerJoin(shops, eq(shops.id, feeds.shopId))
    .where(and(eq(feeds.shopId, sql.placeholder("shopId")), isDueToPublish(db))),
);

/** One round of a shop's publishing. Work goes by shop, because one read of the marketplace serves many replies. */
export async function publishDue(app: App, shopId: number): Promise<void> {
  for (const { shop, feed, backlog } of await openFeeds(app.db, { shopId }))
    await publishFeed(app, shop, feed, backlog);
}

/** Reviews and questions back off apart, so that a lapsed plan for one does not stop the other. */
async function publishFeed(app: App, shop: Shop, feed: Feed, backlog: boolean): Promise<void> {
  const thisFeed = eq(feeds.id, feed.id);
  try {
    await recoverAttempts(app, feed);
    const marketplace = connect(app, shop);
    const read = await readBack(app, marketplace, feed);
    const sent = shop.pausedBy === null ? await sendApproved(app, marketplace, shop, feed) : 0;
    if (feed.publishFailures > 0) {
      await resolveAlerts(app.db, shop.id, ["retired"], `${feed.kind}:reading`);
      await app.db.update(feeds).set({ publishFailures: 0 }).where(thisFeed);
    }
    if (backlog && sent < SEND_BATCH)
      await app.db
        .update(feeds)
        .set({ publishAfter: inSeconds(GATHER_SECONDS) })
        .where(thisFeed);
    else if (read || sent > 0) app.wake("publish", shop.id);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.warn({ shopId: shop.id, kind: feed.kind, err: error }, "publishing is put off");
    if (isRetired(error)) await raiseAlert(app.db, shop.id, "retired", `${feed.kind}:reading`);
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
