import { and, eq, isNull, min, ne } from "drizzle-orm";
import { alerts, feeds, type Shop, shops } from "../../db/schema/shops.ts";
import type { App } from "../app.ts";

export async function shopState({ db }: App, { id }: Shop) {
  const [[polls], open] = await Promise.all([
    db
      .select({ polledAt: min(feeds.polledAt) })
      .from(feeds)
      .where(eq(feeds.shopId, id)),
    db
      .select({ topic: alerts.topic })
      .from(alerts)
      .where(and(eq(alerts.shopId, id), isNull(alerts.resolvedAt))),
  ]);
  return { polledAt: polls?.polledAt ?? null, alerts: open.map(({ topic }) => topic) };
}

export async function changeShop(
  { db }: App,
  shop: Shop,
  changes: Partial<Pick<Shop, "name" | "deadlineHours" | "archivedRatings" | "timeZone">>,
): Promise<Shop> {
  await db.update(shops).set(changes).where(eq(shops.id, shop.id));
  return { ...shop, ...changes };
}

/** Undefined when another shop of the workspace has that name. */
export async function renameShop(app: App, shop: Shop, name: string): Promise<Shop | undefined> {
  const others = await app.db
    .select({ name: shops.name })
    .from(shops)
    .where(and(eq(shops.workspaceId, shop.workspaceId), ne(shops.id, shop.id)));
  const taken = others.some((other) => other.name.toLowerCase() === name.toLowerCase());
  return taken ? undefined : changeShop(app, shop, { name });
}
