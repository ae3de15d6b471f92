import { and, asc, eq, inArray, isNotNull, sql } from "drizzle-orm";
import { type Db, inSeconds } from "../../../db/database.ts";
import { type SalesFeedRow, salesFeeds } from "../../../db/schema/sales-feeds.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import type { Days } from "../../../domain/days.ts";
import { wholeDays } from "../../../domain/sales/spans.ts";
import type { App } from "../../app.ts";
import { connect } from "../../shops/connect.ts";

/** A new shop's reviews come first. */
const FIRST_STEP_SECONDS = 60;

/** For a shop that has just been given a token: whatever the last one was refused is tried again. */
export async function scheduleSales(app: App, tx: Db, shop: Shop): Promise<void> {
  const feeds = connect(app, shop).salesFeeds?.() ?? [];
  if (feeds.length === 0) return;
  const dueAt = inSeconds(FIRST_STEP_SECONDS);
  await tx
    .insert(salesFeeds)
    .values(feeds.map(({ name }) => ({ shopId: shop.id, name, dueAt })))
    .onConflictDoUpdate({
      target: [salesFeeds.shopId, salesFeeds.name],
      set: {
        dueAt,
        turn: sql`${salesFeeds.turn} + 1`,
        trouble: null,
        failures: 0,
        rereadAt: sql`case when ${salesFeeds.rereadAt} is not null then now() end`,
      },
    });
}

export async function hasSyncedSales(db: Db, shopId: number): Promise<boolean> {
  return (await db.$count(salesFeeds, and(eq(salesFeeds.shopId, shopId), isNotNull(salesFeeds.succeededAt)))) > 0;
}

export interface FeedState {
  shopId: number;
  feed: string;
  /** `failing` is also a feed with rows that could not be read, and `off` is every feed when sync is turned off. */
  state: "ok" | "loading" | "no_access" | "failing" | "off";
  /** When a page was last stored. */
  succeededAt: Date | null;
  /** What this feed alone has given in full, in the shop's zone. */
  covered: Days[];
}

function stateOf({ trouble, rereadAt, caughtUpAt }: SalesFeedRow): FeedState["state"] {
  if (trouble) return trouble;
  if (rereadAt) return "failing";
  return caughtUpAt ? "ok" : "loading";
}

/** Why sales may be missing. A shop that is fed by files has no feeds. */
export async function feedStates({ db, options }: App, shopIds: readonly number[]): Promise<FeedState[]> {
  const rows = await db
    .select({ row: salesFeeds, timeZone: shops.timeZone })
    .from(salesFeeds)
    .innerJoin(shops, eq(shops.id, salesFeeds.shopId))
    .where(inArray(salesFeeds.shopId, shopIds))
    .orderBy(asc(salesFeeds.shopId), asc(salesFeeds.id));
  return rows.map(({ row, timeZone }) => ({
    shopId: row.shopId,
    feed: row.name,
    state: options.salesSync ? stateOf(row) : "off",
    succeededAt: row.succeededAt,
    covered: wholeDays(row.covered, timeZone),
  }));
}
