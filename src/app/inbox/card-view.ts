import { and, desc, eq } from "drizzle-orm";
import { findReply } from "../../db/queries/replies.ts";
import { auditEvents, revisions } from "../../db/schema/replies.ts";
import type { App } from "../app.ts";
import { factFromReply, sellersAnswer } from "../facts/remember.ts";
import { messageOf } from "../replies/buyer-side.ts";

/** Everything that the card of one revision shows. */
export async function cardView({ db }: App, replyId: number, revision: number) {
  const found = await findReply(db, replyId);
  const [draft] = await db
    .select()
    .from(revisions)
    .where(and(eq(revisions.replyId, replyId), eq(revisions.number, revision)));
  if (!found || !draft) return undefined;
  const [decision] = await db
    .select({ by: auditEvents.personName })
    .from(auditEvents)
    .where(
      and(
        eq(auditEvents.replyId, replyId),
        eq(auditEvents.revision, revision),
        eq(auditEvents.event, found.reply.state === "dismissed" ? "skipped" : "approved"),
      ),
    )
    .orderBy(desc(auditEvents.id))
    .limit(1);

  const { reply, shop } = found;
  const answered = sellersAnswer(found) !== undefined;
  const fact = answered ? await factFromReply(db, replyId) : undefined;
  return {
    /** Set when the seller's own answer can be kept as a fact. */
    offer: answered && !fact ? { forProduct: reply.productId !== null } : undefined,
    fact,
    replyId,
    revision,
    version: reply.version,
    replaced: reply.revision !== revision,
    state: reply.state,
    rewriting: reply.instruction !== null,
    inModeration: reply.inModeration,
    postedText: reply.postedText,
    correctable: reply.state === "published" && reply.postedEditable && shop.canPublish,
    correcting: reply.correctedText !== null,
    followUp: reply.parentId !== null,
    decidedBy: decision?.by ?? null,
    shop: shop.name,
    canPublish: shop.canPublish,
    message: messageOf(found),
    photos: reply.photos.length,
    draft,
  };
}
export type CardView = NonNullable<Awaited<ReturnType<typeof cardView>>>;
