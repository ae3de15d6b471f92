import { and, eq } from "drizzle-orm";
import { syncSales } from "../../src/app/analytics/sales/sync.ts";
import { NOW } from "../../src/db/database.ts";
import { salesFeeds } from "../../src/db/schema/sales-feeds.ts";

/** Takes a feed's next step now, and returns its row. For a rig whose own sync is off. */
export async function stepFeed(app, shop, name) {
  const which = and(eq(salesFeeds.shopId, shop.id), eq(salesFeeds.name, name));
  const [{ id }] = await app.db.update(salesFeeds).set({ dueAt: NOW }).where(which).returning();
  await syncSales(app, id);
  return (await app.db.select().from(salesFeeds).where(which))[0];
}

/** Reads these feeds, or all of the shop's, until each has caught up or failed. */
export async function syncShop(app, shop, names?) {
  for (const { name, caughtUpAt } of await app.db.select().from(salesFeeds).where(eq(salesFeeds.shopId, shop.id))) {
    if (names && !names.includes(name)) continue;
    for (let steps = 0; ; steps++) {
      const row = await stepFeed(app, shop, name);
      if (row.trouble || (row.caughtUpAt && +row.caughtUpAt !== +caughtUpAt)) break;
      if (steps === 500) throw new Error(`The ${name} feed never catches up`);
    }
  }
}
