import { and, eq, inArray, isNull, sql } from "drizzle-orm";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { AlertTopic } from "../../domain/shops.ts";
import type { Db } from "../database.ts";
import { alerts } from "../schema/shops.ts";

type Part = MessageKind | "shop";

const without = (part: Part) => sql`array_remove(${alerts.parts}, ${part})`;

/** Joins the same alert if it is already open, so the owner hears of it once. */
export async function raiseAlert(db: Db, shopId: number, topic: AlertTopic, part: Part = "shop"): Promise<void> {
  await db
    .insert(alerts)
    .values({ shopId, topic, parts: [part] })
    .onConflictDoUpdate({
      target: [alerts.shopId, alerts.topic],
      targetWhere: isNull(alerts.resolvedAt),
      set: { parts: sql`array_append(${without(part)}, ${part})` },
    });
}

/** An alert ends with the last part that had the trouble, so a key that serves only reviews does not make it flap. */
export async function resolveAlerts(db: Db, shopId: number, topics: readonly AlertTopic[], part: Part = "shop") {
  await db
    .update(alerts)
    .set({ parts: without(part), resolvedAt: sql`case when cardinality(${without(part)}) = 0 then now() end` })
    .where(and(eq(alerts.shopId, shopId), inArray(alerts.topic, topics), isNull(alerts.resolvedAt)));
}
