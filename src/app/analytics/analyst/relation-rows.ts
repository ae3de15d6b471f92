import { type SQL, sql } from "drizzle-orm";
import type { Db } from "../../../db/database.ts";
import type { RELATIONS, Relation } from "../../../domain/analyst/relations.ts";
import { addDays, type Days } from "../../../domain/days.ts";
import type { Definitions } from "../../../domain/metrics/choices.ts";
import { stepsOf } from "../../../domain/metrics/periods.ts";
import { all, midnight, STORED_CALLS, type Stored, storedLines, storedMessages } from "../metrics/rows.ts";
import type { ShopData } from "../metrics/scope.ts";

type Columns<Name extends Relation> = Record<keyof (typeof RELATIONS)[Name], SQL>;

function sourcesFor(
  { name, timeZone }: ShopData,
  definitions: Definitions,
): { [Name in Relation]: [Stored, Columns<Name>] } {
  const local = (moment: SQL) => sql`(${moment} at time zone ${timeZone}::text)::text`;
  const good = (column: string, sku: SQL) =>
    sql`(select nullif(${sql.identifier(column)}, '') from sales_products where shop_id = t.shop_id and sku = ${sku})`;
  const common = ({ at }: Stored) => ({ shop: sql`${name}::text`, at: local(at) });
  const lines = (stored: Stored): [Stored, Columns<"sales">] => [
    stored,
    {
      ...common(stored),
      order_id: sql`t.order_id`,
      sku: sql`t.sku`,
      product: good("title", sql`t.sku`),
      category: good("category", sql`t.sku`),
      customer_id: sql`t.customer_id`,
      quantity: sql`t.quantity`,
      amount: sql`round(own.amount / 100.0, 2)::text`,
      ordered_at: local(sql`t.ordered_at`),
    },
  ];
  const message = (stored: Stored) => ({
    ...common(stored),
    sku: sql`t.product_id`,
    product: sql`coalesce(${good("title", sql`t.product_id collate "C"`)}, ${stored.title})`,
    answered: sql`own.answered`,
    reply_minutes: sql`round(own.reply_minutes::numeric, 2)::text`,
  });
  const [reviews, questions] = [storedMessages("review"), storedMessages("question")];
  const classified = {
    sentiment: sql`t.classification ->> 'sentiment'`,
    topics: sql`coalesce(t.classification -> 'topics', case when t.imported then '["unclassified"]' else '[]' end::jsonb)`,
  };
  return {
    sales: lines(storedLines("sale", definitions)),
    returns: lines(storedLines("return", definitions)),
    reviews: [reviews, { ...message(reviews), rating: sql`t.rating`, ...classified }],
    questions: [questions, { ...message(questions), card_gap: sql`t.card_gap` }],
    model_costs: [
      STORED_CALLS,
      { ...common(STORED_CALLS), task: sql`t.task`, model: sql`t.model`, amount: sql`(own.amount / 1e9)::text` },
    ],
  };
}

/** The rows that a model's SQL may see: these shops', in this period. A shop's month at a time, so that the store is never held for long. */
export function readerOf(db: Db, shops: readonly ShopData[], period: Days, definitions: Definitions) {
  return async function* read(relation: Relation, columns: string[]): AsyncIterable<unknown[][]> {
    for (const shop of shops) {
      const [{ table, at, where, columns: own }, known]: [Stored, Record<string, SQL>] = sourcesFor(shop, definitions)[
        relation
      ];
      const wanted = sql.join(
        columns.map((column) => known[column] ?? sql`null`),
        sql`, `,
      );
      for (const { days } of stepsOf(period, "month")) {
        const within = sql`${at} >= ${midnight(days.from, shop.timeZone)} and ${at} < ${midnight(addDays(days.to, 1), shop.timeZone)}`;
        const [page] = await db.execute<{ rows: unknown[][] | null }>(sql`
          select json_agg(json_build_array(${wanted})) as rows from ${table} cross join lateral (select ${own}) as own
          where ${all([sql`t.shop_id = ${shop.id}`, within, ...where])}`);
        if (page?.rows) yield page.rows;
      }
    }
  };
}
