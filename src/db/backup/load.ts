import { isDeepStrictEqual } from "node:util";
import { type SQL, sql } from "drizzle-orm";
import type { MigrationMeta } from "drizzle-orm/migrator";
import { UserError } from "../../domain/user-error.ts";
import { type Db, MIGRATION_LOCK } from "../database.ts";
import { fromNewerVersion, type Header, type Heading, readHeader, readParts } from "./file.ts";
import { applyMigrations, migrationsAround, schemaOf, undoMigrations } from "./migrations.ts";
import { nameList, prepareForCopying, type Table, tablesOf } from "./tables.ts";

export interface Backup extends Header {
  path: string;
  rows: number;
  /** The migrations that its store had, and those that have come since. */
  migrations: [MigrationMeta[], MigrationMeta[]];
}

/** Reads the whole file, so that a bad one is refused before any store is touched. */
export async function checkBackup(path: string): Promise<Backup> {
  const header = await readHeader(path);
  let rows = 0;
  for await (const part of readParts(path)) if (Array.isArray(part)) rows += part.length;
  const migrations = migrationsAround(header.schema);
  if (!migrations) throw fromNewerVersion(path, header.version);
  return { ...header, path, rows, migrations };
}

/** The rows that Otklik writes by merely being started. They give way to a backup's. */
const MADE_BY_STARTING: Record<string, SQL> = {
  workspaces: sql`is_default`,
  members: sql`admin`,
  ...Object.fromEntries(
    [
      ...["models", "model_routes", "catalogue_syncs", "default_ceilings", "budgets"],
      ...["telegram_accounts", "chats", "notices", "subscriptions", "watch", "outages", "clock", "updates"],
      ...["web_address", "sign_in_links", "web_users", "web_sessions"],
    ].map((table) => [table, sql`true`]),
  ),
};

async function refuseData(tx: Db): Promise<void> {
  const tables = await tablesOf(tx);
  if (tables.length === 0) return;
  await tx.execute(sql`lock table ${nameList(tables)}`);
  const filled = [];
  for (const { name } of tables) {
    const expendable = MADE_BY_STARTING[name] ?? sql`false`;
    const found = await tx.execute(sql`select 1 from ${sql.identifier(name)} where not ${expendable} limit 1`);
    if (found.length > 0) filled.push(name);
  }
  if (filled.length === 0) return;
  const example = filled.includes("shops") ? "shops" : filled[0];
  throw new UserError(
    `This store already has data (such as ${example}), which a restore would destroy. ` +
      "Restore into a new DATA_DIR or an empty database.",
  );
}

/** Fills an empty store from a backup and migrates it. `tx` must be a transaction, which makes it all or nothing. */
export async function load(tx: Db, backup: Backup): Promise<void> {
  await prepareForCopying(tx);
  await tx.execute(sql`select pg_advisory_xact_lock(${MIGRATION_LOCK})`);
  const present = await schemaOf(tx);
  if (present && !migrationsAround(present)) {
    throw new UserError("A newer version of Otklik has used this store. Restore with it, or into an empty store.");
  }
  await refuseData(tx);
  if (present) await undoMigrations(tx);

  const [had, since] = backup.migrations;
  await applyMigrations(tx, had);
  const tables = await tablesOf(tx);
  await withoutKeysAndIndexes(tx, tables, () => insertRows(tx, tables, backup.path));
  await applyMigrations(tx, since);
  await tx.execute(sql`analyze ${nameList(await tablesOf(tx))}`);
}

/**
 * Rows can then come in any order, and each foreign key is checked and each index built once, in bulk. Triggers are
 * off, since the backup has the rows that they wrote.
 */
async function withoutKeysAndIndexes(tx: Db, tables: readonly Table[], fill: () => Promise<void>): Promise<void> {
  const ours = sql`(select oid from pg_class where relname in ${tables.map(({ name }) => name)} and pg_table_is_visible(oid))`;
  const steps = await tx.execute<{ remove: string; add: string }>(sql`
    select 1 as place, format('alter table %s drop constraint %I', conrelid::regclass, conname) as remove,
      format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
    from pg_constraint where contype = 'f' and conrelid in ${ours}
    union all
    select 2, format('drop index %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    from pg_index where not indisunique and indrelid in ${ours}
    union all
    select 3, format('alter table %s disable trigger %I', tgrelid::regclass, tgname),
      format('alter table %s enable trigger %I', tgrelid::regclass, tgname)
    from pg_trigger where not tgisinternal and tgrelid in ${ours}
    order by place`);
  for (const { remove } of steps) await tx.execute(sql.raw(remove));
  await fill();
  for (const { add } of steps.toReversed()) await tx.execute(sql.raw(add));
}

async function insertRows(tx: Db, tables: readonly Table[], path: string): Promise<void> {
  const left = new Map(tables.map((table) => [table.name, table]));
  const misfit = () => new UserError(`${path} does not have the tables and columns of its version of Otklik.`);
  let insert: ((rows: string[]) => SQL) | undefined;
  for await (const part of readParts(path)) {
    if (Array.isArray(part)) {
      if (!insert) throw misfit();
      await tx.execute(insert(part));
      continue;
    }
    const table = left.get(part.table);
    if (!table || !isDeepStrictEqual(table.columns.map(({ name }) => name).sort(), part.columns.toSorted())) {
      throw misfit();
    }
    left.delete(table.name);
    insert = inserter(table, part);
    for (const { name, sequence } of table.columns) {
      const last = part.lastIds[name];
      if (sequence && last) await tx.execute(sql`select setval(${sequence}, ${last}::text::bigint)`);
    }
  }
  if (left.size > 0) throw misfit();
}

/** One parameter holds all the rows, since the embedded store has no COPY. */
function inserter({ name, columns }: Table, heading: Heading) {
  const values = columns.map((column) => `(cells ->> ${heading.columns.indexOf(column.name)})::${column.type}`);
  return (rows: string[]) => sql`
    insert into ${sql.identifier(name)} (${nameList(columns)}) overriding system value
    select ${sql.raw(values.join(", "))} from jsonb_array_elements(${`[${rows.join(",")}]`}::text::jsonb) as cells`;
}
