import { and, eq, isNull } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { lockShopOfReply } from "../../../db/queries/lock-shop.ts";
import type { ReplyInContext } from "../../../db/queries/replies.ts";
import { facts } from "../../../db/schema/facts.ts";
import { factFrom, LONGEST_FACT, shelfLifeDays } from "../../../domain/facts/fact.ts";
import type { NewEntry } from "../../../domain/knowledge/entry.ts";
import { IN_FLIGHT, isOneOf } from "../../../domain/replies/lifecycle.ts";
import { DAY } from "../../../domain/time.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { ownReply } from "../../access/own-reply.ts";
import { mutation } from "../../access/use-case.ts";
import type { Act, Outcome } from "../../act.ts";
import { messageOf } from "../../shops/buyer-message.ts";
import { redraftQuestions } from "./redraft-questions.ts";
import { noteChange } from "./withdraw.ts";

/** The seller's own answer to a question, given here or in the cabinet, if there is one to remember. */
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

type Dated = Pick<NewEntry, "kind" | "question" | "answer">;

/** Only a fact goes stale: «через три дня» in advice is no date. */
export const shelfDaysOf = (entry: Dated) => (entry.kind === "fact" ? shelfLifeDays(entry) : null);

export function expiryOf(entry: Dated) {
  const days = shelfDaysOf(entry);
  return days === null ? null : inSeconds(days * DAY);
}

/** Keeps the seller's answer as a fact, and drafts again the questions that were waiting for one. */
export const remember = mutation(
  "decide",
  async ({ db }, by, { replyId, revision }: Act, scope: "product" | "shop"): Promise<Outcome> => {
    await lockShopOfReply(db, replyId);
    const found = await ownReply(db, by, replyId);
    const { shopId, productId } = found.reply;
    const answer = found.reply.revision === revision && sellersAnswer(found);
    if (!answer || (scope === "product" && productId === null)) return { refused: "stale" };

    const fact = { ...factFrom(messageOf(found), answer), kind: "fact" } as const;
    const about = scope === "product" ? { productId, product: messageOf(found).product } : {};
    const [saved] = await db
      .insert(facts)
      .values({ ...fact, ...about, shopId, replyId, expiresAt: expiryOf(fact) })
      .onConflictDoNothing()
      .returning();
    if (!saved) return { refused: "remembered" };
    await noteChange(db, [saved], "added", by.member);
    await redraftQuestions(db, saved);
    return {};
  },
);
