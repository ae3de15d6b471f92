// A chat may never end, so its messages expire one by one, and the rest of a case goes once it has long been settled.

import { and, asc, eq, exists, inArray, lt, not, or, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { type Db, NOW } from "../../../db/database.ts";
import { isAmong } from "../../../db/prepared.ts";
import { lockShop } from "../../../db/queries/lock-shop.ts";
import { caseAttempts, caseEvents, caseRevisions, cases } from "../../../db/schema/cases.ts";
import { claims } from "../../../db/schema/claims.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { threadMessages, threads } from "../../../db/schema/threads.ts";
import { daysAgo, SETTLED, withoutQuotes } from "./expiring.ts";

const BATCH = 100;

const settled = isAmong(cases.state, SETTLED);
const over = (cutoff: SQL) => sql`(${settled} and ${cases.stateSince} < ${cutoff})`;

/** The marketplace still waits for a decision on a claim that was skipped, so polls go on reading it. */
const stillPolled = sql`(${cases.kind} = 'claim' and ${cases.state} = 'dismissed')`;

const keptMessage = and(eq(threadMessages.caseId, cases.id), not(threadMessages.expired));

/** Words that still wait for an answer stay, as a waiting review's do. */
const oldMessage = (cutoff: SQL) =>
  and(keptMessage, lt(threadMessages.sentAt, cutoff), or(settled, lt(threadMessages.sentAt, cases.writtenAt)));

const withoutComment = (decision: SQLWrapper) => sql`${decision} || '{"comment": ""}'`;

/** A shop's cases that expiry must look at, in the order of the index `cases_kept`. */
export function casesToLookAt(db: Db, shopId: number | SQLWrapper, days: number | SQL) {
  return db
    .select({ id: cases.id, over: over(daysAgo(days)).mapWith(Boolean).as("is_over") })
    .from(cases)
    .where(and(eq(cases.shopId, shopId), lt(cases.keptSince, daysAgo(days))))
    .orderBy(asc(cases.keptSince));
}

/** The condition on `cases` for those that would lose some words at once. */
export function losesWords(db: Db, days: number) {
  const cutoff = daysAgo(days);
  const messages = db.select({ id: threadMessages.id }).from(threadMessages).where(oldMessage(cutoff));
  return and(lt(cases.keptSince, cutoff), or(sql`${over(cutoff)} and ${cases.expiredAt} is null`, exists(messages)));
}

/** Deletes what is old in a batch of a shop's cases. Every row stays, so figures hold. True when more may be due. */
export function expireCases(db: Db, shopId: number, days: number): Promise<boolean> {
  return db.transaction(async (tx) => {
    await lockShop(tx, shopId);
    const batch = await casesToLookAt(tx, shopId, days).limit(BATCH);
    if (batch.length === 0) return false;
    const cutoff = daysAgo(days);
    const inBatch = inArray(
      cases.id,
      batch.map(({ id }) => id),
    );
    await forgetOld(tx, inBatch, cutoff);
    await forgetSettled(
      tx,
      batch.flatMap(({ id, over }) => (over ? id : [])),
    );

    const hasMessages = exists(tx.select({ id: threadMessages.id }).from(threadMessages).where(keptMessage));
    // What is left is looked at again in a day, or sooner if the case will have been settled long enough by then.
    const keptSince = sql`case when ${over(cutoff)} and not ${stillPolled} and not ${hasMessages} then null
      else least(${cutoff} + interval '1 day', case when ${settled} and not ${over(cutoff)} then ${cases.stateSince} end) end`;
    await tx.update(cases).set({ keptSince }).where(inBatch);
    return batch.length === BATCH;
  });
}

/** Messages, drafts and models' answers that are older than the cutoff, or belong to a case that was settled by then. */
async function forgetOld(tx: Db, inBatch: SQL, cutoff: SQL): Promise<void> {
  const isOld = (createdAt: SQLWrapper) => or(over(cutoff), sql`${createdAt} < ${cutoff}`);
  await tx
    .update(threadMessages)
    .set({ text: "", attachments: [], expired: true })
    .from(cases)
    .where(and(inBatch, oldMessage(cutoff)));
  const { text, flags, number, createdAt } = caseRevisions;
  // The newest draft can still be sent, or brought back, until the case has long been settled.
  const unused = or(over(cutoff), lt(number, cases.revision));
  await tx
    .update(caseRevisions)
    .set({ text: sql`left(${text}, 0)`, flags: withoutQuotes(flags), basis: {} })
    .from(cases)
    .where(and(inBatch, eq(caseRevisions.caseId, cases.id), isOld(createdAt), unused, not(isForgotten)));
  await tx
    .update(modelCalls)
    .set({ answer: null, promptHash: "" })
    .from(cases)
    .where(
      and(inBatch, eq(modelCalls.caseId, cases.id), isOld(modelCalls.createdAt), sql`${modelCalls.promptHash} <> ''`),
    );
}

/** Spares a long chat's old drafts from being written again every day. */
const isForgotten = sql`(coalesce(${caseRevisions.text}, '') = '' and ${caseRevisions.basis} = '{}'
  and ${caseRevisions.flags} = ${withoutQuotes(caseRevisions.flags)})`;

/** A claim's reason, price and action stay, since the buyer did not write them and reports count them. */
async function forgetSettled(tx: Db, ids: number[]): Promise<void> {
  if (ids.length === 0) return;
  await tx
    .update(cases)
    .set({
      ...{ text: "", instruction: null, expiredAt: sql`coalesce(${cases.expiredAt}, ${NOW})` },
      address: sql`case when ${stillPolled} then ${cases.address} else '{}' end`,
      // The new version turns away any event that was decided on the old texts.
      version: sql`${cases.version} + (${cases.expiredAt} is null)::int`,
    })
    .where(inArray(cases.id, ids));
  await tx.update(threads).set({ order: null }).where(inArray(threads.caseId, ids));
  await tx
    .update(claims)
    .set({
      ...{ attachments: [], summary: null, suggestedComment: null, summaryDueAt: null },
      decision: withoutComment(claims.decision),
      // A short text can be guessed from its hash.
      fingerprint: sql`case when ${stillPolled} then ${claims.fingerprint} else '' end`,
    })
    .from(cases)
    .where(and(eq(cases.id, claims.caseId), inArray(claims.caseId, ids)));
  for (const table of [caseAttempts, caseEvents]) {
    await tx
      .update(table)
      .set({ decision: withoutComment(table.decision) })
      .where(and(inArray(table.caseId, ids), sql`${table.decision} ->> 'comment' <> ''`));
  }
}
