import { sql } from "drizzle-orm";
import { inSeconds } from "../../../db/database.ts";
import { feeds } from "../../../db/schema/shops.ts";

export const OVERDUE_SECONDS = 15 * 60;

export const aWhileAgo = inSeconds(-OVERDUE_SECONDS);

/** For a report: the feed has not been read for a while, and its polls fail or are overdue. */
export const isLate = sql<boolean>`(coalesce(${feeds.polledAt} < ${aWhileAgo}, true)
  and (${feeds.failing} or ${feeds.dueAt} < ${aWhileAgo}))`;
