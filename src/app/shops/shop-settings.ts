import { and, eq, isNull, min, ne } from "drizzle-orm";
import { rezoneCoverage } from "../../db/queries/rezone-coverage.ts";
import { alerts, feeds, type Shop, shops } from "../../db/schema/shops.ts";
import { PROFILES } from "../../domain/marketplace.ts";
import { UserError } from "../../domain/user-error.ts";
import { mutation, shopMutation, shopQuery } from "../access/use-case.ts";
import { lockWorkspace } from "../access/workspaces.ts";
import { checkedZone } from "../time-zone.ts";

export const shopState = shopQuery("see", async ({ db }, _, { id }) => {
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
});

type Changes = Partial<Pick<Shop, "deadlineHours" | "archivedRatings" | "timeZone">>;

/** Throws `UserError` for a time zone that is unknown, or a setting that the shop's marketplace lacks. */
export const changeShop = shopMutation("manage", async ({ db }, _, shop, wanted: Changes): Promise<Shop> => {
  const changes = { ...wanted };
  if (changes.timeZone !== undefined) changes.timeZone = await checkedZone(db, changes.timeZone);
  if (changes.archivedRatings !== undefined && !PROFILES[shop.marketplace].archivesBareRatings)
    throw new UserError("Only Wildberries archives ratings that have no text.");
  await db.update(shops).set(changes).where(eq(shops.id, shop.id));
  if (changes.timeZone) await rezoneCoverage(db, shop, changes.timeZone);
  return { ...shop, ...changes };
});

/** Undefined when another shop of the workspace has that name. */
export const renameShop = mutation("manage", async ({ db }, by, shopId: number, name: string) => {
  await lockWorkspace(db, by.workspaceId);
  const shop = await by.shop(db, shopId, "manage");
  const others = await db
    .select({ name: shops.name })
    .from(shops)
    .where(and(eq(shops.workspaceId, shop.workspaceId), ne(shops.id, shop.id)));
  const taken = others.some((other) => other.name.toLowerCase() === name.toLowerCase());
  if (taken) return undefined;
  await db.update(shops).set({ name }).where(eq(shops.id, shop.id));
  return { ...shop, name };
});
