import { and, asc, desc, eq, inArray, isNull, ne, notExists, sql } from "drizzle-orm";
import type { Db } from "../database.ts";
import { prepared } from "../prepared.ts";
import { type Case, type CaseRevision, caseAttempts, caseEvents, caseRevisions, cases } from "../schema/cases.ts";
import { claims } from "../schema/claims.ts";
import { products, type Shop, shops } from "../schema/shops.ts";
import { threadMessages } from "../schema/threads.ts";

export const currentCaseRevision = and(eq(caseRevisions.caseId, cases.id), eq(caseRevisions.number, cases.revision));
export const productOfCase = and(eq(products.shopId, cases.shopId), eq(products.productId, cases.productId));

/** Needs `products` joined. Empty when neither the case nor the card has it. */
export const caseProductName = sql<string>`coalesce(nullif(${cases.product}, ''), ${products.title}, '')`;

export interface CaseInContext {
  entry: Case;
  shop: Shop;
  revision: CaseRevision | null;
  product: typeof products.$inferSelect | null;
}

const byId = prepared((db) =>
  db
    .select({ entry: cases, shop: shops, revision: caseRevisions, product: products })
    .from(cases)
    .innerJoin(shops, eq(shops.id, cases.shopId))
    .leftJoin(caseRevisions, currentCaseRevision)
    .leftJoin(products, productOfCase)
    .where(eq(cases.id, sql.placeholder("id"))),
);

export async function findCase(db: Db, id: number): Promise<CaseInContext | undefined> {
  return (await byId(db, { id }))[0];
}

/** A case changes only under its shop's lock, so what this gives holds until the transaction ends. */
export async function lockCase(tx: Db, id: number): Promise<CaseInContext | undefined> {
  const itsShop = tx.select({ id: cases.shopId }).from(cases).where(eq(cases.id, id));
  await tx.select({ id: shops.id }).from(shops).where(eq(shops.id, itsShop)).for("no key update");
  return findCase(tx, id);
}

/** Runs `change` on a case as it stands under the lock. Undefined when the case has been deleted. */
export function changeCase<Result>(db: Db, id: number, change: (tx: Db, found: CaseInContext) => Promise<Result>) {
  return db.transaction(async (tx) => {
    const found = await lockCase(tx, id);
    return found && change(tx, found);
  });
}

/** Oldest first. */
export function messagesOf(db: Db, caseId: number) {
  return db
    .select()
    .from(threadMessages)
    .where(eq(threadMessages.caseId, caseId))
    .orderBy(asc(threadMessages.sentAt), asc(threadMessages.id));
}

/** The sends that may have landed and that the marketplace has not shown, oldest first. */
export function unseenSends(db: Db, caseId: number) {
  const { id, decision, closedAt, seenAt, outcome } = caseAttempts;
  const { text, readUpTo } = caseRevisions;
  const tap = and(
    eq(caseEvents.caseId, caseId),
    eq(caseEvents.revision, caseAttempts.revision),
    eq(caseEvents.event, "approved"),
  );
  const automatic = sql<boolean>`${notExists(db.select({ id: caseEvents.id }).from(caseEvents).where(tap))}`;
  return db
    .select({ id, decision, closedAt, text, readUpTo, automatic })
    .from(caseAttempts)
    .innerJoin(caseRevisions, and(eq(caseRevisions.caseId, caseId), eq(caseRevisions.number, caseAttempts.revision)))
    .where(and(eq(caseAttempts.caseId, caseId), isNull(seenAt), inArray(outcome, ["accepted", "unknown"])))
    .orderBy(asc(id));
}

/** The order's latest chat for a claim, and its latest claim for a chat. */
export async function counterpartOf(db: Db, { shopId, kind, orderId }: Case) {
  if (!orderId) return undefined;
  const { decision, actions, price } = claims;
  const [other] = await db
    .select({ id: cases.id, kind: cases.kind, state: cases.state, claim: { actions, decision, price } })
    .from(cases)
    .leftJoin(claims, eq(claims.caseId, cases.id))
    .where(and(eq(cases.shopId, shopId), eq(cases.orderId, orderId), ne(cases.kind, kind)))
    .orderBy(desc(cases.writtenAt))
    .limit(1);
  return other;
}
