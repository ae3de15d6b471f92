import { and, eq, lte } from "drizzle-orm";
import { inSeconds, NOW } from "../../db/database.ts";
import { shops } from "../../db/schema/shops.ts";
import { MarketplaceError } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { connect } from "../shops/connect.ts";
import { backoff } from "../timing.ts";
import { readBack, recoverAttempts } from "./read-back.ts";
import { sendApproved } from "./send-approved.ts";

const LONGEST_BACKOFF_SECONDS = 10 * 60;

/** One round of a shop's publishing. Work goes by shop, because one read of the marketplace serves many replies. */
export async function publishDue(app: App, shopId: number): Promise<void> {
  const { db } = app;
  const thisShop = eq(shops.id, shopId);
  const [shop] = await db
    .select()
    .from(shops)
    .where(and(thisShop, lte(shops.publishAfter, NOW)));
  if (!shop) return;

  try {
    await recoverAttempts(app, shop);
    const marketplace = connect(app, shop);
    const read = await readBack(app, marketplace, shop);
    const sent = await sendApproved(app, marketplace, shop);
    if (shop.publishFailures > 0) await db.update(shops).set({ publishFailures: 0 }).where(thisShop);
    if (read || sent) app.wake("publish", shopId);
  } catch (error) {
    if (app.stopping.aborted) return;
    app.log.warn({ shopId, err: error }, "publishing is put off");
    const told = error instanceof MarketplaceError ? error.waitSeconds : 0;
    await db
      .update(shops)
      .set({
        publishAfter: inSeconds(told || backoff(shop.publishFailures, LONGEST_BACKOFF_SECONDS)),
        publishFailures: told ? undefined : shop.publishFailures + 1,
      })
      .where(thisShop);
  }
}
