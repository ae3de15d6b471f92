import { and, asc, eq, exists, inArray, isNull, lte, ne, or, sql } from "drizzle-orm";
import { BEING_DRAFTED, IN_FLIGHT, type State } from "../../domain/replies/lifecycle.ts";
import { NOW } from "../database.ts";
import { prepared } from "../prepared.ts";
import { replies } from "../schema/replies.ts";
import { feeds, shops } from "../schema/shops.ts";

const dueIn = (states: readonly State[]) =>
  and(eq(replies.shopId, shops.id), inArray(replies.state, states), lte(replies.dueAt, NOW));

export const dueFeeds = prepared((db) => db.select({ id: feeds.id }).from(feeds).where(lte(feeds.dueAt, NOW)));

/** More than the workers draft between two sweeps. */
const DRAFTS_QUEUED_PER_SHOP = 100;

/** The head of each shop's line, with each reply's place in it, so that one shop's backlog delays no other shop. */
export const dueDrafts = prepared((db) => {
  const head = db
    .select({ id: replies.id, dueAt: replies.dueAt })
    .from(replies)
    .where(dueIn(BEING_DRAFTED))
    .orderBy(asc(replies.dueAt), asc(replies.id))
    .limit(DRAFTS_QUEUED_PER_SHOP)
    .as("head");
  const place = sql`row_number() over (partition by ${shops.id} order by ${head.dueAt}, ${head.id})`.mapWith(Number);
  return db.select({ id: head.id, place }).from(shops).crossJoinLateral(head);
});

export const shopsDueToPublish = prepared((db) => {
  const due = db
    .select({ id: replies.id })
    .from(replies)
    .where(
      and(
        dueIn(["approved", ...IN_FLIGHT]),
        eq(replies.kind, feeds.kind),
        or(isNull(shops.pausedBy), ne(replies.state, "approved")),
      ),
    );
  return db
    .selectDistinct({ id: shops.id })
    .from(shops)
    .innerJoin(feeds, eq(feeds.shopId, shops.id))
    .where(and(lte(feeds.publishAfter, NOW), exists(due)));
});
