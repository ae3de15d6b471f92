import { and, eq, inArray, isNotNull, type SQL, sql } from "drizzle-orm";
import { uniq } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { isAnyOf, prepared } from "../../../db/prepared.ts";
import { hasPastReviews, hasWholeHistory } from "../../../db/queries/history.ts";
import { replies } from "../../../db/schema/replies.ts";
import { salesProducts } from "../../../db/schema/sales.ts";
import { products, type Shop, shops as shopTable } from "../../../db/schema/shops.ts";
import { addDays, type Day, type Days, dayIn } from "../../../domain/days.ts";
import { MARKETPLACE_TITLES, PROFILES } from "../../../domain/marketplace.ts";
import type { Covered } from "../../../domain/metrics/coverage.ts";
import { named } from "../../../domain/metrics/names.ts";
import type { MetricPlan } from "../../../domain/metrics/plan.ts";
import { Refused } from "../../../domain/metrics/result.ts";
import { wholeDays } from "../../../domain/sales/spans.ts";
import { coveredDays, STORED_COVERAGE } from "../sales/covered.ts";
import { preliminaryDays, STORED_FEEDS } from "../sales/preliminary.ts";

/** A shop, and what is known of its data. */
export interface ShopData extends Covered, Pick<Shop, "id" | "timeZone" | "marketplace"> {
  hasCustomerIds: boolean;
  /** From its first sale or order to its last. */
  lineDays?: Days;
  /** Cancelled orders before this day are unknown. */
  cancellationsFrom?: Day;
  /** Set once it has history: the day of its first review or question, and whether it has all of them since. */
  history?: { from: Day; whole: boolean };
  /** The last day for which the lists of reviews and questions have been read. */
  fetchedTo: Day;
  /** The name of a file whose import is unfinished. */
  importing: string | null;
}

const saleMs = (edge: SQL) =>
  sql<
    number | null
  >`(select 1000 * extract(epoch from ${edge})::float8 from sales_lines where shop_id = shops.id and kind = 'sale')`;

// `order by … limit` keeps each on its index, where `exists` may scan a whole table for a shop that has no rows.
const factsOf = prepared((db) =>
  db
    .select({
      id: shopTable.id,
      coverage: STORED_COVERAGE,
      feeds: STORED_FEEDS,
      hasLines: sql<boolean>`(select kind from sales_lines where shop_id = shops.id order by kind limit 1) is not null`,
      firstMs: saleMs(sql`min(occurred_at)`),
      lastMs: saleMs(sql`max(occurred_at)`),
      hasMessages: sql<boolean>`(select created_at from replies where shop_id = shops.id order by created_at limit 1) is not null`,
      hasCustomerIds: sql<boolean>`(select min(customer_id) from sales_lines where shop_id = shops.id and customer_id is not null) is not null`,
      isPlain: sql<unknown>`(select source = 0 from sales_lines where shop_id = shops.id and kind = 'sale' order by occurred_at limit 1)`,
      importing: sql<string | null>`(select min(name) from sales_imports where shop_id = shops.id)`,
      historyMs: sql<number | null>`case when ${hasPastReviews}
        then (select 1000 * extract(epoch from min(written_at))::float8 from replies where shop_id = shops.id) end`,
      wholeHistory: hasWholeHistory,
      polledMs: sql<
        number | null
      >`(select 1000 * extract(epoch from min(polled_at))::float8 from feeds where shop_id = shops.id)`,
    })
    .from(shopTable)
    .where(isAnyOf(shopTable.id, "ids")),
);

