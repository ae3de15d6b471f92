import { and, asc, eq, gte, lt } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { applyEvent, type Person, reissued } from "../../db/queries/apply-event.ts";
import { correctionBegan } from "../../db/queries/replies.ts";
import { attempts, auditEvents, type Reply, replies, revisions } from "../../db/schema/replies.ts";
import { isSameWording } from "../../domain/replies/quotes.ts";

/** Ends a correction with the published text as the newest revision, so that nothing shows or sends the discarded one. */
export async function dropCorrection(tx: Db, reply: Reply, published: string, by: Person): Promise<void> {
  const earlier = await tx
    .select({ draft: revisions })
    .from(revisions)
    .innerJoin(replies, eq(replies.id, revisions.replyId))
    .where(and(eq(replies.id, reply.id), lt(revisions.number, correctionBegan)))
    .orderBy(asc(revisions.number));
  const sent = earlier.findLast(({ draft }) => isSameWording(draft.text ?? "", published)) ?? earlier.at(-1);
  if (!sent) throw new TypeError("A published reply has no revision");
  const [attempt] = await tx
    .select({ id: attempts.id })
    .from(attempts)
    .innerJoin(replies, eq(replies.id, attempts.replyId))
    .where(and(eq(replies.id, reply.id), gte(attempts.revision, correctionBegan)))
    .limit(1);
  await applyEvent(
    tx,
    reply,
    { type: "correction_dropped", revision: reply.revision, sendBegan: attempt !== undefined },
    { by, revision: { ...reissued(sent.draft, sent.draft.flags), text: published }, set: { postedText: published } },
  );
}

/**
 * The revision to show in place of one that was shown before. That is itself, unless a restore has lost it, or it is a
 * correction that was dropped and the published text has come back.
 */
export async function revisionShown(db: Db, reply: Reply, shown: number): Promise<number> {
  if (reply.revision === shown) return shown;
  const [itself, next] = await db
    .select({ number: revisions.number })
    .from(revisions)
    .where(and(eq(revisions.replyId, reply.id), gte(revisions.number, shown)))
    .orderBy(asc(revisions.number))
    .limit(2);
  if (itself?.number !== shown) return reply.revision;
  if (!next) return shown;
  const { replyId, event, revision } = auditEvents;
  const dropped = and(eq(replyId, reply.id), eq(event, "correction_dropped"), eq(revision, next.number));
  return (await db.$count(auditEvents, dropped)) > 0 ? next.number : shown;
}
