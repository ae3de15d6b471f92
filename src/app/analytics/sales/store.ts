import { and, eq, sql } from "drizzle-orm";
import { chunk, uniq, uniqBy } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import { salesCoverage } from "../../../db/schema/sales.ts";
import { shops } from "../../../db/schema/shops.ts";
import { type Days, joined } from "../../../domain/days.ts";
import { keyOf, type LineKind, type SalesLine, SOURCES } from "../../../domain/sales/line.ts";

/** Small enough that the embedded store's one session is never held for long. */
export const LINES_AT_ONCE = 2000;
/** An export has no ids for returns, so the API's return for the same order and product supersedes the export's. */
const EXPORT = SOURCES.indexOf("export");
const SECOND_PAYMENT = "10 minutes";

const json = (value: unknown) => sql`${JSON.stringify(value)}::text::jsonb`;

/** An incoming `ordered` status never overwrites a stored sale or cancellation. */
const incomingWins = sql.raw(
  "(excluded.source >= old.source and (excluded.status <> 'ordered' or old.status = 'ordered') or old.status = 'ordered' and excluded.status <> 'ordered')",
);
/** So that importing an export again mends an order's time that was stored too early. */
const exportDatesOrder = sql.raw(
  `excluded.source = ${EXPORT} and (old.source = ${EXPORT} or excluded.status <> 'sold' or excluded.ordered_at < excluded.occurred_at)`,
);
const MERGED = [
  "sku",
  "customer_id",
  "quantity",
  "paid",
  "price",
  "payout",
  "status",
  "occurred_at",
  "ordered_at",
  "source",
];

/** The winner's value, or the other's where it has none. A plain line is replaced whole, so that a file can be corrected. */
const merged = sql.join(
  MERGED.map((name) => {
    const [ours, theirs] = [sql.raw(`old.${name}`), sql.raw(`excluded.${name}`)];
    // A source with no order time gives the sale's time instead, which is never earlier, so the earliest wins.
    if (name === "ordered_at")
      return sql`case when old.source = 0 or ${exportDatesOrder} then coalesce(${theirs}, ${ours}) else least(${ours}, ${theirs}) end`;
    return sql`case when old.source = 0 and excluded.source = 0 then ${theirs} when ${incomingWins} then coalesce(${theirs}, ${ours}) else coalesce(${ours}, ${theirs}) end`;
  }),
  sql`, `,
);

async function upsertLines(tx: Db, shopId: number, lines: readonly SalesLine[], importId: number) {
  const rows = lines.map((line) => {
    const { kind, lineId, orderId, sku, customerId, quantity, paid, price, payout, status, occurredAt, orderedAt } =
      line;
    return {
      kind,
      lineId,
      orderId,
      sku,
      customerId,
      quantity,
      paid,
      price,
      payout,
      status,
      occurredAt,
      orderedAt,
      source: SOURCES.indexOf(line.source),
    };
  });
  const columns = sql.raw(MERGED.join(", "));
  return tx.execute<{ added: boolean; order_id: string }>(sql`
    insert into sales_lines as old (shop_id, import_id, kind, line_id, order_id, ${columns})
    select ${shopId}, ${importId}, kind, "lineId", "orderId", sku, "customerId", quantity, paid, price, payout, status, "occurredAt",
      coalesce("orderedAt", case when kind = 'sale' then "occurredAt" end),
      source
    from jsonb_to_recordset(${json(rows)}) as given (kind text, "lineId" text, "orderId" text, sku text, "customerId" text,
      quantity int, paid bigint, price bigint, payout bigint, status text, "occurredAt" timestamptz, "orderedAt" timestamptz, source smallint)
    on conflict (shop_id, order_id, kind, line_id) do update set (${columns}, import_id, doubt) = (${merged}, excluded.import_id, null)
      where (${sql.raw(MERGED.map((name) => `old.${name}`).join(", "))}) is distinct from (${merged})
    returning xmax = 0 as added, order_id`);
}

