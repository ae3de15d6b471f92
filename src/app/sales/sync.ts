import { and, eq, lte, sql } from "drizzle-orm";
import { groupBy } from "es-toolkit";
import { type Db, inSeconds, NOW } from "../../db/database.ts";
import { type SalesFeedRow, salesFeeds } from "../../db/schema/sales-feeds.ts";
import { type Shop, shops } from "../../db/schema/shops.ts";
import { sharedBy, united, wholeDays } from "../../domain/sales/spans.ts";
import { MarketplaceError } from "../../marketplaces/marketplace.ts";
import type { SalesFeed, SalesPage } from "../../marketplaces/sales.ts";
import type { App } from "../app.ts";
import type { Work } from "../due-work.ts";
import { connect } from "../shops/connect.ts";
import { DAY, HOUR, secondsSince } from "../timing.ts";
import { addCoverage, storeLines } from "./store.ts";

/** Two years, with a leap day and the part of a day that the shop's zone cuts off. */
const HISTORY_SECONDS = 732 * DAY;
/** A step whose worker died is taken again after this long, so a page that kills workers can't keep them down. */
const LEASE_SECONDS = 10 * 60;
const LONGEST_RETRY_SECONDS = 4 * HOUR;
const REREAD_SECONDS = 7 * DAY;

export function salesWork(app: App): Work[] {
  if (!app.options.salesSync) return [];
  const due = () => app.db.select({ id: salesFeeds.id }).from(salesFeeds).where(lte(salesFeeds.dueAt, NOW));
  return [{ queue: "sales", concurrency: 2, everySeconds: 5, due, run: (id) => syncSales(app, id) }];
}

const stillOurs = ({ id, turn }: SalesFeedRow) => and(eq(salesFeeds.id, id), eq(salesFeeds.turn, turn));

/** Reads and stores one page of a feed that is due, and schedules the next. */
export async function syncSales(app: App, feedId: number): Promise<void> {
  const { db } = app;
  const [row] = await db
    .update(salesFeeds)
    .set({ dueAt: inSeconds(LEASE_SECONDS), turn: sql`${salesFeeds.turn} + 1` })
    .where(and(eq(salesFeeds.id, feedId), lte(salesFeeds.dueAt, NOW)))
    .returning();
  const [shop] = row ? await db.select().from(shops).where(eq(shops.id, row.shopId)) : [];
  if (!row || !shop) return;
  try {
    await step(app, shop, row);
  } catch (error) {
    const stopped = app.stopping.aborted;
    if (!stopped) app.log.warn({ shopId: shop.id, feed: row.name, err: error }, "sales could not be read");
    await db
      .update(salesFeeds)
      .set(stopped ? { dueAt: NOW } : afterFailure(row, error))
      .where(stillOurs(row));
  }
}

/** Raises no alert: replies need none of this, and their own polls report a token that is dead. */
function afterFailure({ failures }: SalesFeedRow, error: unknown) {
  const { problem, waitSeconds = 0, needsOwner = false } = error instanceof MarketplaceError ? error : {};
  if (problem === "throttled") return { dueAt: inSeconds(waitSeconds) };
  return {
    trouble: problem === "token" || problem === "plan" ? ("no_access" as const) : ("failing" as const),
    failures: failures + 1,
    dueAt: inSeconds(needsOwner ? DAY : Math.min(60 * 2 ** failures, LONGEST_RETRY_SECONDS)),
  };
}

async function step(app: App, shop: Shop, row: SalesFeedRow): Promise<void> {
  const { db } = app;
  const feeds = connect(app, shop).salesFeeds?.() ?? [];
  const feed = feeds.find(({ name }) => name === row.name);
  if (!feed) return void (await db.delete(salesFeeds).where(stillOurs(row)));

  const now = new Date();
  const reread = row.rereadAt !== null && secondsSince(row.rereadAt) >= 0;
  const kept = reread || row.cursor === null ? undefined : feed.cursor.safeParse(row.cursor).data;
  const page = await feed.step(kept ?? feed.start(new Date(now.getTime() - HISTORY_SECONDS * 1000), now), now);
  await storeLines(db, shop.id, page.lines);
  if (page.unreadable) app.log.warn({ shopId: shop.id, feed: row.name, rows: page.unreadable }, "skipped sales rows");

  const progress = afterPage(kept === undefined ? { ...row, rereadAt: null, caughtUpAt: null } : row, page);
  await db.transaction(async (tx) => {
    // Feeds of one shop take turns here, or two that finish together would each miss what the other covers.
    await tx.select({ id: shops.id }).from(shops).where(eq(shops.id, shop.id)).for("no key update");
    const moved = await tx.update(salesFeeds).set(progress).where(stillOurs(row)).returning({ id: salesFeeds.id });
    if (moved.length > 0 && page.covered) await coverDays(tx, shop, feeds);
  });
  if (page.caughtUp) await nameProducts(db, shop.id);
  else if (!page.waitSeconds) app.wake("sales", row.id);
}

function afterPage(row: SalesFeedRow, { cursor, covered, caughtUp, waitSeconds = 0, unreadable }: SalesPage) {
  const rereadAt = row.rereadAt ?? (unreadable ? inSeconds(REREAD_SECONDS) : null);
  return {
    cursor,
    covered: covered && !rereadAt ? united([...row.covered, [+covered.from, +covered.to]]) : row.covered,
    dueAt: inSeconds(Math.max(waitSeconds, caughtUp ? HOUR : 0)),
    trouble: null,
    failures: 0,
    rereadAt,
    succeededAt: NOW,
    caughtUpAt: caughtUp ? NOW : row.caughtUpAt,
  };
}

async function coverDays(tx: Db, shop: Shop, feeds: readonly SalesFeed[]): Promise<void> {
  const rows = await tx.select().from(salesFeeds).where(eq(salesFeeds.shopId, shop.id));
  const coveredBy = ({ name }: SalesFeed) => rows.find((row) => row.name === name)?.covered ?? [];
  for (const kind of ["sale", "return"] as const) {
    const needed = feeds.filter(({ neededFor }) => neededFor.includes(kind));
    const groups = Object.values(groupBy(needed, ({ group = "" }) => group));
    const spans = groups.flatMap((group) => sharedBy(group.map(coveredBy)));
    await addCoverage(tx, shop.id, kind, wholeDays(spans, shop.timeZone));
  }
}

/** Some feeds give no names, which the cards fetched for replies have. */
async function nameProducts(db: Db, shopId: number): Promise<void> {
  await db.execute(sql`
    update sales_products as sold set title = card.title from products as card
    where sold.shop_id = ${shopId} and sold.title = '' and card.shop_id = ${shopId} and card.product_id = sold.sku collate "default"
      and card.title <> ''`);
}
