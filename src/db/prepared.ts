import { type Column, type SQL, sql } from "drizzle-orm";
import type { Db } from "./database.ts";

type Values = Record<string, unknown>;

interface Statement<Result> {
  execute(values?: Values): Promise<Result>;
}

export interface Preparable<Result> {
  prepare(name: string): Statement<Result>;
}

/**
 * For a query that runs all day: building and planning it cost several times more than running it, so they are done
 * once. Whatever changes between runs must be an `sql.placeholder`.
 */
export function prepared<Result>(build: (db: Db) => Preparable<Result>): (db: Db, values?: Values) => Promise<Result> {
  const statements = new WeakMap<Db, Statement<Result>>();
  return (db, values) => {
    // The driver names a statement itself.
    const statement = statements.get(db) ?? build(db).prepare("");
    statements.set(db, statement);
    return statement.execute(values);
  };
}

/** `inArray` for a prepared query: one parameter, however long the list. */
export function isAnyOf(column: Column, placeholder: string): SQL {
  return sql`${column} = any(${sql.placeholder(placeholder)})`;
}
