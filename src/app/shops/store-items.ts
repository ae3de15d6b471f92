import { and, eq, inArray } from "drizzle-orm";
import { chunk } from "es-toolkit";
import { inSeconds } from "../../db/database.ts";
import { advance } from "../../db/queries/apply-event.ts";
import { replies } from "../../db/schema/replies.ts";
import type { Feed } from "../../db/schema/shops.ts";
import { BEFORE_SENDING, isOneOf } from "../../domain/replies/lifecycle.ts";
import type { Item } from "../../marketplaces/marketplace.ts";
import type { App } from "../app.ts";
import { buyerColumns } from "../replies/buyer-side.ts";

/** Keeps a statement well under Postgres's limit on parameters. */
const ROWS_PER_STATEMENT = 500;
/** A new item waits for its product card, but no longer than this. */
const CARD_WAIT_SECONDS = 10 * 60;

/** Records a page of waiting items: new ones, edited ones, and ones that had vanished and are back. */
export async function storeItems({ db }: App, { shopId, kind }: Feed, page: readonly Item[]): Promise<void> {
  for (const part of chunk(page, ROWS_PER_STATEMENT)) {
    const items = new Map(part.map((item) => [item.externalId, item]));
    const known = await db
      .select()
      .from(replies)
      .where(and(eq(replies.shopId, shopId), eq(replies.kind, kind), inArray(replies.externalId, [...items.keys()])));

    for (const reply of known) {
      const item = items.get(reply.externalId);
      items.delete(reply.externalId);
      const set = item && buyerColumns(item);
      if (reply.state === "withdrawn") await advance(db, reply, { type: "reappeared" }, { set });
      else if (set?.fingerprint !== reply.fingerprint && isOneOf(reply.state, BEFORE_SENDING)) {
        await advance(db, reply, { type: "buyer_edited" }, { set });
      }
    }

    if (items.size === 0) continue;
    const dueAt = inSeconds(CARD_WAIT_SECONDS);
    await db
      .insert(replies)
      .values([...items.values()].map((item) => ({ ...item, ...buyerColumns(item), shopId, dueAt })))
      .onConflictDoNothing();
  }
}
