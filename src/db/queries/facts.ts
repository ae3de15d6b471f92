import { and, desc, eq, gt, inArray, isNull, notExists, or, type SQL, sql } from "drizzle-orm";
import type { Fact } from "../../domain/facts/fact.ts";
import { type Db, inSeconds, NOW } from "../database.ts";
import { prepared } from "../prepared.ts";
import { prompts } from "../schema/chats.ts";
import { factHistory, facts, type StoredFact } from "../schema/facts.ts";
import { replies, revisions } from "../schema/replies.ts";
import { applyEvent } from "./apply-event.ts";
import { currentRevision } from "./replies.ts";

const MOST_FACTS_READ = 500;
/** A prompt older than this has been abandoned. */
export const TYPING_SECONDS = 15 * 60;

const inForce = prepared((db) =>
  db
    .select({ question: facts.question, answer: facts.answer })
    .from(facts)
    .where(
      and(
        eq(facts.shopId, sql.placeholder("shopId")),
        or(isNull(facts.productId), eq(facts.productId, sql.placeholder("productId"))),
        isNull(facts.removedAt),
        isNull(facts.doubtedAt),
        or(isNull(facts.expiresAt), gt(facts.expiresAt, NOW)),
      ),
    )
    .orderBy(isNull(facts.productId), desc(facts.id))
    .limit(MOST_FACTS_READ),
);

/** The facts in force for a product: its own first, then the shop's, each newest first. */
export function factsAbout(db: Db, shopId: number, productId: string | null): Promise<Fact[]> {
  return inForce(db, { shopId, productId });
}

/** Takes facts out of use until a person confirms them, perhaps with a `proposedAnswer` in their place. */
export async function doubtFacts(tx: Db, which: SQL | undefined, proposedAnswer?: string): Promise<StoredFact[]> {
  const doubted = await tx
    .update(facts)
    .set({ doubtedAt: NOW, proposedAnswer, version: sql`${facts.version} + 1` })
    .where(and(which, isNull(facts.removedAt), proposedAnswer ? undefined : isNull(facts.doubtedAt)))
    .returning();
  for (const { id, answer } of doubted) await tx.insert(factHistory).values({ factId: id, answer, change: "doubted" });
  return doubted;
}

/**
 * Sends the questions about a product, or a whole shop, back to drafting. When something was `retracted`, that also
 * voids the unsent drafts that may rest on it. What a person has written, or is about to answer, is left alone.
 */
export async function redraftQuestions(
  tx: Db,
  { shopId, productId }: Pick<StoredFact, "shopId" | "productId">,
  retracted: boolean,
): Promise<void> {
  const beingTyped = tx
    .select({ replyId: prompts.replyId })
    .from(prompts)
    .where(
      and(
        eq(prompts.replyId, replies.id),
        eq(prompts.revision, replies.revision),
        eq(replies.state, "awaiting_facts"),
        gt(prompts.createdAt, inSeconds(-TYPING_SECONDS)),
      ),
    );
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
