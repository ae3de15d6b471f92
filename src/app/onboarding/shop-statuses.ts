import { and, asc, eq, inArray, isNull, min } from "drizzle-orm";
import { type CaseFeed, caseFeeds } from "../../db/schema/cases.ts";
import { historyLoads } from "../../db/schema/history.ts";
import { members } from "../../db/schema/people.ts";
import { alerts, feeds, shops } from "../../db/schema/shops.ts";
import type { CaseKind } from "../../domain/cases/case.ts";
import { query } from "../access/use-case.ts";
import { historyStateOf } from "../replies/history/status.ts";

export const READINGS = ["reading", "starting", "no_access", "failing", "off"] as const;

/** Whether a shop's chats, or its claims, are being read. */
function readingOf(feed: CaseFeed | undefined, lacksAccess: boolean): (typeof READINGS)[number] {
  if (!feed) return "off";
  if (lacksAccess) return "no_access";
  if (feed.failingSince) return "failing";
  return feed.polledAt ? "reading" : "starting";
}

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
  const [polls, open, people, ofCases] = await Promise.all([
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
    options.pollsCases ? db.select().from(caseFeeds).where(inArray(caseFeeds.shopId, ids)) : [],
  ]);
  const reading = (id: number, kind: CaseKind) =>
    readingOf(
      ofCases.find((feed) => feed.shopId === id && feed.kind === kind),
      open.some(({ shopId, topic }) => shopId === id && topic === `${kind}_access`),
    );
  return rows.map(({ shop, load }) => ({
    shop,
    polledAt: polls.find(({ shopId }) => shopId === shop.id)?.polledAt ?? null,
    alerts: open.filter(({ shopId }) => shopId === shop.id).map(({ topic }) => topic),
    reading: { chats: reading(shop.id, "chat"), claims: reading(shop.id, "claim") },
    history: historyStateOf(shop, load),
    pausedBy: people.find(({ id }) => id === shop.pausedBy)?.name ?? null,
  }));
});

export type ShopStatus = Awaited<ReturnType<typeof shopStatuses>>[number];
