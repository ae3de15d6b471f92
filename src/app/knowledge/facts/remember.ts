import { and, eq, isNull } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { lockShopOfReply } from "../../../db/queries/lock-shop.ts";
import { findReply, type ReplyInContext } from "../../../db/queries/replies.ts";
import { factHistory, facts } from "../../../db/schema/facts.ts";
import { type Fact, factFrom, LONGEST_FACT, shelfLifeDays } from "../../../domain/facts/fact.ts";
import { IN_FLIGHT, isOneOf } from "../../../domain/replies/lifecycle.ts";
import { DAY } from "../../../domain/time.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { shopFor } from "../../access/rights.ts";
import type { Act, Outcome } from "../../act.ts";
import type { App } from "../../app.ts";
import { messageOf } from "../../shops/buyer-message.ts";
import { redraftQuestions } from "./redraft-questions.ts";
import { authoredBy } from "./withdraw.ts";

/** The seller's own answer to a question, given in Telegram or in the cabinet, if there is one to remember. */
export function sellersAnswer({ reply, revision, shop }: ReplyInContext): string | undefined {
  if (reply.kind !== "question") return undefined;
  const approved = isOneOf(reply.state, ["approved", ...IN_FLIGHT, "published"]);
  // A correction that was dropped is the newest revision, though the buyer sees the text before it.
  const stands = reply.approvedRevision === reply.revision;
  const typed = approved && stands && revision?.fromPerson ? revision.text : null;
  const answer = unsigned((reply.state === "answered_elsewhere" ? reply.postedText : typed) ?? "", voiceIn(shop));
  return answer && answer.length <= LONGEST_FACT ? answer : undefined;
}

export async function factFromReply(db: Db, replyId: number) {
  const [fact] = await db
    .select()
    .from(facts)
    .where(and(eq(facts.replyId, replyId), isNull(facts.removedAt)));
  return fact;
}

export function expiryOf(fact: Fact) {
  const days = shelfLifeDays(fact);
  return days === null ? null : inSeconds(days * DAY);
}

/** Keeps the seller's answer as a fact, and drafts again the questions that were waiting for one. */
export function remember(app: App, { by, replyId, revision }: Act, scope: "product" | "shop"): Promise<Outcome> {
  return app.db.transaction(async (tx) => {
    await lockShopOfReply(tx, replyId);
    const found = await findReply(tx, replyId);
    if (!found || !(await shopFor(tx, by.id, found.shop.id, "decide"))) return { refused: "no_access" };
    const { shopId, productId } = found.reply;
    const answer = found.reply.revision === revision && sellersAnswer(found);
    if (!answer || (scope === "product" && productId === null)) return { refused: "stale" };

    const fact = factFrom(messageOf(found), answer);
    const about = scope === "product" ? { productId, product: messageOf(found).product } : {};
    const [saved] = await tx
      .insert(facts)
      .values({ ...fact, ...about, shopId, replyId, expiresAt: expiryOf(fact) })
      .onConflictDoNothing()
      .returning();
    if (!saved) return { refused: "remembered" };
    await tx.insert(factHistory).values({ factId: saved.id, change: "added", answer: fact.answer, ...authoredBy(by) });
    await redraftQuestions(tx, saved);
    return {};
  });
}
