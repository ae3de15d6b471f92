import { and, asc, eq } from "drizzle-orm";
import { expect } from "vitest";
import { OPERATOR } from "../../src/app/access/actor.ts";
import { measureExactly } from "../../src/app/analytics/analyst/exact-metric.ts";
import { loadHistory } from "../../src/app/replies/history/schedule.ts";
import { historyStatus } from "../../src/app/replies/history/status.ts";
import { replies } from "../../src/db/schema/replies.ts";

export const daysAgo = (days) => new Date(Date.now() - days * 86_400_000);

export const statusOf = ({ app }, shop) => historyStatus(app, OPERATOR, shop.id);

/** Waits until the shop's history has loaded, and returns what it holds. */
export async function loaded(rig, shop) {
  await expect.poll(async () => (await statusOf(rig, shop)).state, { timeout: 110_000, interval: 250 }).toBe("loaded");
  return statusOf(rig, shop);
}

export async function load(rig, shop) {
  await loadHistory(rig.app, OPERATOR, shop.id);
  return loaded(rig, shop);
}

export const importedOf = ({ app }, shop) =>
  app.db
    .select()
    .from(replies)
    .where(and(eq(replies.shopId, shop.id), eq(replies.imported, true)))
    .orderBy(asc(replies.writtenAt), asc(replies.id));

export const metricOf = ({ app }, shop, metric, plan = {}) =>
  measureExactly(app, OPERATOR, { metric, period: "all", ...plan }, {}, [shop.name]);
