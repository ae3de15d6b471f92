import { and, eq, inArray, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import { replies } from "../../../db/schema/replies.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import type { Item } from "../../../marketplaces/marketplace.ts";
import { ITEM_COLUMNS, itemRow } from "../../shops/item-rows.ts";
import { adoptFileRows, lockItems } from "./file-twins.ts";

/** Few enough that other work gets its turn between two transactions. */
export const ROWS_AT_ONCE = 250;

export interface Closed {
  item: Item;
  answered: boolean;
  /** Null also where a file counts the replies and leaves their text out. */
  reply: string | null;
}

const { shopId, kind, externalId, state, imported, expiredAt } = replies;

export function storedAmong(db: Db, shop: Pick<Shop, "id">, items: readonly Item[]) {
  const ids = items.map((item) => item.externalId);
  const kinds = [...new Set(items.map((item) => item.kind))];
  return db
    .select({ kind, externalId, state, imported, expiredAt })
    .from(replies)
    .where(and(eq(shopId, shop.id), inArray(kind, kinds), inArray(externalId, ids)));
}

/**
 * Adds the rows, or brings imported ones up to date. Their `createdAt` is when they were written, which dates them in
 * reports, and their `stateSince` is the import, from which their texts expire. Texts that have expired stay gone.
 */
export async function upsertImported(tx: Db, shop: Pick<Shop, "id">, closed: readonly Closed[]): Promise<void> {
  if (closed.length === 0) return;
  const rows = closed.map(({ item, answered, reply }) => ({
    ...itemRow(item),
    state: answered ? "answered_elsewhere" : "dismissed",
    posted_text: reply,
  }));
  const names = [...ITEM_COLUMNS, "state", "posted_text"];
  const of = (table: string) => sql.raw(names.map((name) => `${table}.${name}`).join(", "));
  const columns = sql.raw(names.join(", "));
  await tx.execute(sql`insert into ${replies} (shop_id, imported, created_at, ${columns})
    select ${shop.id}, true, least(written_at, now()), ${columns}
    from json_populate_recordset(null::${replies}, ${JSON.stringify(rows)})
    on conflict (shop_id, kind, external_id) do update set (created_at, ${columns}) = (excluded.created_at, ${of("excluded")})
    where ${imported} and ${expiredAt} is null and (${of("replies")}) is distinct from (${of("excluded")})`);
}

/** Records closed items of one kind that the marketplace has listed. A row that a poll made is left as it is. */
export async function storeListed(tx: Db, shop: Shop, closed: readonly Closed[]): Promise<void> {
  await lockItems(tx, shop.id);
  const items = closed.map(({ item }) => item);
  const stored = new Set((await storedAmong(tx, shop, items)).map((row) => row.externalId));
  const fresh = items.filter((item) => !stored.has(item.externalId));
  await adoptFileRows(tx, shop, fresh);
  await upsertImported(tx, shop, closed);
}
