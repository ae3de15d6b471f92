import { type Column, sql } from "drizzle-orm";
import { workspaces } from "../schema/shops.ts";

/** The hour on the clock of the joined `workspaces` row. */
export const localHour = sql`extract(hour from now() at time zone ${workspaces.timeZone})::int`;

/** Whether that hour is among a row's quiet ones, which may run through midnight. */
export function inQuietHours({ quietFrom, quietUntil }: { quietFrom: Column; quietUntil: Column }) {
  return sql<boolean>`coalesce((${localHour} - ${quietFrom} + 24) % 24 < (${quietUntil} - ${quietFrom} + 24) % 24, false)`;
}
