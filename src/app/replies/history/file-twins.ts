// An item can come from a file and from the marketplace, in either order, and must have one row.

import { and, eq, sql } from "drizzle-orm";
import { uniqBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { isAmong } from "../../../db/prepared.ts";
import { fromFile } from "../../../db/queries/history.ts";
import { replies } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { FROM_FILE, fileTimesOf, givenId, pairTwins, type TimeSpan } from "../../../domain/history.ts";
import { MESSAGE_KINDS } from "../../../domain/marketplace.ts";
import type { Item } from "../../../marketplaces/marketplace.ts";

const LOCK_SPACE = 7301;

/** Whoever adds rows to a shop holds this until the commit, or a file and a list could each miss the other's row. */
export async function lockItems(tx: Db, shopId: number): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(${LOCK_SPACE}::int, (${shopId}::bigint % 2147483647)::int)`);
}

const { id, externalId, kind, productId, writtenAt, rating, text, pros, cons, expiredAt, state, postedText } = replies;
const COLUMNS = { id, externalId, kind, productId, writtenAt, rating, text, pros, cons, expiredAt, state, postedText };

/** The shop's rows that have one of these external ids, or were written in one of these spans and meet `which`. */
export function rowsLike(
  tx: Db,
  shopId: number,
  ids: readonly string[],
  spans: readonly TimeSpan[],
  which = sql`true`,
) {
  const times = uniqBy(spans, ({ from }) => from).map(({ from, to }) => ({
    since: new Date(from),
    until: new Date(to),
  }));
  // `offset 0` keeps each span on the index, where a join might read all of the shop's rows.
  const sameTime = sql`${id} = any(array(select found.id
    from json_to_recordset(${JSON.stringify(times)}) as span (since timestamptz, until timestamptz)
    cross join lateral (select id from replies where shop_id = ${shopId} and ${which}
      and written_at >= span.since and written_at < span.until offset 0) as found))`;
  const sameId = sql`${externalId} = any(array(select json_array_elements_text(${JSON.stringify(ids)})))`;
  return tx
    .select(COLUMNS)
    .from(replies)
    .where(and(eq(replies.shopId, shopId), isAmong(kind, MESSAGE_KINDS), sameId))
    .union(tx.select(COLUMNS).from(replies).where(sameTime));
}

/**
 * Gives the marketplace's ids to the rows that files made for these items, which must have no rows of their own yet.
 * Returns those rows' ids.
 */
export async function adoptFileRows(tx: Db, shop: Pick<Shop, "id" | "timeZone">, items: readonly Item[]) {
  if (items.length === 0) return [];
  const ofFiles = and(eq(replies.shopId, shop.id), fromFile);
  const [any] = await tx.select({ id }).from(replies).where(ofFiles).orderBy(writtenAt).limit(1);
  if (!any) return [];
  const ids = items.map((item) => `${FROM_FILE}${item.externalId}`);
  const spans = items.flatMap((item) => fileTimesOf(item.writtenAt, shop.timeZone));
  const filed = await rowsLike(tx, shop.id, ids, spans, fromFile);
  const unpaired = new Map(items.map((item) => [`${item.kind}:${item.externalId}`, item]));
  const named = filed.flatMap((row) => {
    const key = `${row.kind}:${givenId(row.externalId)}`;
    const item = unpaired.get(key);
    unpaired.delete(key);
    return item ? [[row, item] as const] : [];
  });
  const taken = new Set(named.map(([row]) => row));
  const rest = filed.filter((row) => !taken.has(row));
  const pairs = [...named, ...pairTwins(rest, [...unpaired.values()], shop.timeZone)];
  if (pairs.length === 0) return [];
  const renamed = pairs.map(([row, item]) => ({ id: row.id, external_id: item.externalId }));
  await tx.execute(sql`update ${replies} set external_id = listed.external_id
    from json_populate_recordset(null::${replies}, ${JSON.stringify(renamed)}) as listed where ${id} = listed.id`);
  return renamed.map((row) => row.id);
}
