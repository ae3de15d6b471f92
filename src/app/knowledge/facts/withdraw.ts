// The ways in which a fact goes out of use. Each voids the unsent drafts that rest on it, under the shop's lock.
import { and, eq, isNotNull, isNull, lte, sql } from "drizzle-orm";
import { type Db, NOW } from "../../../db/database.ts";
import type { Person } from "../../../db/queries/apply-event.ts";
import { lockShop } from "../../../db/queries/lock-shop.ts";
import { restsOnFacts, voidDrafts } from "../../../db/queries/void-drafts.ts";
import { type FactChange, factHistory, facts, type StoredFact } from "../../../db/schema/facts.ts";
import { replies, revisions } from "../../../db/schema/replies.ts";
import { products, type Shop } from "../../../db/schema/shops.ts";
import type { App, Wakeup } from "../../app.ts";
import { isOneOfIds, opponentsOf, readConflicts } from "./open-conflicts.ts";
import { redraftAbout, redraftQuestions } from "./redraft-questions.ts";

/** Adds a line to each entry's history, with its text as it is now. */
export async function noteChange(tx: Db, which: readonly { id: number }[], change: FactChange, by?: Person) {
  const ids = which.map(({ id }) => id);
  await tx.execute(sql`insert into ${factHistory} (fact_id, change, answer, person_id, person_name)
    select id, ${change}, answer, ${by?.id ?? null}::bigint, ${by?.name ?? null}::text from ${facts} where ${isOneOfIds(facts.id, ids)}`);
}

export async function voidDraftsOn(tx: Db, shop: Shop, withdrawn: readonly { id: number }[], by?: Person) {
  if (withdrawn.length > 0) await voidDrafts(tx, shop, restsOnFacts(withdrawn.map(({ id }) => id)), by);
}

interface Doubt {
  /** A contradiction may also end by itself, when its other side goes. */
  why?: "doubted" | "contradicted";
  /** Offered in place of their text. Null drops an earlier offer. */
  proposedAnswer?: string | null;
}

/** Takes entries out of use until a person confirms them. */
export async function doubtFacts(tx: Db, shop: Shop, which: readonly { id: number }[], doubt: Doubt = {}) {
  const { why = "doubted", proposedAnswer } = doubt;
  if (which.length === 0) return;
  const ids = which.map(({ id }) => id);
  const doubted = await tx
    .update(facts)
    .set({ doubtedAt: NOW, proposedAnswer, version: sql`${facts.version} + 1` })
    .where(and(isOneOfIds(facts.id, ids), isNull(facts.removedAt)))
    .returning({ id: facts.id });
  await noteChange(tx, doubted, why);
  await voidDraftsOn(tx, shop, doubted);
}

/** Since it was last vouched for, nothing but contradictions has put it in doubt. */
const isOnlyContradicted = sql`coalesce((select change from fact_history
  where fact_id = facts.id and change in ('added', 'corrected', 'confirmed', 'doubted') order by id desc limit 1), '') <> 'doubted'`;

/** Puts back in use those of these entries that were in doubt only for contradictions that have ended. */
export async function releaseSettled(tx: Db, shop: Shop, entries: readonly StoredFact[]): Promise<void> {
  const doubted = entries.filter(({ doubtedAt, conflicts }) => doubtedAt !== null && conflicts.length > 0);
  const conflictsOf = await readConflicts(tx, doubted);
  const ids = doubted.filter((entry) => conflictsOf(entry).length === 0).map(({ id }) => id);
  if (ids.length === 0) return;
  const released = await tx
    .update(facts)
    .set({ doubtedAt: null, version: sql`${facts.version} + 1` })
    .where(and(isOneOfIds(facts.id, ids), isOnlyContradicted))
    .returning({ id: facts.id, productId: facts.productId });
  await noteChange(tx, released, "released");
  await redraftAbout(tx, shop.id, released);
}

/** For entries that have just been removed or corrected, given as they were before. */
export async function releaseOpponents(tx: Db, shop: Shop, gone: readonly StoredFact[]): Promise<void> {
  await releaseSettled(tx, shop, await opponentsOf(tx, gone));
}

export async function dropFact(tx: Db, shop: Shop, fact: StoredFact, by?: Person): Promise<void> {
  // If the buyer's texts have expired, the question was kept only for this fact, so it is erased now.
  const expired = await tx.$count(replies, and(eq(replies.id, fact.replyId ?? 0), isNotNull(replies.expiredAt)));
  await tx
    .update(facts)
    .set({ question: expired ? "" : fact.question, removedAt: NOW, proposedAnswer: null, version: fact.version + 1 })
    .where(eq(facts.id, fact.id));
  await noteChange(tx, [fact], "removed", by);
  await voidDraftsOn(tx, shop, [fact], by);
  await releaseOpponents(tx, shop, [fact]);
}

/**
 * Handles a changed product card. If it was `rewritten`, drafts that rest on the old card are voided. Added lines
 * withdraw only the facts that they `mayContradict`.
 */
export async function cardChanged(
  tx: Db,
  { shopId, productId, rewritten }: { shopId: number; productId: string; rewritten: boolean },
  mayContradict: (fact: StoredFact) => boolean,
): Promise<void> {
  const shop = await lockShop(tx, shopId);
  if (!shop) return;
  const known = await tx
    .select()
    .from(facts)
    .where(and(eq(facts.shopId, shopId), eq(facts.productId, productId), eq(facts.kind, "fact")));
  // One that is in doubt for a contradiction must now stay so when that ends.
  const unwarned = known.filter(({ doubtedAt, conflicts }) => doubtedAt === null || conflicts.length > 0);
  await doubtFacts(tx, shop, unwarned.filter(mayContradict));
  if (rewritten) {
    await tx
      .update(products)
      .set({ version: sql`${products.version} + 1` })
      .where(and(eq(products.shopId, shopId), eq(products.productId, productId)));
    await voidDrafts(tx, shop, and(eq(replies.productId, productId), sql`${revisions.basis} -> 'card' is not null`));
  }
  await redraftQuestions(tx, { shopId, productId });
}

/** As in the index `facts_lapsing`. */
const newlyExpired = and(lte(facts.expiresAt, NOW), sql`not ${facts.lapsed}`, isNull(facts.removedAt));

export function shopsWithExpiredFacts({ db }: App): Promise<Wakeup[]> {
  return db.selectDistinct({ id: facts.shopId }).from(facts).where(newlyExpired);
}

/** An expired fact stops applying at once. This voids the drafts that rest on it, so nobody has to review them. */
export function voidDraftsOnExpired({ db }: App, shopId: number): Promise<void> {
  return db.transaction(async (tx) => {
    const shop = await lockShop(tx, shopId);
    const expired = await tx
      .update(facts)
      .set({ lapsed: true })
      .where(and(eq(facts.shopId, shopId), newlyExpired))
      .returning({ id: facts.id });
    if (shop) await voidDraftsOn(tx, shop, expired);
  });
}
