// Work is due at a stored time. When the clock is set back, all of it would wait until the clock caught up.
import { gt, lt, sql } from "drizzle-orm";
import type { PgColumn } from "drizzle-orm/pg-core";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { caseFeeds, cases } from "../../../db/schema/cases.ts";
import { claims } from "../../../db/schema/claims.ts";
import { clock } from "../../../db/schema/clock.ts";
import { fileJobs, historyExports } from "../../../db/schema/files.ts";
import { queuePlaces } from "../../../db/schema/inbox.ts";
import { catalogueSyncs } from "../../../db/schema/models.ts";
import { replies } from "../../../db/schema/replies.ts";
import { watch } from "../../../db/schema/reports.ts";
import { salesFeeds } from "../../../db/schema/sales-feeds.ts";
import { setups } from "../../../db/schema/setups.ts";
import { feeds, products, shops } from "../../../db/schema/shops.ts";
import { trials } from "../../../db/schema/trials.ts";
import type { App } from "../../app.ts";
import { tellOfServer } from "./server-troubles.ts";

/** A smaller step only delays work by that much. */
const TOLERANCE_SECONDS = 10;
/** The time is saved this seldom, since each save is a write to the disk. */
const SAVE_EVERY_SECONDS = 30;

/**
 * The times that stand for "so long from now" or "so long ago". Times of day, such as a digest's, dates that a person or
 * a marketplace gave, and the history stay as they are.
 */
const TIMERS: PgColumn[] = [
  // New items are made due at their shop's first moment, to go ahead of its backlog.
  shops.createdAt,
  products.fetchedAt,
  ...[shops.trustDueAt, feeds.dueAt, feeds.publishAfter, feeds.polledAt, feeds.deepPolledAt, feeds.hintedAt],
  ...[replies.dueAt, replies.snoozedUntil, replies.stateSince, replies.approvedAt, replies.lookedUpAt],
  ...[caseFeeds.dueAt, caseFeeds.failingSince, cases.dueAt, cases.snoozedUntil, cases.stateSince, claims.summaryDueAt],
  ...[caseFeeds.hintedAt, salesFeeds.dueAt, setups.dueAt, fileJobs.dueAt, historyExports.dueAt, catalogueSyncs.dueAt],
  ...[trials.leaseUntil, queuePlaces.keptUntil, watch.checkedAt, watch.awakeSince, watch.spikesAt],
];

/** How far the clock is behind the latest time that it showed, and when it was last found set back. */
export async function clockStanding(db: Db) {
  const [standing] = await db
    .select({
      behindSeconds: sql`extract(epoch from ${clock.seenAt} - clock_timestamp())`.mapWith(Number),
      setBackAt: clock.setBackAt,
      setBackSeconds: clock.setBackSeconds,
    })
    .from(clock);
  return standing && { ...standing, isBehind: standing.behindSeconds > TOLERANCE_SECONDS };
}

/** Saves the time or, if the clock has been set back, moves every timer back with it. */
export async function followClock({ db, log }: App, frontEndTimers: readonly PgColumn[]): Promise<void> {
  const standing = await clockStanding(db);
  if (!standing) await db.insert(clock).values({}).onConflictDoNothing();
  else if (standing.isBehind) {
    const seconds = await db.transaction((tx) => moveTimersBack(tx, [...TIMERS, ...frontEndTimers]));
    if (seconds) log.warn({ seconds }, "the clock was set back, and due times were moved with it");
  } else if (standing.behindSeconds < -SAVE_EVERY_SECONDS) {
    await db.update(clock).set({ seenAt: NOW }).where(lt(clock.seenAt, NOW));
  }
}

async function moveTimersBack(tx: Db, timers: readonly PgColumn[]): Promise<number | null | undefined> {
  // Of several processes that notice at once, one finds the row unchanged.
  const [step] = await tx
    .update(clock)
    .set({ seenAt: NOW, setBackAt: NOW, setBackSeconds: sql`ceil(extract(epoch from ${clock.seenAt} - now()))` })
    .where(gt(clock.seenAt, inSeconds(TOLERANCE_SECONDS)))
    .returning({ seconds: clock.setBackSeconds });
  if (!step?.seconds) return undefined;
  for (const timer of timers) {
    await tx
      .update(timer.table)
      .set({ [timer.name]: sql`${timer} - make_interval(secs => ${step.seconds})` })
      .where(gt(timer, NOW));
  }
  await tellOfServer(tx, { trouble: "clock_set_back", minutes: Math.ceil(step.seconds / 60) });
  return step.seconds;
}
