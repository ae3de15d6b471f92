import { and, eq, isNull, lt, not } from "drizzle-orm";
import { inSeconds } from "../../db/database.ts";
import { queued, queueOrder } from "../../db/queries/queue.ts";
import { currentRevision } from "../../db/queries/replies.ts";
import { previews } from "../../db/schema/inbox.ts";
import { replies, revisions } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import { masked } from "../../domain/buyers/privacy.ts";
import { DAY } from "../../domain/time.ts";
import { unlessForbidden } from "../access/actor.ts";
import { mutation, procedure, query } from "../access/use-case.ts";
import { withColleague } from "../inbox/queue.ts";
import { approve, undo } from "./decisions.ts";

/** As many as a person will really read before one tap. */
const MOST_AT_ONCE = 10;

/** The next drafts that passed every gate and wait only because of their shop's mode. */
export const cleanDrafts = query("decide", async ({ db }, by) => {
  const drafts = await db
    .select({ reply: replies, text: revisions.text, shop: shops.name })
    .from(replies)
    .innerJoin(shops, and(eq(shops.id, replies.shopId), by.shops("decide")))
    .innerJoin(revisions, currentRevision)
    .where(and(queued("clean"), isNull(replies.correctedText), not(withColleague(db, by.member.id))))
    .orderBy(...queueOrder)
    .limit(MOST_AT_ONCE);
  return drafts.map((draft) => ({ ...draft, reply: masked(draft.reply) }));
});
export type CleanDraft = Awaited<ReturnType<typeof cleanDrafts>>[number];

/** Records exactly what a person was shown, and returns the id for its buttons. */
export const savePreview = mutation("decide", async ({ db }, by, shown: readonly CleanDraft[]) => {
  await db.delete(previews).where(lt(previews.createdAt, inSeconds(-DAY)));
  const drafts = shown.map(({ reply }) => ({ replyId: reply.id, revision: reply.revision }));
  const [saved] = await db.insert(previews).values({ personId: by.member.id, drafts }).returning({ id: previews.id });
  if (!saved) throw new TypeError("The insert returned no row");
  return saved.id;
});

/** Decides on each previewed revision by itself, so one that has changed meanwhile is left alone. */
function onPreview(decide: typeof approve) {
  return procedure("decide", async (app, by, previewId: number) => {
    const [preview] = await app.db
      .select()
      .from(previews)
      .where(and(eq(previews.id, previewId), eq(previews.personId, by.member.id)));
    if (!preview) return undefined;
    let done = 0;
    for (const draft of preview.drafts) {
      const outcome = await decide(app, by, draft).catch(unlessForbidden);
      if (outcome && !outcome.refused) done++;
    }
    return { done, left: preview.drafts.length - done };
  });
}

export const approvePreview = onPreview(approve);
export const undoPreview = onPreview(undo);
