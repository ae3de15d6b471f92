import { sql } from "drizzle-orm";
import { IANAZone } from "luxon";
import type { Db } from "../../db/database.ts";

/**
 * A zone's name in its proper letter case, if both this process and the store know it. Only places and UTC count: the
 * two read `+03` with opposite signs, and disagree on the summer time of `CET`.
 */
export async function knownZone(db: Db, written: string): Promise<string | undefined> {
  if (!/^(?:utc|[a-z]+\/[\w/+-]+)$/i.test(written) || !IANAZone.isValidZone(written)) return undefined;
  const [zone] = await db.execute<{ name: string }>(
    sql`select name from pg_timezone_names where lower(name) = lower(${written})`,
  );
  return zone?.name;
}
