import { and, eq, inArray, sql } from "drizzle-orm";
import { chunk, isEqual } from "es-toolkit";
import { type Db, inSeconds } from "../../../db/database.ts";
import { isAmong, isAnyOf, prepared } from "../../../db/prepared.ts";
import { applyEvent } from "../../../db/queries/apply-event.ts";
import { type Reply, replies } from "../../../db/schema/replies.ts";
import type { Feed, Shop } from "../../../db/schema/shops.ts";
import { BEFORE_SENDING, isOneOf } from "../../../domain/replies/lifecycle.ts";
import type { Item } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { buyerColumns } from "../../shops/buyer-message.ts";
import { ITEM_COLUMNS, itemRow } from "../../shops/item-rows.ts";
import { adoptFileRows, lockItems } from "../history/file-twins.ts";
import { storedAmong } from "../history/store-past.ts";

/** Few enough that other work gets its turn between two statements. */
const ROWS_PER_STATEMENT = 500;
/** A new item waits for its product card, but no longer than this. */
const CARD_WAIT_SECONDS = 10 * 60;

/** Every poll lists a backlog again, so only what tells a change is read. */
const known = prepared((db) => {
  const { id, shopId, kind, externalId, state, fingerprint, purchase, imported } = replies;
  return db
    .select({ id, externalId, state, fingerprint, purchase, imported })
    .from(replies)
    .where(and(eq(shopId, sql.placeholder("shopId")), eq(kind, sql.placeholder("kind")), isAnyOf(externalId, "ids")));
});

/** An item that waits takes the place of what history holds of it: the `replaced` rows, or a file's. */
function insertNew(db: Db, shop: Shop, items: readonly Item[], replaced: readonly number[]) {
  const columns = sql.raw(ITEM_COLUMNS.join(", "));
  return db.transaction(async (tx) => {
    await lockItems(tx, shop.id);
    const stored = new Set((await storedAmong(tx, shop, items)).map((row) => row.externalId));
    const fresh = items.filter((item) => !stored.has(item.externalId));
    const past = [...replaced, ...(await adoptFileRows(tx, shop, fresh))];
    if (past.length > 0) await tx.delete(replies).where(and(inArray(replies.id, past), eq(replies.imported, true)));
    await tx.execute(sql`insert into ${replies} (shop_id, due_at, archived, ${columns})
      select ${shop.id}, ${inSeconds(CARD_WAIT_SECONDS)}, archived is true, ${columns}
      from json_populate_recordset(null::${replies}, ${JSON.stringify(items.map(itemRow))}) on conflict do nothing`);
  });
}

/**
 * An order can be returned after its review was written. That is no edit, so the draft stands. A row that is being
 * changed just now is left to the next poll.
 */
function updatePurchases(db: Db, changed: readonly Pick<Reply, "id" | "purchase">[]) {
  const ids = changed.map(({ id }) => id);
  const free = db
    .select({ id: replies.id })
    .from(replies)
    .where(and(inArray(replies.id, ids), isAmong(replies.state, BEFORE_SENDING)))
    .for("no key update", { skipLocked: true });
  return db.execute(sql`update ${replies} set purchase = listed.purchase
    from json_populate_recordset(null::${replies}, ${JSON.stringify(changed)}) as listed
    where ${replies.id} = listed.id and ${inArray(replies.id, free)}`);
}

function eventFor({ state, fingerprint }: Pick<Reply, "state" | "fingerprint">, listed?: { fingerprint: string }) {
  if (state === "withdrawn") return "reappeared";
  return listed?.fingerprint !== fingerprint && isOneOf(state, BEFORE_SENDING) ? "buyer_edited" : undefined;
}

/** Records a page of waiting items: new ones, edited ones, and ones that had vanished and are back. */
export async function storeItems(
  { db }: App,
  shop: Shop,
  { shopId, kind }: Feed,
  page: readonly Item[],
): Promise<void> {
  for (const part of chunk(page, ROWS_PER_STATEMENT)) {
    const items = new Map(part.map((item) => [item.externalId, item]));
    const stored = await known(db, { shopId, kind, ids: [...items.keys()] });
    const purchases: Pick<Reply, "id" | "purchase">[] = [];
    const replaced: number[] = [];
    for (const { id, externalId, state, fingerprint, purchase, imported } of stored) {
      // History found it closed with no reply, and it has opened since.
      if (imported && state === "dismissed") {
        replaced.push(id);
        continue;
      }
      const item = items.get(externalId);
      items.delete(externalId);
      const set = item && buyerColumns(item);
      if (set && isOneOf(state, BEFORE_SENDING) && !isEqual(set.purchase, purchase))
        purchases.push({ id, purchase: set.purchase });
      if (eventFor({ state, fingerprint }, set) === undefined) continue;
      const [reply] = await db.select().from(replies).where(eq(replies.id, id));
      const type = reply && eventFor(reply, set);
      if (type) await applyEvent(db, reply, { type }, { set });
    }

    if (purchases.length > 0) await updatePurchases(db, purchases);
    if (items.size === 0) continue;
    await insertNew(db, shop, [...items.values()], replaced);
  }
}
