import { and, asc, eq, inArray, isNull, min } from "drizzle-orm";
import { historyLoads } from "../../db/schema/history.ts";
import { members } from "../../db/schema/people.ts";
import { alerts, feeds, shops } from "../../db/schema/shops.ts";
import { query } from "../access/use-case.ts";
import { historyStateOf } from "../replies/history/status.ts";
import { caseReadingsOf } from "../shops/case-readings.ts";

/** How each of the actor's shops is doing. It reads no reply, so a shop's size does not slow it. */
export const shopStatuses = query("see", async ({ db, options }, by) => {
  const rows = await db
    .select({ shop: shops, load: historyLoads })
    .from(shops)
    .leftJoin(historyLoads, eq(historyLoads.shopId, shops.id))
    .where(by.shops("see"))
    .orderBy(asc(shops.id));
  const ids = rows.map(({ shop }) => shop.id);
  const pausers = rows.flatMap(({ shop }) => shop.pausedBy ?? []);
  const [polls, open, people, readingsOf] = await Promise.all([
    db
      .select({ shopId: feeds.shopId, polledAt: min(feeds.polledAt) })
      .from(feeds)
      .where(inArray(feeds.shopId, ids))
      .groupBy(feeds.shopId),
    db
      .select({ shopId: alerts.shopId, topic: alerts.topic })
      .from(alerts)
      .where(and(inArray(alerts.shopId, ids), isNull(alerts.resolvedAt)))
      .orderBy(asc(alerts.id)),
    db
      .select({ id: members.id, name: members.name })
      .from(members)
      .where(and(inArray(members.id, pausers), eq(members.workspaceId, by.workspaceId))),
    caseReadingsOf(db, ids, options.pollsCases),
  ]);
  const alertsOf = (id: number) => open.filter(({ shopId }) => shopId === id).map(({ topic }) => topic);
  return rows.map(({ shop, load }) => ({
    shop,
    polledAt: polls.find(({ shopId }) => shopId === shop.id)?.polledAt ?? null,
    alerts: alertsOf(shop.id),
    reading: readingsOf(shop.id, alertsOf(shop.id)),
    history: historyStateOf(shop, load),
    pausedBy: people.find(({ id }) => id === shop.pausedBy)?.name ?? null,
  }));
});

export type ShopStatus = Awaited<ReturnType<typeof shopStatuses>>[number];
