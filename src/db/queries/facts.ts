import { and, desc, eq, gt, inArray, isNull, notExists, or, sql } from "drizzle-orm";
import type { Fact } from "../../domain/facts/fact.ts";
import { type Db, NOW } from "../database.ts";
import { pendingEdits } from "../schema/chats.ts";
import { factHistory, facts, type StoredFact } from "../schema/facts.ts";
import { replies, revisions } from "../schema/replies.ts";
import { applyEvent } from "./apply-event.ts";
import { currentRevision } from "./replies.ts";

const MOST_FACTS_READ = 500;

/** The facts in force for a product: its own first, then the shop's, each newest first. */
export function factsAbout(db: Db, shopId: number, productId: string | null): Promise<Fact[]> {
  return db
    .select({ question: facts.question, answer: facts.answer })
    .from(facts)
    .where(
      and(
        eq(facts.shopId, shopId),
        or(isNull(facts.productId), productId === null ? undefined : eq(facts.productId, productId)),
        isNull(facts.removedAt),
        isNull(facts.doubtedAt),
        or(isNull(facts.expiresAt), gt(facts.expiresAt, NOW)),
      ),
    )
    .orderBy(isNull(facts.productId), desc(facts.id))
    .limit(MOST_FACTS_READ);
}

/** Takes a product's facts out of use, because its card now says something else. */
export async function doubtFacts(tx: Db, shopId: number, productId: string): Promise<void> {
  const doubted = await tx
    .update(facts)
    .set({ doubtedAt: NOW, version: sql`${facts.version} + 1` })
    .where(
      and(eq(facts.shopId, shopId), eq(facts.productId, productId), isNull(facts.removedAt), isNull(facts.doubtedAt)),
    )
    .returning({ factId: facts.id, answer: facts.answer });
  if (doubted.length > 0)
    await tx.insert(factHistory).values(doubted.map((fact) => ({ ...fact, change: "doubted" as const })));
}

/**
 * Sends the questions that a fact bears on back to drafting. A fact that was `retracted` also voids the unsent drafts
 * that may rest on it. What a person has typed, or is typing, is left alone.
 */
export async function redraftQuestions(tx: Db, { shopId, productId }: StoredFact, retracted: boolean): Promise<void> {
  const beingTyped = tx
    .select({ replyId: pendingEdits.replyId })
    .from(pendingEdits)
    .where(and(eq(pendingEdits.replyId, replies.id), eq(pendingEdits.revision, replies.revision)));
  const waiting = await tx
    .select({ reply: replies })
    .from(replies)
    .leftJoin(revisions, currentRevision)
    .where(
      and(
        eq(replies.shopId, shopId),
        eq(replies.kind, "question"),
        productId === null ? undefined : eq(replies.productId, productId),
        inArray(replies.state, [
          "drafting",
          "awaiting_facts",
          ...(retracted ? (["awaiting_approval", "approved"] as const) : []),
        ]),
        isNull(replies.instruction),
        sql`${revisions.fromPerson} is not true`,
        notExists(beingTyped),
      ),
    )
    .orderBy(replies.id)
    .for("no key update", { of: replies });
  for (const { reply } of waiting) await applyEvent(tx, reply, { type: "facts_changed" });
}
