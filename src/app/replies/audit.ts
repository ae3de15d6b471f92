import { asc, desc, eq } from "drizzle-orm";
import { modelCalls } from "../../db/schema/models.ts";
import { auditEvents, revisions } from "../../db/schema/replies.ts";
import { ownReply } from "../access/own-reply.ts";
import { query } from "../access/use-case.ts";
import { messageOf } from "../shops/buyer-message.ts";

const MOST_EVENTS = 40;

/** Who did what to a reply and when, which model wrote each revision, and what the gates found in it. */
export const auditTrail = query("decide", async ({ db }, by, replyId: number) => {
  const found = await ownReply(db, by, replyId);
  const [events, drafts, calls] = await Promise.all([
    db
      .select()
      .from(auditEvents)
      .where(eq(auditEvents.replyId, replyId))
      .orderBy(desc(auditEvents.id))
      .limit(MOST_EVENTS),
    db.select().from(revisions).where(eq(revisions.replyId, replyId)),
    db.select().from(modelCalls).where(eq(modelCalls.replyId, replyId)).orderBy(asc(modelCalls.id)),
  ]);
  let since = new Date(0);
  const steps = events.reverse().map((event) => {
    const written = ["drafted", "edited", "correction_typed"].includes(event.event);
    const checks = calls.filter(
      ({ task, outcome, createdAt }) =>
        written && task === "verify" && outcome === "ok" && createdAt > since && createdAt <= event.createdAt,
    );
    if (written) since = event.createdAt;
    const draft = written ? drafts.find(({ number }) => number === event.revision) : undefined;
    return { ...event, draft, checkedBy: checks.at(-1)?.model };
  });
  return {
    shop: found.shop.name,
    product: messageOf(found).product,
    writtenAt: found.reply.writtenAt,
    steps,
    cut: events.length === MOST_EVENTS,
    cost: calls.reduce((sum, call) => sum + call.costNanoroubles, 0),
  };
});
export type AuditTrail = Awaited<ReturnType<typeof auditTrail>>;
