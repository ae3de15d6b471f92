import { type SQL, sql } from "drizzle-orm";
import { PgDialect } from "drizzle-orm/pg-core";
import { mapValues } from "es-toolkit";
import type { Db } from "../../../db/database.ts";
import {
  COMPONENTS,
  type ComponentName,
  isOfCustomers,
  type TableName,
  tablesOf,
} from "../../../domain/metrics/catalogue.ts";
import { reconciles, type Tally } from "../../../domain/metrics/reconcile.ts";
import { Refused } from "../../../domain/metrics/result.ts";
import { type Reading, ROWS } from "./rows.ts";

type Asked = Omit<Reading, "form">;

function queryOf(table: TableName, components: readonly ComponentName[], reading: Reading): SQL {
  const aggregates = [
    ...components.map((name) => `${COMPONENTS[name].sql} as ${name}`),
    `${isOfCustomers(table) ? "sum(lines)" : "count(*)"} as source_rows`,
    `${table === "sales" || table === "returns" ? "count(*) - count(amount)" : "0"} as unknown_amounts`,
  ];
  const grouped = reading.form === "joined" && reading.by;
  return sql`select ${sql.raw(grouped ? "key::text, min(label) as label" : "'' as key, '' as label")}, ${sql.raw(aggregates.join(", "))}
    from (${ROWS[table](reading)}) as ${sql.identifier(table)} ${sql.raw(grouped ? `group by "${table}".key` : "")}`;
}

async function run(db: Db, query: SQL, reading: Reading): Promise<Tally[]> {
  const rows = await db.execute<Record<string, string | number | null>>(query);
  return rows.map(({ key, label, ...amounts }) => {
    const named = reading.by === "month" ? `${key}`.slice(0, 7) : `${key}`;
    return { ...(mapValues(amounts, Number) as unknown as Tally), key: named, label: `${label || named}` };
  });
}

const shown = (query: SQL) => new PgDialect().sqlToQuery(sql`${query}`.inlineParams()).sql.replace(/\n\s+/g, "\n  ");

interface Tallied {
  table: TableName;
  whole: Tally;
  rows: Tally[];
  sql: string[];
}

async function tallyTable(
  db: Db,
  table: TableName,
  components: ComponentName[],
  asked: Asked,
  checked: boolean,
): Promise<Tallied> {
  const [joined, plain] = [
    { ...asked, form: "joined" },
    { ...asked, form: "plain", by: undefined },
  ] as const;
  const [first, second] = [queryOf(table, components, joined), queryOf(table, components, plain)];
  // A sync can commit between the two concurrent queries and make them disagree, so a mismatch is retried.
  for (let attempt = 1; attempt <= 3; attempt++) {
    const [rows, [whole]] = await Promise.all([checked ? run(db, first, joined) : [], run(db, second, plain)]);
    if (whole && (!checked || reconciles(components, rows, whole, asked.by)))
      return { table, whole, rows, sql: checked ? [first, second].map(shown) : [] };
  }
  throw new Refused({ kind: "unreconciled" });
}

/** Adds up each table apart. Unless `checked` is off, for a figure that is only previewed, a second query must agree. */
export function tally(db: Db, components: readonly ComponentName[], asked: Asked, checked = true): Promise<Tallied[]> {
  return Promise.all(
    tablesOf(components).map((table) =>
      tallyTable(
        db,
        table,
        components.filter((name) => COMPONENTS[name].table === table),
        asked,
        checked,
      ),
    ),
  );
}
