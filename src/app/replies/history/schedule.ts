import { and, eq, isNull, not, sql } from "drizzle-orm";
import { type Db, NOW } from "../../../db/database.ts";
import { historyLoads } from "../../../db/schema/history.ts";
import type { Shop } from "../../../db/schema/shops.ts";
import { shopMutation } from "../../access/use-case.ts";
import type { App } from "../../app.ts";

/** Stands for a list's name in a round's last step, which fetches the products' cards. */
export const CARDS = "cards";

const nextTurn = sql`${historyLoads.turn} + 1`;
const AT_ONCE = { dueAt: NOW, trouble: null, failures: 0 };

/** False if a full load is under way already. */
async function startLoad(tx: Db, shopId: number): Promise<boolean> {
  const fresh = { ...AT_ONCE, loading: true, beganAt: NOW, readsFrom: null, list: null, cursor: null };
  const started = await tx
    .insert(historyLoads)
    .values({ shopId, ...fresh })
    .onConflictDoUpdate({
      target: historyLoads.shopId,
      set: { ...fresh, unreadable: [], refused: [], turn: nextTurn },
      setWhere: not(historyLoads.loading),
    })
    .returning({ shopId: historyLoads.shopId });
  return started.length > 0;
}

async function retryNow(tx: Db, shopId: number): Promise<void> {
  await tx
    .update(historyLoads)
    .set({ ...AT_ONCE, turn: nextTurn })
    .where(and(eq(historyLoads.shopId, shopId), sql`${historyLoads.trouble} is not null`));
}

/** For a shop that is being given a token, as it was before: a new account's past is loaded, and a stuck load goes on. */
export async function scheduleHistory({ options }: App, tx: Db, { id, accountId }: Shop): Promise<void> {
  if (accountId) return retryNow(tx, id);
  await tx.delete(historyLoads).where(eq(historyLoads.shopId, id));
  if (options.historySync) await startLoad(tx, id);
}

/** For the products that a file has brought. A round under way ends with the cards anyway. */
export async function scheduleCards(db: Db, shopId: number): Promise<void> {
  const step = { list: CARDS, cursor: null, dueAt: NOW };
  await db
    .insert(historyLoads)
    .values({ shopId, ...step })
    .onConflictDoUpdate({
      target: historyLoads.shopId,
      set: { ...step, turn: nextTurn },
      setWhere: isNull(historyLoads.beganAt),
    });
}

export const loadHistory = shopMutation("manage", async ({ db, wake }, _, shop) => {
  if (!shop.sealedToken) return "no_token";
  const started = await startLoad(db, shop.id);
  if (!started) await retryNow(db, shop.id);
  wake("history", shop.id);
  return started ? "started" : "under_way";
});