/** Works out, for these orders, which lines are twins, and when the returns that don't say were ordered. */
export async function settleOrders(tx: Db, shopId: number, orderIds: string[]): Promise<void> {
  // The update finds rows by `ctid`: for a shop that it has no statistics on, the planner picks the wrong index.
  await tx.execute(sql`
    with compared as (
      select line.*, bool_or(line.source > 0) over sold as reported, bool_or(line.source > ${EXPORT}) over sold as in_api,
        line.occurred_at - lag(line.occurred_at) over alike as since_alike,
        line.import_id > min(line.import_id) over same as renumbered,
        min(line.ordered_at) filter (where line.kind = 'sale') over (partition by line.order_id) as sale_ordered_at
      from jsonb_array_elements_text(${json(orderIds)}) as wanted (id)
      cross join lateral (select ctid as place, * from sales_lines where shop_id = ${shopId} and order_id = wanted.id collate "C" offset 0) as line
      window sold as (partition by line.order_id, line.kind, line.sku),
        same as (partition by line.order_id, line.kind, line.sku, line.quantity, line.paid, line.status, line.occurred_at),
        alike as (partition by line.order_id, line.kind, line.sku, line.quantity, line.paid, line.status
          order by line.occurred_at, line.import_id, line.line_id)
    ), doubted as (
      select *, case when reported then null when doubt in ('same', 'other') then doubt
        when renumbered then 'renumbered' else nullif(doubt, 'renumbered') end as new_doubt
      from compared
    ), settled as materialized (
      select place, twin as old_twin, doubt as old_doubt, ordered_at as old_ordered_at,
        new_doubt as doubt, coalesce(ordered_at, sale_ordered_at) as ordered_at,
        case when kind = 'return' and source = ${EXPORT} and in_api then 'shadow'
          when source > 0 then null
          when reported or new_doubt <> 'other' then 'shadow'
          when kind = 'sale' and since_alike <= ${SECOND_PAYMENT}::interval then 'repeat'
        end as twin
      from doubted
    )
    update sales_lines set twin = settled.twin, doubt = settled.doubt, ordered_at = settled.ordered_at from settled
    where sales_lines.ctid = settled.place
      and (settled.old_twin, settled.old_doubt, settled.old_ordered_at) is distinct from (settled.twin, settled.doubt, settled.ordered_at)`);
}

async function upsertProducts(tx: Db, shopId: number, lines: readonly SalesLine[]): Promise<void> {
  const products = new Map<string, { sku: string; title: string; category: string }>();
  for (const { sku, product, category } of lines) {
    const known = products.get(sku);
    products.set(sku, { sku, title: product || known?.title || "", category: category || known?.category || "" });
  }
  const latest = sql.raw(
    "coalesce(nullif(excluded.title, ''), old.title), coalesce(nullif(excluded.category, ''), old.category)",
  );
  await tx.execute(sql`
    insert into sales_products as old (shop_id, sku, title, category)
    select ${shopId}, * from jsonb_to_recordset(${json([...products.values()])}) as given (sku text, title text, category text)
    on conflict (shop_id, sku) do update set (title, category) = (${latest}) where (old.title, old.category) is distinct from (${latest})`);
}

/** Writers of one shop's sales take turns, or each could miss the other's twins. */
export async function lockSales(tx: Db, shopId: number): Promise<void> {
  await tx.execute(sql`select pg_advisory_xact_lock(hashtext('sales'), ${shopId}::int)`);
}

/** Stores lines so that each counts once, however often and from wherever it comes. Of two in one call, the first counts. */
export async function storeLines(db: Db, shopId: number, lines: readonly SalesLine[], importId = 0) {
  const counts = { added: 0, changed: 0 };
  for (const batch of chunk(uniqBy(lines, keyOf), LINES_AT_ONCE)) {
    await db.transaction(async (tx) => {
      await lockSales(tx, shopId);
      await upsertProducts(tx, shopId, batch);
      const written = await upsertLines(tx, shopId, batch, importId);
      if (written.length > 0) await settleOrders(tx, shopId, uniq(written.map((row) => row.order_id)));
      for (const { added } of written) counts[added ? "added" : "changed"]++;
    });
  }
  return counts;
}

/** For after a large change. */
export async function refreshStatistics(db: Db): Promise<void> {
  await db.execute(sql`analyze sales_lines, sales_products`);
}

/** Records that every sale, or every return, of these days is stored. */
export async function addCoverage(
  db: Db,
  shopId: number,
  kind: LineKind,
  spans: readonly Days[],
  fromFile = false,
): Promise<void> {
  if (spans.length === 0) return;
  await db.transaction(async (tx) => {
    await tx.select({ id: shops.id }).from(shops).where(eq(shops.id, shopId)).for("no key update");
    const known = await tx
      .delete(salesCoverage)
      .where(and(eq(salesCoverage.shopId, shopId), eq(salesCoverage.kind, kind), eq(salesCoverage.fromFile, fromFile)))
      .returning();
    await tx
      .insert(salesCoverage)
      .values(joined([...known, ...spans]).map((span) => ({ shopId, kind, fromFile, ...span })));
  });
}
