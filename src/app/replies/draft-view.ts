import { and, eq } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { snoozed, urgent, withPerson } from "../../db/queries/queue.ts";
import { findReply } from "../../db/queries/replies.ts";
import { replies, revisions } from "../../db/schema/replies.ts";
import { shops, workspaces } from "../../db/schema/shops.ts";
import { masked } from "../../domain/buyers/privacy.ts";
import { isOneOf, WITH_PERSON } from "../../domain/replies/lifecycle.ts";
import { standingText } from "../../domain/replies/posted.ts";
import { RISK } from "../../domain/replies/risk.ts";
import { HOUR } from "../../domain/time.ts";
import { Forbidden } from "../access/actor.ts";
import { ownReply } from "../access/own-reply.ts";
import { query } from "../access/use-case.ts";
import type { Act } from "../act.ts";
import { factFromReply, factOnOffer } from "../knowledge/facts/remember.ts";
import { usedEntries } from "../knowledge/facts/used-entries.ts";
import { messageOf } from "../shops/buyer-message.ts";
import { revisionShown } from "./corrections.ts";
import { decidedBy } from "./decisions.ts";

/** Everything that is shown of one revision. The caller has checked who it is for. */
export async function draftView(db: Db, replyId: number, shown: number) {
  const found = await findReply(db, replyId);
  if (!found) return undefined;
  const revision = await revisionShown(db, found.reply, shown);
  const [draft] = await db
    .select()
    .from(revisions)
    .where(and(eq(revisions.replyId, replyId), eq(revisions.number, revision)));
  if (!draft) return undefined;
  const { reply, shop } = found;
  const [standing] = await db
    .select({ timeZone: workspaces.timeZone, urgent: urgent.mapWith(Boolean), snoozed: snoozed.mapWith(Boolean) })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .innerJoin(workspaces, eq(workspaces.id, shops.workspaceId))
    .where(eq(replies.id, replyId));
  if (!standing) return undefined;
  const waits = isOneOf(reply.state, WITH_PERSON);
  const sameRating = and(
    withPerson,
    eq(replies.shopId, shop.id),
    eq(replies.risk, RISK.template),
    eq(replies.rating, reply.rating ?? 0),
  );
  const answered = factOnOffer(found);
  const fact = answered ? await factFromReply(db, replyId) : undefined;
  return {
    /** Set when the seller's own answer can be kept as a fact. */
    offer: answered && !answered.fault && !fact ? { forProduct: reply.productId !== null } : undefined,
    fact,
    used: await usedEntries(db, draft.basis),
    replyId,
    revision,
    version: reply.version,
    replaced: reply.revision !== revision,
    state: reply.state,
    expired: reply.expiredAt !== null,
    rewriting: reply.instruction !== null,
    inModeration: reply.inModeration,
    /** Shown in place of the draft. */
    postedText: standingText(reply),
    correctable: reply.state === "published" && reply.postedEditable && shop.canPublish,
    correcting: reply.correctedText !== null,
    followUp: reply.parentId !== null,
    decidedBy: await decidedBy(db, replyId, revision),
    urgent: waits && standing.urgent,
    snoozedUntil: standing.snoozed ? reply.snoozedUntil : null,
    answerBy:
      waits && reply.kind === "question"
        ? new Date(reply.writtenAt.getTime() + shop.deadlineHours * HOUR * 1000)
        : null,
    /** How many bare ratings with these stars wait for their template's approval, this one included. */
    sameRatings: waits && shop.canPublish && reply.risk === RISK.template ? await db.$count(replies, sameRating) : 0,
    timeZone: standing.timeZone,
    paused: shop.pausedBy !== null,
    shopId: shop.id,
    shop: shop.name,
    canPublish: shop.canPublish,
    message: masked(messageOf(found)),
    photos: reply.photos,
    draft,
  };
}
export type DraftView = NonNullable<Awaited<ReturnType<typeof draftView>>>;

export const openDraft = query("decide", async ({ db }, by, { replyId, revision }: Act) => {
  await ownReply(db, by, replyId);
  const view = await draftView(db, replyId, revision);
  if (!view) throw new Forbidden();
  return view;
});
