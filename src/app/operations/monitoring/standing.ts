import { and, count, eq, gt, isNotNull, isNull, lt, notExists, or, type SQL, sql } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { caseWithPerson } from "../../../db/queries/case-queue.ts";
import { withPerson } from "../../../db/queries/queue.ts";
import { caseFeeds, cases } from "../../../db/schema/cases.ts";
import { replies } from "../../../db/schema/replies.ts";
import { alerts, feeds } from "../../../db/schema/shops.ts";

const UNSERVED_SECONDS = 5 * 60;

const secondsSinceFirst = (moment: SQL) => sql`greatest(extract(epoch from now() - min(${moment})), 0)`.mapWith(Number);

/**
 * False when a poll is long overdue and no feed has been read meanwhile. A poll that fails still sets its next time, so
 * neither a bad token nor a marketplace's outage leaves one overdue.
 */
export async function feedsAreServed(db: Db): Promise<boolean> {
  const aWhileAgo = inSeconds(-UNSERVED_SECONDS);
  const justRead = db.select({ id: feeds.id }).from(feeds).where(gt(feeds.polledAt, aWhileAgo));
  // The first poll of a large backlog stays due for a long time while it stores items, which is not a stall.
  const storing = db
    .select({ id: replies.id })
    .from(replies)
    .where(and(eq(replies.shopId, feeds.shopId), eq(replies.imported, false), gt(replies.createdAt, aWhileAgo)));
  const neglected = await db
    .select({ id: feeds.id })
    .from(feeds)
    .where(and(lt(feeds.dueAt, aWhileAgo), notExists(justRead), notExists(storing)))
    .limit(1);
  return neglected.length === 0;
}

function byState(db: Db, which: SQL) {
  return db
    .select({
      state: replies.state,
      items: count(),
      oldestSeconds: secondsSinceFirst(replies.createdAt.getSQL()),
      longestInStateSeconds: secondsSinceFirst(replies.stateSince.getSQL()),
    })
    .from(replies)
    .where(which)
    .groupBy(replies.state);
}

/** Each half is the condition of a partial index, so finished replies are never read. */
export function unfinishedItems(db: Db) {
  return byState(db, isNotNull(replies.dueAt)).unionAll(byState(db, withPerson));
}

export async function feedStanding(db: Db) {
  const [standing = { all: 0, failing: 0, overdueSeconds: 0 }] = await db
    .select({
      all: count(),
      failing: sql`count(*) filter (where ${feeds.failing})`.mapWith(Number),
      overdueSeconds: secondsSinceFirst(feeds.dueAt.getSQL()),
    })
    .from(feeds);
  return standing;
}

/** As `unfinishedItems`, with how late a worker's step is. */
export function unfinishedCases(db: Db) {
  return db
    .select({
      kind: cases.kind,
      state: cases.state,
      items: count(),
      longestInStateSeconds: secondsSinceFirst(cases.stateSince.getSQL()),
      overdueSeconds: secondsSinceFirst(cases.dueAt.getSQL()),
    })
    .from(cases)
    .where(or(isNotNull(cases.dueAt), caseWithPerson))
    .groupBy(cases.kind, cases.state);
}

export function caseFeedStanding(db: Db) {
  return db
    .select({
      kind: caseFeeds.kind,
      all: count(),
      failing: count(caseFeeds.failingSince),
      overdueSeconds: secondsSinceFirst(caseFeeds.dueAt.getSQL()),
    })
    .from(caseFeeds)
    .groupBy(caseFeeds.kind);
}

export function openAlerts(db: Db) {
  return db
    .select({ topic: alerts.topic, shops: count() })
    .from(alerts)
    .where(isNull(alerts.resolvedAt))
    .groupBy(alerts.topic);
}
