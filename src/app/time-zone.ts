import { sql } from "drizzle-orm";
import { IANAZone } from "luxon";
import type { Db } from "../db/database.ts";
import { UserError } from "../domain/user-error.ts";

/**
 * A zone's name in its proper letter case, if both this process and the store know it. Only places and UTC count: the
 * two read `+03` with opposite signs, and disagree on the summer time of `CET`.
 */
async function knownZone(db: Db, written: string): Promise<string | undefined> {
  if (!/^(?:utc|[a-z]+\/[\w/+-]+)$/i.test(written) || !IANAZone.isValidZone(written)) return undefined;
  const [zone] = await db.execute<{ name: string }>(
    sql`select name from pg_timezone_names where lower(name) = lower(${written})`,
  );
  return zone?.name;
}

export async function checkedZone(db: Db, written: string): Promise<string> {
  const zone = await knownZone(db, written.trim());
  if (zone) return zone;
  throw new UserError(`"${written}" is not a time zone. Give an IANA name, such as Europe/Moscow or Asia/Omsk.`);
}
