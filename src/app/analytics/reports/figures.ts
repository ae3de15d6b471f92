import { and, count, eq, gte, inArray, isNotNull, lt, not, type SQL, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { lowRating } from "../../../db/queries/complaints.ts";
import { hasPastReviews } from "../../../db/queries/history.ts";
import { notDeleted } from "../../../db/queries/replies.ts";
import { modelCalls } from "../../../db/schema/models.ts";
import { auditEvents, replies, revisions } from "../../../db/schema/replies.ts";
import { shops } from "../../../db/schema/shops.ts";
import { IN_FLIGHT } from "../../../domain/replies/lifecycle.ts";

/** From `from` up to, and not including, `to`. */
export interface Span {
  from: Date;
  to: Date;
}

export const countOf = (which: SQL | undefined) => sql`count(*) filter (where ${which})`.mapWith(Number);

/** What the audit trail says of a reply up to its first publication. A later correction changes none of it. */
function trailOf(db: Db) {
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
      // Only a reply that was once approved can have any of these events, and a long queue has none.
      .where(and(eq(auditEvents.replyId, replies.id), isNotNull(replies.approvedAt)))
      .as("trail")
  );
}

/**
 * What has become of the reviews and questions that reached these shops in a span: in all, and for each step of a
 * chart. `step` numbers an item's step from `replies.createdAt`. `withHistory` adds imported items to the counts of
 * what buyers wrote, and to no other. docs/reports.md defines each figure.
 */
export async function figuresOf(
  db: Db,
  shopIds: number[],
  { from, to }: Span,
  { step = sql`0`, withHistory = false } = {},
) {
  const trail = trailOf(db);
  const steps = sql`(select ${step} as number) as step`;
  const is = (state: typeof replies.$inferSelect.state) => eq(replies.state, state);
  const published = sql`${trail.publishedAt} is not null`;
  const sending = sql`not ${published} and ${inArray(replies.state, ["approved", ...IN_FLIGHT])}`;
  const elsewhere = sql`not ${published} and ${is("answered_elsewhere")} and not ${replies.imported}`;
  const accepted = sql`${trail.approved} and (${published} or ${sending})`;
  const hadDraft = sql`exists (select from ${revisions} where ${revisions.replyId} = ${replies.id}
    and ${revisions.text} is not null and not ${revisions.fromPerson})`;
  // A backlog's months of waiting say nothing of how fast the shop answers now.
  const timed = sql`${published} and ${replies.writtenAt} >= date_trunc('second', ${shops.createdAt})`;
  const secondsAt = (share: SQL) =>
    sql<number | null>`percentile_disc(${share}) within group
      (order by greatest(extract(epoch from ${trail.publishedAt} - ${replies.writtenAt}), 0)::float8)
      filter (where ${timed})`;

  const rows = await db
    .select({
      step: sql<number | null>`step.number::int`,
      reviews: countOf(eq(replies.kind, "review")),
      lowRatings: countOf(lowRating),
      questions: countOf(eq(replies.kind, "question")),
      imported: countOf(sql`${replies.imported}`),
      answerable: countOf(not(replies.imported)),
      published: countOf(published),
      automatic: countOf(sql`${published} and not ${trail.approved}`),
      elsewhere: countOf(elsewhere),
      sending: countOf(sending),
      timed: countOf(timed),
      medianSeconds: secondsAt(sql`0.5`),
      slowSeconds: secondsAt(sql`0.9`),
      decided: countOf(sql`(${accepted} or ${is("dismissed")}) and ${hadDraft}`),
      edited: countOf(sql`${accepted} and ${trail.changed} and ${hadDraft}`),
      rejected: countOf(sql`${is("dismissed")} and ${hadDraft}`),
    })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .crossJoinLateral(trail)
    .crossJoinLateral(steps)
    .where(
      and(
        inArray(replies.shopId, shopIds),
        gte(replies.createdAt, from),
        lt(replies.createdAt, to),
        notDeleted,
        withHistory ? undefined : not(replies.imported),
      ),
    )
    .groupBy(sql`rollup (step.number)`);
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
  const [found] = await db
    .select({ cost: sql`coalesce(sum(${modelCalls.costNanoroubles}), 0)`.mapWith(Number) })
    .from(modelCalls)
    .where(
      and(
        eq(modelCalls.workspaceId, workspaceId),
        eq(modelCalls.purpose, "replies"),
        shopId === undefined ? undefined : eq(modelCalls.shopId, shopId),
        gte(modelCalls.createdAt, from),
        lt(modelCalls.createdAt, to),
      ),
    );
  return found?.cost ?? 0;
}
