import { sql } from "drizzle-orm";
import { FROM_FILE } from "../../domain/history.ts";

/** As in the index `replies_from_files`. */
export const fromFile = sql.raw(`external_id like '${FROM_FILE}%'`);

// These two are conditions on `shops`.

/** The marketplace has given all of the shop's past reviews and questions. */
export const hasWholeHistory = sql<boolean>`exists (select from history_loads
  where shop_id = shops.id and loaded_at is not null and refused = '[]')`;

/** It has given at least the past reviews, or a file has given some. */
export const hasPastReviews = sql<boolean>`(exists (select from history_loads
    where shop_id = shops.id and loaded_at is not null and not refused ? 'review')
  or (select written_at from replies where shop_id = shops.id and ${fromFile} order by written_at limit 1) is not null)`;
