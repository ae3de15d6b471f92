// What the expiry of replies and of cases have in common.

import { type SQL, type SQLWrapper, sql } from "drizzle-orm";
import type { State } from "../../../domain/replies/lifecycle.ts";

/** As in the index `replies_expiring`. */
export const SETTLED = ["published", "dismissed", "answered_elsewhere", "withdrawn"] as const satisfies State[];

export const daysAgo = (days: number | SQL) => sql`(now() - make_interval(days => ${days}))`;

export const withoutQuotes = (flags: SQLWrapper) =>
  sql`(select coalesce(jsonb_agg(flag || '{"quote": ""}' order by place), '[]')
    from jsonb_array_elements(${flags}) with ordinality as found (flag, place))`;
