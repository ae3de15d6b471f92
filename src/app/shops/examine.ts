import { and, asc, eq, isNull, sql } from "drizzle-orm";
import type { Db } from "../../db/database.ts";
import { alerts, shops } from "../../db/schema/shops.ts";
import { type MarketplaceName, MESSAGE_KINDS } from "../../domain/marketplace.ts";
import type { AlertDetail, AlertTopic } from "../../domain/shops.ts";
import { type Access, TokenRefused } from "../../domain/tokens.ts";
import type { Credentials } from "../../marketplaces/marketplace.ts";
import { ADAPTERS } from "../../marketplaces/registry.ts";
import { caseReadingsOf } from "./case-readings.ts";

/** Every workspace's shops, each with the troubles that the workers have met. An older schema has no cases. */
export async function shopsToExamine(db: Db, hasCases: boolean) {
  const { id, name, workspaceId, marketplace, accountId, sealedToken } = shops;
  const trouble = sql`json_build_object('topic', ${alerts.topic}, 'detail', ${alerts.detail})`;
  const troubles = sql<{ topic: AlertTopic; detail: AlertDetail | null }[]>`coalesce(
    json_agg(${trouble} order by ${alerts.id}) filter (where ${alerts.id} is not null), '[]')`;
  const all = await db
    .select({ id, name, workspaceId, marketplace, accountId, sealedToken, troubles })
    .from(shops)
    .leftJoin(alerts, and(eq(alerts.shopId, shops.id), isNull(alerts.resolvedAt)))
    .where(isNull(shops.deletedBy))
    .groupBy(shops.id)
    .orderBy(asc(shops.id));
  const readingsOf = await caseReadingsOf(
    db,
    all.map((shop) => shop.id),
    hasCases,
  );
  return all.map((shop) => ({
    ...shop,
    reading: readingsOf(
      shop.id,
      shop.troubles.map(({ topic }) => topic),
    ),
  }));
}
export type ExaminedShop = Awaited<ReturnType<typeof shopsToExamine>>[number];

/**
 * What the marketplace says of a stored token now. These calls read no review, and spend none of a quota that polling
 * or publishing could run out of. Throws `TokenRefused`.
 */
export async function presentAccess(marketplace: MarketplaceName, credentials: Credentials): Promise<Access> {
  const access = await ADAPTERS[marketplace].access(credentials);
  await ADAPTERS[marketplace].confirm?.(credentials);
  if (MESSAGE_KINDS.every((kind) => access.warnings.includes(`${kind}_unchecked`))) {
    throw new TokenRefused(marketplace, "unreachable");
  }
  return access;
}
