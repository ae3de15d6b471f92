import { type SQL, sql } from "drizzle-orm";
import type { Db } from "../database.ts";
import { ownTableNames } from "./migrations.ts";

export type Table = {
  name: string;
  /** Without the generated ones, which Postgres computes again. */
  columns: { name: string; type: string; sequence: string | null }[];
};

/** Our tables as the store has them now, which may be an older schema than the code's. */
export async function tablesOf(db: Db): Promise<Table[]> {
  const tables = await db.execute<Table>(sql`
    select relname as name, json_agg(json_build_object(
      'name', attname,
      'type', format_type(atttypid, atttypmod),
      'sequence', pg_get_serial_sequence(attrelid::regclass::text, attname)
    ) order by attnum) as columns
    from pg_class join pg_attribute on attrelid = pg_class.oid
    where relkind = 'r' and relname in ${ownTableNames()} and pg_table_is_visible(pg_class.oid)
      and attnum > 0 and not attisdropped and attgenerated = ''
    group by relname order by relname`);
  return [...tables];
}

export function nameList(named: readonly { name: string }[]): SQL {
  return sql.join(
    named.map(({ name }) => sql.identifier(name)),
    sql`, `,
  );
}

/** Fixes the text form of values, and lifts the limits that a large store or a slow disk would run into. */
export async function prepareForCopying(tx: Db): Promise<void> {
  const settings = {
    datestyle: "ISO, YMD",
    intervalstyle: "postgres",
    timezone: "UTC",
    extra_float_digits: "3",
    bytea_output: "hex",
    statement_timeout: "0",
    idle_in_transaction_session_timeout: "0",
  };
  for (const [name, value] of Object.entries(settings))
    await tx.execute(sql`select set_config(${name}, ${value}, true)`);
}
