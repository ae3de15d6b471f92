import { and, eq, exists, gt, inArray, isNull, min, not, or, type SQL, sql } from "drizzle-orm";
import { groupBy, uniq } from "es-toolkit";
import { z } from "zod";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { members } from "../../../db/schema/people.ts";
import { replies } from "../../../db/schema/replies.ts";
import { outages, watch } from "../../../db/schema/reports.ts";
import { alerts, feeds, type Shop, shops } from "../../../db/schema/shops.ts";
import { memberMay } from "../../access/rights.ts";
import { query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { defineNotice, notify } from "../../notices/notices.ts";
import { aWhileAgo, OVERDUE_SECONDS } from "../../replies/polling/lateness.ts";
import { connect } from "../../shops/connect.ts";

/** The `stalled` alerts of a person's shops, or their end, in one message: dead workers stall every shop at once. */
export const STALL = defineNotice("stall", z.object({ shopIds: z.array(z.int()), over: z.boolean() }), {
  urgent: true,
});

/** Longer than a failing poll takes to raise an alert of its own, which names the cause. */
const FAILING = { seconds: 45 * 60, intervals: 5 };
/** How long an all-clear waits for the workspace's other stalled shops. */
const GATHER_SECONDS = 2 * 60;

const explained = sql<boolean>`exists (select from ${alerts} where ${alerts.shopId} = ${feeds.shopId}
  and ${alerts.resolvedAt} is null and ${feeds.kind} = any(${alerts.parts})
  and ${alerts.topic} in ('token', 'retired', 'unavailable', 'list_unreadable', 'review_plan', 'question_plan'))`;

/** The feed was polled after the outage began. The extra second is because `startedAt` has lost its microseconds. */
const readAgain = sql`coalesce(${feeds.polledAt} > ${outages.startedAt} + interval '1 second', false)`;

const lastRead = sql`coalesce(${feeds.polledAt}, ${shops.createdAt})`;

function intervalOf(app: App, shop: Shop): number {
  try {
    return Math.max(app.options.pollIntervalSeconds, connect(app, shop).minPollSeconds);
  } catch {
    // A token that cannot be opened fails every poll, at the usual pace.
    return app.options.pollIntervalSeconds;
  }
}

async function openOutages(app: App, tx: Db): Promise<void> {
  // Time during which this check was not running is not counted, so that workers can catch up after a restart.
  const secondsPast = (moment: SQL) =>
    sql`extract(epoch from now() - greatest(${moment}, ${watch.awakeSince}))`.mapWith(Number);
  // The first poll of a large backlog stays due for a long time while it stores items, which is not a stall.
  const storing = sql`exists (select from ${replies}
    where ${replies.shopId} = ${feeds.shopId} and ${replies.kind} = ${feeds.kind} and not ${replies.imported}
    and ${replies.createdAt} > greatest(${feeds.dueAt}, ${aWhileAgo}))`;
  const overdue = secondsPast(sql`greatest(${feeds.dueAt}, ${feeds.polledAt})`);
  const suspects = await tx
    .select({
      feedId: feeds.id,
      shop: shops,
      failing: feeds.failing,
      startedAt: lastRead.mapWith(feeds.dueAt),
      overdue,
      silent: secondsPast(lastRead),
    })
    .from(feeds)
    .innerJoin(shops, eq(shops.id, feeds.shopId))
    .crossJoin(watch)
    .leftJoin(outages, and(eq(outages.feedId, feeds.id), isNull(outages.endedAt)))
    .where(and(isNull(outages.id), or(feeds.failing.getSQL(), gt(overdue, OVERDUE_SECONDS / 2)), not(storing)));

  // Shops are polled at different times, so when one stalls, those in its workspace that are half as overdue are
  // reported with it.
  const stopped = suspects.filter((feed) => feed.overdue > OVERDUE_SECONDS).map(({ shop }) => shop.workspaceId);
  const stalled = suspects.filter(
    ({ shop, failing, overdue, silent }) =>
      (overdue > OVERDUE_SECONDS / 2 && stopped.includes(shop.workspaceId)) ||
      (failing && silent > FAILING.seconds && silent > FAILING.intervals * intervalOf(app, shop)),
  );
  if (stalled.length > 0)
    await tx.insert(outages).values(stalled.map(({ feedId, startedAt }) => ({ feedId, startedAt })));
}

async function tellOwners(tx: Db, shopIds: number[], over: boolean): Promise<void> {
  if (shopIds.length === 0) return;
  const owned = await tx
    .select({ personId: members.id, shopId: shops.id })
    .from(shops)
    .innerJoin(members, memberMay("manage"))
    .where(inArray(shops.id, shopIds));
  for (const [personId, theirs] of Object.entries(groupBy(owned, (row) => row.personId))) {
    await notify(tx, [Number(personId)], STALL, { shopIds: theirs.map(({ shopId }) => shopId), over });
  }
}

/** Records which feeds are not being read, and raises or ends the alarms. Returns whether any alarm is on. */
export async function checkStalls(app: App, tx: Db): Promise<boolean> {
  await tx
    .update(outages)
    .set({ endedAt: NOW })
    .from(feeds)
    .where(and(eq(feeds.id, outages.feedId), isNull(outages.endedAt), readAgain));
  await openOutages(app, tx);

  const unread = await tx
    .select({ shopId: shops.id, workspaceId: shops.workspaceId, explained })
    .from(outages)
    .innerJoin(feeds, eq(feeds.id, outages.feedId))
    .innerJoin(shops, eq(shops.id, feeds.shopId))
    // A poll may have just ended, and with it the alert that explained the outage.
    .where(and(isNull(outages.endedAt), not(readAgain)));
  const justEnded = tx
    .select({ id: outages.id })
    .from(outages)
    .innerJoin(feeds, eq(feeds.id, outages.feedId))
    .where(and(eq(feeds.shopId, shops.id), gt(outages.endedAt, inSeconds(-GATHER_SECONDS))));
  const alarmed = await tx
    .select({ shopId: shops.id, workspaceId: shops.workspaceId, justRead: exists(justEnded).mapWith(Boolean) })
    .from(alerts)
    .innerJoin(shops, eq(shops.id, alerts.shopId))
    .where(and(eq(alerts.topic, "stalled"), isNull(alerts.resolvedAt)));

  const stalled = unread.filter((feed) => !feed.explained);
  const stalledIds = uniq(stalled.map(({ shopId }) => shopId));
  const begun = stalledIds.filter((id) => !alarmed.some(({ shopId }) => shopId === id));
  for (const shopId of begun) await raiseAlert(tx, shopId, "stalled");
  await tellOwners(tx, begun, false);

  const ended = alarmed.filter(
    ({ shopId, workspaceId, justRead }) =>
      !stalledIds.includes(shopId) && !(justRead && stalled.some((other) => other.workspaceId === workspaceId)),
  );
  for (const { shopId } of ended) await resolveAlerts(tx, shopId, ["stalled"]);
  // A shop that another alert has taken over gets its all-clear from that one.
  const read = ended.filter(({ shopId, justRead }) => justRead || !unread.some((feed) => feed.shopId === shopId));
  await tellOwners(
    tx,
    read.map(({ shopId }) => shopId),
    true,
  );
  return stalled.length > 0;
}

/** Those of these shops that the person owns, each with the older of its feeds' last reads. */
export const lastReads = query("manage", ({ db }, by, shopIds: number[]) => {
  return db
    .select({ name: shops.name, readAt: min(feeds.polledAt) })
    .from(shops)
    .innerJoin(feeds, eq(feeds.shopId, shops.id))
    .where(and(inArray(shops.id, shopIds), by.shops("manage")))
    .groupBy(shops.id)
    .orderBy(shops.id);
});
