import { and, eq, inArray, sql } from "drizzle-orm";
import { chunk, isEqual, mapKeys, memoize, snakeCase } from "es-toolkit";
import { type Db, inSeconds } from "../../../db/database.ts";
import { isAmong, isAnyOf, prepared } from "../../../db/prepared.ts";
import { applyEvent } from "../../../db/queries/apply-event.ts";
import { type Reply, replies } from "../../../db/schema/replies.ts";
import type { Feed } from "../../../db/schema/shops.ts";
import { BEFORE_SENDING, isOneOf } from "../../../domain/replies/lifecycle.ts";
import type { Item } from "../../../marketplaces/marketplace.ts";
import type { App } from "../../app.ts";
import { buyerColumns } from "../../shops/buyer-message.ts";

/** Few enough that other work gets its turn between two statements. */
const ROWS_PER_STATEMENT = 500;
/** A new item waits for its product card, but no longer than this. */
const CARD_WAIT_SECONDS = 10 * 60;

/** Every poll lists a backlog again, so only what tells a change is read. */
const known = prepared((db) => {
  const { id, shopId, kind, externalId, state, fingerprint, purchase } = replies;
  return db
    .select({ id, externalId, state, fingerprint, purchase })
    .from(replies)
    .where(and(eq(shopId, sql.placeholder("shopId")), eq(kind, sql.placeholder("kind")), isAnyOf(externalId, "ids")));
});

const columnOf = memoize(snakeCase);

/** The rows travel as one value: with a parameter for each cell, building the statement cost more than running it. */
function insertNew(db: Db, shopId: number, items: readonly Item[]) {
  const rows = items.map((item) => mapKeys({ ...item, ...buyerColumns(item) }, (_, name) => columnOf(name)));
  const columns = sql`kind, external_id, product_id, product, parent_id, written_at,
    rating, text, pros, cons, tags, buyer_name, photos, purchase, fingerprint`;
  return db.execute(sql`insert into ${replies} (shop_id, due_at, archived, ${columns})
    select ${shopId}, ${inSeconds(CARD_WAIT_SECONDS)}, archived is true, ${columns}
    from json_populate_recordset(null::${replies}, ${JSON.stringify(rows)}) on conflict do nothing`);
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
export async function storeItems({ db }: App, { shopId, kind }: Feed, page: readonly Item[]): Promise<void> {
  for (const part of chunk(page, ROWS_PER_STATEMENT)) {
    const items = new Map(part.map((item) => [item.externalId, item]));
    const stored = await known(db, { shopId, kind, ids: [...items.keys()] });
    const purchases: Pick<Reply, "id" | "purchase">[] = [];
    for (const { id, externalId, state, fingerprint, purchase } of stored) {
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
    await insertNew(db, shopId, [...items.values()]);
  }
}
