import { and, eq, isNull } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { lockShopOfReply } from "../../../db/queries/lock-shop.ts";
import type { ReplyInContext } from "../../../db/queries/replies.ts";
import { facts } from "../../../db/schema/facts.ts";
import { factFrom } from "../../../domain/facts/fact.ts";
import type { NewEntry } from "../../../domain/knowledge/entry.ts";
import { type EntryFault, faultOf } from "../../../domain/knowledge/faults.ts";
import { blankEntry } from "../../../domain/knowledge/fields.ts";
import { IN_FLIGHT, isOneOf } from "../../../domain/replies/lifecycle.ts";
import { injectionIn } from "../../../domain/triage/triage.ts";
import { unsigned } from "../../../domain/voice/signature.ts";
import { voiceIn } from "../../../domain/voice/voice.ts";
import { ownReply } from "../../access/own-reply.ts";
import { mutation } from "../../access/use-case.ts";
import type { Act, Outcome } from "../../act.ts";
import { messageOf } from "../../shops/buyer-message.ts";
import { redraftQuestions } from "./redraft-questions.ts";
import { checkForClashes } from "./save-entries.ts";
import { expiryOf } from "./shelf-life.ts";
import { noteChange } from "./withdraw.ts";

/** The seller's own answer to a question, given here or in the cabinet. */
function sellersAnswer({ reply, revision, shop }: ReplyInContext): string | undefined {
  if (reply.kind !== "question") return undefined;
  const approved = isOneOf(reply.state, ["approved", ...IN_FLIGHT, "published"]);
  // A correction that was dropped is the newest revision, though the buyer sees the text before it.
  const stands = reply.approvedRevision === reply.revision;
  const typed = approved && stands && revision?.fromPerson ? revision.text : null;
  const answer = unsigned((reply.state === "answered_elsewhere" ? reply.postedText : typed) ?? "", voiceIn(shop));
  return answer || undefined;
}

/** The fact that the seller's own answer would make, and why it may not be kept, if it may not. */
export function factOnOffer(found: ReplyInContext): { fact: NewEntry; fault?: EntryFault } | undefined {
  const answer = sellersAnswer(found);
  if (answer === undefined) return undefined;
  const message = messageOf(found);
  const fact = { ...blankEntry("fact"), ...factFrom(message, answer) };
  // The classifier notices instructions that no rule does, and the rules read past where the question is cut.
  const instruction = found.reply.classification?.alerts.includes("injection") ? "" : injectionIn(message.text);
  if (instruction !== undefined) return { fact, fault: { fault: "injection", quote: instruction } };
  return { fact, fault: faultOf(fact, found.shop.marketplace) };
}

export async function factFromReply(db: Db, replyId: number) {
  const [fact] = await db
    .select()
    .from(facts)
    .where(and(eq(facts.replyId, replyId), isNull(facts.removedAt)));
  return fact;
}

/** Keeps the seller's answer as a fact, and drafts again the questions that were waiting for one. */
export const remember = mutation(
  "decide",
  async ({ db }, by, { replyId, revision }: Act, scope: "product" | "shop"): Promise<Outcome> => {
    await lockShopOfReply(db, replyId);
    const found = await ownReply(db, by, replyId);
    const { shopId, productId } = found.reply;
    const offer = found.reply.revision === revision && factOnOffer(found);
    if (!offer || (scope === "product" && productId === null)) return { refused: "stale" };
    const { fact, fault } = offer;
    if (fault) return { refused: "fault", fault };

    const about = scope === "product" ? { productId, product: messageOf(found).product } : {};
    const [saved] = await db
      .insert(facts)
      .values({ ...fact, ...about, shopId, replyId, expiresAt: expiryOf(fact) })
      .onConflictDoNothing()
      .returning();
    if (!saved) return { refused: "remembered" };
    await noteChange(db, [saved], "added", by.member);
    await checkForClashes(db, found.shop, [saved]);
    await redraftQuestions(db, saved);
    return {};
  },
);
