import { and, count, desc, eq, inArray, isNull, min, ne, sql } from "drizzle-orm";
import { chunk } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { alerts, type Feed, type Shop, unreadableItems } from "../../../db/schema/shops.ts";
import { alertDetail, UNREADABLE_TOPICS } from "../../../domain/shops.ts";
import type { Item, Marketplace, Sighting } from "../../../marketplaces/marketplace.ts";
import type { Unreadable } from "../../../marketplaces/unreadable.ts";
import type { App } from "../../app.ts";
import { LOOKUPS_PER_POLL } from "./follow-items.ts";
import { releaseWithCards } from "./product-cards.ts";
import { storeItems } from "./store-items.ts";

const ROWS_PER_STATEMENT = 1000;

const { feedId, key, standing } = unreadableItems;

/** False while any shop has a review, a question or a list of them that can't be read. */
export async function feedsAreReadable(db: Db): Promise<boolean> {
  return (await db.$count(alerts, and(inArray(alerts.topic, UNREADABLE_TOPICS), isNull(alerts.resolvedAt)))) === 0;
}

/** How far back a poll must list to meet every unreadable item again. Undefined when there are none. */
export async function unreadableSince(db: Db, feed: Feed): Promise<{ listedFrom: Date | null } | undefined> {
  const { listedFrom } = unreadableItems;
  const [found] = await db
    .select({ all: count(), bounded: count(listedFrom), earliest: min(listedFrom) })
    .from(unreadableItems)
    .where(eq(feedId, feed.id));
  return found?.all ? { listedFrom: found.bounded === found.all ? found.earliest : null } : undefined;
}

export interface Met {
  unreadable: ReadonlyMap<string, Unreadable>;
  readIds: readonly string[];
  listedFrom: Date | null;
  /** The poll listed far enough back to meet all that earlier polls could not read. */
  whole: boolean;
}

/** Records what a poll could not read, forgets what it now could, and raises or ends the alert. */
export async function noteUnreadable(db: Db, feed: Feed, { unreadable, readIds, listedFrom, whole }: Met) {
  const inFeed = eq(feedId, feed.id);
  await db.transaction(async (tx) => {
    for (const ids of chunk(readIds, ROWS_PER_STATEMENT)) {
      await tx.delete(unreadableItems).where(and(inFeed, inArray(key, ids)));
    }
    if (whole) {
      await tx.delete(unreadableItems).where(and(inFeed, eq(unreadableItems.keyIsId, false)));
      await tx.update(unreadableItems).set({ standing: "unlisted" }).where(inFeed);
    }
    for (const rows of chunk([...unreadable.values()], ROWS_PER_STATEMENT)) {
      await tx
        .insert(unreadableItems)
        .values(rows.map(({ key, id, field }) => ({ feedId: feed.id, key, keyIsId: id === key, field, listedFrom })))
        .onConflictDoUpdate({
          target: [feedId, key],
          set: { standing: "listed", field: sql`excluded.field` },
          setWhere: ne(standing, "listed"),
        });
    }

    const byField = await tx
      .select({ field: unreadableItems.field, count: count() })
      .from(unreadableItems)
      .where(and(inFeed, eq(standing, "listed")))
      .groupBy(unreadableItems.field)
      .orderBy(desc(count()));
    const topic = `${feed.kind}_unreadable` as const;
    if (byField.length > 0) await raiseAlert(tx, feed.shopId, topic, feed.kind, alertDetail(byField));
    else await resolveAlerts(tx, feed.shopId, [topic], feed.kind);
  });
}

function stillWaiting(sighting: Sighting, { answerFrom }: Shop): Item[] {
  if (sighting.seen !== "present") return [];
  const { item, replies } = sighting;
  const answered = replies.some(({ status, authorUnknown }) => status !== "rejected" && !authorUnknown);
  const wanted = (item.text || item.pros || item.cons) && (!answerFrom || item.writtenAt >= answerFrom);
  return wanted && !answered ? [item] : [];
}

/** An item can leave the list unanswered before it is read, as Wildberries archives it after 30 days. */
export async function lookUpUnreadable(app: App, marketplace: Marketplace, shop: Shop, feed: Feed): Promise<void> {
  const { db } = app;
  const unlisted = and(eq(feedId, feed.id), eq(standing, "unlisted"));
  const rows = await db.select().from(unreadableItems).where(unlisted).limit(LOOKUPS_PER_POLL);
  if (rows.length === 0) return;
  const refs = rows.map((row) => ({ kind: feed.kind, externalId: row.key, productId: null, writtenAt: row.createdAt }));
  for (const [{ externalId }, sighting] of await marketplace.look(refs, "answered")) {
    await storeItems(app, shop, feed, stillWaiting(sighting, shop));
    const thisItem = and(unlisted, eq(key, externalId));
    if (sighting.seen === "unreadable") await db.update(unreadableItems).set({ standing: "looked_up" }).where(thisItem);
    else await db.delete(unreadableItems).where(thisItem);
  }
  await releaseWithCards(app, marketplace, shop, feed);
}
