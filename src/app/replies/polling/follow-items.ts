import { and, eq, gte, inArray, isNull, lt, not, or, type SQL, sql } from "drizzle-orm";
import { inSeconds, NOW } from "../../../db/database.ts";
import { withPerson } from "../../../db/queries/queue.ts";
import { sendsOf } from "../../../db/queries/replies.ts";
import { replies } from "../../../db/schema/replies.ts";
import type { Feed } from "../../../db/schema/shops.ts";
import { HOUR } from "../../../domain/time.ts";
import type { Item, Marketplace } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { reconcile } from "../reconcile.ts";

export const LOOKUPS_PER_POLL = 50;

const inFeed = ({ shopId, kind }: Feed) => and(eq(replies.shopId, shopId), eq(replies.kind, kind));

async function lookAt(app: App, marketplace: Marketplace, which: SQL | undefined): Promise<void> {
  const rows = await app.db.select().from(replies).where(which);
  if (rows.length === 0) return;
  const sends = await sendsOf(app.db, rows);
  for (const [reply, sighting] of await marketplace.look(rows, "answered")) {
    await reconcile(app, reply, sighting, sends.get(reply.id));
  }
  const ids = rows.map(({ id }) => id);
  await app.db.update(replies).set({ lookedUpAt: NOW }).where(inArray(replies.id, ids));
}

/** Reads the comments under new items before a model is paid for one that the seller has already answered. */
export async function screenCommented(app: App, marketplace: Marketplace, feed: Feed, page: readonly Item[]) {
  const ids = page.filter(({ commented }) => commented).map(({ externalId }) => externalId);
  if (ids.length === 0) return;
  const unscreened = and(eq(replies.state, "received"), isNull(replies.lookedUpAt));
  await lookAt(app, marketplace, and(inFeed(feed), inArray(replies.externalId, ids), unscreened));
  // One that was written before the shop was connected, and came answered, is history and no new item.
  const connectedAt = sql`(select date_trunc('second', created_at) from shops where id = ${feed.shopId})`;
  const cameAnswered = and(eq(replies.state, "answered_elsewhere"), eq(replies.revision, 0), not(replies.imported));
  await app.db
    .update(replies)
    .set({ imported: true, createdAt: replies.writtenAt })
    .where(and(inFeed(feed), inArray(replies.externalId, ids), cameAnswered, lt(replies.writtenAt, connectedAt)));
}

/** What a poll found plainly unanswered. With `since`, it did not ask for anything older. */
export interface Listed {
  ids: ReadonlySet<string>;
  since: Date | null;
}

/**
 * Looks up what a person has but the poll did not list as plainly unanswered: at once, and then hourly. It may have
 * been answered elsewhere or deleted, or merely archived, read or commented on by a buyer.
 */
export async function followUnlisted(app: App, marketplace: Marketplace, feed: Feed, listed: Listed) {
  const waiting = await app.db
    .select({ id: replies.id, externalId: replies.externalId })
    .from(replies)
    .where(
      and(
        inFeed(feed),
        withPerson,
        listed.since ? gte(replies.writtenAt, listed.since) : undefined,
        or(isNull(replies.lookedUpAt), lt(replies.lookedUpAt, inSeconds(-HOUR))),
      ),
    )
    .orderBy(sql`${replies.lookedUpAt} nulls first`);
  const ids = waiting
    .flatMap(({ id, externalId }) => (listed.ids.has(externalId) ? [] : id))
    .slice(0, LOOKUPS_PER_POLL);
  if (ids.length > 0) await lookAt(app, marketplace, inArray(replies.id, ids));
}
