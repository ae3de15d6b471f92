// The chats and claims of the inbox's list.

import { and, eq, not, type SQL, sql } from "drizzle-orm";
import { mapValues } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import {
  CASE_CONDITIONS,
  caseRank,
  caseSnoozed,
  caseTime,
  caseUrgent,
  caseWithPerson,
  editingCaseNow,
} from "../../db/queries/case-queue.ts";
import { currentCaseRevision, productOfCase } from "../../db/queries/cases.ts";
import { caseEditors, caseRevisions, cases } from "../../db/schema/cases.ts";
import { claims } from "../../db/schema/claims.ts";
import { members } from "../../db/schema/people.ts";
import { products, shops } from "../../db/schema/shops.ts";
import { flag } from "../../domain/replies/draft.ts";
import { isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { Forbidden } from "../access/actor.ts";
import type { Caller } from "../access/caller.ts";
import { query } from "../access/use-case.ts";
import { type InboxPlace, type InboxRequest, isAfter, microseconds } from "./order.ts";

const FILTERS = {
  ...mapValues(CASE_CONDITIONS, (condition) => and(not(caseSnoozed), condition)),
  snoozed: caseSnoozed,
};

/** A case's id is negated in its place, so that it can't tie with a reply's. */
export const CASE_PLACE = [caseRank, microseconds(caseTime), sql`(-${cases.id})`] as const;

/** `which` must keep to the shops that the reader may see. */
export async function casesWhere(db: Db, which: SQL | undefined, limit: number, readerId?: number) {
  const editor = db
    .select({ name: members.name })
    .from(caseEditors)
    .innerJoin(members, eq(members.id, caseEditors.personId))
    .where(editingCaseNow(readerId));
  const rows = await db
    .select({
      entry: cases,
      draft: { text: caseRevisions.text, flags: caseRevisions.flags },
      claim: claims,
      shop: { id: shops.id, name: shops.name, marketplace: shops.marketplace },
      title: products.title,
      urgent: caseUrgent.mapWith(Boolean),
      snoozed: caseSnoozed.mapWith(Boolean),
      editedBy: sql<string | null>`(${editor})`,
      rank: caseRank,
      time: CASE_PLACE[1].mapWith(Number),
    })
    .from(cases)
    .innerJoin(shops, eq(shops.id, cases.shopId))
    .leftJoin(caseRevisions, currentCaseRevision)
    .leftJoin(claims, eq(claims.caseId, cases.id))
    .leftJoin(products, productOfCase)
    .where(which)
    .orderBy(...CASE_PLACE)
    .limit(limit);

  return rows.map(({ entry, draft, claim, shop, title, editedBy, rank, time, ...is }) => {
    const { id, kind, state, revision, version, productId, orderId, text, writtenAt } = entry;
    const waits = isOneOf(state, WITH_PERSON);
    // A claim is classified after it is shown, and that makes no new revision.
    const alerts = claim ? (entry.classification?.alerts ?? []).map((alert) => flag(alert)) : [];
    return {
      ...{ id, kind, state, revision, version, shop, productId, product: entry.product || (title ?? "") },
      ...{ orderId, text, writtenAt, editedBy },
      deadline: entry.deadline && entry.deadlineSource && { at: entry.deadline, source: entry.deadlineSource },
      /** A chat's reply, or the comment that a model suggests for a claim. */
      draft: (claim ? claim.suggestedComment : draft?.text) || null,
      claim: claim && {
        ...{ reason: claim.reason, price: claim.price, cabinetOnly: claim.cabinetOnly, summary: claim.summary },
        actions: claim.actions,
        decision: claim.decision,
        attachments: claim.attachments.map((attachment) => attachment.kind),
      },
      flags: waits ? [...(draft?.flags ?? []), ...alerts] : [],
      urgent: waits && is.urgent,
      snoozedUntil: waits && is.snoozed ? entry.snoozedUntil : null,
      place: [rank, time, -id] satisfies InboxPlace,
    };
  });
}
export type CaseItem = Awaited<ReturnType<typeof casesWhere>>[number];

const waitingIn = (by: Caller, shopId?: number) =>
  and(caseWithPerson, by.shops("decide"), shopId === undefined ? undefined : eq(shops.id, shopId));

export function waitingCases(db: Db, by: Caller, { filter, shopId, limit, after }: InboxRequest): Promise<CaseItem[]> {
  const which = and(waitingIn(by, shopId), FILTERS[filter], isAfter(CASE_PLACE, after));
  return casesWhere(db, which, limit, by.personId ?? undefined);
}

export async function countCases(db: Db, by: Caller, shopId?: number) {
  const [counts] = await db
    .select(mapValues(FILTERS, (condition) => sql`count(*) filter (where ${condition})`.mapWith(Number)))
    .from(cases)
    .innerJoin(shops, eq(shops.id, cases.shopId))
    .where(waitingIn(by, shopId));
  return counts;
}

/** One chat or claim as it stands now, whether or not it still waits. */
export const caseItem = query("decide", async ({ db }, by, caseId: number) => {
  const [item] = await casesWhere(db, and(eq(cases.id, caseId), by.shops("decide")), 1, by.personId ?? undefined);
  if (!item) throw new Forbidden();
  return item;
});
