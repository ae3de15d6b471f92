// A plain line that may be a sale which is already counted is held: it doesn't count, and its day is not covered, until the
// seller says which it is. `settleOrders` holds the lines of a renumbered file.

import { and, eq, sql } from "drizzle-orm";
import { chunk, uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { IS_HELD, salesLines } from "../../../db/schema/sales.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { addDays, type Days } from "../../../domain/days.ts";
import { shopMutation } from "../../access/use-case.ts";
import { LINES_AT_ONCE, lockSales, settleOrders } from "./store.ts";

export interface Held extends Days {
  lines: number;
  /** How many of them equal a line of an earlier file in all but the id. The rest match none of the marketplace's. */
  renumbered: number;
}

const within = ({ id, timeZone }: Shop, { from, to }: Days) => sql`
  shop_id = ${id} and kind in ('sale', 'return') and occurred_at >= ${from}::text::timestamp at time zone ${timeZone}
  and occurred_at < ${addDays(to, 1)}::text::timestamp at time zone ${timeZone}`;

/** Holds the plain lines of these days that match none of the marketplace's, on days that have the marketplace's own. */
export async function holdUnmatched(db: Db, shop: Shop, days: Days): Promise<void> {
  const day = sql`(occurred_at at time zone ${shop.timeZone})::date`;
  await db.transaction(async (tx) => {
    await lockSales(tx, shop.id);
    await tx.execute(sql`
      with reported as materialized (select distinct kind, status, ${day} from sales_lines where ${within(shop, days)} and source > 0)
      update sales_lines set doubt = 'unmatched', twin = 'shadow'
      where (select has_plain_sales from shops where id = ${shop.id}) and exists (select from reported)
        and ${within(shop, days)} and source = 0 and doubt is null and twin is distinct from 'shadow'
        and (kind, status, ${day}) in (select * from reported)`);
  });
}

export async function heldLines(db: Db, { id, timeZone }: Shop): Promise<Held | undefined> {
  const [held] = await db.execute<Held & Record<string, unknown>>(sql`
    select count(*)::int as lines, (count(*) filter (where doubt = 'renumbered'))::int as renumbered,
      (min(occurred_at) at time zone ${timeZone})::date::text as "from", (max(occurred_at) at time zone ${timeZone})::date::text as "to"
    from sales_lines where shop_id = ${id} and ${IS_HELD} having count(*) > 0`);
  return held;
}

/** The plain sales of these days that count, and look like a second payment for the same order. */
export async function countAlike(db: Db, shop: Shop, days: Days): Promise<number> {
  return db.$count(salesLines, sql`${within(shop, days)} and twin = 'repeat'`);
}

/**
 * Takes the seller's word that the held lines are the `same` sales as those counted, or `other` ones. Returns how many there
 * were, or 0 with nothing changed if they are not as many as the seller was `shown`.
 */
export const settleHeld = shopMutation("analyse", async ({ db }, _, shop, word: "same" | "other", shown?: number) => {
  await lockSales(db, shop.id);
  if (shown !== undefined && shown !== (await heldLines(db, shop))?.lines) return 0;
  const settled = await db
    .update(salesLines)
    .set({ doubt: word })
    .where(and(eq(salesLines.shopId, shop.id), IS_HELD))
    .returning({ orderId: salesLines.orderId });
  const orders = uniq(settled.map(({ orderId }) => orderId));
  for (const some of chunk(orders, LINES_AT_ONCE)) await settleOrders(db, shop.id, some);
  return settled.length;
});