export async function describeShops(db: Db, shops: readonly Shop[], now: Date): Promise<ShopData[]> {
  const found = await factsOf(db, { ids: shops.map(({ id }) => id) });
  return shops.flatMap((shop) => {
    const { id, name, timeZone, marketplace, createdAt } = shop;
    const facts = found.find((row) => row.id === id);
    if (!facts) return [];
    const dayOf = (ms: number) => dayIn(timeZone, new Date(ms));
    // Before the shop was connected there is only its backlog.
    const fetched = {
      from: addDays(dayIn(timeZone, createdAt), 1),
      to: addDays(dayIn(timeZone, new Date(facts.polledMs ?? now)), -1),
    };
    const messages = facts.polledMs || facts.hasMessages ? [fetched].filter(({ from, to }) => from <= to) : undefined;
    const [sales, returns] = [coveredDays(facts.coverage, "sale"), coveredDays(facts.coverage, "return")];
    const covered = {
      sales: sales.length > 0 || facts.hasLines ? sales : undefined,
      returns: returns.length > 0 ? returns : undefined,
      messages,
    };
    return {
      id,
      name,
      timeZone,
      marketplace,
      spans: covered,
      preliminary: preliminaryDays(shop, facts.feeds, facts.coverage),
      hasCustomerIds: facts.hasCustomerIds,
      lineDays: facts.firstMs && facts.lastMs ? { from: dayOf(facts.firstMs), to: dayOf(facts.lastMs) } : undefined,
      // Wildberries' reports hold only what was sold, and its list of orders goes back 90 days.
      cancellationsFrom:
        !PROFILES[marketplace].reportsCancellations && facts.isPlain === false
          ? (wholeDays(facts.feeds?.find((feed) => feed.name === "orders")?.covered ?? [], timeZone)[0]?.from ??
            "9999-12-31")
          : undefined,
      history: facts.historyMs ? { from: dayOf(facts.historyMs), whole: facts.wholeHistory } : undefined,
      fetchedTo: fetched.to,
      importing: facts.importing,
    };
  });
}

export interface Good {
  shopId: number;
  sku: string;
  title: string;
}

/** The rows that a plan is about. Every component is narrowed by all of it. */
export interface Scope {
  shops: ShopData[];
  categories?: string[];
  products?: Good[];
}

const MOST_KNOWN = 20;

function unknown(what: "shop" | "category" | "product", written: string, known: string[]): Refused {
  return new Refused({ kind: "unknown", what, written, known: uniq(known).filter(Boolean).slice(0, MOST_KNOWN) });
}

export function shopsNamed(all: readonly ShopData[], names: readonly string[] = []): ShopData[] {
  if (all.length === 0) throw new Refused({ kind: "no_shops" });
  const chosen = names.flatMap((written) => {
    const found = named(all, written, ({ name, marketplace }) => [name, marketplace, MARKETPLACE_TITLES[marketplace]]);
    if (found.length === 0)
      throw unknown(
        "shop",
        written,
        all.map(({ name }) => name),
      );
    return found;
  });
  return all.filter((shop) => names.length === 0 || chosen.includes(shop));
}

export async function categoriesOf(db: Db, shops: readonly Pick<Shop, "id">[]): Promise<string[]> {
  const { category, shopId } = salesProducts;
  const rows = await db
    .selectDistinct({ category })
    .from(salesProducts)
    .where(
      inArray(
        shopId,
        shops.map(({ id }) => id),
      ),
    )
    .orderBy(category);
  return rows.flatMap((row) => row.category || []);
}

async function goodsOf(db: Db, shopIds: number[], reviewed: boolean): Promise<Good[]> {
  const { shopId, sku, title } = salesProducts;
  const sold = await db.select({ shopId, sku, title }).from(salesProducts).where(inArray(shopId, shopIds));
  if (!reviewed) return sold;
  const written = await db
    .selectDistinct({
      shopId: replies.shopId,
      sku: sql<string>`${replies.productId}`,
      title: sql<string>`coalesce(${products.title}, ${replies.product})`,
    })
    .from(replies)
    .leftJoin(products, and(eq(products.shopId, replies.shopId), eq(products.productId, replies.productId)))
    .where(and(inArray(replies.shopId, shopIds), isNotNull(replies.productId)));
  return [...sold, ...written];
}

/** Turns a plan's names into stored ones. A name that matches nothing is refused, and never taken for zero sales. */
export async function scopeOf(db: Db, all: readonly ShopData[], plan: MetricPlan, ofMessages: boolean): Promise<Scope> {
  const scope: Scope = { shops: shopsNamed(all, plan.shops) };
  if (plan.category) {
    const known = await categoriesOf(db, scope.shops);
    scope.categories = named(known, plan.category, (name) => [name]);
    if (scope.categories.length === 0) throw unknown("category", plan.category, known);
  }
  if (plan.product) {
    const known = await goodsOf(
      db,
      scope.shops.map(({ id }) => id),
      ofMessages,
    );
    scope.products = named(known, plan.product, ({ title, sku }) => [title, sku]);
    if (scope.products.length === 0) throw unknown("product", plan.product, []);
  }
  return scope;
}
