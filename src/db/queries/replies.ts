import { and, asc, eq, lte, sql } from "drizzle-orm";
import { memoize } from "es-toolkit";
import type { State } from "../../domain/replies/lifecycle.ts";
import type { Sent } from "../../domain/replies/posted.ts";
import { type Db, inSeconds, NOW } from "../database.ts";
import { isAmong, isAnyOf, prepared } from "../prepared.ts";
import { attempts, auditEvents, type Reply, type Revision, replies, revisions } from "../schema/replies.ts";
import { type Feed, products, shops } from "../schema/shops.ts";
import { hasBacklog } from "./due-work.ts";

export const currentRevision = and(eq(revisions.replyId, replies.id), eq(revisions.number, replies.revision));

/** Reports leave out what was deleted from the marketplace. */
export const notDeleted = sql`(${replies.state} <> 'withdrawn' and ${replies.deletedAt} is null)`;

/** The first revision of the reply's latest correction. */
export const correctionBegan = sql`(select max(typed.revision) from ${auditEvents} typed
  where typed.reply_id = ${replies}.id and typed.event = 'correction_typed')`;

export const productOfReply = and(eq(products.shopId, replies.shopId), eq(products.productId, replies.productId));

/** A reply with its shop, its newest revision and its product's card. */
const replyById = prepared((db) =>
  db
    .select({ reply: replies, shop: shops, revision: revisions, product: products, backlog: hasBacklog(db, shops.id) })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .leftJoin(revisions, currentRevision)
    .leftJoin(products, productOfReply)
    .where(eq(replies.id, sql.placeholder("id"))),
);

export async function findReply(db: Db, id: number) {
  const [found] = await replyById(db, { id });
  return found;
}
export type ReplyInContext = NonNullable<Awaited<ReturnType<typeof findReply>>>;

export type DueReply = Reply & { draft: Revision };

const dueIn = memoize((states: string) =>
  prepared((db) =>
    db
      .select({ reply: replies, draft: revisions })
      .from(replies)
      .innerJoin(revisions, currentRevision)
      .where(
        and(
          eq(replies.shopId, sql.placeholder("shopId")),
          eq(replies.kind, sql.placeholder("kind")),
          isAmong(replies.state, states.split(",")),
          lte(replies.dueAt, NOW),
        ),
      )
      .orderBy(asc(replies.approvedAt))
      .limit(sql.placeholder("limit")),
  ),
);

export async function dueReplies(
  db: Db,
  { shopId, kind }: Feed,
  states: readonly State[],
  limit: number,
): Promise<DueReply[]> {
  const rows = await dueIn(states.join())(db, { shopId, kind, limit });
  return rows.map(({ reply, draft }) => ({ ...reply, draft }));
}

/** Puts off the reply's current step, unless it has moved on since it was read. */
export async function postpone(db: Db, seen: Reply, seconds: number): Promise<void> {
  await db
    .update(replies)
    .set({ dueAt: inSeconds(seconds), tries: sql`${replies.tries} + 1` })
    .where(and(eq(replies.id, seen.id), eq(replies.version, seen.version)));
}

const maybeLanded = prepared((db) =>
  db
    .select({ replyId: attempts.replyId, postedId: attempts.postedId, text: revisions.text })
    .from(attempts)
    .innerJoin(revisions, and(eq(revisions.replyId, attempts.replyId), eq(revisions.number, attempts.revision)))
    .where(and(isAnyOf(attempts.replyId, "ids"), isAmong(attempts.outcome, ["accepted", "unknown"])))
    .orderBy(asc(attempts.id)),
);

/** Each reply's sends that may have landed, oldest first. */
export async function sendsOf(db: Db, of: readonly Reply[]): Promise<Map<number, Sent[]>> {
  const sends = new Map<number, Sent[]>();
  const ids = of.filter((reply) => reply.maybeSent).map((reply) => reply.id);
  if (ids.length === 0) return sends;
  for (const { replyId, postedId, text } of await maybeLanded(db, { ids })) {
    sends.set(replyId, [...(sends.get(replyId) ?? []), { postedId, text: text ?? "" }]);
  }
  return sends;
}
