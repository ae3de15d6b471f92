import { and, asc, eq, exists, isNull, lte, or, type SQLWrapper, sql } from "drizzle-orm";
import { BEING_DRAFTED, IN_FLIGHT, type State } from "../../domain/replies/lifecycle.ts";
import { type Db, NOW } from "../database.ts";
import { isAmong, prepared } from "../prepared.ts";
import { replies } from "../schema/replies.ts";
import { feeds, shops } from "../schema/shops.ts";

const dueIn = (states: readonly State[], shopId: SQLWrapper = shops.id) =>
  and(eq(replies.shopId, shopId), isAmong(replies.state, states), lte(replies.dueAt, NOW));

export const dueFeeds = prepared((db) => db.select({ id: feeds.id }).from(feeds).where(lte(feeds.dueAt, NOW)));

/** A shop's due drafts in the order of the index `replies_to_draft`, so the first are cheap however many wait. */
function dueDraftsOf(db: Db, shopId: SQLWrapper) {
  return db
    .select({ id: replies.id, dueAt: replies.dueAt })
    .from(replies)
    .where(dueIn(BEING_DRAFTED, shopId))
    .orderBy(asc(replies.dueAt), asc(replies.id));
}

/** More than a worker drafts between two sweeps. The shops that have drafts due share them equally. */
const DRAFTS_QUEUED = 300;

/**
 * The head of each shop's line, with each reply's place in it, so that one shop's backlog delays no other shop. Shops
 * alternate, since drafts of one shop wait for each other's commits.
 */
export const dueDrafts = prepared((db) => {
  const first = dueDraftsOf(db, shops.id).limit(1).as("first");
  const busy = db.$with("busy").as(db.select({ shopId: shops.id }).from(shops).crossJoinLateral(first));
  const share = sql`ceil(${sql.raw(`${DRAFTS_QUEUED}.0`)} / greatest((select count(*) from busy), 1))`;
  const head = sql`(select id, due_at from ${dueDraftsOf(db, busy.shopId)} as line limit ${share}) as head`;
  const place = sql`row_number() over (partition by ${busy.shopId} order by head.due_at, head.id)`;
  return db
    .with(busy)
    .select({ id: sql`head.id`.mapWith(Number), place: place.mapWith(Number) })
    .from(busy)
    .crossJoinLateral(head)
    .orderBy(place, busy.shopId);
});

/** A shop with more drafts due than this has a backlog, where a second's delay does not matter. */
const BACKLOG = 10;

export function hasBacklog(db: Db, shopId: SQLWrapper) {
  return sql<boolean>`(select true from ${dueDraftsOf(db, shopId)} as line offset ${sql.raw(`${BACKLOG}`)} limit 1) is not null`;
}

/** The condition on `feeds` joined with `shops` for those with a reply to send or to read back. */
export function isDueToPublish(db: Db) {
  const due = db
    .select({ id: replies.id })
    .from(replies)
    .where(
      and(
        dueIn(["approved", ...IN_FLIGHT]),
        eq(replies.kind, feeds.kind),
        or(isNull(shops.pausedBy), isAmong(replies.state, IN_FLIGHT)),
      ),
    );
  return and(lte(feeds.publishAfter, NOW), exists(due));
}

export const shopsDueToPublish = prepared((db) =>
  db
    .selectDistinct({ id: shops.id })
    .from(shops)
    .innerJoin(feeds, eq(feeds.shopId, shops.id))
    .where(isDueToPublish(db)),
);
