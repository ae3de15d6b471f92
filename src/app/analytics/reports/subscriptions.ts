import { and, type Column, eq, exists, isNull, lte, ne, not, notExists, type SQL, sql } from "drizzle-orm";
import { z } from "zod";
import { type Db, NOW } from "../../../db/database.ts";
import { notices } from "../../../db/schema/notices.ts";
import { members } from "../../../db/schema/people.ts";
import { subscriptions, watch } from "../../../db/schema/reports.ts";
import { feeds, shops, workspaces } from "../../../db/schema/shops.ts";
import { memberMay, type ZonedMember } from "../../access/rights.ts";
import { mutation } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { defineNotice, notify } from "../../notices/notices.ts";

export const DIGEST = defineNotice("digest", z.object({ from: z.coerce.date(), to: z.coerce.date() }));
export const WORST_OF_WEEK = defineNotice("worst", z.object({}));

const DEFAULT_HOUR = 9;

/** Whether the joined `members` row gets reports unasked. `subscriptions` may be left-joined. */
export const subscribed = sql<boolean>`coalesce(${subscriptions.wanted}, ${members.role} = 'owner')`;

interface Clock {
  hour: Column | number;
  timeZone: Column | string;
}

/** The first time after `moment` that the clock shows its hour: on any day, or on a Monday. */
function next(unit: "day" | "week", moment: SQL, { hour, timeZone }: Clock): SQL {
  const offset = sql`make_interval(hours => ${hour})`;
  return sql`(date_trunc(${unit}, (${moment}) at time zone ${timeZone} - ${offset}) + ${`1 ${unit}`}::interval + ${offset})
    at time zone ${timeZone}`;
}

function dueTimes(clock: Clock, digestAfter: SQL, worstAfter: SQL) {
  return { digestAt: next("day", digestAfter, clock), worstAt: next("week", worstAfter, clock) };
}

async function subscribe(db: Db, member: Pick<ZonedMember, "id" | "timeZone" | "createdAt">): Promise<void> {
  const { id: personId, timeZone, createdAt } = member;
  const toldUntil = sql`greatest(${createdAt.toISOString()}::timestamptz, now() - interval '1 day')`;
  const clock = { hour: DEFAULT_HOUR, timeZone };
  // The first reports wait until there is something to tell.
  const first = dueTimes(clock, sql`now() + interval '12 hours'`, sql`now() + interval '3 days'`);
  await db
    .insert(subscriptions)
    .values({ personId, toldUntil, ...clock, ...first })
    .onConflictDoNothing();
}

/** A new hour or zone brings no second digest on a day that has had one, and no second list in a week. */
function moved(clock: Clock) {
  const { toldUntil, worstAt } = subscriptions;
  const lastDay = sql`date_trunc('day', ${toldUntil} at time zone ${clock.timeZone})`;
  const itsEnd = sql`(${lastDay} + interval '23:59:59') at time zone ${clock.timeZone}`;
  return dueTimes(clock, sql`greatest(now(), ${itsEnd})`, sql`${worstAt} - interval '3 days'`);
}

export interface Choice {
  wanted?: boolean;
  hour?: number;
}

/** Applies what the person has chosen, and returns their settings. */
export const subscriptionOf = mutation("see", async ({ db }, { member }, { wanted, hour }: Choice = {}) => {
  await subscribe(db, member);
  const theirs = eq(subscriptions.personId, member.id);
  if (wanted !== undefined) await db.update(subscriptions).set({ wanted }).where(theirs);
  if (hour !== undefined) {
    const clock = { hour, timeZone: member.timeZone };
    await db
      .update(subscriptions)
      .set({ ...clock, ...moved(clock) })
      .where(and(theirs, ne(subscriptions.hour, hour)));
  }
  const [found] = await db
    .select({ on: subscribed, hour: subscriptions.hour, digestAt: subscriptions.digestAt })
    .from(subscriptions)
    .innerJoin(members, eq(members.id, subscriptions.personId))
    .where(theirs);
  return found;
});

async function followMembers(db: Db): Promise<void> {
  const newcomers = await db
    .select({ id: members.id, createdAt: members.createdAt, timeZone: workspaces.timeZone })
    .from(members)
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .where(
      and(
        notExists(db.select().from(subscriptions).where(eq(subscriptions.personId, members.id))),
        exists(db.select({ id: shops.id }).from(shops).where(memberMay("see"))),
      ),
    );
  for (const member of newcomers) await subscribe(db, member);

  const { timeZone } = workspaces;
  await db
    .update(subscriptions)
    .set({ timeZone, ...moved({ hour: subscriptions.hour, timeZone }) })
    .from(members)
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .where(and(eq(members.id, subscriptions.personId), ne(subscriptions.timeZone, timeZone)));
}

/**
 * After downtime a digest waits until the heartbeat has recorded it and, briefly, for the person's shops to be read: else
 * it would call them all unread, and miss what is about to be fetched.
 */
const catchingUp = sql`exists (select from ${watch} where ${watch.checkedAt} < now() - interval '2 minutes'
  or ${watch.awakeSince} > now() - interval '2 minutes' and exists (select from ${shops}, ${feeds}
    where ${feeds.shopId} = ${shops.id} and ${feeds.dueAt} < ${watch.awakeSince} and ${memberMay("see")}))`;

/** Claims the subscriptions that are due, and returns those whose people want the report. */
async function claim(tx: Db, dueAt: Column, set: Partial<Record<"digestAt" | "worstAt" | "toldUntil", SQL>>) {
  const due = await tx
    .select({
      personId: subscriptions.personId,
      on: subscribed,
      from: sql`greatest(${subscriptions.toldUntil}, now() - interval '7 days')`.mapWith(subscriptions.toldUntil),
      to: sql`now()`.mapWith(subscriptions.toldUntil),
    })
    .from(subscriptions)
    .innerJoin(members, eq(members.id, subscriptions.personId))
    .where(and(lte(dueAt, NOW), not(catchingUp)))
    .for("no key update", { of: subscriptions });
  for (const { personId } of due) await tx.update(subscriptions).set(set).where(eq(subscriptions.personId, personId));
  return due.filter(({ on }) => on);
}

/** Somebody who has been out of reach for a week gets the newest report, and not seven. */
function dropUnsent(tx: Db, personId: number, { kind }: { kind: string }) {
  return tx.delete(notices).where(and(eq(notices.personId, personId), eq(notices.kind, kind), isNull(notices.sentAt)));
}

/** Queues each due report in the transaction that moves its due time, so no restart repeats or loses it. */
export async function queueDueReports({ db }: App): Promise<void> {
  await followMembers(db);
  // After a late report, the next one is skipped if it would follow too soon.
  const { digestAt, worstAt } = dueTimes(
    subscriptions,
    sql`greatest(${subscriptions.digestAt} + interval '20 hours', now() + interval '9 hours')`,
    sql`now() + interval '3 days'`,
  );
  await db.transaction(async (tx) => {
    for (const { personId, from, to } of await claim(tx, subscriptions.digestAt, { digestAt, toldUntil: NOW })) {
      await dropUnsent(tx, personId, DIGEST);
      await notify(tx, [personId], DIGEST, { from, to });
    }
    for (const { personId } of await claim(tx, subscriptions.worstAt, { worstAt })) {
      await dropUnsent(tx, personId, WORST_OF_WEEK);
      await notify(tx, [personId], WORST_OF_WEEK, {});
    }
  });
}
