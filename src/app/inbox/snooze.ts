import { type SQL, sql } from "drizzle-orm";
import { inSeconds } from "../../db/database.ts";
import { HOUR } from "../../domain/time.ts";

export const SNOOZES = ["hour", "hours", "morning"] as const;
export type Snooze = (typeof SNOOZES)[number];

const SNOOZE_HOURS = { hour: 1, hours: 4 };
const MORNING_HOUR = 9;

export function snoozeEnd(until: Snooze, timeZone: string): SQL {
  if (until !== "morning") return inSeconds(SNOOZE_HOURS[until] * HOUR);
  const morning = sql`make_interval(hours => ${MORNING_HOUR})`;
  return sql`(date_trunc('day', now() at time zone ${timeZone} - ${morning}) + interval '1 day' + ${morning}) at time zone ${timeZone}`;
}
