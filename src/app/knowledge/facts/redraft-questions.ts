import { and, eq, gt, inArray, isNull, notExists, or, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { applyToAll } from "../../../db/queries/apply-to-all.ts";
import { editingNow } from "../../../db/queries/editors.ts";
import { isInForce } from "../../../db/queries/facts.ts";
import { currentRevision } from "../../../db/queries/replies.ts";
import { factHistory, facts, type StoredFact } from "../../../db/schema/facts.ts";
import { editors } from "../../../db/schema/inbox.ts";
import { auditEvents, type Reply, replies, revisions } from "../../../db/schema/replies.ts";

/**
 * Sends back to drafting the questions about a product, or a whole shop, that lack an answer or a part of one, since
 * more is known now. One that a person has worded, approved or is about to answer is left alone.
 */
export async function redraftQuestions(
  tx: Db,
  { shopId, productId }: Pick<StoredFact, "shopId" | "productId">,
  onlyReplyId?: number,
): Promise<void> {
  const beingTyped = tx.select({ replyId: editors.replyId }).from(editors).where(editingNow());
  const workedOn = tx
    .select({ id: auditEvents.id })
    .from(auditEvents)
    .where(and(eq(auditEvents.replyId, replies.id), inArray(auditEvents.event, ["approved", "rewrite_requested"])));
  const partlyAnswered = and(sql`${revisions.flags} @> '[{"kind": "no_data"}]'`, notExists(workedOn));
  const waiting = tx
    .select({ id: replies.id })
    .from(replies)
    .leftJoin(revisions, currentRevision)
    .where(
      and(
        eq(replies.shopId, shopId),
        eq(replies.kind, "question"),
        productId === null ? undefined : eq(replies.productId, productId),
        onlyReplyId === undefined ? undefined : eq(replies.id, onlyReplyId),
        or(
          inArray(replies.state, ["drafting", "awaiting_facts"]),
          and(eq(replies.state, "awaiting_approval"), or(isNull(revisions.text), partlyAnswered)),
        ),
        isNull(replies.instruction),
        sql`${revisions.fromPerson} is not true`,
        notExists(beingTyped),
      ),
    );
  await applyToAll(tx, inArray(replies.id, waiting), "facts_changed");
}

/** For more products than this, all of the shop's unanswered questions are drafted again in one statement. */
const MOST_PRODUCTS = 20;

/** `redraftQuestions` for all that these entries are about. */
export async function redraftAbout(tx: Db, shopId: number, entries: readonly Pick<StoredFact, "productId">[]) {
  const about = [...new Set(entries.map(({ productId }) => productId))];
  for (const productId of about.includes(null) || about.length > MOST_PRODUCTS ? [null] : about) {
    await redraftQuestions(tx, { shopId, productId });
  }
}

/** For a question that comes back after it was skipped, and so has missed the facts that were taught `since`. */
export async function redraftIfTaught(tx: Db, { id, kind, shopId, productId }: Reply, since: Date): Promise<void> {
  if (kind !== "question") return;
  const about = or(isNull(facts.productId), productId === null ? undefined : eq(facts.productId, productId));
  const [taught] = await tx
    .select({ id: facts.id })
    .from(facts)
    .innerJoin(factHistory, eq(factHistory.factId, facts.id))
    .where(and(eq(facts.shopId, shopId), about, isInForce, gt(factHistory.createdAt, since)))
    .limit(1);
  if (taught) await redraftQuestions(tx, { shopId, productId }, id);
}
