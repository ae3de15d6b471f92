import { and, eq, sql } from "drizzle-orm";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { raiseAlert, resolveAlerts } from "../../db/queries/alerts.ts";
import { lockShop } from "../../db/queries/lock-shop.ts";
import { caseFeeds, cases } from "../../db/schema/cases.ts";
import { replies } from "../../db/schema/replies.ts";
import { feeds, type Shop, shops } from "../../db/schema/shops.ts";
import { type MarketplaceName, MESSAGE_KINDS } from "../../domain/marketplace.ts";
import type { Mode } from "../../domain/shops.ts";
import { type Access, TokenRefused } from "../../domain/tokens.ts";
import { UserError } from "../../domain/user-error.ts";
import { ADAPTERS } from "../../marketplaces/registry.ts";
import { procedure } from "../access/use-case.ts";
import { hasSyncedSales, scheduleSales } from "../analytics/sales/sync-feeds.ts";
import type { App } from "../app.ts";
import { scheduleCases } from "../inbox/case-polling.ts";
import { scheduleHistory } from "../replies/history/schedule.ts";
import { pauseOfNewShop } from "../replies/publishing/pause.ts";
import { clockOf, connectionTo } from "../shops/connect.ts";
import { shopNamed } from "../shops/find-shop.ts";
import { checkedZone } from "../time-zone.ts";

export interface Credentials {
  token: string;
  clientId?: string;
}

export interface NewShop {
  name: string;
  marketplace: MarketplaceName;
  mode: Mode;
  backlog: "all" | "none";
  timeZone?: string;
  /** Absent for a shop fed by files. */
  credentials?: Credentials;
}

function accessOf(app: App, marketplace: MarketplaceName, { token, clientId }: Credentials): Promise<Access> {
  return ADAPTERS[marketplace].access({ ...connectionTo(app, marketplace, token), clientId });
}

/** Two shops on one account would both answer its reviews. */
export async function refuseSameAccount(
  db: Db,
  marketplace: MarketplaceName,
  accountId: string,
  shopId: number | null,
) {
  const [other] = await db
    .select({ id: shops.id })
    .from(shops)
    .where(and(eq(shops.marketplace, marketplace), eq(shops.accountId, accountId)));
  if (other && other.id !== shopId) throw new TokenRefused(marketplace, "connected");
}

/** From this commit on, the shop is polled. */
export async function attachToken(app: App, tx: Db, shop: Shop, token: string, access: Access): Promise<void> {
  // Its replies, facts and count of the backlog all belong to the account that it has.
  if (shop.accountId && shop.accountId !== access.accountId) throw new TokenRefused(shop.marketplace, "other_account");
  await refuseSameAccount(tx, shop.marketplace, access.accountId, shop.id);
  const connected = {
    accountId: access.accountId,
    sealedToken: app.vault.seal(token),
    tokenExpiresAt: access.expiresAt,
    canPublish: access.canPublish,
  };
  await tx.update(shops).set(connected).where(eq(shops.id, shop.id));
  await scheduleSales(app, tx, { ...shop, ...connected });
  await scheduleHistory(app, tx, shop);
  await scheduleCases(tx, shop.id);
  await tx
    .insert(feeds)
    .values(MESSAGE_KINDS.map((kind) => ({ shopId: shop.id, kind })))
    .onConflictDoUpdate({ target: [feeds.shopId, feeds.kind], set: { dueAt: NOW, publishAfter: NOW } });
  if (access.canPublish) await resolveAlerts(tx, shop.id, ["drafts_only"]);
  else await raiseAlert(tx, shop.id, "drafts_only");
}

export const addShop = procedure(
  "operate",
  async (app, { workspaceId }, { name, marketplace, mode, backlog, credentials, ...given }: NewShop) => {
    const timeZone = given.timeZone === undefined ? undefined : await checkedZone(app.db, given.timeZone);
    const access = credentials && (await accessOf(app, marketplace, credentials));

    // Marketplaces may give times in whole seconds.
    const answerFrom =
      backlog === "all" ? null : sql`date_trunc('second', ${inSeconds(-clockOf(marketplace).leadSeconds)})`;
    return app.db.transaction(async (tx) => {
      const pausedBy = await pauseOfNewShop(tx, workspaceId);
      const namesakes = await tx.select({ name: shops.name }).from(shops).where(eq(shops.workspaceId, workspaceId));
      const taken = namesakes.some((other) => other.name.toLowerCase() === name.toLowerCase());
      const [shop] = taken
        ? []
        : await tx
            .insert(shops)
            .values({ workspaceId, name, marketplace, mode, answerFrom, timeZone, pausedBy })
            .returning();
      if (!shop) throw new UserError(`There is already a shop named "${name}".`);
      if (access) await attachToken(app, tx, shop, credentials.token, access);
      return { id: shop.id, access, paused: pausedBy !== null };
    });
  },
);

export const replaceToken = procedure("operate", async (app, by, name: string, credentials: Credentials) => {
  const shop = await shopNamed(app, by, name);
  const access = await accessOf(app, shop.marketplace, { clientId: shop.accountId ?? undefined, ...credentials });
  await app.db.transaction(async (tx) => {
    await lockShop(tx, shop.id);
    const [entry] = await tx.select({ id: cases.id }).from(cases).where(eq(cases.shopId, shop.id)).limit(1);
    const [item] = await tx.select({ id: replies.id }).from(replies).where(eq(replies.shopId, shop.id)).limit(1);
    // A wrong first token may be replaced by another account's until the shop has items, chats, claims or synced sales.
    const used = item !== undefined || entry !== undefined || (await hasSyncedSales(tx, shop.id));
    // A place in one account's chats would skip another's. With new rows, a poll under way stores nothing either.
    if (access.accountId !== shop.accountId) await tx.delete(caseFeeds).where(eq(caseFeeds.shopId, shop.id));
    await attachToken(app, tx, used ? shop : { ...shop, accountId: null }, credentials.token, access);
  });
  return { marketplace: shop.marketplace, access };
});
