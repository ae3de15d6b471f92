import { type Column, getTableColumns, type SQL, sql, type Table } from "drizzle-orm";
import type { Db } from "./database.ts";

type Values = Record<string, unknown>;

interface Statement<Result> {
  execute(values?: Values): Promise<Result>;
}

export interface Preparable<Result> {
  prepare(name: string): Statement<Result>;
}

/** Drizzle ties a statement to the pool or transaction that built it by this one field, and offers no way to move it. */
function movedTo<Result>(db: Db, statement: Statement<Result>): Statement<Result> {
  const { session } = db._;
  if (!("client" in session && "client" in statement)) throw new TypeError("Drizzle keeps its connection elsewhere");
  return { ...statement, __proto__: Object.getPrototypeOf(statement), client: session.client } as Statement<Result>;
}

/**
 * For a query that runs all day: building and planning it cost several times more than running it, so they are done
 * once. Whatever changes between runs must be an `sql.placeholder`.
 */
export function prepared<Result>(build: (db: Db) => Preparable<Result>): (db: Db, values?: Values) => Promise<Result> {
  let statement: Statement<Result> | undefined;
  return (db, values) => {
    // The driver names a statement itself.
    statement ??= build(db).prepare("");
    return movedTo(db, statement).execute(values);
  };
}

/** `inArray` for a prepared query: one parameter, however long the list. */
export function isAnyOf(column: Column, placeholder: string): SQL {
  return sql`${column} = any(${sql.placeholder(placeholder)})`;
}

/** `inArray` for a list that the code fixes. It is spelled out, because a parameter would not match a partial index. */
export function isAmong(column: Column, words: readonly string[]): SQL {
  return sql`${column} in ${words}`.inlineParams();
}

/** Placeholders for the values of these columns, named after them. Drizzle's own would encode a null as a value. */
export function placeholdersFor<Name extends string>(table: Table, names: readonly Name[]) {
  const columns = getTableColumns(table);
  const entries = names.map((name) => {
    const mapToDriverValue = (value: unknown) => (value == null ? null : columns[name]?.mapToDriverValue(value));
    return [name, sql`${sql.param(sql.placeholder(name), { mapToDriverValue })}`];
  });
  return Object.fromEntries(entries) as Record<Name, SQL>;
}
