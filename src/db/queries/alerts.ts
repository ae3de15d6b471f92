import { and, eq, isNull, type Placeholder, sql } from "drizzle-orm";
import type { CaseKind } from "../../domain/cases/case.ts";
import type { MessageKind } from "../../domain/marketplace.ts";
import type { AlertDetail, AlertTopic } from "../../domain/shops.ts";
import type { Db } from "../database.ts";
import { isAnyOf, prepared } from "../prepared.ts";
import { alerts, type Shop } from "../schema/shops.ts";

/** The part of a shop's work that has the trouble. A bare `MessageKind` means the polling of that feed. */
type Part =
  | MessageKind
  | CaseKind
  | `${CaseKind}:sending`
  | "shop"
  | "cards"
  | `${MessageKind}:${"reading" | "sending" | "marking"}`
  | `${"sales" | "card"}:${string}`;

const without = (part: Part | Placeholder) => sql`array_remove(${alerts.parts}, ${part})`;

/** Joins the same alert if it is already open, so the owner hears of it once. */
export async function raiseAlert(
  db: Db,
  shopId: number,
  topic: AlertTopic,
  part: Part = "shop",
  detail?: AlertDetail,
): Promise<void> {
  await db
    .insert(alerts)
    .values({ shopId, topic, parts: [part], detail })
    .onConflictDoUpdate({
      target: [alerts.shopId, alerts.topic],
      targetWhere: isNull(alerts.resolvedAt),
      set: { parts: sql`array_append(${without(part)}, ${part})`, detail },
    });
}

export async function openParts(db: Db, shopId: number, topic: AlertTopic): Promise<string[]> {
  const open = and(eq(alerts.shopId, shopId), eq(alerts.topic, topic), isNull(alerts.resolvedAt));
  return (await db.select({ parts: alerts.parts }).from(alerts).where(open))[0]?.parts ?? [];
}

const resolve = prepared((db) => {
  const left = without(sql.placeholder("part"));
  return db
    .update(alerts)
    .set({ parts: left, resolvedAt: sql`case when cardinality(${left}) = 0 then now() end` })
    .where(
      and(eq(alerts.shopId, sql.placeholder("shopId")), isAnyOf(alerts.topic, "topics"), isNull(alerts.resolvedAt)),
    );
});

/** An alert ends with the last part that had the trouble, so a key that serves only reviews does not make it flap. */
export async function resolveAlerts(db: Db, shopId: number, topics: readonly AlertTopic[], part: Part = "shop") {
  await resolve(db, { shopId, topics, part });
}

/** Tells the owners what to add to the token. `part` is the reading of that kind, unless it is given. */
export function raiseMissingRight(db: Db, { id, marketplace }: Shop, lacks: CaseKind, part: Part = lacks) {
  return raiseAlert(db, id, `${lacks}_access`, part, { lacks, marketplace });
}
