import { drizzle } from "drizzle-orm/postgres-js";
import { z } from "zod";
import { migrationsAround, schemaOf } from "./backup/migrations.ts";
import { connect, type DatabaseAddress, type Db } from "./database.ts";

const serverSchema = z.object({
  /** Such as 17. */
  major: z.int(),
  encoding: z.string(),
  readOnly: z.boolean(),
  mayCreate: z.boolean(),
});

export interface DatabaseState extends z.infer<typeof serverSchema> {
  /** How its schema stands to this release's. */
  schema: "empty" | "older" | "current" | "newer";
}

export async function schemaStanding(db: Db): Promise<DatabaseState["schema"]> {
  const schema = await schemaOf(db);
  if (schema === undefined) return "empty";
  const [, later] = migrationsAround(schema) ?? [];
  if (!later) return "newer";
  return later.length > 0 ? "older" : "current";
}

/** Looks at a database as it is: unlike `openDatabase`, this migrates nothing, so an older release may be using it. */
export async function inspectDatabase<Result>(
  address: DatabaseAddress,
  use: (db: Db, state: DatabaseState) => Promise<Result>,
): Promise<Result> {
  const client = connect(address, 1);
  try {
    const [row] = await client`
      select current_setting('server_version_num')::int / 10000 as major,
        current_setting('server_encoding') as encoding,
        current_setting('transaction_read_only')::boolean as "readOnly",
        has_database_privilege(current_database(), 'create') and has_schema_privilege('public', 'create') as "mayCreate"`;
    const db = drizzle(client, { casing: "snake_case" });
    return await use(db, { ...serverSchema.parse(row), schema: await schemaStanding(db) });
  } finally {
    await client.end({ timeout: 1 });
  }
}
