import { and, eq, inArray, lte, ne, sql } from "drizzle-orm";
import { type Db, inSeconds, NOW } from "../../../db/database.ts";
import { raiseAlert, resolveAlerts } from "../../../db/queries/alerts.ts";
import { salesLines } from "../../../db/schema/sales.ts";
import { type SalesFeedRow, salesFeeds } from "../../../db/schema/sales-feeds.ts";
import { type Shop, shops } from "../../../db/schema/shops.ts";
import { dayIn } from "../../../domain/days.ts";
import { SOURCES } from "../../../domain/sales/line.ts";
import { DAY, HOUR, secondsSince } from "../../../domain/time.ts";
import { MarketplaceError } from "../../../marketplaces/marketplace.ts";
import type { SalesPage } from "../../../marketplaces/sales.ts";
import type { App } from "../../app.ts";
import { changedShape, clockOf, connect, isRetired } from "../../shops/connect.ts";
import { doneSinceStart } from "../../shops/since-start.ts";
import type { Work } from "../../work.ts";
import { holdUnmatched } from "./doubles.ts";
import { storeLines } from "./store.ts";
import { coverDays } from "./sync-coverage.ts";
import {
  alertOfUnread,
  alertPart,
  faultsIn,
  isUndecided,
  stillUndecided,
  stillUnread,
  withoutUnread,
} from "./sync-unreadable.ts";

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
    const changed = changedShape(error);
    if (changed) await raiseAlert(db, shop.id, "sales_unreadable", alertPart(row), changed);
    if (isRetired(error)) await raiseAlert(db, shop.id, "retired", alertPart(row));
    await db
      .update(salesFeeds)
      .set(stopped ? { dueAt: NOW } : afterFailure(row, error))
      .where(stillOurs(row));
  }
}

/** No access raises no alert: the seller was told on entering the token, and polls report one that is dead. */
function afterFailure({ failures }: SalesFeedRow, error: unknown) {
  const { problem, waitSeconds = 0 } = error instanceof MarketplaceError ? error : {};
  if (problem === "throttled") return { dueAt: inSeconds(waitSeconds) };
  const refused = problem === "token" || problem === "plan";
  return {
    trouble: refused ? ("no_access" as const) : ("failing" as const),
    failures: failures + 1,
    dueAt: inSeconds(refused ? DAY : Math.min(60 * 2 ** failures, LONGEST_RETRY_SECONDS)),
  };
}

async function step(app: App, shop: Shop, row: SalesFeedRow): Promise<void> {
  const { db } = app;
  const feeds = connect(app, shop).salesFeeds?.() ?? [];
  const feed = feeds.find(({ name }) => name === row.name);
  if (!feed) return void (await db.delete(salesFeeds).where(stillOurs(row)));

  const clock = clockOf(shop.marketplace);
  const now = clock.capped(new Date());
  const kept = isDueToReread(app, row) || row.cursor === null ? undefined : feed.cursor.safeParse(row.cursor).data;
  const page = await feed.step(kept ?? feed.start(new Date(now.getTime() - HISTORY_SECONDS * 1000), now), now);
  await storeLines(db, shop.id, page.lines);
  if (page.foreignOrders?.length) await dropOrders(db, shop.id, page.foreignOrders);
  const times = page.lines.map(({ occurredAt }) => occurredAt).sort((one, other) => +one - +other);
  const [from, to] = [times[0], times.at(-1)].map((time) => time && dayIn(shop.timeZone, time));
  if (from && to) await holdUnmatched(db, shop, { from, to });
  // The response shows that our clock is ahead. Saving the cursor and coverage would skip hours still to come.
  if (clock.capped(now) < now) return void (await db.update(salesFeeds).set({ dueAt: NOW }).where(stillOurs(row)));
  if (page.unreadable?.length) {
    app.log.warn({ shopId: shop.id, feed: row.name, rows: page.unreadable.length }, "sales rows could not be read");
  }

  // The feed's days stay covered while it is read anew, so its undecided requests must stay too.
  const anew = { ...row, unread: row.unread.filter(isUndecided), rereadAt: null, caughtUpAt: null };
  const progress = afterPage(kept === undefined ? anew : row, page);
  await db.transaction(async (tx) => {
    // Feeds of one shop take turns here, or two that finish together would each miss what the other covers.
    await tx.select({ id: shops.id }).from(shops).where(eq(shops.id, shop.id)).for("no key update");
    const { name, covered } = salesFeeds;
    const before = await tx.select({ name, covered }).from(salesFeeds).where(eq(salesFeeds.shopId, shop.id));
    const [moved] = await tx.update(salesFeeds).set(progress).where(stillOurs(row)).returning({ name, covered });
    if (!moved) return;
    const after = before.map((other) => (other.name === row.name ? moved : other));
    if (page.covered || page.unreadable?.length) await coverDays(tx, shop, feeds, before, after);
    await resolveAlerts(tx, shop.id, ["retired"], alertPart(row));
    if (page.caughtUp) await alertOfUnread(tx, row, faultsIn(progress.unread));
  });
  doneSinceStart(app).add(`sales:${row.id}`);
  if (page.caughtUp) await nameProducts(db, shop.id);
  else if (!page.waitSeconds) app.wake("sales", row.id);
}

function isDueToReread(app: App, { id, rereadAt, caughtUpAt }: SalesFeedRow): boolean {
  if (rereadAt === null) return false;
  // A restart triggers a reread only once the feed has caught up, or a slow feed might never finish loading.
  return secondsSince(rereadAt) >= 0 || (caughtUpAt !== null && !doneSinceStart(app).has(`sales:${id}`));
}

function afterPage(row: SalesFeedRow, page: SalesPage) {
  const { cursor, covered, caughtUp, waitSeconds = 0 } = page;
  const unread = stillUnread(row.unread, page);
  return {
    cursor,
    unread: [...unread, ...stillUndecided(row.unread, page)],
    covered: withoutUnread(covered ? [...row.covered, [+covered.from, +covered.to]] : row.covered, unread),
    dueAt: inSeconds(Math.max(waitSeconds, caughtUp ? HOUR : 0)),
    trouble: null,
    failures: 0,
    rereadAt: unread.length > 0 ? (row.rereadAt ?? inSeconds(REREAD_SECONDS)) : null,
    succeededAt: NOW,
    caughtUpAt: caughtUp ? NOW : row.caughtUpAt,
  };
}

async function dropOrders(db: Db, shopId: number, orderIds: readonly string[]): Promise<void> {
  const { source, orderId } = salesLines;
  // A plain line's ids are the seller's own, and may match by chance.
  const theirs = and(inArray(orderId, orderIds), ne(source, SOURCES.indexOf("plain")));
  await db.delete(salesLines).where(and(eq(salesLines.shopId, shopId), theirs));
}

/** Some feeds give no names, which the cards fetched for replies have. */
async function nameProducts(db: Db, shopId: number): Promise<void> {
  await db.execute(sql`
    update sales_products as sold set title = card.title from products as card
    where sold.shop_id = ${shopId} and sold.title = '' and card.shop_id = ${shopId} and card.product_id = sold.sku collate "default"
      and card.title <> ''`);
}
