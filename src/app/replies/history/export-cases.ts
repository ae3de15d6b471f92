// Pages of a shop's chat messages and claims, for the history's export.

import { and, asc, desc, eq, gte, lt, type SQLWrapper, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { caseProductName, productOfCase } from "../../../db/queries/cases.ts";
import { caseEvents, cases } from "../../../db/schema/cases.ts";
import { claims } from "../../../db/schema/claims.ts";
import type { HistoryExport } from "../../../db/schema/files.ts";
import { products } from "../../../db/schema/shops.ts";
import { threadMessages } from "../../../db/schema/threads.ts";

export interface PageRequest extends Pick<HistoryExport, "receivedFrom" | "receivedUntil"> {
  shopId: number;
  afterId: number | null;
  limit: number;
}

export const inPeriod = (moment: SQLWrapper, { receivedFrom, receivedUntil }: PageRequest) =>
  and(
    receivedFrom ? gte(moment, sql`${receivedFrom.toISOString()}::timestamptz`) : undefined,
    lt(moment, sql`${receivedUntil.toISOString()}::timestamptz`),
  );

const ABOUT = {
  ...{ externalId: cases.externalId, orderId: cases.orderId, productId: cases.productId },
  product: caseProductName,
};

/** Chat by chat, in the order of the index `cases_item`. */
export function messagesPage(db: Db, request: PageRequest) {
  const { shopId, afterId, limit } = request;
  const { id, author, ours, text, attachments, sentAt, expired } = threadMessages;
  const last = sql`from thread_messages last join cases its on its.id = last.case_id
    where last.id = ${afterId} and its.shop_id = ${shopId}`;
  const after = sql`${cases.externalId} >= (select its.external_id ${last})
    and (${cases.externalId}, ${sentAt}, ${id}) > (select its.external_id, last.sent_at, last.id ${last})`;
  return db
    .select({
      ...{ ...ABOUT, id, author, ours, text, sentAt, expired },
      attachments: sql<number>`jsonb_array_length(${attachments})`,
    })
    .from(cases)
    .innerJoin(threadMessages, eq(threadMessages.caseId, cases.id))
    .leftJoin(products, productOfCase)
    .where(
      and(
        eq(cases.shopId, shopId),
        eq(cases.kind, "chat"),
        inPeriod(sentAt, request),
        afterId === null ? undefined : after,
      ),
    )
    .orderBy(asc(cases.externalId), asc(sentAt), asc(id))
    .limit(limit);
}

/** The approval behind the decision that is being sent or has landed, or the skip that stands. */
function decisionOf(db: Db) {
  const approved = sql`${cases.state} in ('approved', 'sending', 'submitted', 'unknown', 'published')
    and ${caseEvents.event} = 'approved' and ${caseEvents.decision} = ${claims.decision}`;
  const skipped = sql`${cases.state} = 'dismissed' and ${caseEvents.event} = 'skipped'`;
  return db
    .select({ by: caseEvents.personName, at: caseEvents.createdAt, decision: caseEvents.decision })
    .from(caseEvents)
    .where(and(eq(caseEvents.caseId, cases.id), sql`(${approved} or ${skipped})`))
    .orderBy(desc(caseEvents.id))
    .limit(1)
    .as("decided");
}

/** Oldest first. */
export function claimsPage(db: Db, request: PageRequest) {
  const { shopId, afterId, limit } = request;
  const { id, text, state, writtenAt, expiredAt } = cases;
  const decided = decisionOf(db);
  const after = sql`(${writtenAt}, ${id}) > (select written_at, id from cases last where last.id = ${afterId} and last.shop_id = ${shopId})`;
  return db
    .select({
      ...{ ...ABOUT, id, text, state, writtenAt, expiredAt },
      ...{ reason: claims.reason, price: claims.price, actions: claims.actions },
      ...{ decision: decided.decision, decidedBy: decided.by, decidedAt: decided.at },
      attachments: sql<number>`jsonb_array_length(${claims.attachments})`,
    })
    .from(cases)
    .innerJoin(claims, eq(claims.caseId, id))
    .leftJoin(products, productOfCase)
    .leftJoinLateral(decided, sql`true`)
    .where(
      and(
        eq(cases.shopId, shopId),
        sql`${cases.kind} = 'claim'`,
        inPeriod(writtenAt, request),
        afterId === null ? undefined : after,
      ),
    )
    .orderBy(asc(writtenAt), asc(id))
    .limit(limit);
}
