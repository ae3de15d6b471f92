import { and, eq, isNotNull, isNull, sql } from "drizzle-orm";
import { chunk, groupBy } from "es-toolkit";
import type { Db } from "../../db/database.ts";
import { isAnyOf, prepared } from "../../db/prepared.ts";
import { replies } from "../../db/schema/replies.ts";
import { shops } from "../../db/schema/shops.ts";
import type { ReviewRow } from "../../domain/review-files.ts";

const IDS_PER_STATEMENT = 500;

const itemsWithIds = prepared((db) =>
  db
    .select({ id: replies.externalId })
    .from(replies)
    .innerJoin(shops, eq(shops.id, replies.shopId))
    .where(
      and(
        eq(shops.workspaceId, sql.placeholder("workspaceId")),
        isNotNull(shops.sealedToken),
        isNull(shops.deletedBy),
        eq(replies.kind, sql.placeholder("kind")),
        isAnyOf(replies.externalId, "ids"),
      ),
    ),
);

/**
 * The rows whose item one of the workspace's connected shops has, so that a draft from the file would be a second
 * reply. The marketplace is not compared, since a file seldom names it.
 */
export async function knownAmong<Row extends { number: number; review: ReviewRow }>(
  db: Db,
  workspaceId: number,
  rows: readonly Row[],
): Promise<Row[]> {
  // A row with no id of its own goes by its number, which names no item.
  const named = rows.filter(({ number, review }) => review.id !== String(number));
  const known: Row[] = [];
  for (const [kind, ofKind] of Object.entries(groupBy(named, ({ review }) => review.message.kind))) {
    for (const part of chunk(ofKind, IDS_PER_STATEMENT)) {
      const found = await itemsWithIds(db, { workspaceId, kind, ids: part.map(({ review }) => review.id) });
      const ids = new Set(found.map(({ id }) => id));
      known.push(...part.filter(({ review }) => ids.has(review.id)));
    }
  }
  return known;
}
