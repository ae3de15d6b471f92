import { and, eq, isNull } from "drizzle-orm";
import { pollFeed } from "../../src/app/replies/polling/poll-feed.ts";
import { alerts, feeds } from "../../src/db/schema/shops.ts";

export const hoursAgo = (hours) => new Date(Date.now() - hours * 3_600_000);

export function openAlerts({ db }, shop) {
  return db
    .select({ topic: alerts.topic, detail: alerts.detail })
    .from(alerts)
    .where(and(eq(alerts.shopId, shop.id), isNull(alerts.resolvedAt)));
}

/** Polls now, from where the feed stands. For a rig without workers. */
export async function pollNow(app, shop, kind = "review") {
  const which = and(eq(feeds.shopId, shop.id), eq(feeds.kind, kind));
  const [feed] = await app.db
    .update(feeds)
    .set({ dueAt: new Date(0) })
    .where(which)
    .returning();
  await pollFeed(app, feed.id);
}

/** The same store as a process that has just started sees it. */
export const restarted = (app) => ({ ...app });

export const addItem = (shop, kind, fields = {}) =>
  kind === "review"
    ? shop.addReview({ rating: 4, text: "Ручка шатается", ...fields })
    : shop.addQuestion({ text: "Ручка съёмная?", ...fields });
