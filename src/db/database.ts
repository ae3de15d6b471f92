import { fileURLToPath } from "node:url";
import { type Placeholder, type SQL, sql } from "drizzle-orm";
import type { PgDatabase } from "drizzle-orm/pg-core";
import { drizzle, type PostgresJsQueryResultHKT } from "drizzle-orm/postgres-js";
import { migrate } from "drizzle-orm/postgres-js/migrator";
import postgres from "postgres";

/**
 * The pool or an open transaction. Inside a transaction use only the transaction: the embedded store has a single
 * session, so a query on the pool would wait for ever.
 */
export type Db = PgDatabase<PostgresJsQueryResultHKT>;

export type DatabaseAddress = { url: string } | { socketDir: string };

export const MIGRATIONS = fileURLToPath(new URL("../../drizzle", import.meta.url));
/** No transaction waits on anything outside, so a silent one belongs to a frozen worker, whose locks stall the rest. */
const FROZEN_TRANSACTION_MS = 10_000;
export const MIGRATION_LOCK = 7_461_005;
const SESSION = {
  idle_in_transaction_session_timeout: FROZEN_TRANSACTION_MS,
  // Postgres compiles any query that it guesses to be dear, anew on each run: 300 ms for one that runs in under 1 ms.
  jit: "off",
  // A metric's queries already run side by side, and helpers for each would take the cores from replies.
  // As text, since the driver leaves out a setting that is falsy.
  max_parallel_workers_per_gather: "0",
};

export function connect(address: DatabaseAddress, max: number) {
  const options = { max, onnotice: () => {}, connect_timeout: 30 };
  return "url" in address
    ? postgres(address.url, { ...options, connection: SESSION })
    : postgres({ ...options, host: address.socketDir, port: 5432, user: "postgres", database: "postgres", ssl: false });
}

/** Runs `use` on one connection to the database as it is: nothing is migrated. */
export function withConnection<Result>(address: DatabaseAddress, use: (db: Db) => Promise<Result>): Promise<Result> {
  const client = connect(address, 1);
  return use(drizzle(client, { casing: "snake_case" })).finally(() => client.end({ timeout: 5 }));
}

/** Connects, and brings the schema up to date. */
export async function openDatabase(address: DatabaseAddress): Promise<{ db: Db; close(): Promise<void> }> {
  const migrator = connect(address, 1);
  try {
    // Processes that start together take turns. Only a transaction keeps others out of the embedded store's one
    // session, so this one covers the migrator's first reads, and ends with the migrator's own COMMIT.
    await migrator`begin`;
    await migrator`select pg_advisory_xact_lock(${MIGRATION_LOCK})`;
    await migrate(drizzle(migrator), { migrationsFolder: MIGRATIONS });
  } finally {
    await migrator.end({ timeout: 5 });
  }
  const pool = connect(address, 10);
  return { db: drizzle(pool, { casing: "snake_case" }), close: () => pool.end({ timeout: 5 }) };
}

/** Due times are set and compared by the database's clock alone, so workers' clocks need not agree. */
export const NOW = sql`now()`;

export function inSeconds(seconds: number | Placeholder): SQL {
  return sql`now() + make_interval(secs => ${seconds})`;
}
