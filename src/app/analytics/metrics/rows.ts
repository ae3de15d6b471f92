import { type SQL, sql } from "drizzle-orm";
import { addDays, type Days } from "../../../domain/days.ts";
import { grouped } from "../../../domain/grouped.ts";
import type { Definitions } from "../../../domain/metrics/choices.ts";
import type { Breakdown } from "../../../domain/metrics/plan.ts";
import type { Scope } from "./scope.ts";

export interface Reading {
  scope: Scope;
  period: Days;
  definitions: Definitions;
  /** `joined` rows carry their shop's zone, their product's names and a breakdown's key. `plain` ones use no join. */
  form: "joined" | "plain";
  by?: Breakdown;
}

/** A stored table, called `t`. */
export interface Stored {
  table: SQL;
  /** Dates a row. */
  at: SQL;
  /** Absent where rows are about no product. */
  sku?: SQL;
  title?: SQL;
  columns: SQL;
  where: (SQL | false)[];
}

export const all = (conditions: readonly (SQL | false | undefined)[]) =>
  sql.join(
    conditions.flatMap((one) => one || []),
    sql` and `,
  );
const anyOf = (conditions: SQL[]) => sql`(${sql.join(conditions, sql` or `)})`;
export const midnight = (day: string, zone: SQL | string) => sql`(${day}::date::timestamp at time zone ${zone}::text)`;

function keyOf({ at, sku, title = sql`null` }: Stored, by?: Breakdown): [key: SQL, label?: SQL] {
  const local = sql`${at} at time zone shop.zone`;
  switch (by) {
    case undefined:
      return [sql`''::text`];
    case "shop":
      return [sql`shop.name`];
    case "category":
      return [sql`coalesce(good.category_key, '')`, sql`coalesce(good.category, '')`];
    case "product": {
      const label = sql`coalesce(nullif(good.title, ''), nullif(${title}, ''), ${sku}, '')`;
      return [sql`coalesce(nullif(good.title_key, ''), ${label} collate "C")`, label];
    }
    case "topic":
      return [sql`coalesce(topic, case when t.imported then 'unclassified' else '' end)`];
    case "month":
    case "week":
    case "day":
      return [sql`date_trunc(${sql.raw(`'${by}'`)}, ${local})::date`];
  }
}

/** The scope's filters. A table that one of them can't reach is a fault here, and never read unfiltered. */
function filters({ sku }: Stored, { categories, products }: Scope): SQL[] {
  if (!categories && !products) return [];
  if (!sku) throw new TypeError("A product filter reached a table with no products");
  const skusByShop = [...grouped(products ?? [], ({ shopId }) => shopId)].map(([id, goods]) => {
    const skus = JSON.stringify([...new Set(goods.map((good) => good.sku))]);
    return sql`t.shop_id = ${id} and ${sku} in (select jsonb_array_elements_text(${skus}::text::jsonb))`;
  });
  return [
    ...(categories
      ? [sql`(t.shop_id, ${sku}) in (select shop_id, sku from sales_products where category in ${categories})`]
      : []),
    ...(products ? [anyOf(skusByShop)] : []),
  ];
}

/** The scope's rows from `since`, which is by default the period's start and null for all time, to the period's end. */
function rowsOf(stored: Stored, { scope, period, form, by }: Reading, since: string | null = period.from): SQL {
  const { table, at, sku, columns, where } = stored;
  const between = (zone: SQL | string) =>
    all([
      since !== null && sql`${at} >= ${midnight(since, zone)}`,
      sql`${at} < ${midnight(addDays(period.to, 1), zone)}`,
    ]);
  const conditions = [...where, ...filters(stored, scope)];
  const zones = [...grouped(scope.shops, ({ timeZone }) => timeZone)].map(([zone, shops]) => ({
    zone,
    ours: sql`t.shop_id in ${shops.map(({ id }) => id)}`,
  }));

  if (form === "plain") {
    const parts = zones.map(
      ({ zone, ours }) =>
        sql`select t.shop_id, ${columns}, ${at} >= ${midnight(period.from, zone)} as in_period, ''::text as key, ''::text as label
        from ${table} where ${all([ours, between(zone), ...conditions])}`,
    );
    return sql.join(parts, sql` union all `);
  }
  const [key, label = sql`''::text`] = keyOf(stored, by);
  const shops = scope.shops.map(({ id, name, timeZone }) => sql`(${id}::bigint, ${name}::text, ${timeZone}::text)`);
  const zone = sql`zone`;
  const goods = sql`left join (select * from sales_products where shop_id in ${scope.shops.map(({ id }) => id)} offset 0) as good
    on good.shop_id = t.shop_id and good.sku = ${sku}`;
  const topics = sql`left join lateral (select distinct jsonb_array_elements_text(t.classification -> 'topics') as topic) as topics on true`;
  const inShop = sql`t.shop_id = shop.id and ${at} >= shop.since and ${at} < shop.ends`;
  // `offset 0` keeps each shop on its index. The planner can't see these bounds, and would read the whole table.
  return sql`select t.shop_id, ${columns}, ${at} >= shop.starts as in_period, ${key} as key, ${label} as label
    from (select *, ${midnight(since ?? "0001-01-01", zone)} as since, ${midnight(period.from, zone)} as starts,
      ${midnight(addDays(period.to, 1), zone)} as ends from (values ${sql.join(shops, sql`, `)}) as shops (id, name, zone) offset 0) as shop
    cross join lateral (select * from ${table} where ${all([inShop, ...conditions])} offset 0) as t
    ${by === "category" || by === "product" ? goods : sql``} ${by === "topic" ? topics : sql``}`;
}

