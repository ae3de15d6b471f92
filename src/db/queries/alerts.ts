import { and, eq, inArray, isNull } from "drizzle-orm";
import type { AlertTopic } from "../../domain/shops.ts";
import { type Db, NOW } from "../database.ts";
import { alerts } from "../schema/shops.ts";

/** Does nothing while the same alert is open, so the owner hears of it once. */
export async function raiseAlert(db: Db, shopId: number, topic: AlertTopic): Promise<void> {
  await db.insert(alerts).values({ shopId, topic }).onConflictDoNothing();
}

export async function resolveAlerts(db: Db, shopId: number, topics: readonly AlertTopic[]): Promise<void> {
  await db
    .update(alerts)
    .set({ resolvedAt: NOW })
    .where(and(eq(alerts.shopId, shopId), inArray(alerts.topic, topics), isNull(alerts.resolvedAt)));
}
