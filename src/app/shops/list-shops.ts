import { and, asc, count, eq, inArray, isNull, min } from "drizzle-orm";
import { replies } from "../../db/schema/replies.ts";
import { alerts, feeds, shops } from "../../db/schema/shops.ts";
import { query } from "../access/use-case.ts";
import { caseReadingsOf } from "./case-readings.ts";

/** The actor's shops, with how many replies stand in each state. Imported items are no replies of ours. */
export const listShops = query("see", async ({ db, options }, by) => {
  const all = await db.select().from(shops).where(by.shops("see")).orderBy(asc(shops.id));
  const ids = all.map((shop) => shop.id);
  const [counts, polls, open, readingsOf] = await Promise.all([
    db
      .select({ shopId: replies.shopId, state: replies.state, count: count() })
      .from(replies)
      .where(and(inArray(replies.shopId, ids), eq(replies.imported, false)))
      .groupBy(replies.shopId, replies.state),
    db
      .select({ shopId: feeds.shopId, polledAt: min(feeds.polledAt) })
      .from(feeds)
      .groupBy(feeds.shopId),
    db.select().from(alerts).where(isNull(alerts.resolvedAt)),
    caseReadingsOf(db, ids, options.pollsCases),
  ]);
  const alertsOf = (id: number) => open.filter(({ shopId }) => shopId === id).map(({ topic }) => topic);
  return all.map(({ id, name, marketplace, mode, tokenExpiresAt, pausedBy }) => ({
    id,
    paused: pausedBy !== null,
    name,
    marketplace,
    mode,
    tokenExpiresAt,
    polledAt: polls.find((poll) => poll.shopId === id)?.polledAt ?? null,
    alerts: alertsOf(id),
    reading: readingsOf(id, alertsOf(id)),
    replies: counts.filter((row) => row.shopId === id).map(({ state, count }) => ({ state, count })),
  }));
});

export type ShopSummary = Awaited<ReturnType<typeof listShops>>[number];
