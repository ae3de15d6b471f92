import { eq, type SQLWrapper, sql } from "drizzle-orm";
import type { Db } from "../database.ts";
import { prepared } from "../prepared.ts";
import { replies } from "../schema/replies.ts";
import { type Shop, shops } from "../schema/shops.ts";

const locking = (db: Db, shopId: SQLWrapper) =>
  db.select().from(shops).where(eq(shops.id, shopId)).for("no key update");

const byId = prepared((db) => locking(db, sql.placeholder("shopId")));
const byReply = prepared((db) =>
  locking(
    db,
    db
      .select({ shopId: replies.shopId })
      .from(replies)
      .where(eq(replies.id, sql.placeholder("replyId"))),
  ),
);

/**
 * Drafts are decided, sends begin, and facts and settings change under this lock, so none acts on what another has
 * replaced. Take it before the lock of any reply or fact, or two transactions can deadlock.
 */
export async function lockShop(tx: Db, shopId: number): Promise<Shop | undefined> {
  const [shop] = await byId(tx, { shopId });
  return shop;
}

export async function lockShopOfReply(tx: Db, replyId: number): Promise<void> {
  await byReply(tx, { replyId });
}
