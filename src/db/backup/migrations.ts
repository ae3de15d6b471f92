// Drizzle's migrator always runs to the newest schema in a transaction of its own. A restore must stop at the backup's
// schema, load the rows and go on, all in one, so these work on the migrator's files and its journal table.
import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { type Db, MIGRATIONS } from "../database.ts";

const JOURNAL = "drizzle.__drizzle_migrations";

const allMigrations = () => readMigrationFiles({ migrationsFolder: MIGRATIONS });

/** The migrations up to a schema, and those after it. Undefined for a schema that this version does not know. */
export function migrationsAround(schema: number): [MigrationMeta[], MigrationMeta[]] | undefined {
  const all = allMigrations();
  const count = all.findIndex(({ folderMillis }) => folderMillis === schema) + 1;
  return count > 0 ? [all.slice(0, count), all.slice(count)] : undefined;
}

/** The time of the store's newest migration. Undefined for a store that Otklik has never opened. */
export async function schemaOf(db: Db): Promise<number | undefined> {
  const [journal] = await db.execute(sql`select to_regclass(${JOURNAL}) as name`);
  if (!journal?.name) return undefined;
  const [newest] = await db.execute(sql`select max(created_at) as time from ${sql.raw(JOURNAL)}`);
  return newest?.time ? Number(newest.time) : undefined;
}

export async function applyMigrations(tx: Db, migrations: readonly MigrationMeta[]): Promise<void> {
  const journal = sql.raw(JOURNAL);
  await tx.execute(sql`create schema if not exists drizzle`);
  await tx.execute(
    sql`create table if not exists ${journal} (id serial primary key, hash text not null, created_at bigint)`,
  );
  for (const { sql: statements, hash, folderMillis } of migrations) {
    for (const statement of statements) await tx.execute(sql.raw(statement));
    await tx.execute(sql`insert into ${journal} (hash, created_at) values (${hash}, ${folderMillis})`);
  }
}

function namesIn(pattern: RegExp): string[] {
  const text = allMigrations().flatMap((migration) => migration.sql);
  return [...new Set(Array.from(text.join("\n").matchAll(pattern), ([, name = ""]) => name))];
}

/** Every name that a table of ours has had. Whatever else an admin keeps in the database is left alone. */
export const ownTableNames = () => namesIn(/(?:CREATE TABLE(?: IF NOT EXISTS)?|RENAME TO) "?(\w+)/gi);

/** Removes all that the migrations made. */
export async function undoMigrations(tx: Db): Promise<void> {
  const list = (names: string[]) => names.map((name) => `"${name}"`).join(", ");
  const functions = namesIn(/CREATE(?: OR REPLACE)? FUNCTION "?(\w+)/gi);
  await tx.execute(sql.raw(`drop table if exists ${list(ownTableNames())}, ${JOURNAL}`));
  await tx.execute(sql.raw(`drop function if exists ${list(functions)}`));
}
