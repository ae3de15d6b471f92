import { eq, sql } from "drizzle-orm";
import { range } from "es-toolkit";
import { replies } from "../../../db/schema/replies.ts";
import { workspaces } from "../../../db/schema/shops.ts";
import { may } from "../../../domain/people.ts";
import type { Period } from "../../../domain/reports/terms.ts";
import { Forbidden } from "../../access/actor.ts";
import type { Caller } from "../../access/caller.ts";
import { shopsFor } from "../../access/rights.ts";
import { query } from "../../access/use-case.ts";
import type { App } from "../../app.ts";
import { caseFiguresOf } from "./case-figures.ts";
import { costOfReplies, figuresOf, ratingOf } from "./figures.ts";

/** Whole days of the workspace's calendar: how many, and how long ago the first was. */
const DAYS: Record<Period, { count: number; back: number }> = {
  today: { count: 1, back: 0 },
  yesterday: { count: 1, back: 1 },
  week: { count: 7, back: 6 },
  month: { count: 30, back: 29 },
};

/** All of a person's shops, and those of them that a report is on.  Throws `Forbidden`. */
export async function reportedShops({ db }: App, by: Caller, shopId?: number) {
  const shops = await shopsFor(db, by.member.id, "see");
  const shop = shops.find(({ id }) => id === shopId);
  if (shopId !== undefined && !shop) throw new Forbidden();
  const covered = shop ? [shop] : shops;
  return { shops, only: covered.length === 1 ? covered[0] : undefined, ids: covered.map(({ id }) => id) };
}

/** The figures of a period, for one of the person's shops or for all. A single day is charted by the hour. */
export const statsFor = query("see", async (app, by, period: Period, shopId?: number) => {
  const { db } = app;
  const { member } = by;
  const scope = await reportedShops(app, by, shopId);
  const { count, back } = DAYS[period];
  const { timeZone, createdAt } = workspaces;
  const first = sql`((now() at time zone ${timeZone})::date - ${back}::int)`;
  const [span] = await db
    .select({
      firstDay: sql<string>`to_char(${first}, 'YYYY-MM-DD')`,
      from: sql`${first}::timestamp at time zone ${timeZone}`.mapWith(createdAt),
      to: sql`(${first} + ${count}::int)::timestamp at time zone ${timeZone}`.mapWith(createdAt),
    })
    .from(workspaces)
    .where(eq(workspaces.id, member.workspaceId));
  if (!span) throw new Forbidden();

  const hourly = count === 1;
  // Comparing with the days' starts is quicker than naming each item's day.
  const starts = sql`array(select (${span.firstDay}::date + day)::timestamp at time zone ${member.timeZone}
    from generate_series(1, ${count}::int) as day)`;
  const step = hourly
    ? sql`extract(hour from ${replies.createdAt} at time zone ${member.timeZone})`
    : sql`width_bucket(${replies.createdAt}, ${starts})`;
  const { total, steps } = await figuresOf(db, scope.ids, span, { step, withHistory: true });
  const dayAt = (index: number) => {
    const day = new Date(span.firstDay);
    day.setUTCDate(day.getUTCDate() + index);
    return day.toLocaleDateString("ru-RU", { timeZone: "UTC", day: "2-digit", month: "2-digit" });
  };
  return {
    ...scope,
    days: hourly ? dayAt(0) : `${dayAt(0)} – ${dayAt(count - 1)}`,
    hourly,
    total,
    cases: await caseFiguresOf(db, scope.ids, span),
    rating: await ratingOf(db, scope.ids, span),
    steps: range(hourly ? 24 : count).map((index) => ({
      label: hourly ? `${index}:00` : dayAt(index),
      figures: steps.find((row) => row.step === index),
    })),
    cost: may(member, "manage") ? await costOfReplies(db, member.workspaceId, span, shopId) : undefined,
  };
});
export type Stats = Awaited<ReturnType<typeof statsFor>>;
