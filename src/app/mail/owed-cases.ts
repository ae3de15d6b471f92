import { and, eq, not, or, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { caseInQueue, caseRank, caseRemindsSince, caseTime, caseUrgent } from "../../db/queries/case-queue.ts";
import { caseProductName, currentCaseRevision, productOfCase } from "../../db/queries/cases.ts";
import { inQuietHours } from "../../db/queries/quiet-hours.ts";
import { caseRevisions, cases } from "../../db/schema/cases.ts";
import { mailboxes, mailedCases } from "../../db/schema/mail.ts";
import { members } from "../../db/schema/people.ts";
import { products, shops, workspaces } from "../../db/schema/shops.ts";
import { memberMay } from "../access/rights.ts";

const isClaim = sql`${cases.kind} = 'claim'`;

/** With a join, the planner would read every revision. */
const ofRevision = (column: "flags" | "createdAt") =>
  sql`(select ${caseRevisions[column]} from ${caseRevisions} where ${currentCaseRevision})`;

/**
 * The latest thing that is worth a mail: a chat's turn, a claim's coming or coming back, or a reminder. Only those who
 * can decide a claim are reminded of it. It is cut to what a `Date` holds.
 */
const occasion = sql`date_trunc('milliseconds', greatest(
  case when ${isClaim} then ${ofRevision("createdAt")} else ${cases.writtenAt} end,
  case when not ${isClaim} or ${memberMay("refund")} then ${caseRemindsSince} end))`;

/** Urgent chats and claims. A claim can be approved by itself, so a person without Telegram is owed the others too. */
export function owedCases(db: Db, whose: SQL | undefined, withoutTelegram: SQL) {
  const wanted = or(
    and(caseUrgent, or(mailboxes.urgent.getSQL(), withoutTelegram)),
    and(isClaim, withoutTelegram, not(inQuietHours(mailboxes))),
  );
  const { kind, writtenAt, deadline, deadlineSource } = cases;
  return db
    .select({
      ...{ personId: members.id, caseId: cases.id, shop: shops.name, kind, writtenAt, deadline, deadlineSource },
      product: caseProductName,
      flags: ofRevision("flags").mapWith(caseRevisions.flags),
      answerBy: sql`${writtenAt} + make_interval(hours => ${shops.deadlineHours})`.mapWith(writtenAt),
      occasion: sql`${occasion}`.mapWith(writtenAt),
    })
    .from(cases)
    .innerJoin(shops, eq(shops.id, cases.shopId))
    .innerJoin(members, memberMay("decide"))
    .innerJoin(mailboxes, eq(mailboxes.personId, members.id))
    .innerJoin(workspaces, eq(workspaces.id, members.workspaceId))
    .leftJoin(products, productOfCase)
    .leftJoin(mailedCases, and(eq(mailedCases.caseId, cases.id), eq(mailedCases.personId, members.id)))
    .where(and(whose, caseInQueue, wanted, sql`coalesce(${occasion} > ${mailedCases.occasion}, true)`))
    .orderBy(caseRank, caseTime, cases.id);
}

/** A case may have been deleted during the send, so each is looked up again. */
export async function recordMailedCases(tx: Db, personId: number, mailed: { caseId: number; occasion: Date }[]) {
  const told = JSON.stringify(mailed.map(({ caseId, occasion }) => ({ id: caseId, occasion })));
  await tx.execute(sql`insert into ${mailedCases} (case_id, person_id, occasion)
    select id, ${personId}, told.occasion
    from jsonb_to_recordset(${told}::text::jsonb) as told (id bigint, occasion timestamptz) join ${cases} using (id)
    for key share of cases on conflict (case_id, person_id) do update set occasion = excluded.occasion`);
}
