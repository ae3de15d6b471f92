import { and, eq, isNull, sql } from "drizzle-orm";
import type { Db } from "../database.ts";
import { placeholdersFor, prepared } from "../prepared.ts";
import { attempts, type Reply } from "../schema/replies.ts";
import { shops } from "../schema/shops.ts";
import { applyEvent, lockReply, type NewRevision } from "./apply-event.ts";
import type { DueReply } from "./replies.ts";
import { voidIfWithdrawn } from "./void-drafts.ts";

const lockRunningShop = prepared((db) =>
  db
    .select()
    .from(shops)
    .where(and(eq(shops.id, sql.placeholder("shopId")), isNull(shops.pausedBy)))
    .for("share"),
);

const openAttempt = prepared((db) =>
  db
    .insert(attempts)
    .values(placeholdersFor(attempts, ["replyId", "revision"]))
    .returning({ id: attempts.id }),
);

const endOpenAttempt = prepared((db) =>
  db
    .update(attempts)
    .set(placeholdersFor(attempts, ["outcome", "postedId"]))
    .where(and(eq(attempts.id, sql.placeholder("attemptId")), isNull(attempts.closedAt)))
    .returning({ id: attempts.id }),
);

/**
 * Commits the right to send this revision once. Undefined when the reply changed, is paused, is another worker's, or
 * rests on something that was taken back.
 */
export function claimAttempt(db: Db, seen: DueReply): Promise<number | undefined> {
  return db.transaction(async (tx) => {
    // A pause, a removal or a new setting waits for this lock, so no send begins after a person is told that it is done.
    const [shop] = await lockRunningShop(tx, { shopId: seen.shopId });
    if (!shop || (await voidIfWithdrawn(tx, shop, seen, seen.draft))) return undefined;
    if (!(await applyEvent(tx, seen, { type: "send_started", revision: seen.revision }))) return undefined;
    const [attempt] = await openAttempt(tx, { replyId: seen.id, revision: seen.revision });
    return attempt?.id;
  });
}

interface AttemptEnd {
  outcome: (typeof attempts.$inferSelect)["outcome"];
  postedId?: string | null;
  /** What a person is shown after a refusal. */
  revision?: NewRevision;
}

export function recordAttempt(db: Db, replyId: number, attemptId: number, end: AttemptEnd): Promise<Reply | undefined> {
  return db.transaction(async (tx) => {
    const reply = await lockReply(tx, replyId);
    const [open] = await endOpenAttempt(tx, { attemptId, outcome: end.outcome, postedId: end.postedId });
    // A closed attempt was settled while its worker was frozen, and the reply may be on another one by now.
    if (!reply || !open) return undefined;
    return applyEvent(tx, reply, { type: `send_${end.outcome}` }, { revision: end.revision });
  });
}
