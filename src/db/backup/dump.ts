import { sql } from "drizzle-orm";
import { UserError } from "../../domain/user-error.ts";
import type { Db } from "../database.ts";
import { type Header, type Part, writeBackup } from "./file.ts";
import { migrationsAround, schemaOf } from "./migrations.ts";
import { nameList, prepareForCopying, type Table, tablesOf } from "./tables.ts";

const ROWS_PER_FETCH = 500;

/** `takenAt` is by default the time of the snapshot. */
export type About = Omit<Header, "schema" | "takenAt"> & Partial<Pick<Header, "takenAt">>;

/** Writes one snapshot of the store as it is, without migrating it. Returns the number of rows. */
export function dump(db: Db, path: string, about: About): Promise<number> {
  return db.transaction(
    async (tx) => {
      const takenAt = about.takenAt ?? new Date().toISOString();
      await prepareForCopying(tx);
      const schema = await schemaOf(tx);
      if (!schema) throw new UserError("There is nothing to back up: Otklik has never run on this database.");
      if (!migrationsAround(schema)) {
        throw new UserError("A newer version of Otklik has used this store. Make the backup with that version.");
      }
      const tables = await tablesOf(tx);
      // Keeps out a migration, but no reads or writes.
      await tx.execute(sql`lock table ${nameList(tables)} in access share mode`);
      return writeBackup(path, { ...about, schema, takenAt }, partsOf(tx, tables));
    },
    { isolationLevel: "repeatable read", accessMode: "read only" },
  );
}

async function* partsOf(tx: Db, tables: readonly Table[]): AsyncGenerator<Part> {
  for (const table of tables) {
    const columns = table.columns.map(({ name }) => name);
    yield { table: table.name, columns, lastIds: await lastIdsOf(tx, table) };
    const values = sql.join(
      columns.map((name) => sql`${sql.identifier(name)}::text`),
      sql`, `,
    );
    await tx.execute(sql`
      declare backup no scroll cursor for
      select to_json(array[${values}])::text as line from ${sql.identifier(table.name)}`);
    for (let more = true; more; ) {
      const rows = await tx.execute<{ line: string }>(sql.raw(`fetch ${ROWS_PER_FETCH} from backup`));
      if (rows.length > 0) yield rows.map(({ line }) => line);
      more = rows.length === ROWS_PER_FETCH;
    }
    await tx.execute(sql`close backup`);
  }
}

/** From the sequence and not the rows: a deleted row's id may still be on a button in somebody's chat. */
async function lastIdsOf(tx: Db, { columns }: Table): Promise<Record<string, string>> {
  const lastIds: Record<string, string> = {};
  for (const { name, sequence } of columns) {
    if (!sequence) continue;
    const [used] = await tx.execute<{ last: string }>(
      sql`select last_value::text as last from ${sql.raw(sequence)} where is_called`,
    );
    if (used) lastIds[name] = used.last;
  }
  return lastIds;
}
