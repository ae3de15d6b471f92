import { and, count, eq, gte, inArray, isNotNull, lt, not, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { omit } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { lowRating } from "../../../db/queries/complaints.ts";
import { hasPastReviews } from "../../../db/queries/history.ts";
import { notDeleted } from "../../../db/queries/replies.ts";
import { auditEvents, replies, revisions } from "../../../db/schema/replies.ts";
import { shops } from "../../../db/schema/shops.ts";
import { IN_FLIGHT } from "../../../domain/replies/lifecycle.ts";
import { callsSince } from "../../models/calls-since.ts";

/** From `from` up to, and not including, `to`. */
export interface Span {
  from: Date;
  to: Date;
}

export const countOf = (which: SQL | undefined) => sql`count(*) filter (where ${which})`.mapWith(Number);

/**
 * The items that reached these shops in a span. One that was approved or skipped has a row of its own, with its id.
 * The rest have no trail to read, so those that are alike share a row, and a long queue adds little to a report's time.
 */
function itemsOf(db: Db, shopIds: number[], { from, to }: Span, step: SQL, withHistory: boolean) {
  const { shopId, kind, state, imported, approvedAt } = replies;
  const ifHandled = (value: SQLWrapper) =>
    sql`case when ${approvedAt} is not null or ${state} = 'dismissed' then ${value} end`;
  const alike = {
    ...{ shopId, kind, state, imported },
    step: sql`(${step})::int`.as("step"),
    isLow: sql`${lowRating}`.as("is_low"),
    wasApproved: isNotNull(approvedAt).as("was_approved"),
    id: ifHandled(replies.id).as("item_id"),
    writtenAt: ifHandled(replies.writtenAt).as("item_written_at"),
  };
  return db
    .select({ ...alike, count: count().as("item_count") })
    .from(replies)
    .where(
      and(
        inArray(shopId, shopIds),
        gte(replies.createdAt, from),
        lt(replies.createdAt, to),
        notDeleted,
        withHistory ? undefined : not(imported),
      ),
    )
    .groupBy((fields) => Object.values(omit(fields, ["count"])))
    .as("items");
}

/** What the audit trail says of a reply up to its first publication. A later correction changes none of it. */
function trailOf(db: Db, items: ReturnType<typeof itemsOf>) {
  const { id, event, createdAt } = auditEvents;
  const confirmed = sql`filter (where ${event} = 'confirmed')`;
  const happened = (events: SQL) =>
    sql`coalesce(min(${id}) filter (where ${event} in ${events}) <= coalesce(min(${id}) ${confirmed}, max(${id})), false)`;
  return (
    db
      .select({
        publishedAt: sql`min(${createdAt}) ${confirmed}`.as("published_at"),
        approved: happened(sql`('approved')`).as("person_approved"),
        changed: happened(sql`('edited', 'rewrite_requested')`).as("person_changed"),
      })
      .from(auditEvents)
      // Only a reply that was once approved can have any of these events.
      .where(sql`${auditEvents.replyId} = ${items.id} and ${items.wasApproved}`)
      .as("trail")
  );
}

/**
 * What has become of the reviews and questions that reached these shops in a span: in all, and for each step of a
 * chart. `step` numbers an item's step from `replies.createdAt`. `withHistory` adds imported items to the counts of
 * what buyers wrote, and to no other. docs/reports.md defines each figure.
 */
export async function figuresOf(db: Db, shopIds: number[], span: Span, { step = sql`0`, withHistory = false } = {}) {
  const items = itemsOf(db, shopIds, span, step, withHistory);
  const trail = trailOf(db, items);
  const itemsThat = (which: SQLWrapper) =>
    sql`coalesce(sum(${items.count}) filter (where ${which}), 0)`.mapWith(Number);
  const is = (state: typeof replies.$inferSelect.state) => eq(items.state, state);
  const published = sql`${trail.publishedAt} is not null`;
  const sending = sql`not ${published} and ${inArray(items.state, ["approved", ...IN_FLIGHT])}`;
  const elsewhere = sql`not ${published} and ${is("answered_elsewhere")} and not ${items.imported}`;
  const accepted = sql`${trail.approved} and (${published} or ${sending})`;
  const hadDraft = sql`exists (select from ${revisions} where ${revisions.replyId} = ${items.id}
    and ${revisions.text} is not null and not ${revisions.fromPerson})`;
  // A backlog's months of waiting say nothing of how fast the shop answers now.
  const timed = sql`${published} and ${items.writtenAt} >= date_trunc('second', ${shops.createdAt})`;
  const secondsAt = (share: SQL) =>
    sql<number | null>`percentile_disc(${share}) within group
      (order by greatest(extract(epoch from ${trail.publishedAt} - ${items.writtenAt}), 0)::float8)
      filter (where ${timed})`;

  const rows = await db
    .select({
      step: sql<number | null>`${items.step}`,
      reviews: itemsThat(eq(items.kind, "review")),
      lowRatings: itemsThat(items.isLow),
      questions: itemsThat(eq(items.kind, "question")),
      imported: itemsThat(items.imported),
      answerable: itemsThat(not(items.imported)),
      published: itemsThat(published),
      automatic: itemsThat(sql`${published} and not ${trail.approved}`),
      elsewhere: itemsThat(elsewhere),
      sending: itemsThat(sending),
      timed: itemsThat(timed),
      medianSeconds: secondsAt(sql`0.5`),
      slowSeconds: secondsAt(sql`0.9`),
      decided: itemsThat(sql`(${accepted} or ${is("dismissed")}) and ${hadDraft}`),
      edited: itemsThat(sql`${accepted} and ${trail.changed} and ${hadDraft}`),
      rejected: itemsThat(sql`${is("dismissed")} and ${hadDraft}`),
    })
    .from(items)
    .innerJoin(shops, eq(shops.id, items.shopId))
    .crossJoinLateral(trail)
    .groupBy(sql`rollup (${items.step})`);
  const total = rows.find((row) => row.step === null);
  if (!total) throw new TypeError("A rollup returned no total");
  return { total, steps: rows.filter((row) => row !== total) };
}
export type Figures = Awaited<ReturnType<typeof figuresOf>>["total"];

/**
 * The average of the ratings written in a span. Undefined unless each shop has its history, since the reviews that wait
 * for a reply are no fair sample.
 */
export async function ratingOf(db: Db, shopIds: number[], { from, to }: Span) {
  if ((await db.$count(shops, and(inArray(shops.id, shopIds), not(hasPastReviews)))) > 0) return undefined;
  const [found] = await db
    .select({ stars: sql`avg(${replies.rating})`.mapWith(Number), rated: count(replies.rating) })
    .from(replies)
    .where(and(inArray(replies.shopId, shopIds), gte(replies.writtenAt, from), lt(replies.writtenAt, to), notDeleted));
  return found?.rated ? found : undefined;
}

/** In nanoroubles. The whole workspace's cost includes files and shops that have since been deleted. */
export async function costOfReplies(db: Db, workspaceId: number, { from, to }: Span, shopId?: number) {
  const since = (start: Date) => sql`(select coalesce(sum(cost_nanoroubles), 0)
    from ${callsSince(sql`${start.toISOString()}::timestamptz`, workspaceId)} as spent
    where purpose = 'replies' and ${shopId === undefined ? sql`true` : sql`shop_id = ${shopId}`})`;
  const [found] = await db.execute(sql`select ${since(from)} - ${since(to)} as cost`);
  return Number(found?.cost);
}