const STATUSES = { sold: ["sold"], placed: ["sold", "ordered"], with_cancelled: ["sold", "ordered", "cancelled"] };

/** One function serves sales and returns, so that no choice or filter can reach one and miss the other. */
export function storedLines(kind: "sale" | "return", definitions: Definitions, knownOnly = false): Stored {
  const { money, returnsBy, orders, customers, duplicates } = definitions;
  const byOrder = returnsBy === "order_date" || (kind === "sale" && orders !== "sold");
  return {
    table: sql`sales_lines as t`,
    at: byOrder ? sql`t.ordered_at` : sql`t.occurred_at`,
    sku: sql`t.sku`,
    columns: sql`t.order_id, t.customer_id, t.quantity, t.${sql.identifier(money)} as amount`,
    where: [
      sql`t.kind = ${kind}`,
      sql`t.status in ${STATUSES[orders]}`,
      duplicates === "drop" ? sql`t.twin is null` : sql`t.twin is distinct from 'shadow'`,
      (knownOnly || customers === "known") && sql`t.customer_id is not null`,
    ],
  };
}

export function storedMessages(kind?: "review" | "question", complaints = false): Stored {
  return {
    table: sql`replies as t`,
    at: sql`t.written_at`,
    sku: sql`t.product_id collate "C"`,
    title: sql`coalesce(nullif(t.product, ''), (select title from products where shop_id = t.shop_id and product_id = t.product_id))`,
    // A backlog's months of waiting say nothing of how fast the shop answers now.
    columns: sql`t.rating, t.card_gap, case when not (t.imported and t.state = 'dismissed')
        then t.state in ('published', 'answered_elsewhere') or t.corrected_text is not null end as answered,
      case when t.written_at >= (select date_trunc('second', created_at) from shops where id = t.shop_id)
        then (select greatest(extract(epoch from created_at - t.written_at), 0)::float8 / 60 from audit_events
          where reply_id = t.id and event = 'confirmed' order by id limit 1) end as reply_minutes`,
    where: [
      sql`t.state <> 'withdrawn' and t.deleted_at is null`,
      // Both kinds together are read for how the shop answers, of which history is no part.
      kind === undefined ? sql`not t.imported` : sql`t.kind = ${kind}`,
      complaints && sql`(t.rating <= 3 or jsonb_array_length(t.classification -> 'topics') > 0)`,
    ],
  };
}

export const STORED_CALLS: Stored = {
  table: sql`model_calls as t`,
  at: sql`t.created_at`,
  columns: sql`t.cost_nanoroubles as amount`,
  where: [sql`t.purpose = 'replies'`],
};

function customers(reading: Reading, since: string | null): SQL {
  return sql`select key, min(label) as label, count(*) as lines, bool_or(in_period) as bought_in_period,
      bool_and(in_period) as first_in_period, min(order_id) <> max(order_id) as ordered_twice
    from (${rowsOf(storedLines("sale", reading.definitions, true), reading, since)}) as line
    group by key, shop_id, customer_id`;
}

function spenders(reading: Reading): SQL {
  const spent = (
    kind: "sale" | "return",
  ) => sql`select key, min(label) as label, shop_id, customer_id, sum(amount) as amount, count(*) as lines
    from (${rowsOf(storedLines(kind, reading.definitions, true), reading)}) as line group by key, shop_id, customer_id`;
  const revenue =
    reading.definitions.basis === "net" ? sql`sold.amount - coalesce(returned.amount, 0)` : sql`sold.amount`;
  // Each side has one row for a customer, so this join multiplies nothing.
  return sql`select key, sold.label, sold.lines, ${revenue} as revenue,
      row_number() over (partition by key order by ${revenue} desc) as place, count(*) over (partition by key) as among
    from (${spent("sale")}) as sold left join (${spent("return")}) as returned using (key, shop_id, customer_id)`;
}

/** How each of the catalogue's tables is read. */
export const ROWS = {
  sales: (reading: Reading) => rowsOf(storedLines("sale", reading.definitions), reading),
  returns: (reading: Reading) => rowsOf(storedLines("return", reading.definitions), reading),
  customers: (reading: Reading) => customers(reading, windowStart(reading)),
  lifetime_customers: (reading: Reading) => customers(reading, null),
  spenders,
  reviews: (reading: Reading) => rowsOf(storedMessages("review"), reading),
  complaints: (reading: Reading) => rowsOf(storedMessages("review", true), reading),
  questions: (reading: Reading) => rowsOf(storedMessages("question"), reading),
  messages: (reading: Reading) => rowsOf(storedMessages(), reading),
  calls: (reading: Reading) => rowsOf(STORED_CALLS, reading),
};

export function windowStart({ period, definitions }: Pick<Reading, "period" | "definitions">): string | null {
  return { period: period.from, "90_days": addDays(period.to, -89), lifetime: null }[definitions.window];
}
